"""HSV ranges, and the masks that they make."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.settings import Settings, parameter

NO_COLOUR = (0, 0, 0, 0, 0, 0)


def _fault_in_range(limits: tuple[int, ...]) -> str | None:
    if limits[0] > 180:
        return "a hue runs from 0 to 180"
    return "its lowest S or V is above its highest" if limits[1] > limits[4] or limits[2] > limits[5] else None


def hsv_range(default: tuple[int, ...], what: str) -> tuple[int, ...]:
    return parameter(default, f"HSV range of {what}", 0, 255, fault=_fault_in_range)


@dataclass(frozen=True)
class ColourSettings(Settings):
    LIVE = True

    road: tuple[int, ...] = hsv_range((0, 0, 74, 180, 45, 96), "the road")
    line: tuple[int, ...] = hsv_range((0, 0, 210, 180, 60, 255), "lines and zebra stripes")
    second_line: tuple[int, ...] = hsv_range(NO_COLOUR, "lines of another colour")
    verge: tuple[int, ...] = hsv_range((55, 70, 105, 85, 255, 255), "the ground beside the road")
    stop_bar: tuple[int, ...] = hsv_range((170, 50, 100, 8, 255, 255), "a crosswalk's stop bar")
    parked_car: tuple[int, ...] = hsv_range((114, 100, 60, 128, 255, 255), "parked cars")
    dark: tuple[int, ...] = hsv_range((0, 0, 0, 180, 255, 68), "tyres, trunks and other things darker than the road")


def mask(hsv: np.ndarray, limits: tuple[int, ...]) -> np.ndarray:
    if limits[0] <= limits[3] and limits != NO_COLOUR:
        return cv2.inRange(hsv, limits[:3], limits[3:])
    return look_up(hsv, channel_tables(limits))


def look_up(hsv: np.ndarray, tables: np.ndarray) -> np.ndarray:
    return functools.reduce(cv2.bitwise_and, map(cv2.LUT, cv2.split(hsv), tables))


@functools.lru_cache(64)
def channel_tables(limits: tuple[int, ...]) -> np.ndarray:
    """For H, S and V, 1 at each level that is in the range."""
    levels = np.arange(256)
    above, below = levels >= np.array(limits[:3])[:, None], levels <= np.array(limits[3:])[:, None]
    tables = above & below & (limits != NO_COLOUR)
    if limits[0] > limits[3]:
        tables[0] = above[0] | below[0]
    return tables.astype(np.uint8)
