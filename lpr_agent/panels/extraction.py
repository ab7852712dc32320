"""Finds the panels in a camera frame: blue mask, contours, corners, perspective warp."""

import dataclasses
from collections.abc import Iterator

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import check_rgb
from lpr_agent.panels.alignment import align
from lpr_agent.panels.edges import Edge, find_edges, sharpen
from lpr_agent.panels.warp import rectify
from lpr_agent.settings import Settings, parameter

MIN_ASPECT, MAX_ASPECT = 0.25, 2.2  # width over height: 0.75 head on, and more near a wide lens's edge
GLANCE_ROWS = 6
MAX_CANDIDATES = 12  # bounds the time spent on a frame full of blue clutter


@dataclasses.dataclass(frozen=True)
class ExtractionSettings(Settings):
    LIVE = True

    blue_low: tuple[int, ...] = parameter((116, 60, 20), "Lowest HSV of a car's blue; the sky's hue is 114", 0, 255)
    blue_high: tuple[int, ...] = parameter((140, 255, 255), "Highest HSV of a car's blue", 0, 255)
    mask_width: int = parameter(640, "Frames are thinned to about this many columns for the mask", 160, 8192)
    min_width: int = parameter(28, "Narrower panels are ignored, in pixels", 8, 1000)
    min_ink_contrast: float = parameter(5.0, "Grey levels by which the characters' blue must stand out", 0.5, 255)
    max_panels: int = parameter(3, "Most panels taken from one frame, tallest first", 1, MAX_CANDIDATES)

    def __post_init__(self) -> None:
        if any(low > high for low, high in zip(self.blue_low, self.blue_high, strict=True)):
            raise LprError("parameter blue_low cannot be above blue_high")


@dataclasses.dataclass(frozen=True, eq=False)
class Panel:
    image: np.ndarray  # RGB, head on, layout.PANEL_HEIGHT by layout.PANEL_WIDTH
    corners: np.ndarray  # x and y in the frame, clockwise from the top left
    box: tuple[int, int, int, int]  # x, y, width and height, inside the frame


