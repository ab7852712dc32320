"""Keeps a gap to whatever stands in the way, and gives way to a vehicle that is about to reach the junction ahead."""

import math
from dataclasses import dataclass

import numpy as np

from lpr_agent.hazards.outlook import Outlook
from lpr_agent.motion import BodySettings, LimitSettings
from lpr_agent.settings import Settings, parameter

_MEMORY_S = 0.3  # bridges frames in which a vehicle ahead goes unseen
_MAX_TYRE_POINTS = 60
_GIVE_WAY_MEMORY_S = 1.0  # and one behind a trunk, or at the edge of the view
_NOTHING = np.empty((0, 2))


@dataclass(frozen=True)
class VehicleSettings(Settings):
    gap: float = parameter(0.14, "From the robot's front to the tyres of a vehicle ahead, m", 0.02, 20.0)
    give_way_range: float = parameter(0.65, "Give way to a vehicle that is this near to the junction, m", 0.0, 50.0)


class VehicleGuard:
    def __init__(self, settings: VehicleSettings, body: BodySettings, limits: LimitSettings, lane_width: float) -> None:
        self._settings, self._body, self.limits, self._width = settings, body, limits, lane_width
        self._tyres: np.ndarray = np.empty((0, 2))
        self._seen = self._approaching = -math.inf

    def update(
        self, outlook: Outlook, tyres: np.ndarray, hidden: np.ndarray = _NOTHING, stand_off: float = 0.0
    ) -> float:
        """How far the robot may drive. Places are in the odometry frame.

        `hidden` are obstacles that it remembers. It stops at least `stand_off` from any, so as to see it leave.
        """
        if len(tyres):
            self._tyres, self._seen = tyres[:: len(tyres) // _MAX_TYRE_POINTS + 1], outlook.time
        elif not 0 <= outlook.time - self._seen < _GIVE_WAY_MEMORY_S:
            self._tyres = tyres
        recent = self._tyres if outlook.time - self._seen <= _MEMORY_S else _NOTHING
        # A vehicle overhangs its tyres, and may swerve. What is only remembered counts if the robot would touch it.
        nearest = min(self._nearest(outlook, recent, self._width / 4), self._nearest(outlook, hidden, self._width / 10))
        following = nearest - max(self._body.front + self._settings.gap, stand_off)
        return max(0.0, min(following, self._giving_way(outlook)))

    def _nearest(self, outlook: Outlook, places: np.ndarray, margin: float) -> float:
        """How far along the path the first place is that the robot would pass within the margin."""
        if not len(places):
            return math.inf
        along, offsets = outlook.path.project(places)
        ahead = along[(np.abs(offsets) < self._body.half_width + margin) & (along > outlook.here)]
        return float(ahead.min(initial=math.inf)) - outlook.here

    def _giving_way(self, outlook: Outlook) -> float:
        junction = outlook.give_way
        if junction is None:
            return math.inf
        local = junction.to_local(self._tyres)
        near = local[np.hypot(*local.T) < self._settings.give_way_range]
        if len(near):
            self._approaching = self._seen if near[:, 0].min() < 0 else -math.inf
        if not 0 <= outlook.time - self._approaching < _GIVE_WAY_MEMORY_S:
            return math.inf
        # Measured square to the traffic's lane, since the path cuts the corner.
        to_lane = abs(float(junction.to_local(outlook.pose.position)[1])) - self._body.front - self._width / 2
        # A vehicle fills only the middle half of its lane.
        if to_lane < -self._width / 3 or outlook.speed > self.limits.approach_speed(to_lane + self._width / 2):
            return math.inf  # stopping would leave the robot in its way
        return to_lane - 0.6 * self._width
