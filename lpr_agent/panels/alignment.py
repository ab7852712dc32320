"""Corrects a panel's rough corners so that the plate's blue characters land where the crops expect them.

The blue strips cannot give the corners alone: the panel stands off the car's face, so from close by it hangs
below them; a car behind lengthens them; and one may be out of view.
"""

import dataclasses

import cv2
import numpy as np

from lpr_agent.panels import layout
from lpr_agent.panels.edges import blueness
from lpr_agent.panels.warp import PANEL_CORNERS, homography, to_frame

SEARCH_TOP = 72  # rectified rows above this hold no plate
STRIP_MARGIN = 7  # rectified columns into which a strip's blue may bleed
TOP_REACH = 14  # the top is sought from this many rectified rows above the rough one to twice as many below
MARGIN_COLUMN = 6
MAX_INK_HEIGHT = 3 * layout.INK_HEIGHT


@dataclasses.dataclass(frozen=True)
class Ink:
    """Where the characters are in a rectified panel."""

    left: float
    right: float
    letters_row: float
    digits_row: float


def align(
    rgb: np.ndarray, corners: np.ndarray, min_contrast: float, open_left: bool = False, open_right: bool = False
) -> np.ndarray | None:
    """The corrected corners, or None if they hold no line of blue ink. An open side's place was only a guess."""
    for last_round in (False, True) if open_left or open_right else (True,):
        ink = _find_ink(rgb, corners, min_contrast, open_left, open_right)
        if ink is None:
            return None
        seen = (ink.left if open_left else 0, ink.right if open_right else layout.PANEL_WIDTH)
        wanted = (layout.INK_LEFT if open_left else 0, layout.INK_RIGHT if open_right else layout.PANEL_WIDTH)
        scale = (seen[1] - seen[0]) / (wanted[1] - wanted[0])
        left = seen[0] - wanted[0] * scale
        right = left + layout.PANEL_WIDTH * scale
        middle, tilt = (ink.letters_row + ink.digits_row) / 2, ink.digits_row - ink.letters_row
        top = _find_top(rgb, corners) if last_round else np.zeros(2)
        bottom = top + (np.array([middle - tilt, middle + tilt]) - top) * layout.PANEL_HEIGHT / layout.INK_MIDDLE
        corners = to_frame(np.array([(left, top[0]), (right, top[1]), (right, bottom[1]), (left, bottom[0])]), corners)
    return corners if cv2.isContourConvex(corners) else None


def _find_top(rgb: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The rectified rows at which the panel's blank left and right margins end, or 0 where no end shows."""
    matrix = homography(corners, PANEL_CORNERS + np.array([0, TOP_REACH]))
    area = cv2.warpPerspective(rgb, matrix, (layout.PANEL_WIDTH, 3 * TOP_REACH), borderMode=cv2.BORDER_REPLICATE)
    margins = cv2.blur(area, (5, 1))[::-1, [MARGIN_COLUMN, -MARGIN_COLUMN - 1]].astype(np.float32)  # going up
    paper = margins[:6].sum(axis=0) / 6
    differs = np.abs(margins - paper).max(axis=2) > 0.2 * paper.max(axis=1) + 3
    return np.where(differs.any(axis=0), 2 * TOP_REACH - differs.argmax(axis=0), 0)


def _find_ink(
    rgb: np.ndarray, corners: np.ndarray, min_contrast: float, open_left: bool, open_right: bool
) -> Ink | None:
    first = 0 if open_left else STRIP_MARGIN
    last = layout.PANEL_WIDTH - (0 if open_right else STRIP_MARGIN)
    matrix = homography(corners, PANEL_CORNERS - (first, SEARCH_TOP))
    size = (last - first, layout.PANEL_HEIGHT - SEARCH_TOP)
    ink = _ink_strength(cv2.warpPerspective(rgb, matrix, size, borderMode=cv2.BORDER_REPLICATE))
    rows = []
    for half in np.array_split(ink, 2, axis=1):
        profile = half.max(axis=1)
        peak = profile.max()
        if peak < min_contrast:
            return None
        # Clipping ignores the paler slogan, and keeps the bar of a T or an L from pulling the centre.
        weights = np.clip(profile / peak - 0.45, 0, 0.25)
        if weights.sum() > 0.25 * MAX_INK_HEIGHT:
            return None
        rows.append(float(weights @ np.arange(len(weights)) / weights.sum()) + 0.5 + SEARCH_TOP)
    columns = ink.max(axis=0)
    inked = np.flatnonzero(columns > 0.35 * columns.max()) + first
    if inked[-1] - inked[0] < layout.PANEL_WIDTH / 3:
        return None
    return Ink(float(inked[0]), float(inked[-1] + 1), *rows)


def _ink_strength(area: np.ndarray) -> np.ndarray:
    """How much bluer and darker each pixel is than its column's median.

    The median takes away the light's own colour, and whatever an open side still shows of its strip.
    """
    smooth = cv2.blur(area, (3, 3))
    cues = np.stack([blueness(smooth), -smooth[..., 0].astype(np.float32)])
    sample = np.sort(cues[:, ::4], axis=1)
    return np.minimum(*(cues - sample[:, None, sample.shape[1] // 2]))
