"""Counts the robot's rounds of a loop."""

import math

import numpy as np

from lpr_agent.arena.course import Course

MAX_ROUNDS = 12


class RoundCounter:
    def __init__(self, course: Course) -> None:
        self._loop = course.roads[0].centre
        self._driven = 0.0
        self.finished = 0  # which is also the index of the present round

    @property
    def into_round(self) -> float:
        """Metres."""
        return self._driven - self.finished * self._loop.length

    def update(self, position: np.ndarray) -> int:
        along = self._loop.locate(position)[0]
        self._driven += math.remainder(along - self._driven, self._loop.length)
        self.finished = max(self.finished, int(self._driven // self._loop.length))
        return self.finished
