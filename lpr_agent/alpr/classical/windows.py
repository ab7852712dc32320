"""Every window of an image at every scale. Blocks are described once, and shared by the windows that overlap them."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Self

import cv2
import numpy as np

from lpr_agent.alpr.classical.blocks import CELL, WINDOW
from lpr_agent.alpr.classical.descriptors import Descriptor, Part, Transform

SCALE_STEP = 1.25
MOST_PIXELS = 4_000_000  # in the finest level, which bounds time and memory
_LARGEST_PLATE = (56, 28)  # in the window, leaving a rim of background


@dataclasses.dataclass(frozen=True)
class Search:
    aspect: float  # a plate's width over its height
    min_width: float  # of a plate, in the image's pixels

    @property
    def plate(self) -> np.ndarray:
        """The width and height of the plate in the middle of a window."""
        return min(_LARGEST_PLATE[0] / self.aspect, _LARGEST_PLATE[1]) * np.array([self.aspect, 1])


class Sheets:
    """Grey images, and windows on them. Its codes are kept, since several descriptors may want the same."""

    def __init__(self, images: Sequence[np.ndarray], places: np.ndarray, boxes: np.ndarray) -> None:
        self._images = images
        self.places = places  # each window's image, row and column
        self.boxes = boxes  # x, y, width and height of the plate that each window would hold
        self._codes: dict[Transform, list[np.ndarray]] = {}

    def codes(self, code: Transform) -> list[np.ndarray]:
        if code not in self._codes:
            self._codes[code] = [code(image) for image in self._images]
        return self._codes[code]

    @classmethod
    def pyramid(cls, image: np.ndarray, search: Search) -> Self:
        """A window at every cell of every level of an RGB image. One smaller than a window is stretched to it."""
        grey, size = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.array(image.shape[1::-1])
        scale = min(search.plate[0] / (search.min_width * SCALE_STEP**0.5), math.sqrt(MOST_PIXELS / grey.size))
        least, cells = np.floor_divide(WINDOW, CELL), size * scale / CELL
        levels: list[np.ndarray] = []
        places, boxes = [], []
        while (cells.round() >= least).all() or not levels:
            whole = np.maximum(cells.round(), least).astype(int)
            columns, rows = np.indices(whole - least + 1).reshape(2, -1)
            corners = CELL * np.c_[columns, rows] + (WINDOW - search.plate) / 2
            boxes.append(np.c_[corners, np.tile(search.plate, (len(rows), 1))] * np.tile(size / (CELL * whole), 2))
            places.append(np.c_[np.full_like(rows, len(levels)), rows, columns])
            levels.append(cv2.resize(grey, (CELL * whole).tolist(), interpolation=cv2.INTER_AREA))
            cells = cells / SCALE_STEP
        return cls(levels, np.concatenate(places), np.concatenate(boxes))


class Windows:
    """The sheets' windows as one descriptor sees them."""

    def __init__(self, sheets: Sheets, descriptor: Descriptor) -> None:
        self.boxes = sheets.boxes
        self._parts = [_blocks(sheets, part) for part in descriptor.parts]
        self._masks = descriptor.masks() if descriptor.masks else None

    def __len__(self) -> int:
        return len(self.boxes)

    def features(
        self, chosen: np.ndarray | slice = slice(None), columns: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        """A row for each chosen window."""
        rows = [values[used[chosen]].reshape(-1, used.shape[1] * values.shape[1]) for values, used in self._parts]
        return np.hstack(rows)[:, columns] if self._masks is None else rows[0] @ self._masks[:, columns]

    def dot(self, weights: np.ndarray) -> np.ndarray:
        """`features() @ weights`, without the time and memory that the features would take."""
        weights, total = weights if self._masks is None else self._masks @ weights, np.zeros(len(self))
        for values, used in self._parts:
            own, weights = np.split(weights, [used.shape[1] * values.shape[1]])
            responses = values @ own.reshape(used.shape[1], -1).T
            total += np.take_along_axis(responses, used, axis=0).sum(axis=1)
        return total


def _blocks(sheets: Sheets, part: Part) -> tuple[np.ndarray, np.ndarray]:
    """Every block's values, and for each window the indices of its blocks."""
    grids = [part.describe(codes) for codes in sheets.codes(part.code)]
    heights, widths = np.array([grid.shape[:2] for grid in grids]).T
    starts = np.cumsum(heights * widths) - heights * widths
    (sheet, row, column), (down, across) = sheets.places.T[..., None], np.transpose(part.places)
    used = starts[sheet] + (row + down) * widths[sheet] + column + across
    return np.concatenate([grid.reshape(-1, grid.shape[2]) for grid in grids]), used
