"""Finds a plate that was painted over in one flat colour, as in photos that are shared or kept for long."""

import cv2
import numpy as np

MID_TONES = (32, 224)  # grey levels at which only paint is so even; glare and deep shadow are too
ANY_SHADE = (0, 255)

_WORKING_SIDE = 640  # pixels
_FLAT = 3  # grey levels between neighbours
_SAME_PAINT = (
    6,
    12,
    3,
)  # grey levels to try: JPEG rings beside an edge, and bodywork may have nearly the paint's shade
_EDGE = 10  # grey levels
_MOST_CANDIDATES = 12
_LEAST_FILL = 0.88  # of the rectangle around the paint
_ASPECTS = (1.8, 7.0)
_STEEPEST = 0.3  # rise over run


def find_covered_plate(grey: np.ndarray, narrowest: float, shades: tuple[int, int]) -> np.ndarray | None:
    """The corners, clockwise from the top left, of the largest plate-shaped patch of paint at least that wide."""
    step = -(-max(grey.shape) // _WORKING_SIDE)
    small = np.ascontiguousarray(grey[::step, ::step])  # averaging would make grain look like paint
    flat = (cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) <= _FLAT).astype(np.uint8)
    cores = cv2.morphologyEx(flat, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    _, owners, stats, _ = cv2.connectedComponentsWithStats(cores, connectivity=4)
    widths, heights, areas = stats[:, 2:].T
    likely = np.flatnonzero(
        (widths > 0.7 * narrowest / step) & (widths > 1.5 * heights) & (2 * areas > widths * heights)
    )
    for index in sorted(likely[likely > 0], key=lambda index: -areas[index])[:_MOST_CANDIDATES]:
        left, top, width, height = stats[index, :4]
        reach = 4 + height // 3
        if min(left, top) < reach or left + width + reach > small.shape[1] or top + height + reach > small.shape[0]:
            continue  # sky, road and borders run off the image
        window = np.s_[top - reach : top + height + reach, left - reach : left + width + reach]
        corners = _painted_rectangle(small[window], owners[window] == index, shades)
        if corners is not None and np.ptp(corners[:, 0]) * step >= narrowest:
            return ((corners + np.array([left, top]) - reach) * step).astype(np.float32)
    return None


def _painted_rectangle(window: np.ndarray, core: np.ndarray, shades: tuple[int, int]) -> np.ndarray | None:
    level = np.median(window[core])
    if not shades[0] <= level <= shades[1]:
        return None
    if np.mean(np.abs(window[core] - level) <= 1) < 0.9:  # bodywork is smooth too, but shaded
        return None
    for tolerance in _SAME_PAINT:
        paint = (np.abs(window - level) <= tolerance).astype(np.uint8)
        paint = cv2.morphologyEx(paint, cv2.MORPH_OPEN, np.ones((7, 7), np.uint8), borderValue=(0,))
        outlines, _ = cv2.findContours(paint, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if not outlines:
            break
        outline = max(outlines, key=cv2.contourArea)
        corners = _clockwise(cv2.boxPoints(cv2.minAreaRect(outline)))
        along, down = corners[1] - corners[0], corners[3] - corners[0]
        width, height = np.hypot(*along), np.hypot(*down)
        if (
            cv2.contourArea(outline) > _LEAST_FILL * width * height
            and _ASPECTS[0] * height < width < _ASPECTS[1] * height
            and abs(along[1]) < _STEEPEST * along[0]
            and _is_crisp(window, outline, level)
        ):
            return corners + 0.5
    return None


def _is_crisp(window: np.ndarray, outline: np.ndarray, level: float) -> bool:
    """Paint is even up to its edge and stops there, where shadows and highlights fade."""
    inside = cv2.fillConvexPoly(np.zeros_like(window), cv2.convexHull(outline), (1,))
    rim = cv2.dilate(inside, np.ones((5, 5), np.uint8)) > inside
    departure = np.abs(window - level)
    return bool(np.mean(departure[inside > 0] <= 2) > 0.8 and np.mean(departure[rim] > _EDGE) > 0.5)


def _clockwise(corners: np.ndarray) -> np.ndarray:
    left, right = np.split(corners[np.argsort(corners[:, 0])], 2)
    (top_left, bottom_left), (top_right, bottom_right) = (side[np.argsort(side[:, 1])] for side in (left, right))
    return np.array([top_left, top_right, bottom_right, bottom_left])
