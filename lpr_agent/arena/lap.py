"""Judges the lap: once round the outer ring, back to where it was joined, without leaving it."""

import math

import numpy as np
import shapely

from lpr_agent.arena.layout import Layout


class LapJudge:
    """A ring that touches itself, as a figure of eight does, is lapped by going round each of its loops."""

    def __init__(self, layout: Layout) -> None:
        self._loops, self._width = layout.loops, layout.course.lane_width
        self._junctions = [shapely.Point(at) for at in layout.course.junctions.values()]
        self._crossings = [at for at in self._junctions if (shapely.distance(layout.loops, at) < 1e-3).sum() > 1]
        # The ring's lane, with the mouths of its junctions.
        mouths = shapely.union_all([loop.buffer(self._width, join_style="mitre") for loop in layout.loops])
        self._lane = layout.lanes.intersection(mouths)
        self._circuits: dict[int, _Circuit] = {}  # of each loop that has been joined
        self.complete = False

    def update(self, position: np.ndarray) -> None:
        point, loops = shapely.Point(position), self._loops
        gaps = shapely.distance(loops, point)
        if gaps.min() > self._width and not self._lane.contains(point):
            self._circuits.clear()
            return
        for index in np.flatnonzero(gaps <= max(gaps.min(), self._width)).tolist():
            if index not in self._circuits:
                joined = next((at for at in self._junctions if at.distance(point) < 1.6 * self._width), point)
                self._circuits[index] = _Circuit(loops[index], joined)
            # A robot that turns off cuts the corner, so the junction counts from the edge of its side road.
            self._circuits[index].drive_to(point, short_by=self._width / 2)
            for crossing in self._crossings:
                if crossing.distance(point) < self._width:
                    self._circuits[index].may_begin_at(crossing)
        self.complete |= sum(circuit.closed for circuit in self._circuits.values()) == len(loops)


class _Circuit:
    """The way round one loop, in either direction."""

    def __init__(self, loop: shapely.LinearRing, joined: shapely.Point) -> None:
        self._loop = loop
        self._along = self._first_start = self._last_start = loop.project(joined)  # these count on past a full turn
        self.closed = False

    def drive_to(self, point: shapely.Point, short_by: float) -> None:
        self._along = self._unwound(point)
        driven = max(self._along - self._first_start, self._last_start - self._along)
        self.closed |= bool(driven >= self._loop.length - short_by)

    def may_begin_at(self, point: shapely.Point) -> None:
        start = self._unwound(point)
        self._first_start, self._last_start = min(self._first_start, start), max(self._last_start, start)

    def _unwound(self, point: shapely.Point) -> float:
        return float(self._along + math.remainder(self._loop.project(point) - self._along, self._loop.length))
