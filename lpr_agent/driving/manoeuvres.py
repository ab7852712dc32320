"""What the driver does when it is not following a path. Each ends on what the camera shows, not on a timer."""

import cmath
import math

import numpy as np

from lpr_agent.driving.road_map import CLEARANCE, SEEN, RoadMap
from lpr_agent.geometry import Pose, wrap
from lpr_agent.motion import Command

_GAIN = 9.0  # turn rate for each radian left to turn, 1/s
_FACING_RAD = 0.2
# Places round the robot, nearest first, in lane widths.
_AROUND = np.linspace(0.3, 2.0, 9)[:, None] * np.exp(1j * np.radians(np.arange(-175, 180, 10)))
_ON_A_LINE, _MID_LANE = 0.15, 0.4


class TurnBack:
    def __init__(self, pose: Pose, lane_heading: float, rate: float) -> None:
        self._goal, self._rate = pose.yaw + wrap(lane_heading - pose.yaw) + math.pi, rate

    def update(self, pose: Pose, soon: Pose) -> Command | None:
        """None once the robot faces back down the lane. `soon` is its pose when the command takes hold."""
        if self._goal - pose.yaw < _FACING_RAD:
            return None
        return Command(0.0, min(self._rate, _GAIN * max(self._goal - soon.yaw, 0.0)))


class LaneSearch:
    """Off the road, creeps back to the nearest road in view. Otherwise turns on the spot, for one circle at most."""

    def __init__(self, pose: Pose, lane_width: float, rate: float) -> None:
        self._start, self._width, self._rate = pose, lane_width, rate
        self._direction = 0.0

    def update(self, road: RoadMap, pose: Pose) -> Command | None:
        """None when there is nowhere left to look."""
        strayed = math.dist(pose[:2], self._start[:2]) > 3 * self._width
        if strayed or abs(pose.yaw - self._start.yaw) > math.tau:
            return None
        here = complex(pose.x, pose.y)
        room = road.room(here + self._width * cmath.exp(1j * pose.yaw) * _AROUND)
        lane = SEEN[room] & (CLEARANCE[room] > _MID_LANE)
        if lane.any() and road.clearance_at(pose.position) < _ON_A_LINE:
            ways = _AROUND[lane]
            bearing = float(np.angle(ways[(np.abs(ways) + 0.3 * np.abs(np.angle(ways))).argmin()]))
            creep = self._width * self._rate / 2 if abs(bearing) < 2 * _FACING_RAD else 0.0
            return Command(creep, min(max(_GAIN * bearing / 3, -self._rate), self._rate))
        self._direction = self._direction or math.copysign(1.0, np.sign(_AROUND.imag)[lane].sum())
        return Command(0.0, self._direction * self._rate)
