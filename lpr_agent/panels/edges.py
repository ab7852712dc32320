"""Finds the upright edges of blue shapes. A panel lies between two that face each other."""

import dataclasses
from functools import cached_property

import cv2
import numpy as np

MAX_LEAN = 0.9  # pixels across for each pixel down: 42 degrees
REACH = 4  # mask pixels searched on each side of an edge for its true place


@dataclasses.dataclass(frozen=True, eq=False)
class Edge:
    """A straight boundary of blue, in the frame's pixels."""

    top: np.ndarray
    bottom: np.ndarray
    facing: int  # +1 when what is not blue lies to its right, -1 to its left

    @cached_property
    def height(self) -> float:
        return float(self.bottom[1] - self.top[1])

    @cached_property
    def x(self) -> float:
        return float(self.top[0] + self.bottom[0]) / 2


def blueness(rgb: np.ndarray) -> np.ndarray:
    """How far blue exceeds both red and green, which is about nothing for any grey."""
    return rgb[..., 2].astype(np.float32) - np.maximum(rgb[..., 0], rgb[..., 1])


def find_edges(mask: np.ndarray, step: int, min_height: float) -> list[Edge]:
    """The upright edges in a mask that holds every step-th pixel of the frame."""
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    edges = []
    for contour in contours:
        if cv2.boundingRect(contour)[3] * step < min_height:
            continue
        for start, end in _upright_runs(cv2.approxPolyDP(contour, 1.2, True)[:, 0].tolist()):
            # OpenCV walks every contour with the shape on its left, so going up the blue is on the image's left.
            facing, top, bottom = (1, end, start) if end[1] < start[1] else (-1, start, end)
            if (bottom[1] - top[1] + 1) * step >= min_height and 0 < top[0] + bottom[0] < 2 * (mask.shape[1] - 1):
                ends = (np.array([top, bottom]) + np.array([(facing, -1), (facing, 1)]) / 2) * step + 0.5
                edges.append(Edge(ends[0], ends[1], facing))
    return edges


def _upright_runs(polygon: list[list[int]]) -> list[list[list[int]]]:
    """The polygon's steep sides, joined where noise or a speck of blue has broken one line into several."""
    runs: list[list[list[int]]] = []
    for start, end in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        if abs(end[0] - start[0]) < MAX_LEAN * abs(end[1] - start[1]):
            if runs and _continues(runs[-1], [start, end]):
                runs[-1][1] = end
            else:
                runs.append([start, end])
    if len(runs) > 1 and _continues(runs[-1], runs[0]):
        runs[0][0] = runs.pop()[0]
    return runs


def _continues(first: list[list[int]], second: list[list[int]]) -> bool:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = *first, *second
    if (y1 - y0) * (y3 - y2) < 0 or not 0 <= (y2 - y1) * np.sign(y1 - y0) <= 0.3 * abs(y3 - y0):
        return False
    lean = (x3 - x0) / (y3 - y0)
    return max(abs(x0 + lean * (y1 - y0) - x1), abs(x0 + lean * (y2 - y0) - x2)) <= 2


def sharpen(rgb: np.ndarray, edge: Edge, step: int) -> Edge:
    """The edge placed to a fraction of a pixel: on a far panel, one pixel is a sixth of a character."""
    rows, reach = 20, REACH * step / 2
    along = (edge.bottom - edge.top) / rows
    across = edge.facing * reach / REACH
    origin = edge.top - 0.5 + along / 2 - (edge.facing * reach, 0)
    matrix = np.array([[across, along[0], origin[0]], [0, along[1], origin[1]]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    band = blueness(cv2.warpAffine(rgb, matrix, (2 * REACH + 1, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE))
    halves = band[2:-2].reshape(2, -1, 2 * REACH + 1).sum(axis=1)
    fall = np.square(np.maximum(halves[:, :-1] - halves[:, 1:], 0)) + 1e-6
    upper, lower = fall @ (np.arange(2 * REACH) + 0.5 - REACH) / fall.sum(axis=1) * across
    middle, tilt = (upper + lower) / 2, (lower - upper) * 1.25  # the halves' centres are 0.4 of the edge apart
    return Edge(edge.top + np.array([middle - tilt, 0]), edge.bottom + np.array([middle + tilt, 0]), edge.facing)
