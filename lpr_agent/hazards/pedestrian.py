"""Follows each pedestrian by the road over frames, to learn when it last walked."""

import math
import statistics
from collections import deque
from typing import NamedTuple

import numpy as np

from lpr_agent.hazards.outlook import Outlook

_WINDOW_S = 0.85
_BLINK_S = 0.35
_LOST_AFTER_S = 1.5
_SURE = 3  # sightings. Fewer may be noise
_PACES = 4  # two from each of two frames
# A step counts as walking when it exceeds the noise of a sighting, which grows with distance.
_NOISE_M, _NOISE_PER_M = 0.012, 0.035
_POOR_LIGHT_NOISE = 2.0  # times as much
_RANGE_ERROR = 0.25  # a share of the range
_UNSEEN_CURVATURE = 1.0  # allowed for in the road beyond the path's end, 1/m
_TRAILING_M = 0.02  # by which the path near the robot, which is kept from frame to frame, may trail a slip
_STEADY_SHARE = 0.5  # of the path's length, past which it may swing for a frame


class _Sighting(NamedTuple):
    time: float
    viewpoint: np.ndarray
    place: np.ndarray
    offset: float  # to the left of the lane's middle
    offset_error: float  # beyond the path's end, where the road is a guess

    def across(self) -> np.ndarray:
        """The direction to the left of the line of sight."""
        x, y = self.place - self.viewpoint
        return np.array([-y, x]) / math.hypot(x, y)


class PedestrianTrack:
    """Places are in the odometry frame."""

    def __init__(self, place: np.ndarray) -> None:
        self._sightings: deque[_Sighting] = deque()
        self._offsets: deque[float] = deque(maxlen=3)
        self.place, self.range_error, self.count = place, 0.0, 0
        self.watched_since = self.last_seen = self.last_walked = -math.inf
        self.direction = np.zeros(2)  # in which it last walked
        self._last_step = np.zeros(2)  # its direction in the last frame, or none
        self._paces: deque[float] = deque(maxlen=_PACES)
        self.least_pace = 0.0  # when it was last seen

    @property
    def pace(self) -> tuple[float, float] | None:
        """Its least and greatest speed of late, while it is walking steadily."""
        return (min(self._paces), max(self._paces)) if len(self._paces) == _PACES else None

    def in_view(self, time: float) -> bool:
        return time - self.last_seen <= _BLINK_S

    def is_lost(self, time: float) -> bool:
        """Whether it has been hidden for so long that it could be doing anything."""
        return time - self.last_seen >= _LOST_AFTER_S

    def miss(self) -> None:
        self._last_step = np.zeros(2)
        self._paces.clear()

    def see(self, outlook: Outlook, place: np.ndarray, poor_light: bool) -> None:
        """In poor light one misplaced sighting can look like a step, so it takes two steps the same way."""
        time, (offset, offset_error) = outlook.time, self._offset(outlook, place)
        along = outlook.ahead(place)[0]
        if self.is_lost(time):
            self.last_walked, self.direction = -math.inf, np.zeros(2)
        if not self.in_view(time):
            self.watched_since = time
        while self._sightings and self._sightings[0].time < time - _WINDOW_S:
            self._sightings.popleft()
        last_step, self._last_step = self._last_step, np.zeros(2)
        paces = []
        for before in reversed(self._sightings):
            # Range is far noisier than bearing, so only a step off the earlier line of sight counts.
            across = before.across()
            step = float((place - before.place) @ across)
            paces.append(abs(step) / (time - before.time))
            noise = _NOISE_M + _NOISE_PER_M * math.dist(before.place, before.viewpoint)
            noise *= _POOR_LIGHT_NOISE if poor_light else 1
            # A slip in the odometry's heading moves a distant person too, but it moves the road with them.
            over_the_road = math.copysign(1, step) * (offset - before.offset) - offset_error - before.offset_error
            if step * before.offset > 0 and along < _STEADY_SHARE * outlook.known:
                over_the_road -= _TRAILING_M  # a step away from the lane lets the robot go, so it has to be sure
            if abs(step) > noise and over_the_road > max(noise, abs(step) / 2):
                self._last_step = math.copysign(1, step) * across
                if not poor_light or self._last_step @ last_step > 0:
                    self.direction = self._last_step
                    self.last_walked = max(self.last_walked, before.time)  # it has walked at some time since
                    self._paces.extend((paces[0], paces[-1]))
                break
        else:
            self._paces.clear()
        self._sightings.append(_Sighting(time, outlook.pose.position, place, offset, offset_error))
        self.place, self.last_seen, self.count = place, time, self.count + 1
        self.least_pace = self.pace[0] if self.pace else 0.0
        self.range_error = _RANGE_ERROR * math.dist(place, outlook.pose.position)

    def _offset(self, outlook: Outlook, place: np.ndarray) -> tuple[float, float]:
        """How far to the left of the lane's middle it stands, and by how much that may be off."""
        along, offset = outlook.ahead(place)
        self._offsets.append(offset)
        if along < _STEADY_SHARE * outlook.known:
            return offset, 0.0
        return statistics.median(self._offsets), _UNSEEN_CURVATURE * max(along - outlook.known, 0.0) ** 2 / 2

    def mismatch(self, outlook: Outlook, place: np.ndarray) -> float:
        """How badly a sighting fits this pedestrian; infinite if it cannot be the same one."""
        distance, unseen = math.dist(place, self.place), outlook.time - self.last_seen
        if distance > 0.1 + _RANGE_ERROR * math.dist(place, outlook.pose.position) + min(unseen, 0.6):
            return math.inf
        aside = abs(float((place - self.place) @ self._sightings[-1].across()))
        return aside + _RANGE_ERROR * distance


class PedestrianTracker:
    def __init__(self, memory: float) -> None:
        """One who goes out of sight is kept for `memory` seconds."""
        self._memory = max(memory, _LOST_AFTER_S)
        self.tracks: list[PedestrianTrack] = []

    def update(self, outlook: Outlook, places: list[np.ndarray], poor_light: bool) -> None:
        """Pairs sightings with tracks, the best fit first. Those in view come before those that have been hidden."""
        time = outlook.time
        self.tracks = [
            track
            for track in self.tracks
            if 0 < time - track.last_seen < self._memory and (track.count >= _SURE or track.in_view(time))
        ]
        pairs = sorted(
            (not track.in_view(time), mismatch, index, number)
            for index, track in enumerate(self.tracks)
            for number, place in enumerate(places)
            if (mismatch := track.mismatch(outlook, place)) < math.inf
        )
        unseen, unclaimed = dict(enumerate(self.tracks)), dict(enumerate(places))
        for *_, index, number in pairs:
            if index in unseen and number in unclaimed:
                unseen.pop(index).see(outlook, unclaimed.pop(number), poor_light)
        for track in unseen.values():
            track.miss()
        for place in unclaimed.values():
            self.tracks.append(PedestrianTrack(place))
            self.tracks[-1].see(outlook, place, poor_light)
