"""Decides when a crosswalk may be crossed.

A pedestrian can step into the lane faster than the robot can stop, so an empty lane proves nothing. But one who has
just crossed rests for a while. The robot goes when it can clear the stripes within that rest.
"""

import math
from dataclasses import dataclass

import numpy as np

from lpr_agent.geometry import Pose
from lpr_agent.hazards.outlook import BodySettings, Outlook
from lpr_agent.hazards.pedestrian import PedestrianTrack
from lpr_agent.motion import LimitSettings
from lpr_agent.settings import Settings, parameter

_CLEARANCE_M = 0.03  # beyond the lane's edge
_RECENT_S = 0.35
_MARGIN_S = 0.15


@dataclass(frozen=True)
class CrosswalkSettings(Settings):
    bar_distance: float = parameter(0.18, "From a stop bar to the middle of its crosswalk, m", 0.02, 10.0)
    stripe_length: float = parameter(0.2, "Length of the stripes along the road, m", 0.02, 10.0)
    min_rest: float = parameter(2.5, "Least time from the end of one crossing to the start of the next, s", 0.0, 60.0)
    patience: float = parameter(6.0, "A pedestrian who stands beside the road this long is not crossing, s", 0.0, 600.0)
    empty_wait: float = parameter(1.0, "How long to look at a crosswalk that has no pedestrian in view, s", 0.0, 60.0)
    crossing_speed: float = parameter(1.0, "The speed to count on when judging a gap, m/s", 0.01, 10.0)


class CrosswalkGuard:
    def __init__(
        self, settings: CrosswalkSettings, body: BodySettings, limits: LimitSettings, lane_width: float
    ) -> None:
        self._settings, self._body, self._limits, self._width = settings, body, limits, lane_width
        self.pedestrian = PedestrianTrack()
        self.crosswalk: Pose | None = None  # its middle, heading along the road
        self._arrived = math.inf
        self._going = False

    def update(self, outlook: Outlook, stop_bar: np.ndarray, pedestrians: list[np.ndarray]) -> float:
        """How far the robot may drive. Places are in the odometry frame."""
        self._track_crosswalk(outlook, stop_bar)
        self.pedestrian.update(outlook.time, outlook.pose.position, self._nearest(outlook, pedestrians))
        place = self.pedestrian.place
        if self.crosswalk is not None:
            middle = outlook.ahead(self.crosswalk.position)[0]
        elif place is not None and outlook.time - self.pedestrian.last_seen < _RECENT_S:
            middle = outlook.ahead(place)[0]  # pedestrians show from farther off than stop bars
        else:
            return math.inf
        to_bar = middle - self._settings.bar_distance - self._body.front
        to_stripes = middle - self._settings.stripe_length / 2 - self._body.front
        if to_bar < self._width / 4:
            self._arrived = min(self._arrived, outlook.time)
        too_late_to_stop = self._going and outlook.speed > self._limits.approach_speed(to_stripes - 0.02)
        self._going = too_late_to_stop or self._gap_is_safe(outlook, middle)
        return math.inf if self._going else max(to_bar, 0.0)

    def _track_crosswalk(self, outlook: Outlook, stop_bar: np.ndarray) -> None:
        reach = self._settings.bar_distance
        if self.crosswalk is not None:
            beyond = float(self.crosswalk.to_local(outlook.pose.position)[0])
            if beyond > reach or outlook.ahead(self.crosswalk.position)[1] > self._width:
                self.crosswalk, self._arrived, self._going = None, math.inf, False
            elif beyond > -2 * reach:
                return  # the near bar is passing out of view, and the far one must not be taken for it
        if not len(stop_bar):
            return
        along, offsets = outlook.path.project(stop_bar[:: len(stop_bar) // 40 + 1])
        in_lane = np.abs(offsets) < self._width / 2
        nearest = in_lane & (along < along[in_lane].min(initial=math.inf) + reach / 2)
        # A bar fills the lane's width, which a pair of tail lamps does not.
        if len(np.unique(offsets[nearest] // (self._width / 6))) >= 4:
            bar = float(np.median(along[nearest]))
            # From afar a bar is under a pixel tall, so a frame may show the far one alone.
            if self.crosswalk is None or bar < outlook.path.locate(self.crosswalk.position)[0]:
                self.crosswalk = outlook.path.pose_at(bar + reach, self._width / 2)

    def _nearest(self, outlook: Outlook, pedestrians: list[np.ndarray]) -> np.ndarray | None:
        places = [(outlook.ahead(place), place) for place in pedestrians]
        by_the_road = [(along, place) for (along, offset), place in places if abs(offset) < 2 * self._width]
        return min(by_the_road, key=lambda found: found[0], default=(0, None))[1]

    def _gap_is_safe(self, outlook: Outlook, middle: float) -> bool:
        settings, track, now = self._settings, self.pedestrian, outlook.time
        if track.place is None:
            return now - self._arrived > settings.empty_wait
        along, offset = outlook.path.locate(track.place)
        lane = outlook.path.pose_at(along, self._width)
        sideways = float(Pose(yaw=lane.yaw).to_local(track.velocity)[1])
        if abs(offset) < self._width / 2 + _CLEARANCE_M or sideways * offset < 0:
            return False
        to_clear = middle + settings.stripe_length / 2 + self._body.rear
        cruise = min(settings.crossing_speed, self._limits.max_speed)
        cleared = now + outlook.delay + _MARGIN_S + self._limits.travel_time(to_clear, outlook.speed, cruise)
        standing = now - max(track.first_seen, track.last_walked)
        return cleared < track.last_walked + settings.min_rest or standing > settings.patience
