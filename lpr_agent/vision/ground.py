"""Labels the ground in view by HSV masks, on a small fan of distances and bearings."""

import functools
import math
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.camera import Camera, CameraSettings

CELLS_PER_LANE = 22
_BEARINGS = 256
_SEAM_PX = 4
_STRANGE_ROWS = 35  # farther off, blurred stripes look as solid, so only dark things and cars count
_SEAM_COLUMNS = np.ones((1, 5), np.uint8)
_CAR, _DARK = 16, 32
_SURFACE_OF_BITS = np.array([(bits % _CAR).bit_length() for bits in range(256)], np.uint8)


def hsv_range(default: tuple[int, ...], what: str) -> tuple[int, ...]:
    description = f"Lowest H, S, V and highest H, S, V of {what}. Hue runs to 180, and wraps if its lowest is greater"
    return parameter(default, description, 0, 255)


def mask(hsv: np.ndarray, limits: tuple[int, ...]) -> np.ndarray:
    if limits[0] <= limits[3]:
        return cv2.inRange(hsv, limits[:3], limits[3:])
    return _look_up(hsv, _channel_tables(limits))


def _look_up(hsv: np.ndarray, tables: np.ndarray) -> np.ndarray:
    return functools.reduce(cv2.bitwise_and, map(cv2.LUT, cv2.split(hsv), tables))


@functools.cache
def _channel_tables(limits: tuple[int, ...]) -> np.ndarray:
    """For H, S and V, 1 at each level that is in the range."""
    levels = np.arange(256)
    above, below = levels >= np.array(limits[:3])[:, None], levels <= np.array(limits[3:])[:, None]
    tables = above & below
    if limits[0] > limits[3]:
        tables[0] = above[0] | below[0]
    return tables.astype(np.uint8)


@dataclass(frozen=True)
class ColourSettings(Settings):
    road: tuple[int, ...] = hsv_range((0, 0, 74, 180, 45, 96), "the road")
    line: tuple[int, ...] = hsv_range((0, 0, 210, 180, 60, 255), "lines and zebra stripes")
    verge: tuple[int, ...] = hsv_range((55, 70, 105, 85, 255, 255), "the ground beside the road")
    stop_bar: tuple[int, ...] = hsv_range((170, 50, 100, 8, 255, 255), "a crosswalk's stop bar")
    parked_car: tuple[int, ...] = hsv_range((114, 100, 60, 128, 255, 255), "parked cars")
    dark: tuple[int, ...] = hsv_range((0, 0, 0, 180, 255, 68), "tyres, trunks and other things darker than the road")


@dataclass(frozen=True)
class ViewSettings(Settings):
    lane_width: float = parameter(0.22, "Width of the road between its lines, m", 0.1, 5.0)
    sight: float = parameter(1.2, "How far ahead the ground is measured, m", 0.3, 10.0)
    camera: CameraSettings = CameraSettings()
    colours: ColourSettings = ColourSettings()

    @property
    def cell(self) -> float:
        return self.lane_width / CELLS_PER_LANE


class Surface(IntEnum):
    UNKNOWN = 0
    ROAD = 1
    STOP_BAR = 2
    LINE = 3
    VERGE = 4
    PARKED_CAR = 5


@dataclass(frozen=True)
class Fan:
    """Row 0 is the nearest, and each column is one bearing."""

    surfaces: np.ndarray
    clear_rows: np.ndarray  # for each column, the rows before something standing hides the ground
    behind_car: np.ndarray  # for each column, whether that thing is a parked car


class GroundView:
    def __init__(self, settings: ViewSettings, width: int, height: int) -> None:
        self.settings = settings
        self.camera = Camera(settings.camera, width, height)
        nearest = self.camera.ground(0, height - 1)
        if nearest is None or nearest[0] + 10 * settings.cell > settings.sight:
            raise LprError("the camera does not see the ground within sight: check its pitch and height")
        self._first = max(float(nearest[0]), settings.camera.ahead + settings.cell)
        self._spread = math.tan(settings.camera.field_of_view / 2)
        self.x = np.arange(self._first, settings.sight, settings.cell)
        self.y = (self.x[:, None] - settings.camera.ahead) * np.linspace(self._spread, -self._spread, _BEARINGS)
        columns, rows = self.camera.pixels(np.broadcast_to(self.x[:, None], self.y.shape), self.y)
        self._in_frame = np.uint8(255) * ((columns > -1) & (columns < width) & (rows > -1) & (rows < height))
        self._pixels = np.dstack([columns.clip(0, width - 1), rows.clip(0, height - 1)]).round().astype(np.int16)
        colours = settings.colours
        ranges = (colours.road, colours.stop_bar, colours.line, colours.verge, colours.parked_car, colours.dark)
        self._masks = np.bitwise_or.reduce([_channel_tables(limits) << bit for bit, limits in enumerate(ranges)])
        self._rows = np.arange(len(self.x), dtype=np.int16)[:, None]
        heights = -rows[:, _BEARINGS // 2]
        self._rows_above = np.minimum(np.searchsorted(heights, heights + _SEAM_PX), len(self.x) - 1)[:_STRANGE_ROWS]

    def fits(self, rgb: np.ndarray) -> bool:
        return self.camera.size == (rgb.shape[1], rgb.shape[0])

    def fan(self, rgb: np.ndarray) -> Fan:
        samples = cv2.remap(rgb, self._pixels, None, cv2.INTER_NEAREST)  # type: ignore[call-overload]
        hsv = cv2.cvtColor(samples, cv2.COLOR_RGB2HSV)
        # Each mask is one bit of a table for each channel, so three look-ups make them all.
        bits = _look_up(hsv, self._masks)
        surfaces: np.ndarray = cv2.LUT(bits, _SURFACE_OF_BITS)
        # Something of no known colour stands there too. The seam between two surfaces is never both tall and wide.
        near = len(self._rows_above)
        strange = ((bits[:near] | bits[self._rows_above]) == 0).view(np.uint8)
        standing: np.ndarray = bits & (_CAR | _DARK)
        standing[:near] |= cv2.morphologyEx(strange, cv2.MORPH_OPEN, _SEAM_COLUMNS)
        standing = cv2.transpose(standing & self._in_frame) > 0
        standing[:, -1] = True
        clear_rows = standing.argmax(axis=1)
        columns = np.arange(_BEARINGS)
        behind_car = bits[np.minimum(clear_rows + 1, len(self.x) - 1), columns] & _CAR > 0
        surfaces &= self._in_frame
        surfaces *= self._rows < clear_rows.astype(np.int16)
        surfaces[clear_rows[behind_car], columns[behind_car]] = Surface.PARKED_CAR
        return Fan(surfaces, clear_rows, behind_car)

    def places(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Where cells of the fan lie, in the robot's frame."""
        return np.stack([self.x[rows], self.y[rows, columns]], axis=1)

    def fan_cells(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The inverse of `places`: columns and rows, which may lie outside the fan."""
        slope = y / np.maximum(x - self.settings.camera.ahead, 1e-6) / self._spread
        return (1 - slope) * (_BEARINGS - 1) / 2, (x - self._first) / self.settings.cell
