"""Follows one pedestrian over frames, to learn when it last walked."""

import math
from collections import deque

import numpy as np

_WINDOW_S = 0.85
_BLINK_S = 0.35
_FORGET_AFTER_S = 1.5
_PACES = 4  # two from each of two frames
# A step counts as walking when it exceeds the noise of a sighting, which grows with distance.
_NOISE_M, _NOISE_PER_M = 0.012, 0.035
_POOR_LIGHT_NOISE = 2.0  # times as much


class PedestrianTrack:
    """Places are in the odometry frame."""

    def __init__(self) -> None:
        self._sightings: deque[tuple[float, np.ndarray, np.ndarray]] = deque()  # time, robot and place
        self.watched_since = self.last_seen = self.last_walked = -math.inf
        self.place: np.ndarray | None = None
        self.direction = np.zeros(2)  # in which it last walked
        self._last_step = np.zeros(2)  # its direction in the last frame, or none
        self._paces: deque[float] = deque(maxlen=_PACES)

    @property
    def pace(self) -> tuple[float, float] | None:
        """Its least and greatest speed of late, while it is walking steadily."""
        return (min(self._paces), max(self._paces)) if len(self._paces) == _PACES else None

    def update(self, time: float, robot: np.ndarray, place: np.ndarray | None, poor_light: bool = False) -> None:
        """In poor light one misplaced sighting can look like a step, so it takes two steps the same way."""
        if place is not None and self.place is not None and not self._could_be(time, robot, place):
            self.place = None
        if self.place is None or not 0 < time - self.last_seen < _FORGET_AFTER_S:
            self._sightings.clear()
            self.place, self.last_walked, self.direction = None, -math.inf, np.zeros(2)
        last_step, self._last_step = self._last_step, np.zeros(2)
        if place is None:
            self._paces.clear()
            return
        if not self._sightings or time - self.last_seen > _BLINK_S:
            self.watched_since = time
        while self._sightings and self._sightings[0][0] < time - _WINDOW_S:
            self._sightings.popleft()
        paces = []
        for then, viewpoint, before in reversed(self._sightings):
            # Range is far noisier than bearing, so only a step off the earlier line of sight counts.
            distance = math.dist(before, viewpoint)
            across = np.array([viewpoint[1] - before[1], before[0] - viewpoint[0]]) / distance
            step = float((place - before) @ across)
            paces.append(abs(step) / (time - then))
            if abs(step) > (_NOISE_M + _NOISE_PER_M * distance) * (_POOR_LIGHT_NOISE if poor_light else 1):
                self._last_step = math.copysign(1, step) * across
                if not poor_light or self._last_step @ last_step > 0:
                    self.direction = self._last_step
                    self.last_walked = max(self.last_walked, then)  # it has walked at some time since
                    self._paces.extend((paces[0], paces[-1]))
                break
        else:
            self._paces.clear()
        self._sightings.append((time, robot, place))
        self.place, self.last_seen = place, time

    def _could_be(self, time: float, robot: np.ndarray, place: np.ndarray) -> bool:
        assert self.place is not None
        return math.dist(place, self.place) < 0.1 + 0.25 * math.dist(place, robot) + min(time - self.last_seen, 0.6)
