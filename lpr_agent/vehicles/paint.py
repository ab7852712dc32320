"""A vehicle's colour, measured against its own hubcaps so that the light's strength and tint cancel."""

from collections.abc import Sequence

import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.vehicles.wheels import Pair

_DOOR = (-0.25, 0.05)  # down from the wheels' tops, in their heights: above the sill and below the windows
_BLACK_LEVEL = 0.12  # of the hubcaps' brightness; keeps the noise in dark paint from counting as a hue
_HUE, _LIGHTNESS = 0.3, 0.75  # the differences, in natural logarithms, that rule a match out
_OTHER_HUE = np.log(2)


def door_colour(image: np.ndarray, wheels: Pair) -> np.ndarray:
    """RGB, as the camera saw it."""
    (x0, y0, w0, h0), (x1, y1, _, h1) = (wheel.box for wheel in wheels)
    (left, right), (high, low) = (x0 + 1.25 * w0, x1 - 0.25 * w0), _DOOR
    corners = [(left, y0 + high * h0), (right, y1 + high * h1), (right, y1 + low * h1), (left, y0 + low * h0)]
    return _typical(geometry.rectify(image, np.array(corners), (48, 8), smooth=False), 0.25, 0.75)


def paint_of(door: np.ndarray, wheel_crops: Sequence[np.ndarray]) -> np.ndarray:
    hubcaps = _typical(np.stack([crop[25:75:2, 25:75:2] for crop in wheel_crops]), 0.75, 0.97)
    return np.log(door / np.maximum(hubcaps, 1) + _BLACK_LEVEL).astype(np.float32)


def paint_differences(paint: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Above 1, the first rules a match out, and the second is a change of hue that no shadow or new wheel makes."""
    change = others - paint
    lightness = change @ np.full(3, 1 / 3, np.float32)
    hue = np.sqrt(np.maximum(np.einsum("...i,...i", change, change) - 3 * lightness**2, 0))
    return np.maximum(hue / _HUE, np.abs(lightness) / _LIGHTNESS), hue / _OTHER_HUE


def _typical(pixels: np.ndarray, darkest: float, brightest: float) -> np.ndarray:
    """The mean of the pixels between two ranks of brightness."""
    colours = pixels.reshape(-1, 3)
    order = np.argsort(colours.sum(axis=1), kind="stable")
    return colours[order[int(darkest * len(order)) : int(brightest * len(order))]].mean(axis=0)
