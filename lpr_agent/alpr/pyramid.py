"""The stem's features of one image, at whichever scales the search asks for."""

import dataclasses
import math
from collections.abc import Callable

import numpy as np

from lpr_agent.detection import geometry, grid

FIRST_PASS_SIDE = 300
MOST_LEVELS = 6
_ALWAYS_AFFORDABLE_SIDE = 420  # images up to the area of this square are searched at full resolution

Stem = Callable[[np.ndarray], np.ndarray]


@dataclasses.dataclass(frozen=True)
class Level:
    features: np.ndarray  # rows, columns, channels
    pixel: np.ndarray  # the width and height, in the image, of one of this level's pixels


def first_pass_scale(image: np.ndarray, side: int) -> float:
    """Gives the area of that square while keeping the image's shape, since a squashed plate is harder to find."""
    return min(side / math.sqrt(image.shape[0] * image.shape[1]), 1.0)


def finer_scales(image: np.ndarray, sensitivity: float, first: float) -> list[float]:
    """The levels after the first pass, coarsest first. At the default the last shows a 30 px plate as 18 px."""
    side = math.sqrt(image.shape[0] * image.shape[1])
    finest = min(
        max(0.45 + 0.55 * sensitivity, _ALWAYS_AFFORDABLE_SIDE / side), (1600 + 2400 * sensitivity) / side, 1.0
    )
    scales = [finest / 2**level for level in reversed(range(MOST_LEVELS))]
    return [scale for scale in scales if scale > 1.2 * first]


class Pyramid:
    """With a `base_scale` the stem runs once and its features are scaled; without, it runs on each scaled image."""

    def __init__(self, image: np.ndarray, stem: Stem, base_scale: float | None) -> None:
        self._image, self._stem = image, stem
        self._base = self._from_image(self._cells(base_scale)) if base_scale else None

    def level(self, scale: float) -> Level:
        cells = self._cells(scale)
        features = self._from_image(cells) if self._base is None else geometry.shrunk(self._base, cells)
        return Level(features, np.divide(self._image.shape[1::-1], cells) / grid.STEM_STRIDE)

    def _cells(self, scale: float) -> tuple[int, int]:
        """The features' width and height."""
        width, height = grid.whole_cells(side * scale for side in self._image.shape[1::-1])
        return width // grid.STEM_STRIDE, height // grid.STEM_STRIDE

    def _from_image(self, cells: tuple[int, int]) -> np.ndarray:
        return self._stem(geometry.shrunk(self._image, (cells[0] * grid.STEM_STRIDE, cells[1] * grid.STEM_STRIDE)))
