"""Decides when a crosswalk may be crossed.

A pedestrian can step into the lane faster than the robot can stop, so an empty lane proves nothing. But one who has
just crossed rests for a while. The robot goes when it can clear the stripes within that rest, or before a slow walker
reaches the lane.
"""

import math
from dataclasses import dataclass

import numpy as np

from lpr_agent.geometry import Pose
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.hazards.pedestrian import PedestrianTrack
from lpr_agent.motion import BodySettings, LimitSettings
from lpr_agent.settings import Settings, parameter

_CLEARANCE_M = 0.03  # beyond the lane's edge
_RECENT_S = 0.35
_BAR_SHOWS_WITHIN = 3.4  # lane widths
_MARGIN_S = 0.1
_PACE_ERROR = 1.1


@dataclass(frozen=True)
class CrosswalkSettings(Settings):
    bar_distance: float = parameter(0.18, "From a stop bar to the middle of its crosswalk, m", 0.02, 10.0)
    stripe_length: float = parameter(0.2, "Length of the stripes along the road, m", 0.02, 10.0)
    min_rest: float = parameter(2.5, "Least time from the end of one crossing to the start of the next, s", 0.0, 60.0)
    patience: float = parameter(6.0, "A pedestrian who stands beside the road this long is not crossing, s", 0.0, 600.0)
    empty_wait: float = parameter(1.0, "How long to look at a crosswalk that has no pedestrian in view, s", 0.0, 60.0)
    watch_angle: float = parameter(
        0.87, "The robot waits with the pedestrian within this angle of the road, rad", 0.2, 1.5
    )
    crossing_speed: float = parameter(1.2, "The speed to count on when judging a gap, m/s", 0.01, 10.0)