class PanelExtractor:
    def __init__(self, settings: ExtractionSettings | None = None) -> None:
        self.settings = settings or ExtractionSettings()

    def extract(self, rgb: np.ndarray, smoothed: np.ndarray | None = None) -> list[Panel]:
        """Whatever looks like a panel with its whole plate in view, tallest first. The reader has the last word.

        Given a `smoothed` copy of a noisy frame, panels are found in that and cut from the frame.
        """
        check_rgb(rgb)
        rgb = np.ascontiguousarray(rgb)  # or OpenCV would copy the frame at every call
        step, smoothed = self._step(rgb), rgb if smoothed is None else np.ascontiguousarray(smoothed)
        edges = find_edges(self.blue_mask(smoothed), step, min_height=0.75 * self.settings.min_width)
        panels: list[Panel] = []
        for left, right in sorted(self._gaps(edges, rgb.shape[1]), key=_height, reverse=True)[:MAX_CANDIDATES]:
            corners = self._corners(smoothed, left, right, step)
            if corners is not None and corners[1, 0] - corners[0, 0] >= self.settings.min_width:
                panels.append(Panel(rectify(rgb, corners), corners, _box(corners, rgb)))
                if len(panels) == self.settings.max_panels:
                    break
        return panels

    def blue_mask(self, rgb: np.ndarray) -> np.ndarray:
        """The cars' blue in the thinned frame."""
        step = self._step(rgb)
        mask = np.zeros((rgb.shape[0] // step, rgb.shape[1] // step), np.uint8)
        # Cars fill few of the rows, and a glance at one pixel in twelve tells which.
        glance = self._blue(rgb, mask.shape[1] // 2 + 1, mask.shape[0] // GLANCE_ROWS + 1)
        rows = np.flatnonzero((glance[1:] & glance[:-1]).any(axis=1)) * len(mask) / len(glance)
        if len(rows):
            top, bottom = max(int(rows[0]) - 2 * GLANCE_ROWS, 0), min(int(rows[-1]) + 3 * GLANCE_ROWS, len(mask))
            band = self._blue(rgb[top * step : bottom * step, : mask.shape[1] * step], mask.shape[1], bottom - top)
            # Strips are tall. Noise, small characters and the sliver of roof above a panel are not.
            mask[top:bottom] = cv2.morphologyEx(cv2.medianBlur(band, 3), cv2.MORPH_OPEN, np.ones((5, 1), np.uint8))
        return mask

    def _blue(self, rgb: np.ndarray, columns: int, rows: int) -> np.ndarray:
        hsv = cv2.cvtColor(cv2.resize(rgb, (columns, rows), interpolation=cv2.INTER_NEAREST), cv2.COLOR_RGB2HSV)
        return cv2.inRange(hsv, self.settings.blue_low, self.settings.blue_high)

    def _step(self, rgb: np.ndarray) -> int:
        return max(1, min(round(rgb.shape[1] / self.settings.mask_width), rgb.shape[0]))

    def _gaps(self, edges: list[Edge], frame_width: int) -> Iterator[tuple[Edge | None, Edge | None]]:
        """Edges that face each other as a panel's two sides do. None stands for the frame's border."""
        lefts = [edge for edge in edges if edge.facing > 0]
        rights = sorted((edge for edge in edges if edge.facing < 0), key=lambda edge: edge.x)
        paired = set()
        for left in lefts:
            right = next((edge for edge in rights if _side_by_side(left, edge)), None)
            if right is not None:
                paired |= {left, right}
                if self._fits(right.x - left.x, max(left.height, right.height)):
                    yield left, right
        for edge in edges:
            if edge not in paired and self._fits(frame_width - edge.x if edge.facing > 0 else edge.x, edge.height):
                yield (edge, None) if edge.facing > 0 else (None, edge)

    def _fits(self, width: float, height: float) -> bool:
        return width >= 0.85 * self.settings.min_width and MIN_ASPECT <= width / height <= MAX_ASPECT

    def _corners(self, rgb: np.ndarray, left: Edge | None, right: Edge | None, step: int) -> np.ndarray | None:
        sides = [sharpen(rgb, edge, step) for edge in (left, right) if edge is not None]
        if left is None:
            sides.insert(0, _moved_to(sides[0], 0))
        if right is None:
            sides.append(_moved_to(sides[0], rgb.shape[1]))
        rough = np.array([sides[0].top, sides[1].top, sides[1].bottom, sides[0].bottom])
        return align(rgb, rough, self.settings.min_ink_contrast, open_left=left is None, open_right=right is None)


def _side_by_side(left: Edge, right: Edge) -> bool:
    shorter, taller = sorted((left.height, right.height))
    shared_rows = min(left.bottom[1], right.bottom[1]) - max(left.top[1], right.top[1])
    return bool(0 < right.x - left.x <= MAX_ASPECT * taller and shorter > 0.55 * taller and shared_rows > 0.4 * shorter)


def _moved_to(edge: Edge, x: float) -> Edge:
    """A parallel edge whose plate rows are at column x."""
    along = edge.bottom - edge.top
    square = np.array([1, -along[0] / along[1]])
    shift = square * (x - edge.top[0] - 0.8 * along[0])
    return Edge(edge.top + shift, edge.bottom + shift, -edge.facing)


def _height(gap: tuple[Edge | None, Edge | None]) -> float:
    return max(edge.height for edge in gap if edge is not None)


def _box(corners: np.ndarray, rgb: np.ndarray) -> tuple[int, int, int, int]:
    inside = np.clip(corners.round(), 0, rgb.shape[1::-1]).astype(int)
    (left, top), (right, bottom) = inside.min(axis=0).tolist(), inside.max(axis=0).tolist()
    return left, top, right - left, bottom - top
