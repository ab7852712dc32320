"""The ALPR's benchmark: each part yields rows of figures."""

import contextlib
import dataclasses
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lpr_agent.alpr import Alpr, AlprSettings
from lpr_agent.alpr.labels import Label, read_labels, unlabelled
from lpr_agent.dice import Dice
from lpr_agent.errors import LprError
from lpr_agent.evaluation.alpr import passing, scoring, small_plates, weather
from lpr_agent.evaluation.alpr.peer import Peer, peer_pair
from lpr_agent.evaluation.alpr.scoring import Outcome, summarise
from lpr_agent.images import load_image
from lpr_agent.training.alpr.plate_art import draw_plate
from lpr_agent.training.alpr.reader_samples import snapshot
from lpr_agent.training.alpr.stock import LAYOUTS, held_out_stock

Rows = Iterator[dict[str, Any]]

PHOTO_SETS = ("openalpr_eu", "openalpr_us", "openalpr_br")
PARTS = ("photos", "no_plates", "small_plates", "crops", "two_rows", "dashcam", "night", "weather", "video")
HELD_OUT_NIGHT = "night001_t00[4-9]*"  # from 400 s on, with vehicles of its own; the study is kept to the rest
_WEATHERS = (("dark",), ("rain",), ("rain", "dark"))


@dataclasses.dataclass(frozen=True)
class Benchmark:
    folder: Path
    settings: AlprSettings
    peer_python: Path | None = None
    size: float = 1.0  # of the generated sets, as a share of the full benchmark's

    def part(self, name: str) -> Rows:
        measure: Callable[[], Rows] = getattr(self, f"_{name}")
        return measure()

    def _count(self, full: int) -> int:
        return max(round(full * self.size), 1)

    def _outcomes(self, labelled: dict[Path, list[Label]]) -> list[Outcome]:
        outcomes, errors = scoring.attempt_files(Alpr(self.settings), labelled)
        if errors:
            raise LprError(errors[0])
        return outcomes

    def _peer(self) -> contextlib.AbstractContextManager[Peer | None]:
        return peer_pair(self.peer_python) if self.peer_python else contextlib.nullcontext()

    def _beside_peer(self, name: str, labelled: dict[Path, list[Label]]) -> Rows:
        yield {"set": name, "reader": "ours", **summarise(self._outcomes(labelled))}
        with self._peer() as peer:
            if peer:
                yield {"set": name, "reader": "peer pair", **summarise([peer(*photo) for photo in labelled.items()])}

    def _photos(self) -> Rows:
        """The readers take turns at each photo, so that a busy spell on the machine slows them alike."""
        ours = {
            f"ours, {kind}": Alpr(dataclasses.replace(self.settings, precision=kind)) for kind in ("int8", "float32")
        }
        outcomes: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
        with self._peer() as peer:
            for name in PHOTO_SETS:
                labelled = read_labels(self.folder / name)
                if peer:
                    peer(*next(iter(labelled.items())))  # it loads its reader at the first plate
                for path, labels in labelled.items():
                    image = load_image(path)
                    results = {reader: scoring.attempt(alpr, name, image, labels) for reader, alpr in ours.items()}
                    for reader, outcome in (results | ({"peer pair": peer(path, labels)} if peer else {})).items():
                        outcomes[name][reader].append(outcome)
                        outcomes["all"][reader].append(outcome)
        for name in (*PHOTO_SETS, "all"):
            summaries = {reader: summarise(each) for reader, each in outcomes[name].items()}
            for reader, summary in summaries.items():
                ratio = round(summary["cpu_ms"] / summaries["peer pair"]["cpu_ms"], 3) if self.peer_python else None
                yield {"set": name, "reader": reader, **summary, "share_of_peer_time": ratio}

    def _no_plates(self) -> Rows:
        summary = summarise(self._outcomes(self._plate_free()))
        yield {"images": summary["images"], "false_reads_per_image": summary["reads_per_image"]}

    def _small_plates(self) -> Rows:
        return small_plates.measure(self.settings, self._labelled_photos(), self._scenes(), self._count(60))

    def _crops(self) -> Rows:
        summary = summarise(self._outcomes(read_labels(self.folder / "crops_us")))
        yield {"set": "crops_us", **{key: summary[key] for key in ("plates", "read", "cpu_ms")}}

    def _two_rows(self) -> Rows:
        """Generated plates in fonts left out of training, degraded as in training, and read from their corners."""
        alpr, dice = Alpr(self.settings), Dice(1)
        stock, right, halves = held_out_stock(dice), [], []
        for _ in range(self._count(1000)):
            art = draw_plate(dice, stock, LAYOUTS["two_rows"])
            reading = alpr.reader.read(*snapshot(dice, stock, art))
            rows = reading.rows if reading.confidence >= self.settings.min_confidence else ()
            right.append(scoring.same_text("".join(rows), "".join(art.rows)))
            halves.append(len(rows) == 1)
        yield {"set": "generated", "plates": len(right), "read": scoring.share(right), "as_one_row": sum(halves)}
        real = [alpr.read_crop(load_image(path)) for path in read_labels(self.folder / "crops_two_row")]
        yield {
            "set": "crops_two_row",
            "plates": len(real),
            "read": None,
            "as_one_row": sum(len(p.rows) == 1 for p in real),
        }

    def _dashcam(self) -> Rows:
        outcomes = self._outcomes(read_labels(self.folder / "ro_dashcam"))
        for light in ("day", "night"):
            yield {"light": light, **summarise([each for each in outcomes if Path(each.name).name.startswith(light)])}

    def _night(self) -> Rows:
        ride = read_labels(self.folder / "ro_dashcam")
        return self._beside_peer("held out", {path: ride[path] for path in ride if path.match(HELD_OUT_NIGHT)})

    def _weather(self) -> Rows:
        """Both readers are given the same files."""
        for effects in _WEATHERS:
            with tempfile.TemporaryDirectory() as scratch:
                copies = {}
                for seed, (path, label) in enumerate(self._labelled_photos()):
                    copy = Path(scratch) / f"{seed}.jpg"
                    weather.save_degraded(load_image(path), effects, seed, copy)
                    copies[copy] = [label]
                yield from self._beside_peer(f"synthetic {' and '.join(effects)}", copies)

    def _video(self) -> Rows:
        return passing.measure(Alpr(self.settings), self._labelled_photos(), self._scenes(), self._count(10_000))

    def _labelled_photos(self) -> list[small_plates.LabelledPhoto]:
        return [(path, labels[0]) for name in PHOTO_SETS for path, labels in read_labels(self.folder / name).items()]

    def _plate_free(self) -> dict[Path, list[Label]]:
        if not (labelled := unlabelled(self.folder / "no_plates")):
            raise LprError(f"{self.folder / 'no_plates'} holds no images")
        return labelled

    def _scenes(self) -> list[Path]:
        """The plate-free images that are whole scenes, and not scraps of texture."""
        return [path for path in self._plate_free() if min(load_image(path).shape[:2]) >= 200]
