"""Finds a straight lane's two edges in a frame, whatever its colours, and the camera's mounting from them."""

import functools
import math
from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.vision.lens import Lens

_WIDTH = 640
_CONTRASTS = (0.16, 0.09)  # the first is above that of most joints in a floor
_TRIALS = 300
_NEAR_PX = 1.2
_LEAST_ROWS = 0.12  # of the image
_MOST_YAW = 0.4


@dataclass(frozen=True, eq=False)
class LaneView:
    """A frame through an ideal lens, with the inner edge of each line as `column = slope * row + offset`."""

    image: np.ndarray
    lens: Lens
    edges: np.ndarray  # slope and offset, of the left and of the right
    rows: tuple[np.ndarray, np.ndarray]  # in which each was seen

    @property
    def support(self) -> int:
        return min(map(len, self.rows))

    @functools.cached_property
    def angles(self) -> tuple[float, float]:
        """The camera's pitch, and the lane's bearing, from where the edges meet."""
        slopes, offsets = self.edges.T
        row = (offsets[0] - offsets[1]) / (slopes[1] - slopes[0])
        right, down = self.lens.rays(slopes[0] * row + offsets[0], row)
        pitch = math.atan(-down)
        return pitch, math.atan(right * math.cos(pitch))

    def height(self, lane_width: float) -> float:
        """The lower the camera, the wider the edges spread."""
        pitch, bearing = self.angles
        return lane_width * math.cos(pitch) / math.cos(bearing) / float(self.edges[1, 0] - self.edges[0, 0])

    def colours(self, side: int, outwards: float) -> np.ndarray:
        """RGB along the near half of an edge (0 left, 1 right), that many lane widths beyond it. NaN out of view."""
        rows = self.rows[side][len(self.rows[side]) // 2 :]
        left, right = self.edges[:, :1] * rows + self.edges[:, 1:]
        columns = right + outwards * (right - left) if side else left - outwards * (right - left)
        places = np.dstack([columns, rows]).astype(np.float32)
        return cv2.remap(self.image, places, None, cv2.INTER_LINEAR, borderValue=(np.nan,) * 3)[0]  # type: ignore[call-overload]


def find_lane(rgb: np.ndarray, lens: Lens) -> LaneView | None:
    image, ideal = _straightened(rgb, lens)
    logs = np.log(image + 12)
    steps = np.abs(np.roll(logs, -3, axis=1) - np.roll(logs, 3, axis=1)).max(axis=2)
    steps[:, :3] = steps[:, -3:] = 0
    middle, steps = _WIDTH // 2, np.nan_to_num(steps)
    left, right = _edge(steps[:, middle::-1]), _edge(steps[:, middle:])
    if left is None or right is None:
        return None
    edges = np.array([(0, middle) - left[0], (0, middle) + right[0]])
    view = LaneView(image, ideal, edges, (left[1], right[1]))
    return view if abs(view.angles[1]) < _MOST_YAW and -0.3 < view.angles[0] < 1.2 else None


def _straightened(rgb: np.ndarray, lens: Lens) -> tuple[np.ndarray, Lens]:
    height = min(round(_WIDTH * lens.size[1] / lens.size[0]), 4 * _WIDTH)
    ideal, small = Lens.ideal(_WIDTH, height, 2 * math.atan(lens.spread)), lens.scaled(_WIDTH, height)
    image = cv2.GaussianBlur(cv2.resize(rgb, small.size, interpolation=cv2.INTER_AREA).astype(np.float32), (0, 0), 1)
    return cv2.remap(image, _places(small, ideal), None, cv2.INTER_LINEAR, borderValue=(np.nan,) * 3), ideal  # type: ignore[call-overload]


@functools.lru_cache(2)
def _places(lens: Lens, ideal: Lens) -> np.ndarray:
    return np.dstack(lens.pixels(*ideal.rays(*np.meshgrid(*map(np.arange, ideal.size))))).astype(np.float32)


def _edge(steps: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The line through most rows' first steps in colour, with columns counted outwards, and those rows."""
    for contrast in _CONTRASTS:
        rows = np.flatnonzero((steps > contrast).any(axis=1))
        if len(rows) < _LEAST_ROWS * len(steps):
            continue
        window = np.minimum((steps[rows] > contrast).argmax(axis=1)[:, None] + np.arange(-1, 8), steps.shape[1] - 1)
        weights = steps[rows[:, None], window] ** 3
        columns = (weights * window).sum(axis=1) / weights.sum(axis=1)
        first, second = np.random.default_rng(0).integers(len(rows), size=(2, _TRIALS))
        slopes = (columns[second] - columns[first]) / np.where(first == second, np.inf, rows[second] - rows[first])
        misses = columns - columns[first, None] - slopes[:, None] * (rows - rows[first, None])
        near = (np.abs(misses) < _NEAR_PX * np.hypot(1, slopes)[:, None]) & (slopes > 0.15)[:, None]
        best = near[(near * rows).sum(axis=1).argmax()]  # low rows count most, since they show the ground
        if best.sum() >= _LEAST_ROWS * len(steps):
            return np.polyfit(rows[best], columns[best], 1), rows[best]
    return None
