"""Miss rate against false positives per image (FPPI), after Dollár et al., with a bootstrap over vehicles."""

from collections.abc import Sequence

import numpy as np

from lpr_agent.evaluation.alpr.scoring import FOUND_IOU
from lpr_agent.evaluation.study.examples import overlaps
from lpr_agent.evaluation.study.frames import Frames

FPPI = np.logspace(-2, 1, 61)  # the range of interest
RESAMPLES = 2000
_LEEWAY = 1.25  # a detection this many times narrower than the least width is not counted


def match(found: np.ndarray, plates: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """The score at which each plate is found, and the false positives' scores. Surest first, one detection a plate.

    A detection of a plate that is not `counted` is neither right nor wrong.
    """
    found = found[np.argsort(-found[:, 4], kind="stable")]
    scores, false = np.full(len(plates), -np.inf), []
    for score, overlap in zip(found[:, 4], overlaps(found[:, :4], plates), strict=True):
        free = overlap * (counted & np.isinf(scores))
        if (free >= FOUND_IOU).any():
            scores[free.argmax()] = score
        elif not (overlap[~counted] >= FOUND_IOU).any():
            false.append(score)
    return scores[counted], false


class Scorer:
    """Every detector meets the same resamples, so the differences between detectors are paired.

    Frames of one vehicle are alike, so vehicles are what is resampled. An image, with its false positives, goes with
    its widest plate's vehicle.
    """

    def __init__(self, frames: Frames, min_width: float, seed: int) -> None:
        self._narrowest = min_width / _LEEWAY
        self._boxes = [frame.boxes for frame in frames]
        self._counted = [boxes[:, 2] >= min_width for boxes in self._boxes]
        of_plates = [
            frame.vehicles[index]
            for frame, counted in zip(frames, self._counted, strict=True)
            for index in np.flatnonzero(counted)
        ]
        of_images = [
            frame.vehicles[frame.boxes[:, 2].argmax()] if frame.labels else str(frame.path) for frame in frames
        ]
        self.plates, self.vehicles = len(of_plates), len(set(of_plates))
        names, units = np.unique(of_plates + of_images, return_inverse=True)
        draws = np.random.default_rng(seed).multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
        self._of_plates, self._of_images = np.split(units, [len(of_plates)])
        usable = draws[:, self._of_plates].any(axis=1) & draws[:, self._of_images].any(axis=1)
        self._weights = np.r_[np.ones((1, len(names)), int), draws[usable]]

    def miss_rates(self, found: Sequence[Sequence[Sequence[float]]], fppi: np.ndarray = FPPI) -> np.ndarray:
        """The least miss rate within each FPPI. The first row is as measured, and the rest are the resamples."""
        detections = (np.reshape([row for row in rows if row[2] >= self._narrowest], (-1, 5)) for rows in found)
        matches = [match(*each) for each in zip(detections, self._boxes, self._counted, strict=True)]
        plates = np.concatenate([scores for scores, _ in matches])
        false = np.array([score for _, scores in matches for score in scores])
        order = np.argsort(-false)
        owners = np.repeat(self._of_images, [len(scores) for _, scores in matches])[order]
        bars = np.append(false[order], -np.inf)  # a plate must beat the first false positive too many
        rates = []
        for weights in self._weights:
            allowed = np.searchsorted(weights[owners].cumsum(), fppi * weights[self._of_images].sum() + 1e-9)
            rates.append((plates <= bars[allowed, None]) @ weights[self._of_plates] / weights[self._of_plates].sum())
        return np.array(rates)


def estimate(values: np.ndarray) -> tuple[float, float, float]:
    """The measured value, and the 95% interval of the resamples that follow it."""
    value, low, high = np.round([values[0], *np.percentile(values[1:], [2.5, 97.5])], 4).tolist()
    return value, low, high
