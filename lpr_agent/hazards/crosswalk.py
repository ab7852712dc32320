"""Stops for anyone in the lane, and decides when a crosswalk may be crossed.

A pedestrian can step into the lane faster than the robot can stop, so an empty lane proves nothing. But one who has
just crossed rests for a while. The robot goes when it can clear the stripes within that rest, or before a slow walker
reaches the lane.
"""

import math
from dataclasses import dataclass

import numpy as np

from lpr_agent.geometry import Pose
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.hazards.pedestrian import PedestrianTrack, PedestrianTracker
from lpr_agent.motion import BodySettings, LimitSettings
from lpr_agent.settings import Settings, parameter

_CLEARANCE_M = 0.03  # beyond the lane's edge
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
        self.pedestrians = PedestrianTracker(settings.patience)
        self.crosswalk: Pose | None = None  # its middle, heading along the road
        self._arrived = math.inf
        self._going = False
        self._bar_votes = 0

    def update(
        self,
        outlook: Outlook,
        stop_bar: np.ndarray,
        pedestrians: list[np.ndarray],
        poor_light: bool = False,
        stand_off: float = 0.0,
    ) -> float:
        """How far the robot may drive. Places are in the odometry frame, and show well from `stand_off` away."""
        self._track_crosswalk(outlook, stop_bar, stand_off)
        by_the_road = [place for place in pedestrians if abs(outlook.ahead(place)[1]) < 2 * self._width]
        self.pedestrians.update(outlook, by_the_road, poor_light)
        tracks, waiting, room = self.pedestrians.tracks, [], math.inf
        if self.crosswalk:
            middle = outlook.ahead(self.crosswalk.position)[0]
            waiting = [track for track in tracks if self._is_at(outlook, track, middle)]
            room = self._room_at_crosswalk(outlook, middle, waiting, stand_off)
        for track in tracks:
            room = min(room, self._room_before_person(outlook, track, track in waiting, stand_off))
        return max(room, 0.0)

    def _is_at(self, outlook: Outlook, track: PedestrianTrack, middle: float) -> bool:
        along, offset = outlook.ahead(track.place)
        error = track.range_error
        return abs(along - middle) < self._settings.bar_distance + error and abs(offset) < 2 * self._width + error

    def _room_at_crosswalk(
        self, outlook: Outlook, middle: float, waiting: list[PedestrianTrack], stand_off: float
    ) -> float:
        room = self._room_before(outlook, middle, waiting, stand_off)
        self._arrived = min(self._arrived, outlook.time) if room < self._width / 4 else math.inf
        to_stripes = middle - self._settings.stripe_length / 2 - self._body.front
        too_late_to_stop = self._going and outlook.speed >= self.limits.approach_speed(to_stripes - 0.02)
        safe = all(self._leaves_a_gap(outlook, track, middle) or self._stands_by(outlook, track) for track in waiting)
        looked = bool(waiting) or outlook.time - self._arrived > self._settings.empty_wait
        self._going = too_late_to_stop or (safe and looked)
        return math.inf if self._going else room

    def _room_before_person(
        self, outlook: Outlook, track: PedestrianTrack, at_crosswalk: bool, stand_off: float
    ) -> float:
        """Anyone who stays in the lane stops the robot, even one that has been let go."""
        along, offset = outlook.ahead(track.place)
        if along <= 0 or not track.in_view(outlook.time):
            return math.inf
        in_lane = abs(offset) < self._width / 2 + _CLEARANCE_M
        # A pedestrian shows from farther off than a stop bar, so a distant one may be at a crosswalk.
        may_cross = along > _BAR_SHOWS_WITHIN * self._width and abs(offset) < 1.5 * self._width
        if in_lane and not self._steps_aside(outlook, track, along - max(self._body.front, stand_off)):
            return self._room_before(outlook, along, [track], stand_off)
        if (in_lane or may_cross) and not at_crosswalk and not self._leaves_a_gap(outlook, track, along):
            return self._room_before(outlook, along, [track], stand_off if in_lane else 0.0)
        return math.inf

    def _room_before(self, outlook: Outlook, middle: float, people: list[PedestrianTrack], stand_off: float) -> float:
        """Up to the stop bar of a crossing with that middle, or less if someone would near the edge of the view."""
        rooms = [middle - max(self._settings.bar_distance + self._body.front, stand_off)]
        for along, offset in (outlook.ahead(track.place) for track in people if not track.is_lost(outlook.time)):
            rooms.append(along - self._body.front - abs(offset) / math.tan(self._settings.watch_angle))
        return min(rooms)

    def _track_crosswalk(self, outlook: Outlook, stop_bar: np.ndarray, stand_off: float) -> None:
        reach = self._settings.bar_distance
        if self.crosswalk is not None:
            beyond = float(self.crosswalk.to_local(outlook.pose.position)[0])
            if beyond > reach or abs(outlook.ahead(self.crosswalk.position)[1]) > self._width:
                self.crosswalk, self._arrived, self._going = None, math.inf, False
            elif beyond > -reach - max(reach, stand_off):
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

    def _sideways(self, outlook: Outlook, track: PedestrianTrack) -> float:
        """How much of the way that it last walked is to the road's left, from -1 to 1."""
        road = outlook.path.pose_at(outlook.here + outlook.ahead(track.place)[0], self._width)
        return float(Pose(yaw=road.yaw).to_local(track.direction)[1])

    def _steps_aside(self, outlook: Outlook, track: PedestrianTrack, distance: float) -> bool:
        """Whether it is on its way out of the lane, and will be clear of the robot when that has driven so far."""
        offset = outlook.ahead(track.place)[1]
        time = outlook.time - track.last_seen + self.limits.travel_time(distance, outlook.speed, self.limits.max_speed)
        reached = abs(offset) + track.least_pace * time / _PACE_ERROR
        return self._sideways(outlook, track) * offset > 0 and reached > self._body.half_width + _CLEARANCE_M

    def _stands_by(self, outlook: Outlook, track: PedestrianTrack) -> bool:
        """Whether it has stood beside the road for so long that it is not crossing."""
        beside = abs(outlook.ahead(track.place)[1]) > self._width / 2 + _CLEARANCE_M
        still_for = outlook.time - max(self._arrived, track.watched_since, track.last_walked)
        return beside and still_for > self._settings.patience and not track.is_lost(outlook.time)

    def _leaves_a_gap(self, outlook: Outlook, track: PedestrianTrack, middle: float) -> bool:
        """Whether the way that it walks keeps it out of the lane while the robot passes."""
        settings, now = self._settings, outlook.time
        if track.is_lost(now):
            return False  # one who was here a moment ago is hidden, not gone
        offset, sideways = outlook.ahead(track.place)[1], self._sideways(outlook, track)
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
            return out_of_lane and now + to_clear < track.last_walked + settings.min_rest
        # It may have set off, but so slowly and steadily that the robot will be gone.
        return slowest > fastest / 2 and beyond_line > fastest * _PACE_ERROR * to_clear
