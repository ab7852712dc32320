"""Labelled images in order of time, and how to divide them so that no vehicle is both trained and tested on."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lpr_agent.alpr.decoding import fold
from lpr_agent.alpr.labels import Label, read_training_labels
from lpr_agent.detection.geometry import containment
from lpr_agent.errors import LprError
from lpr_agent.images import load_named_image


@dataclasses.dataclass(frozen=True)
class Frame:
    path: Path
    labels: tuple[Label, ...]  # each with a box

    def image(self) -> np.ndarray:
        image = load_named_image(self.path)
        height, width = image.shape[:2]
        if any(label.box and containment(label.box, (0, 0, width, height)) < 0.5 for label in self.labels):
            raise LprError(f"{self.path}: a plate's box lies mostly outside the image's {width} x {height} pixels")
        return image

    @property
    def boxes(self) -> np.ndarray:
        return np.array([label.box for label in self.labels], float).reshape(-1, 4)

    @property
    def vehicles(self) -> list[str]:
        """Each plate's text, or a name of its own if that is unknown."""
        return [fold(label.text) or f"{self.path}:{index}" for index, label in enumerate(self.labels)]


Frames = Sequence[Frame]


def read_frames(name: str) -> Frames:
    """`name` is DIR, or DIR:PATTERN for the files whose names match. Names, with their numbers, give the order."""
    folder, _, pattern = (name, "", "") if Path(name).is_dir() or ":" not in name else name.rpartition(":")
    labelled = read_training_labels(Path(folder))
    paths = sorted((path for path in labelled if path.match(pattern or "*")), key=_natural)
    if not paths:
        raise LprError(f"no file in {Path(folder) / 'labels.csv'} matches {pattern}")
    for path in paths:
        if not all(label.box for label in labelled[path]):
            raise LprError(f"{path} has a plate without x,y,w,h, and the study needs every plate's box")
    return [Frame(path.resolve(), tuple(labelled[path])) for path in paths]


def _natural(path: Path) -> list[str | int]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", str(path)))]


def apart(train: Frames, test: Frames) -> Frames:
    """The training frames that show no test vehicle and are no test image."""
    paths, vehicles = {frame.path for frame in test}, {vehicle for frame in test for vehicle in frame.vehicles}
    return [frame for frame in train if frame.path not in paths and vehicles.isdisjoint(frame.vehicles)]


def split_by_time(frames: Frames) -> tuple[Frames, Frames]:
    """The cut nearest the middle that few vehicles cross. Later frames that show an earlier vehicle are left out."""
    first_seen: dict[str, int] = {}
    oldest = [
        min((first_seen.setdefault(vehicle, index) for vehicle in frame.vehicles), default=index)
        for index, frame in enumerate(frames)
    ]
    cuts = np.arange(len(frames) + 1)
    lost = np.searchsorted(sorted(oldest), cuts) - cuts
    cut = int(np.argmax(np.minimum(cuts, len(frames) - cuts - lost) - lost))
    return frames[:cut], apart(frames[cut:], frames[:cut])


def spread(frames: Frames, most: int | None) -> Frames:
    """Evenly over their time."""
    count = min(most or len(frames), len(frames))
    return [frames[index * len(frames) // count] for index in range(count)]
