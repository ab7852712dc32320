"""Labels the ground in view by HSV masks, on a small fan of distances and bearings."""

import math
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.camera import Camera, CameraSettings

CELLS_PER_LANE = 22
_BEARINGS = 320


def hsv_range(default: tuple[int, ...], what: str) -> tuple[int, ...]:
    description = f"Lowest H, S, V and highest H, S, V of {what}. Hue runs to 180, and wraps if its lowest is greater"
    return parameter(default, description, 0, 255)


def mask(hsv: np.ndarray, limits: tuple[int, ...]) -> np.ndarray:
    low, high = limits[:3], limits[3:]
    if low[0] <= high[0]:
        return cv2.inRange(hsv, low, high)  # type: ignore[call-overload]
    return mask(hsv, (*low, 180, *high[1:])) | mask(hsv, (0, *low[1:], *high))


@dataclass(frozen=True)
class ColourSettings(Settings):
    road: tuple[int, ...] = hsv_range((0, 0, 74, 180, 45, 96), "the road")
    line: tuple[int, ...] = hsv_range((0, 0, 170, 180, 70, 255), "lines and zebra stripes")
    verge: tuple[int, ...] = hsv_range((55, 70, 105, 85, 255, 255), "the ground beside the road")
    stop_bar: tuple[int, ...] = hsv_range((172, 90, 120, 8, 255, 255), "a crosswalk's stop bar")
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
        self._in_frame = ((columns > -1) & (columns < width) & (rows > -1) & (rows < height)).astype(np.uint8)
        self._pixels = cv2.convertMaps(columns.astype(np.float32), rows.astype(np.float32), cv2.CV_16SC2)
        self._rows = np.arange(len(self.x), dtype=np.int16)[:, None]

    def fits(self, rgb: np.ndarray) -> bool:
        return self.camera.size == (rgb.shape[1], rgb.shape[0])

    def fan(self, rgb: np.ndarray) -> Fan:
        colours = self.settings.colours
        samples = cv2.remap(rgb, *self._pixels, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        hsv = cv2.cvtColor(samples, cv2.COLOR_RGB2HSV)
        surfaces = np.zeros(hsv.shape[:2], np.uint8)
        for surface, limits in (
            (Surface.ROAD, colours.road),
            (Surface.STOP_BAR, colours.stop_bar),
            (Surface.LINE, colours.line),
            (Surface.VERGE, colours.verge),
        ):
            np.maximum(surfaces, mask(hsv, limits) & surface.value, out=surfaces)
        cars = mask(hsv, colours.parked_car)
        standing = (cars | mask(hsv, colours.dark)) & self._in_frame
        standing[-1] = 1
        clear_rows = standing.argmax(axis=0)
        columns = np.arange(_BEARINGS)
        behind_car = cars[np.minimum(clear_rows + 1, len(self.x) - 1), columns] > 0
        surfaces *= self._in_frame & (self._rows < clear_rows.astype(np.int16))
        surfaces[clear_rows[behind_car], columns[behind_car]] = Surface.PARKED_CAR
        return Fan(surfaces, clear_rows, behind_car)

    def places(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Where cells of the fan lie, in the robot's frame."""
        return np.stack([self.x[rows], self.y[rows, columns]], axis=1)

    def fan_cells(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The inverse of `places`: columns and rows, which may lie outside the fan."""
        slope = y / np.maximum(x - self.settings.camera.ahead, 1e-6) / self._spread
        return (1 - slope) * (_BEARINGS - 1) / 2, (x - self._first) / self.settings.cell
