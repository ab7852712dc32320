"""Turns the measured colours of a lane into HSV ranges that tell them apart."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from lpr_agent.bringup.lane_edges import LaneView
from lpr_agent.errors import LprError
from lpr_agent.vision.colours import NO_COLOUR, ColourSettings, mask

# In lane widths beyond a line's inner edge.
_ROAD, _LINE, _VERGE = -0.06, 0.028, 0.2
_ALIKE = 0.16
_COLOURED = 50  # more saturated than the road by this much
_HUE_SPAN = 12
_DARK = 0.6  # of the road's brightness

Range = tuple[int, ...]


def palette(views: Sequence[LaneView]) -> dict[str, Any]:
    """The parameters `colours` and `light`."""
    road = np.maximum(_typical([view.colours(side, _ROAD) for view in views for side in (0, 1)]), 1)

    def beside_road(side: int, outwards: float) -> np.ndarray:
        """Measured against the road next to it, which is in the same light."""
        ratios = [(view.colours(side, outwards) + 1) / (view.colours(side, _ROAD) + 1) for view in views]
        return np.clip(road * _typical(ratios), 1, 255)

    lines = [beside_road(side, _LINE) for side in (0, 1)]
    if any(np.abs(np.log(line / road)).max() < _ALIKE / 2 for line in lines):
        raise LprError("a line is too thin, or too like the floor, to be told from it")
    first, second = (_range_against(line, road) for line in lines)
    verges = [beside_road(side, _VERGE) for side in (0, 1)]
    verge = np.mean(verges, axis=0)
    plain = any(np.abs(np.log(colour / road)).max() < 2 * _ALIKE for colour in verges)
    colours = {
        "road": _road_range(road),
        "line": first,
        "second_line": NO_COLOUR if _holds(first, lines[1]) else second,
        "verge": NO_COLOUR if plain else _range_against(verge, road),
    }
    if any(_holds(colours["verge"], line) for line in lines):
        colours["verge"] = NO_COLOUR
    others = {name: getattr(ColourSettings(), name) for name in ("stop_bar", "parked_car")}
    others["dark"] = (0, 0, 0, 180, 255, colours["road"][2] - 1)
    for name, limits in others.items():  # black, red or blue tape must not be taken for something in the way
        colours[name] = NO_COLOUR if any(_holds(limits, colour) for colour in (road, verge, *lines)) else limits
    light = {"road": road, "verge": road if plain else verge}
    return {
        "colours": {name: list(limits) for name, limits in colours.items()},
        "light": {name: np.clip(rgb, 1, 255).round().astype(int).tolist() for name, rgb in light.items()},
    }


def _typical(samples: list[np.ndarray]) -> np.ndarray:
    pooled = np.concatenate(samples)
    pooled = pooled[np.isfinite(pooled).all(axis=1)]
    if not len(pooled):
        raise LprError("a line is at the very edge of the view: raise the camera, or narrow the lane")
    return np.median(pooled, axis=0)


def _hsv(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb.round().astype(np.uint8)[None, None], cv2.COLOR_RGB2HSV)


def _holds(limits: Range, rgb: np.ndarray) -> bool:
    return bool(mask(_hsv(rgb), limits).all())


def _range(hue: float | None, saturations: tuple[float, float], values: tuple[float, float]) -> Range:
    hues = (0, 180) if hue is None else ((hue - _HUE_SPAN) % 180, (hue + _HUE_SPAN) % 180)
    return tuple(int(np.clip(round(span[end]), 0, 255)) for end in (0, 1) for span in (hues, saturations, values))


def _road_range(rgb: np.ndarray) -> Range:
    hue, saturation, value = _hsv(rgb)[0, 0].tolist()
    coloured = saturation > 2 * _COLOURED
    saturations = (saturation / 2 if coloured else 0, saturation + _COLOURED)
    return _range(hue if coloured else None, saturations, (max(_DARK * value, 1), 1.3 * value))


def _range_against(rgb: np.ndarray, road: np.ndarray) -> Range:
    """Reaches halfway to the road's colour, in whichever of saturation, hue and brightness differs most plainly."""
    (hue, saturation, value), (road_hue, road_saturation, road_value) = (_hsv(c)[0, 0].tolist() for c in (rgb, road))
    between, brightness = (saturation + road_saturation) / 2, (value + road_value) / 2
    if value < _DARK * road_value and saturation < 3 * _COLOURED:
        return _range(None, (0, 255), (0, brightness))
    if saturation > road_saturation + _COLOURED:
        # Thin and far off, it blends with the road. Its hue still tells it.
        return _range(hue, (min(between, road_saturation + _COLOURED), 255), (0.5 * value, 255))
    if saturation < road_saturation - _COLOURED:
        return _range(None, (0, between), (0.7 * value, 255))
    if saturation > 2 * _COLOURED and 2 * _HUE_SPAN < abs(hue - road_hue) < 180 - 2 * _HUE_SPAN:
        return _range(hue, (saturation / 2, 255), (0.5 * value, 255))
    return _range(None, (0, saturation + _COLOURED), (brightness, 255) if value > road_value else (0, brightness))
