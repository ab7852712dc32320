"""One video's passing plates, as records."""

import contextlib
import time
from collections.abc import Callable

import numpy as np

from lpr_agent.alpr import Alpr, Passage, PlateTracker
from lpr_agent.alpr.pipeline import plate_records
from lpr_agent.reading.annotation import Copies, annotated
from lpr_agent.reading.film import Film
from lpr_agent.reading.inputs import Input
from lpr_agent.reading.outputs import Record, warn
from lpr_agent.reading.video import Video


def read_video(source: Input, alpr: Alpr, write: Callable[[Record], None], copies: Copies | None = None) -> None:
    """Writes a record for each passage and, if the video is read to its end, one that sums it up."""
    video, tracker = Video(source, warn), PlateTracker(alpr)
    film = _MarkedFilm(copies, source.name, video.rate) if copies and not video.live else None
    if video.live:
        warn(f"{source.name}: reading live until Ctrl-C, so any input after it is not read")
    totals = {"frames": 0, "passages": 0, "cpu_ms": 0.0}

    def report(passages: list[Passage]) -> None:
        for passage in passages:
            record = {"file": source.name, **passage.record()}
            if copies and (crop := copies.save(passage.crop, source.name, f"-{passage.plate.text}")):
                record["crop"] = crop
            totals["passages"] += 1
            write(record)

    try:
        with contextlib.closing(video.frames()) as frames:
            for image, time_s in frames:
                if image is None:
                    report(tracker.wait(time_s))
                    continue
                started = time.process_time()
                ended = tracker.update(image, time_s)
                totals["cpu_ms"] += 1000 * (time.process_time() - started)
                totals["frames"] += 1
                report(ended)
                if film:
                    film.add(annotated(image, plate_records(tracker.visible)), time_s)
    finally:  # Ctrl-C or a cut-off file loses none of the plates seen so far
        if film:
            film.close()
        report(tracker.finish())
    write({"file": source.name, **totals, "cpu_ms": round(totals["cpu_ms"], 1), "plates": []})


class _MarkedFilm:
    """Begun at its first frame, and given up at its first failure."""

    def __init__(self, copies: Copies, name: str, rate: float) -> None:
        self._copies, self._name, self._rate = copies, name, rate
        self._film: Film | None = None
        self._given_up = False

    def add(self, image: np.ndarray, time_s: float) -> None:
        if self._given_up:
            return
        with self._copies.attempt(self._name):
            self._film = self._film or Film(self._copies.new_file(self._name, "", ".mp4"), self._rate)
            self._film.add(image, time_s)
            return
        self._film, self._given_up = None, True

    def close(self) -> None:
        if self._film:
            with self._copies.attempt(self._name):
                self._film.close()
