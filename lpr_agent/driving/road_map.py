"""A short memory of the ground around the robot, since a camera cannot see the lines beside the wheels."""

from functools import cache

import cv2
import numpy as np

from lpr_agent.geometry import Pose
from lpr_agent.vision.ground import CELLS_PER_LANE, Surface

# A place's room is one byte, so that one look-up answers every question about it.
_STEPS_PER_CELL = 8
CLEARANCE = (np.arange(256) & 0xFE) / _STEPS_PER_CELL / CELLS_PER_LANE  # to the nearest line, verge or car, in lanes
SEEN = (np.arange(256) & 1).astype(bool)  # whether road was seen there
_SPECK_CELLS = 20
_MOST_VOTES = 2


@cache
def _square(cells: int) -> np.ndarray:
    return np.ones((cells, cells), np.uint8)


def _specks(open_ground: np.ndarray) -> np.ndarray:
    """A road's edge is long and unbroken. A speck would block an arm for as long as it stayed out of view."""
    _, patches, stats, _ = cv2.connectedComponentsWithStats((open_ground == 0).view(np.uint8), ltype=cv2.CV_16U)
    return (stats[:, cv2.CC_STAT_AREA] <= _SPECK_CELLS).view(np.uint8).take(patches)


class RoadMap:
    """A grid that keeps the odometry frame's axes and scrolls with the robot. Points are complex: x + iy."""

    def __init__(self, cell: float, sight: float) -> None:
        self.cell = cell
        self._lead = 0.35 * sight  # more of the map lies ahead than behind
        self._side = 2 * round(0.85 * sight / cell)
        self._layers = np.zeros((2, self._side, self._side), np.uint8)
        self.surfaces, self._votes = self._layers  # and how many more views were for each cell's surface than against
        self._corner, self._origin = np.zeros(2, int), 0j  # in cells, and the same as a complex number
        self._room = np.zeros(self.surfaces.shape, np.uint8)

    def update(self, top_view: np.ndarray, pose: Pose, in_rain: bool = False) -> None:
        size = (self._side, self._side)
        corner = np.round(pose.to_world(np.array([self._lead, 0.0])) / self.cell).astype(int) - self._side // 2
        self._scroll(corner)
        origin = pose.to_world(np.array([0.0, -(len(top_view) // 2) * self.cell])) / self.cell - corner
        seen = cv2.warpAffine(top_view, np.column_stack([pose.rotation, origin]), size, flags=cv2.INTER_NEAREST)
        if in_rain:
            seen = self._outvoting(seen)
        cv2.copyTo(seen, seen, self.surfaces)

        surfaces = self.surfaces
        self._assume_road_under(pose.position)
        open_ground: np.ndarray = cv2.inRange(surfaces, 0, Surface.LINE - 1)
        if (surfaces == Surface.STOP_BAR.value).any():
            open_ground |= self._zebra_stripes()
        if in_rain:
            open_ground |= _specks(open_ground)
        distances = cv2.distanceTransform(open_ground, cv2.DIST_L2, 3)
        clearance: np.ndarray = cv2.convertScaleAbs(distances, alpha=_STEPS_PER_CELL)
        # Closing takes in the blurred seams between surfaces, which have no label.
        seen = cv2.morphologyEx(cv2.min(surfaces, 1), cv2.MORPH_CLOSE, _square(3))  # type: ignore[call-overload]
        self._room = (clearance & 0xFE) | (seen & open_ground)

    def _outvoting(self, seen: np.ndarray) -> np.ndarray:
        """What this view may overwrite. Otherwise a raindrop at the frame's edge would have the last word."""
        agrees, differs = (seen > 0) & (seen == self.surfaces), (seen > 0) & (seen != self.surfaces)
        held = differs & (self._votes > 0)
        self._votes[:] = np.minimum(self._votes + agrees - held, _MOST_VOTES)
        return seen * ~held

    def _scroll(self, corner: np.ndarray) -> None:
        side, (x, y) = self._side, np.clip(corner - self._corner, -self._side, self._side).tolist()
        layers = np.zeros_like(self._layers)
        kept = self._layers[:, max(y, 0) : side + min(y, 0), max(x, 0) : side + min(x, 0)]
        layers[:, max(-y, 0) : side - max(y, 0), max(-x, 0) : side - max(x, 0)] = kept
        self._layers, self._corner, self._origin = layers, corner, complex(*corner.tolist())
        self.surfaces, self._votes = layers

    def _assume_road_under(self, place: np.ndarray) -> None:
        """At the start, the camera has never seen the ground that the robot stands on."""
        under = self._around(place, 0.35 * CELLS_PER_LANE * self.cell)
        under[under == Surface.UNKNOWN.value] = Surface.ROAD

    def _around(self, place: np.ndarray, distance: float) -> np.ndarray:
        column, row = (np.round(place / self.cell).astype(int) - self._corner).tolist()
        reach = round(distance / self.cell)
        return self.surfaces[max(0, row - reach) : row + reach + 1, max(0, column - reach) : column + reach + 1]

    def _zebra_stripes(self) -> np.ndarray:
        """Stripes merge into a broad patch when their gaps are closed, which no line does."""
        lines = (self.surfaces == Surface.LINE.value).view(np.uint8)
        patch = cv2.dilate(cv2.erode(cv2.dilate(lines, _square(5)), _square(13)), _square(17))
        by_the_verge = cv2.dilate((self.surfaces == Surface.VERGE.value).view(np.uint8), _square(5))
        return ((lines & patch) > by_the_verge).view(np.uint8)

    def has_room_to_turn(self, place: np.ndarray, swing: float) -> bool:
        """Whether a robot turning on the spot would stay in the lane, and its rear clear of parked cars."""
        return self.clearance_at(place) > 0.34 and Surface.PARKED_CAR.value not in self._around(place, swing)

    def clearance_at(self, place: np.ndarray) -> float:
        return float(CLEARANCE[self.room(np.array([[complex(*place)]]))[0, 0]])

    def room(self, points: np.ndarray) -> np.ndarray:
        """For a 2-D array of points, indices into CLEARANCE and SEEN, or into any table made from them."""
        return self._look_up(self._room, points, 0xFE)

    def shows(self, surface: Surface, points: np.ndarray) -> bool:
        return surface.value in self._look_up(self.surfaces, points[None], Surface.UNKNOWN)

    def _look_up(self, grid: np.ndarray, points: np.ndarray, outside: int) -> np.ndarray:
        cells = (points * (1 / self.cell) - self._origin).astype(np.complex64, order="C")
        xy = cells[..., None].view(np.float32)
        return cv2.remap(grid, xy, None, cv2.INTER_NEAREST, borderValue=(outside,))  # type: ignore[call-overload]
