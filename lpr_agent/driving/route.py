"""The quickest way over the course's graph that completes the lap and passes every unread bay.

A vehicle cannot be passed, but it moves on while the robot laps. So roads with traffic come first, while there is
still a lap to do instead of following it. Once the robot has been held up, they come last.
"""

import heapq
import itertools
from dataclasses import dataclass

from lpr_agent.driving.course_graph import Arm, CourseGraph
from lpr_agent.errors import LprError

# Costs are metres of free driving.
_TURN_COST = 0.15  # for each radian
_UNTIMELY_TRAFFIC_COST = 1.0  # for each metre of a road with traffic, on the wrong side of the lap
FOLLOWING_COST = 7.0  # for each metre behind a vehicle


@dataclass(frozen=True)
class Standing:
    """Where the robot is in its task, on setting off down an arm."""

    arm: Arm
    lap_left: int  # lap roads still to drive without a break, this one included
    unread: frozenset[int]
    following: bool = False  # whether a vehicle is just ahead on the roads with traffic

    def lap_left_at_end(self, graph: CourseGraph) -> int:
        if self.lap_left == 0:
            return 0
        return self.lap_left - 1 if graph.ways[self.arm].on_lap else graph.lap_roads

    def lap_left_on(self, graph: CourseGraph, onward: Arm) -> int:
        """On setting off down the next arm. A short cut begins the lap again."""
        left = self.lap_left_at_end(graph)
        return graph.lap_roads if left and (self.arm, onward) in graph.short_cuts else left

    def unread_at_end(self, graph: CourseGraph) -> frozenset[int]:
        """If every bay on the way is read."""
        return frozenset(bay for bay in self.unread if graph.bays[bay].arm != self.arm)


@dataclass(frozen=True)
class Plan:
    cost: float  # from the end of the first arm
    arms: tuple[Arm, ...]


def plan(graph: CourseGraph, start: Standing, traffic_first: bool) -> Plan:
    order = itertools.count()
    queue: list[tuple[float, int, Standing, tuple[Arm, ...]]] = [(0.0, next(order), start, (start.arm,))]
    done = set()
    while queue:
        cost, _, standing, arms = heapq.heappop(queue)
        if standing in done:
            continue
        done.add(standing)
        lap_left, unread = standing.lap_left_at_end(graph), standing.unread_at_end(graph)
        if not lap_left and not unread:
            return Plan(cost, arms)
        for arm, turn in graph.exits(standing.arm).items():
            way = graph.ways[arm]
            if way.against_traffic:
                continue
            following = standing.following and way.with_traffic
            untimely = way.with_traffic and traffic_first != bool(lap_left) and bool(start.lap_left)
            step = way.length * (1 + FOLLOWING_COST * following + _UNTIMELY_TRAFFIC_COST * untimely)
            onward = Standing(arm, standing.lap_left_on(graph, arm), unread, following)
            heapq.heappush(queue, (cost + step + _TURN_COST * abs(turn), next(order), onward, (*arms, arm)))
    missed = set.intersection(*(set(standing.unread_at_end(graph)) for standing in done))
    goal = f"bay {min(missed)}" if missed else "a full lap and every bay"
    raise LprError(f"no route from {start.arm} reaches {goal} without meeting traffic head on")
