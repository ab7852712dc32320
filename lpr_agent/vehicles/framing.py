"""Cuts the patch that the features describe: the vehicle's front around its plate, or the whole image."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import check_rgb
from lpr_agent.vehicles.covered_plates import ANY_SHADE, MID_TONES, find_covered_plate

FRAMINGS = ("plate", "whole")
SIDE = 96  # pixels

PlateFinder = Callable[[np.ndarray], Sequence[np.ndarray]]  # an image's plates, as corners clockwise from the top left

_FRONT = (-1.4, -0.8, 2.8, 1.2)  # left, top, width and height, in plate widths from the plate's centre
_SQUAT_PLATE = 3.4  # an American plate's height times this is a European plate's width
_NARROWEST_SHARE = 0.08  # of the image's width; a narrower plate is on a vehicle in the background
_NARROWEST = 24  # pixels


def main_plate(image: np.ndarray, find_plates: PlateFinder) -> np.ndarray | None:
    """The corners of the plate of the vehicle that the photo is of, whether it is painted over or plain to see."""
    narrowest = max(_NARROWEST, _NARROWEST_SHARE * image.shape[1])
    grey = _grey(image)
    covered = find_covered_plate(grey, narrowest, MID_TONES)
    if covered is not None:
        return covered
    plates = [corners for corners in find_plates(image) if np.ptp(corners[:, 0]) >= narrowest]
    if plates:
        return max(plates, key=lambda corners: np.ptp(corners[:, 0]))
    return find_covered_plate(grey, narrowest, ANY_SHADE)


def cut_patch(image: np.ndarray, framing: str, plate: np.ndarray | None) -> np.ndarray | None:
    """A grey square of SIDE pixels, or None if the framing needs a plate and there is none."""
    region = _grey(image)
    if framing == "plate":
        if plate is None:
            return None
        if np.shape(plate) != (4, 2) or not np.isfinite(plate).all():
            raise LprError("a plate must be four corners, each an x and a y")
        region = _front(region, np.asarray(plate, float))
    return cv2.resize(region, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _front(grey: np.ndarray, plate: np.ndarray) -> np.ndarray:
    """Lamps, grille and bumper, levelled. The plate is blanked, since it may have been moved from another vehicle."""
    along = (plate[1] + plate[2] - plate[0] - plate[3]) / 2
    width, height = np.hypot(*along), np.hypot(*(plate[2] + plate[3] - plate[0] - plate[1])) / 2
    unit = max(width, _SQUAT_PLATE * height, 1.0)
    cosine, sine = along / width if width else (1.0, 0.0)
    axes = unit * np.array([[cosine, -sine], [sine, cosine]])
    origin, axes = plate.mean(axis=0) + axes @ _FRONT[:2], axes * _FRONT[2:]
    side = SIDE * int(np.clip(np.ceil(unit * _FRONT[2] / SIDE / 1.5), 1, 8))  # a warp straight to SIDE would alias
    to_image = np.column_stack([axes / side, origin - 0.5 + axes.sum(axis=1) / side / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    front = cv2.warpAffine(grey, to_image, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    blank = plate + 0.1 * (plate - plate.mean(axis=0))
    outline = np.linalg.solve(axes, (blank - origin).T).T * side
    shade = float(np.median(front[::4, ::4].astype(int)))  # a fixed one would outshine a dark car
    cv2.fillConvexPoly(front, outline.round().astype(np.int32), (shade,))
    return front


def _grey(image: np.ndarray) -> np.ndarray:
    check_rgb(image)
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
