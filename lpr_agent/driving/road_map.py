"""A short memory of the ground around the robot, since a camera cannot see the lines beside the wheels."""

import cv2
import numpy as np

from lpr_agent.geometry import Pose
from lpr_agent.vision.ground import Surface


def _square(cells: int) -> np.ndarray:
    return np.ones((cells, cells), np.uint8)


class RoadMap:
    """A grid that keeps the odometry frame's axes and scrolls with the robot. Points are complex: x + iy."""

    def __init__(self, cell: float, sight: float) -> None:
        self.cell = cell
        self._lead = 0.35 * sight  # more of the map lies ahead than behind
        self._side = 2 * round(0.85 * sight / cell)
        self.surfaces = np.zeros((self._side, self._side), np.uint8)
        self._corner = np.zeros(2, int)
        self._clearance = np.zeros(self.surfaces.shape, np.float32)
        self._drivable = np.zeros(self.surfaces.shape, bool)

    def update(self, top_view: np.ndarray, pose: Pose) -> None:
        size = (self._side, self._side)
        corner = np.round(pose.to_world(np.array([self._lead, 0.0])) / self.cell).astype(int) - self._side // 2
        scroll = np.column_stack([np.eye(2), self._corner - corner])
        self.surfaces, self._corner = cv2.warpAffine(self.surfaces, scroll, size, flags=cv2.INTER_NEAREST), corner
        origin = pose.to_world(np.array([0.0, -(len(top_view) // 2) * self.cell])) / self.cell - corner
        seen = cv2.warpAffine(top_view, np.column_stack([pose.rotation, origin]), size, flags=cv2.INTER_NEAREST)
        cv2.copyTo(seen, seen, self.surfaces)

        blocked = (self.surfaces >= Surface.LINE) & ~self._zebra_stripes()
        self._clearance = cv2.distanceTransform((~blocked).view(np.uint8), cv2.DIST_L2, 3)
        # Closing takes in the blurred seams between surfaces, which have no label.
        seen = cv2.morphologyEx(np.minimum(self.surfaces, 1), cv2.MORPH_CLOSE, _square(3))
        self._drivable = seen.view(bool) & ~blocked

    def _zebra_stripes(self) -> np.ndarray:
        """Stripes merge into a broad patch when their gaps are closed, which no line does."""
        lines = (self.surfaces == Surface.LINE).view(np.uint8)
        patch = cv2.dilate(cv2.erode(cv2.dilate(lines, _square(5)), _square(13)), _square(17))
        by_the_verge = cv2.dilate((self.surfaces == Surface.VERGE).view(np.uint8), _square(5))
        return (lines & patch) > by_the_verge

    def cells(self, points: np.ndarray) -> np.ndarray:
        """Indices for `clearance` and `drivable`. Places off the map take its edge."""
        xy = (points * (1 / self.cell) - complex(*(self._corner - 0.5))).astype(np.complex64, order="C")
        whole = xy[..., None].view(np.float32).astype(np.int32)
        np.minimum(np.maximum(whole, 0, out=whole), self._side - 1, out=whole)
        return whole[..., 1] * self._side + whole[..., 0]

    def clearance(self, cells: np.ndarray) -> np.ndarray:
        """Distance to the nearest known line, verge or parked car, in cells."""
        return self._clearance.take(cells)

    def drivable(self, cells: np.ndarray) -> np.ndarray:
        """Whether road was seen there."""
        return self._drivable.take(cells)
