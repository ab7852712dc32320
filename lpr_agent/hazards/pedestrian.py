"""Follows one pedestrian over frames, to learn when it last walked."""

import math
from collections import deque

import numpy as np

_WINDOW_S = 0.55
_FORGET_AFTER_S = 1.5
# A step counts as walking when it exceeds the noise of a sighting, which grows with distance.
_NOISE_M, _NOISE_PER_M = 0.014, 0.03


class PedestrianTrack:
    """Places are in the odometry frame."""

    def __init__(self) -> None:
        self._sightings: deque[tuple[float, np.ndarray]] = deque()
        self.first_seen = self.last_seen = self.last_walked = -math.inf
        self.place: np.ndarray | None = None
        self.velocity = np.zeros(2)

    def update(self, time: float, robot: np.ndarray, place: np.ndarray | None) -> None:
        if place is not None and self.place is not None and not self._could_be(time, robot, place):
            self.place = None
        if self.place is None or not 0 <= time - self.last_seen < _FORGET_AFTER_S:
            self._sightings.clear()
            self.place, self.first_seen, self.last_walked = None, time, -math.inf
        if place is None:
            return
        while self._sightings and self._sightings[0][0] < time - _WINDOW_S:
            self._sightings.popleft()
        distance = math.dist(place, robot)
        across = np.array([robot[1] - place[1], place[0] - robot[0]]) / distance  # range is far noisier than bearing
        self.velocity = np.zeros(2)
        for then, before in reversed(self._sightings):
            step = float((place - before) @ across)
            if abs(step) > _NOISE_M + _NOISE_PER_M * distance:
                self.velocity = across * step / (time - then)
                self.last_walked = max(self.last_walked, then)  # it has walked at some time since
                break
        self._sightings.append((time, place))
        self.place, self.last_seen = place, time

    def _could_be(self, time: float, robot: np.ndarray, place: np.ndarray) -> bool:
        assert self.place is not None
        return math.dist(place, self.place) < 0.1 + 0.25 * math.dist(place, robot) + (time - self.last_seen)
