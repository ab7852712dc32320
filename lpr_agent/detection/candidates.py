"""From a head's grid of cells to a short list of places where a thing may be."""

import dataclasses

import numpy as np

from lpr_agent.detection import geometry, grid
from lpr_agent.detection.geometry import Box

_MOST_CELLS = 2000  # of one level; bounds the time that a wall of plate-like things can take


@dataclasses.dataclass(frozen=True)
class Detection:
    corners: np.ndarray
    score: float

    @property
    def box(self) -> Box:
        return geometry.box_of(self.corners)


def without_nested(found: list[Detection]) -> list[Detection]:
    """Surest first, less each that lies mostly within a surer one or round it."""
    found = sorted(found, key=lambda each: -each.score)
    boxes = [each.box for each in found]
    return [
        each
        for rank, each in enumerate(found)
        if all(geometry.containment(boxes[rank], surer) < 0.5 for surer in boxes[:rank])
    ]


@dataclasses.dataclass(frozen=True)
class Candidates:
    corners: np.ndarray  # n x 4 x 2
    scores: np.ndarray

    @classmethod
    def decode(cls, cells: np.ndarray, stride: np.ndarray, least_score: float) -> "Candidates":
        """`stride` is a cell's width and height in the image."""
        rows, columns = np.nonzero(cells[..., 0] > np.log(least_score / (1 - least_score)))
        best = np.argsort(-cells[rows, columns, 0])[:_MOST_CELLS]
        rows, columns = rows[best], columns[best]
        chosen = cells[rows, columns]
        shape = np.exp(chosen[:, 1, None, None].clip(-3, 4)) * (chosen[:, 2:].reshape(-1, 4, 2) + grid.USUAL_CORNERS)
        centres = np.stack([columns, rows], axis=1)[:, None] + 0.5
        return cls((centres + shape) * stride, 1 / (1 + np.exp(-chosen[:, 0])))

    def __add__(self, other: "Candidates") -> "Candidates":
        return Candidates(np.concatenate([self.corners, other.corners]), np.concatenate([self.scores, other.scores]))

    @property
    def widths(self) -> np.ndarray:
        return np.ptp(self.corners[..., 0], axis=1)

    def suppressed(self, limit: int) -> list[Detection]:
        """Non-maximum suppression, best first. Each survivor takes the mean corners of those that agree with it."""
        low, high = self.corners.min(axis=1), self.corners.max(axis=1)
        areas = (high - low).prod(axis=1) + 1e-6
        waiting = np.argsort(-self.scores)
        kept: list[Detection] = []
        while len(waiting) and len(kept) < limit:
            best = waiting[0]
            shared = (np.minimum(high[waiting], high[best]) - np.maximum(low[waiting], low[best])).clip(0).prod(axis=1)
            overlap = shared / (areas[waiting] + areas[best] - shared)
            overlap[0] = 1
            agreeing = waiting[overlap > 0.6]
            corners = np.average(self.corners[agreeing], axis=0, weights=self.scores[agreeing] ** 2)
            kept.append(Detection(corners.astype(np.float32), float(self.scores[best])))
            waiting = waiting[overlap < 0.3]
        return kept
