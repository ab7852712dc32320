"""Viola and Jones's Haar-like features, on a window at half size.

Each is a mask, since one matrix product over all windows is quicker in NumPy than look-ups in an integral image.
"""

import itertools
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lpr_agent.alpr.classical.blocks import CELL, WINDOW

WIDTH, HEIGHT = (side // 2 for side in WINDOW)
_NOISE = 2.0  # grey levels, so that a flat window is not stretched into a pattern

EDGE, LINE, DIAGONAL = np.array([[-1, 1]]), np.array([[-1, 2, -1]]), np.array([[-1, 1], [1, -1]])


def patches(grey: np.ndarray) -> np.ndarray:
    """The pixels of the window at each cell, with a mean of 0 and a length of up to 1."""
    half = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    views = sliding_window_view(half, (HEIGHT, WIDTH))[:: CELL // 2, :: CELL // 2]
    pixels = views.reshape(*views.shape[:2], -1).astype(np.float32)
    pixels -= pixels.mean(axis=2, keepdims=True)
    pixels /= np.sqrt(np.einsum("rcp,rcp->rc", pixels, pixels) + WIDTH * HEIGHT * _NOISE**2)[..., None]
    return pixels


def mask(pattern: np.ndarray, top: int, left: int, down: int, across: int) -> np.ndarray:
    """The weights on the window's pixels of a pattern whose rectangles are each `down` by `across`."""
    weights, rectangles = np.zeros((HEIGHT, WIDTH), np.float32), np.kron(pattern, np.ones((down, across)))
    weights[top : top + len(rectangles), left : left + rectangles.shape[1]] = rectangles
    return weights.ravel()


@cache
def masks() -> np.ndarray:
    """Pixels x features, each of length 1: every pattern, in a range of sizes, at places that overlap."""
    found = [
        mask(pattern, top, left, down, across)
        for pattern, down, across in itertools.product((EDGE, EDGE.T, LINE, LINE.T, DIAGONAL), (2, 4, 8), (2, 6, 14))
        for top in range(0, HEIGHT - len(pattern) * down + 1, 2)
        for left in range(0, WIDTH - pattern.shape[1] * across + 1, 3)
    ]
    return np.transpose(found / np.linalg.norm(found, axis=1, keepdims=True))
