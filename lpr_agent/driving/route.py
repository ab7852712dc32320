"""The shortest way over the course's graph that completes the lap and passes every unread bay."""

import heapq
import itertools
from collections.abc import Mapping
from dataclasses import dataclass

from lpr_agent.driving.course_graph import Arm, CourseGraph
from lpr_agent.errors import LprError

_TURN_COST_M = 0.15  # for each radian, since turns are slower than straights


@dataclass(frozen=True)
class Standing:
    """Where the robot is in its task, on setting off down an arm."""

    arm: Arm
    lap_left: int  # lap roads still to drive without a break, this one included
    unread: frozenset[int]

    def lap_left_at_end(self, graph: CourseGraph) -> int:
        if self.lap_left == 0:
            return 0
        return self.lap_left - 1 if graph.ways[self.arm].on_lap else graph.lap_roads

    def unread_at_end(self, graph: CourseGraph) -> frozenset[int]:
        """If every bay on the way is read."""
        return frozenset(bay for bay in self.unread if graph.bays[bay].arm != self.arm)


def plan(graph: CourseGraph, start: Standing, delays: Mapping[Arm, float] | None = None) -> list[Arm]:
    """The arms to take, beginning with the present one. `delays` are extra costs, in metres, for the first use."""
    delays = delays or {}
    order = itertools.count()
    queue = [(0.0, next(order), start, [start.arm])]
    done = set()
    while queue:
        cost, _, standing, arms = heapq.heappop(queue)
        if standing in done:
            continue
        done.add(standing)
        lap_left, unread = standing.lap_left_at_end(graph), standing.unread_at_end(graph)
        if not lap_left and not unread:
            return arms
        for arm, turn in graph.exits(standing.arm).items():
            if not graph.ways[arm].against_traffic:
                step = graph.ways[arm].length + _TURN_COST_M * abs(turn) + delays.get(arm, 0.0)
                heapq.heappush(queue, (cost + step, next(order), Standing(arm, lap_left, unread), [*arms, arm]))
    missed = set.intersection(*(set(standing.unread_at_end(graph)) for standing in done))
    goal = f"bay {min(missed)}" if missed else "a full lap and every bay"
    raise LprError(f"no route from {start.arm} reaches {goal} without meeting traffic head on")
