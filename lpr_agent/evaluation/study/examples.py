"""Windows to train on, cut from labelled frames with the same filter as the pyramid's, lest that tell them apart."""

import dataclasses

import cv2
import numpy as np

from lpr_agent.alpr.classical.blocks import CELL, WINDOW
from lpr_agent.alpr.classical.detector import corrections
from lpr_agent.alpr.classical.windows import SCALE_STEP, Search, Sheets
from lpr_agent.evaluation.study.frames import Frames

_CROP = np.add(WINDOW, 2 * CELL)  # a rim gives the pixels at the window's edge their true neighbours
_BACKGROUND_IOU = 0.3


@dataclasses.dataclass(frozen=True)
class Examples:
    plates: Sheets
    corrections: np.ndarray  # from each of those windows to its plate
    background: Sheets


def overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The IoU of each box, in rows, with each of the others."""
    a, b = boxes[:, None], others[None]
    low, high = np.maximum(a[..., :2], b[..., :2]), np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    shared = (high - low).clip(0).prod(axis=2)
    return shared / (a[..., 2:].prod(axis=2) + b[..., 2:].prod(axis=2) - shared)


def is_background(boxes: np.ndarray, plates: np.ndarray) -> np.ndarray:
    return overlaps(boxes, plates).max(axis=1, initial=0) < _BACKGROUND_IOU


def cut_examples(frames: Frames, search: Search, count: int, random: np.random.Generator) -> Examples:
    """`count` plates, off centre and off scale by as much as the search will find them, and as many of background."""
    wide = [frame.boxes[frame.boxes[:, 2] >= search.min_width] for frame in frames]
    shares = np.bincount(np.resize(np.repeat(range(len(frames)), list(map(len, wide))), count), minlength=len(frames))
    positives, changes, negatives = [], [], []
    for frame, plates, share in zip(frames, wide, shares, strict=True):
        grey = cv2.cvtColor(frame.image(), cv2.COLOR_RGB2GRAY)
        for plate in np.resize(plates, (share, 4)):
            crop, box = _cut(grey, *_near(plate, search, CELL / 2, SCALE_STEP**0.5, random), search)
            mirror = random.choice([1, -1])
            positives.append(crop[:, ::mirror])
            changes.append(corrections(box[None], plate[None])[0] * (mirror, 1, 1, 1))
        for _ in range(2 * -(-count // len(frames))):  # twice over, since some will fall on plates
            if len(plates) and random.random() < 0.4:
                centre, zoom = _near(random.choice(plates), search, 3 * CELL, 2.5, random)
            else:
                centre = random.uniform(0, grey.shape[::-1])
                zoom = search.min_width / search.plate[0] * 4 ** random.random()
            crop, box = _cut(grey, centre, zoom, search)
            if is_background(box[None], frame.boxes)[0]:
                negatives.append(crop)
    return Examples(_sheet(positives), np.array(changes), _sheet(list(random.permutation(negatives)[:count])))


def _near(
    plate: np.ndarray, search: Search, shift: float, growth: float, random: np.random.Generator
) -> tuple[np.ndarray, float]:
    """A window's centre, and the image's pixels to each of its own."""
    zoom = float(np.sqrt((plate[2:] / search.plate).prod())) * growth ** random.uniform(-1, 1)
    return plate[:2] + plate[2:] / 2 + zoom * random.uniform(-1, 1, 2) * shift, zoom


def _cut(grey: np.ndarray, centre: np.ndarray, zoom: float, search: Search) -> tuple[np.ndarray, np.ndarray]:
    """The window with its rim, and the box of the plate that it would hold."""
    size = np.rint(_CROP * zoom).astype(int).clip(1, 2 * max(grey.shape))
    corner = np.rint(centre - size / 2).astype(int)
    region = cv2.getRectSubPix(grey, size.tolist(), (corner + (size - 1) / 2).tolist())  # on whole pixels, so no blur
    plate = search.plate * size / _CROP
    crop = cv2.resize(region, _CROP.tolist(), interpolation=cv2.INTER_AREA)
    return crop, np.r_[corner + (size - plate) / 2, plate]


def _sheet(crops: list[np.ndarray]) -> Sheets:
    places = np.array([(0, 1 + index * _CROP[1] // CELL, 1) for index in range(len(crops))])
    return Sheets([np.vstack(crops)], places, np.zeros((len(crops), 4)))
