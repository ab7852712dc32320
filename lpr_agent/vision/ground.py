"""Labels the ground in view by HSV masks, on a small fan of distances and bearings."""

import math
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.camera import Camera, CameraSettings
from lpr_agent.vision.colours import ColourSettings, channel_tables, look_up
from lpr_agent.vision.lens import Lens
from lpr_agent.vision.light import LightSettings
from lpr_agent.vision.restoration import Restorer

CELLS_PER_LANE = 22
_BEARINGS = 256
_COLUMNS = np.arange(_BEARINGS)
_SEAM_PX = 4
_WATCHING_ROWS = 6
_STRANGE_ROWS = 35  # farther off, blurred stripes look as solid, so only dark things and cars count
_SEAM_COLUMNS = np.ones((1, 5), np.uint8)
_GROUND_BEHIND_A_DROP = 0.15  # share of the cells, at the least
_SPECK = np.ones((1, 3), np.uint8)
_CAR, _DARK, _SECOND_LINE = 16, 32, 64
_SURFACE_OF_BITS = np.array(
    [(bits % _CAR | 4 * bool(bits & _SECOND_LINE)).bit_length() for bits in range(256)], np.uint8
)


@dataclass(frozen=True)
class ViewSettings(Settings):
    lane_width: float = parameter(0.22, "Width of the road between its lines, m", 0.1, 5.0)
    sight: float = parameter(1.2, "How far ahead the ground is measured, m", 0.3, 10.0)
    camera: CameraSettings = CameraSettings()
    colours: ColourSettings = ColourSettings()
    light: LightSettings = LightSettings()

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
    def __init__(self, settings: ViewSettings, lens: Lens) -> None:
        self.settings = settings
        self.camera, mount, (width, height) = Camera(settings.camera, lens), settings.camera, lens.size
        nearest = self.camera.ground(lens.centre[0], height - 1)
        if nearest is None or nearest[0] + 10 * settings.cell > settings.sight:
            raise LprError("the camera does not see the ground within sight: check its pitch and height")
        self._first = max(float(nearest[0]), mount.ahead + settings.cell)
        # The image's columns meet the ground in lines that fan out from here.
        self._apex, self._spread = (
            mount.ahead - mount.height * math.tan(mount.pitch),
            lens.spread * math.cos(mount.pitch),
        )
        self.x = np.arange(self._first, settings.sight, settings.cell)
        self.watching_distance = self._first + _WATCHING_ROWS * settings.cell  # from which a thing's foot shows well
        self.y = (self.x[:, None] - self._apex) * np.linspace(self._spread, -self._spread, _BEARINGS)
        columns, rows = self.camera.pixels(np.broadcast_to(self.x[:, None], self.y.shape), self.y)
        self._in_frame = np.uint8(255) * ((columns > -1) & (columns < width) & (rows > -1) & (rows < height))
        pixels = np.dstack([columns.clip(0, width - 1), rows.clip(0, height - 1)]).round().astype(np.int16)
        is_new = np.append(True, (pixels[1:] != pixels[:-1]).any(axis=(1, 2)))
        self._distinct_rows, self._which_row = pixels[is_new], is_new.cumsum() - 1
        just_ahead = (self.x[:, None] < self._first + settings.lane_width / 3) & (
            np.abs(self.y) < settings.lane_width / 3
        )
        ranges = np.hypot(np.hypot(self.x[:, None] - mount.ahead, self.y), mount.height)
        self.restorer = Restorer(settings.light, pixels, ranges, self._in_frame > 0, just_ahead)
        colours = settings.colours
        kinds = [colours.road, colours.stop_bar, colours.line, colours.verge]
        kinds += [colours.parked_car, colours.dark, colours.second_line]
        self._masks = np.bitwise_or.reduce([channel_tables(limits) << bit for bit, limits in enumerate(kinds)])
        self._rows = np.arange(len(self.x), dtype=np.int16)[:, None]
        heights = -rows[:, _BEARINGS // 2]
        self._rows_above = np.minimum(np.searchsorted(heights, heights + _SEAM_PX), len(self.x) - 1)[:_STRANGE_ROWS]

    def fits(self, settings: ViewSettings, lens: Lens) -> bool:
        return (self.settings is settings or self.settings == settings) and self.camera.lens == lens

    def fan(self, rgb: np.ndarray) -> Fan:
        if self.restorer.is_needed():
            samples, visible = self.restorer.sample(rgb)
            bits = self._bits(samples)
        else:  # far off, several rows of the fan lie on one row of pixels
            samples, visible = cv2.remap(rgb, self._distinct_rows, None, cv2.INTER_NEAREST), None  # type: ignore[call-overload]
            bits = self._bits(samples).take(self._which_row, axis=0)
        in_view = self._in_frame if visible is None else self._in_frame * visible
        surfaces: np.ndarray = cv2.LUT(bits, _SURFACE_OF_BITS)
        # Something of no known colour stands there too. The seam between two surfaces is never both tall and wide.
        near = len(self._rows_above)
        strange = ((bits[:near] | bits[self._rows_above]) == 0).view(np.uint8)
        standing: np.ndarray = bits & (_CAR | _DARK)
        if self.restorer.grain.streak_px:  # a raindrop blends any colours, but the ground goes on behind it
            ground_behind = np.cumsum(surfaces[::-1] > 0, axis=0, dtype=np.int16)[::-1] / (len(self.x) - self._rows)
            strange &= ground_behind[:near] < _GROUND_BEHIND_A_DROP
        standing[:near] |= cv2.morphologyEx(strange, cv2.MORPH_OPEN, _SEAM_COLUMNS)
        if visible is not None:  # noise leaves specks, and what really stands is larger
            standing = cv2.morphologyEx(cv2.min(standing, 1), cv2.MORPH_OPEN, _SPECK)  # type: ignore[call-overload]
        standing = cv2.transpose(standing & in_view) > 0
        standing[:, -1] = True
        clear_rows = standing.argmax(axis=1)
        behind_car = bits[np.minimum(clear_rows + 1, len(self.x) - 1), _COLUMNS] & _CAR > 0
        surfaces &= in_view
        if self.restorer.grain.streak_px:
            surfaces *= ~self._verge_without_line(surfaces)
        surfaces *= self._rows < clear_rows.astype(np.int16)
        surfaces[clear_rows[behind_car], _COLUMNS[behind_car]] = Surface.PARKED_CAR
        return Fan(surfaces, clear_rows, behind_car)

    def _verge_without_line(self, surfaces: np.ndarray) -> np.ndarray:
        """A raindrop can paint the verge's colour on the road, but a line lies between the two where they are real."""
        last_road, last_line = (
            np.maximum.accumulate((surfaces == surface.value) * self._rows) for surface in (Surface.ROAD, Surface.LINE)
        )
        return (surfaces == Surface.VERGE.value) & (last_road > last_line)

    def _bits(self, samples: np.ndarray) -> np.ndarray:
        """Each mask is one bit of a table for each channel, so three look-ups make them all."""
        return look_up(cv2.cvtColor(samples, cv2.COLOR_RGB2HSV), self._masks)

    def row_at(self, distance: float) -> int:
        return min(int(np.searchsorted(self.x, distance)), len(self.x) - 1)

    def places(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Where cells of the fan lie, in the robot's frame."""
        return np.stack([self.x[rows], self.y[rows, columns]], axis=1)

    def fan_cells(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The inverse of `places`: columns and rows, which may lie outside the fan."""
        slope = y / np.maximum(x - self._apex, 1e-6) / self._spread
        return (1 - slope) * (_BEARINGS - 1) / 2, (x - self._first) / self.settings.cell
