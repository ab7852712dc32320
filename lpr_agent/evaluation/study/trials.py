"""What is trained on and tested on, for each hard condition."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lpr_agent.alpr.classical.storage import ASPECTS
from lpr_agent.alpr.classical.windows import Search
from lpr_agent.errors import LprError
from lpr_agent.evaluation.alpr.weather import save_degraded
from lpr_agent.evaluation.study.frames import Frame, Frames, apart, split_by_time, spread

GENERIC, SPECIFIC = SIDES = ("generic", "specific")
_FEWEST_PLATES = 2


@dataclasses.dataclass(frozen=True)
class Effort:
    """The same for generic and specific detectors."""

    images: int = 60  # the most to train on
    windows: int = 600  # of plates; there are as many of random background, and twice as many hard negatives
    cnn_steps: int = 1000
    test_images: int | None = None
    folds: int = 2
    seed: int = 0


QUICK = Effort(images=9, windows=200, cnn_steps=200, test_images=10, folds=1)


@dataclasses.dataclass(frozen=True)
class Fold:
    generic: Frames
    specific: Frames
    test: Frames


@dataclasses.dataclass(frozen=True)
class Trial:
    condition: str
    folds: Sequence[Fold]
    search: Search
    weather: Sequence[str] = ()  # if the condition is synthetic, the effects that make it, one an image in turn

    @property
    def title(self) -> str:
        return f"synthetic {', '.join(self.weather)}" if self.weather else self.condition

    @property
    def test(self) -> Frames:
        return [frame for fold in self.folds for frame in fold.test]


def plan_trial(
    condition: str, fair: Frames, hard: Sequence[Frames], effort: Effort, min_width: float, weather: Sequence[str] = ()
) -> Trial:
    """`hard` is a set to train on and one to test on; or one set, whose halves by time take turns at each."""
    if len(hard) == 2:
        pairs = [(apart(hard[0], hard[1]), hard[1])]
    else:
        early, late = split_by_time(hard[0])
        pairs = [(early, late), (late, early)][: effort.folds]
    folds = []
    for number, (specific, test) in enumerate(pairs):
        generic = specific if weather else apart(fair, test)
        count = min(len(generic), len(specific))
        # An unbroken stretch, since frames picked from all of a longer ride would show more vehicles.
        stretches = (frames[len(frames) - count :] if number else frames[:count] for frames in (generic, specific))
        generic, specific = (spread(frames, effort.images) for frames in stretches)
        folds.append(Fold(generic, specific, spread(test, effort.test_images)))
        for role, frames in vars(folds[-1]).items():
            if sum((frame.boxes[:, 2] >= min_width).sum() for frame in frames) < _FEWEST_PLATES:
                raise LprError(
                    f"too few plates in the {role} set for {condition}: it needs {_FEWEST_PLATES} that are "
                    f"{min_width:g} px wide (--min-width), and training and test sets cannot share a vehicle"
                )
    boxes = np.concatenate([frame.boxes for fold in folds for frame in (*fold.generic, *fold.specific)])
    aspect = float(np.clip(np.median(boxes[:, 2] / boxes[:, 3]), *ASPECTS))
    return Trial(condition, folds, Search(round(aspect, 2), min_width), weather)


def synthesised(trial: Trial, folder: Path, seed: int) -> Trial:
    """The trial with its weather, if any, added to copies of its specific and test images."""
    if not trial.weather:
        return trial
    folder.mkdir(parents=True, exist_ok=True)
    copies: dict[Path, Frame] = {}

    def copy(frame: Frame) -> Frame:
        if frame.path not in copies:
            effect = trial.weather[len(copies) % len(trial.weather)]
            path = folder / f"{len(copies):04}-{effect}.jpg"
            if not path.is_file():
                save_degraded(frame.image(), [effect], seed << 32 | len(copies), draft := folder / ".part")
                draft.replace(path)
            copies[frame.path] = Frame(path, frame.labels)
        return copies[frame.path]

    folds = [Fold(fold.generic, list(map(copy, fold.specific)), list(map(copy, fold.test))) for fold in trial.folds]
    return dataclasses.replace(trial, folds=folds)
