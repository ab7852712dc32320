"""Judges the lap: once round the outer ring, back to where it was joined, without leaving it."""

import math

import numpy as np
import shapely

from lpr_agent.arena.layout import Layout


class LapJudge:
    def __init__(self, layout: Layout) -> None:
        self._ring, self._width = layout.ring, layout.course.lane_width
        self._junctions = [shapely.Point(at) for at in layout.course.junctions.values()]
        # The ring's lane, with the mouths of its junctions.
        self._lane = layout.lanes.intersection(self._ring.buffer(self._width, join_style="mitre"))
        self._along: float | None = None
        self._driven = 0.0
        self.complete = False

    def update(self, position: np.ndarray) -> None:
        point = shapely.Point(position)
        if self._ring.distance(point) > self._width and not self._lane.contains(point):
            self._along = None
            return
        if self._along is None:
            joined = next((at for at in self._junctions if at.distance(point) < 1.6 * self._width), point)
            self._along, self._driven = self._ring.project(joined), 0.0
        along = self._ring.project(point)
        self._driven += math.remainder(along - self._along, self._ring.length)
        self._along = along
        # A robot that turns off there cuts the corner, so the junction counts from the edge of its side road.
        self.complete |= abs(self._driven) >= self._ring.length - self._width / 2