class CrosswalkGuard:
    def __init__(
        self, settings: CrosswalkSettings, body: BodySettings, limits: LimitSettings, lane_width: float
    ) -> None:
        self._settings, self._body, self.limits, self._width = settings, body, limits, lane_width
        self.pedestrian = PedestrianTrack()
        self.crosswalk: Pose | None = None  # its middle, heading along the road
        self._arrived = math.inf
        self._going = False
        self._bar_votes = 0

    def update(
        self, outlook: Outlook, stop_bar: np.ndarray, pedestrians: list[np.ndarray], poor_light: bool = False
    ) -> float:
        """How far the robot may drive. Places are in the odometry frame."""
        self._track_crosswalk(outlook, stop_bar)
        self.pedestrian.update(outlook.time, outlook.pose.position, self._nearest(outlook, pedestrians), poor_light)
        middle = outlook.ahead(self.crosswalk.position)[0] if self.crosswalk else self._pedestrian_ahead(outlook)
        if middle is None:
            self._going, self._arrived = False, math.inf
            return math.inf
        to_bar = middle - self._settings.bar_distance - self._body.front
        to_stripes = middle - self._settings.stripe_length / 2 - self._body.front
        to_bar = min(to_bar, self._while_in_view(outlook))
        self._arrived = min(self._arrived, outlook.time) if to_bar < self._width / 4 else math.inf
        too_late_to_stop = self._going and outlook.speed > self.limits.approach_speed(to_stripes - 0.02)
        self._going = too_late_to_stop or self._gap_is_safe(outlook, middle)
        return math.inf if self._going else max(to_bar, 0.0)

    def _track_crosswalk(self, outlook: Outlook, stop_bar: np.ndarray) -> None:
        reach = self._settings.bar_distance
        if self.crosswalk is not None:
            beyond = float(self.crosswalk.to_local(outlook.pose.position)[0])
            if beyond > reach or abs(outlook.ahead(self.crosswalk.position)[1]) > self._width:
                self.crosswalk, self._arrived, self._going = None, math.inf, False
            elif beyond > -2 * reach:
                return  # the near bar is passing out of view, and the far one must not be taken for it
        if not len(stop_bar):
            return
        along, offsets = outlook.path.project(stop_bar[:: len(stop_bar) // 40 + 1])
        in_lane = (np.abs(offsets) < self._width / 2) & (along < outlook.here + outlook.known)
        nearest = in_lane & (along < along[in_lane].min(initial=math.inf) + reach / 2)
        # A bar fills the lane's width, which a pair of tail lamps does not.
        gaps = np.diff(np.sort(offsets[nearest]))
        if gaps.sum() > self._width / 2 and gaps.max() < self._width / 4:
            bar = float(np.median(along[nearest]))
            if self._is_the_near_bar(outlook, bar - outlook.here):
                self.crosswalk = outlook.path.pose_at(bar + reach, self._width / 2)

    def _is_the_near_bar(self, outlook: Outlook, bar: float) -> bool:
        """From afar a bar is under a pixel tall, so a frame may show the far one alone.

        But noise can also pass for a bar, which is then outvoted by the frames that should show it and do not.
        """
        reach = self._settings.bar_distance
        believed = outlook.ahead(self.crosswalk.position)[0] - reach if self.crosswalk else math.inf
        if bar >= believed + reach:
            self._bar_votes -= believed < _BAR_SHOWS_WITHIN * self._width
            if self._bar_votes >= 0:
                return False
        self._bar_votes = self._bar_votes + 1 if abs(bar - believed) < reach / 2 else 1
        return True

    def _pedestrian_ahead(self, outlook: Outlook) -> float | None:
        """A pedestrian shows from farther off than a stop bar. Nearer, with no bar, only one in the lane matters."""
        track = self.pedestrian
        if track.place is None or outlook.time - track.last_seen > _RECENT_S:
            return None
        along, offset = outlook.ahead(track.place)
        reach = 1.5 * self._width if along > _BAR_SHOWS_WITHIN * self._width else self._width / 2 + _CLEARANCE_M
        return along if along > 0 and abs(offset) < reach else None

    def _while_in_view(self, outlook: Outlook) -> float:
        """How far the robot can drive before the pedestrian nears the edge of its view."""
        if self.pedestrian.place is None:
            return math.inf
        along, offset = outlook.ahead(self.pedestrian.place)
        return along - self._body.front - abs(offset) / math.tan(self._settings.watch_angle)

    def _nearest(self, outlook: Outlook, pedestrians: list[np.ndarray]) -> np.ndarray | None:
        places = [(outlook.ahead(place), place) for place in pedestrians]
        by_the_road = [(along, place) for (along, offset), place in places if abs(offset) < 2 * self._width]
        return min(by_the_road, key=lambda found: found[0], default=(0, None))[1]

    def _gap_is_safe(self, outlook: Outlook, middle: float) -> bool:
        settings, track, now = self._settings, self.pedestrian, outlook.time
        if track.place is None:
            # One who was here a moment ago is hidden, not gone.
            return now - self._arrived > settings.empty_wait and now - track.last_seen > settings.patience
        along, offset = outlook.ahead(track.place)
        crossing = Pose(yaw=outlook.path.pose_at(outlook.here + along, self._width).yaw + math.pi / 2)
        sideways = float(crossing.to_local(track.direction)[0])
        beyond_line, has_crossed = abs(offset) - self._width / 2, sideways * offset > 0
        half_stripes = settings.stripe_length / 2
        cruise = min(settings.crossing_speed, self.limits.max_speed, max(outlook.top_speed, 0.01))
        to_enter = self.limits.travel_time(
            middle - half_stripes - self._body.front, outlook.speed, self.limits.max_speed
        )
        to_clear = self.limits.travel_time(middle + half_stripes + self._body.rear, outlook.speed, cruise)
        to_clear += outlook.delay + _MARGIN_S
        # Paces are measured square to the line of sight, which is askew to the crossing.
        slowest, fastest = (pace / max(abs(sideways), 0.5) for pace in track.pace or (0.0, math.inf))
        if has_crossed:
            out_of_lane = beyond_line + slowest * to_enter / _PACE_ERROR > _CLEARANCE_M
            if out_of_lane and now + to_clear < track.last_walked + settings.min_rest:
                return True
        elif slowest > fastest / 2 and beyond_line > fastest * _PACE_ERROR * to_clear:
            return True  # it has set off, but so slowly and steadily that the robot will be gone
        return (
            beyond_line > _CLEARANCE_M
            and now - max(self._arrived, track.watched_since, track.last_walked) > settings.patience
        )
