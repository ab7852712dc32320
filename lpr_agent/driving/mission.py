"""The competition's task: keeps track of the lap and the plates, and routes the driver to what is left."""

import functools
import itertools
import math
from dataclasses import dataclass, replace

from lpr_agent.driving.course_graph import Arm, CourseGraph, GraphSettings
from lpr_agent.driving.junctions import Progress
from lpr_agent.driving.legs import Leg, Route, Side
from lpr_agent.driving.route import Standing, plan
from lpr_agent.errors import LprError
from lpr_agent.geometry import wrap
from lpr_agent.settings import Settings, parameter

_LEGS_AHEAD = 3


@dataclass(frozen=True)
class MissionSettings(Settings):
    course: GraphSettings = GraphSettings()
    team: str = parameter("lpr_agent", "The team's name in reports")
    password: str = parameter("none", "The team's password in reports")
    wait_for_scorer: bool = parameter(True, "Whether to stand still until someone subscribes to the reports")
    lap: bool = parameter(True, "Whether to drive a full lap of the outer ring")
    max_visits: int = parameter(3, "How often to pass a bay before giving up on its plate", 1, 100)


class Mission:
    def __init__(self, settings: MissionSettings) -> None:
        if "," in settings.team + settings.password:
            raise LprError("parameters team and password cannot hold a comma, which separates a report's fields")
        self.settings = settings
        self.graph = graph = CourseGraph(settings.course)
        # A road that is joined halfway does not count towards the lap.
        lap_left = graph.lap_roads + graph.ways[graph.start].on_lap if settings.lap else 0
        self._standing = Standing(graph.start, lap_left, frozenset(graph.bays))
        self._leg = 0
        self._visits = dict.fromkeys(graph.bays, 0)
        self._plan = functools.lru_cache(4)(functools.partial(plan, graph))
        self._plan(self._standing)  # refuses a course that cannot be done

    @property
    def finished(self) -> bool:
        return not self._standing.lap_left and not self._standing.unread

    def plate_read(self, bay: int) -> None:
        self._standing = replace(self._standing, unread=self._standing.unread - {bay})

    def advance(self, progress: Progress) -> None:
        if progress.leg <= self._leg:
            return
        standing, graph = self._standing, self.graph
        for bay in standing.unread - standing.unread_at_end(graph):
            self._visits[bay] += 1
        exits = graph.exits(standing.arm)
        self._leg = progress.leg
        self._standing = Standing(
            min(exits, key=lambda arm: abs(exits[arm] - progress.last_turn)),
            standing.lap_left_at_end(graph),
            frozenset(bay for bay in standing.unread if self._visits[bay] < self.settings.max_visits),
        )

    def route(self) -> Route:
        if self.finished:
            return Route(self._leg, ())
        arms = list(self._plan(self._standing))
        while len(arms) <= _LEGS_AHEAD:  # the driver needs a way on, in case the last plate is missed
            arms.append(self._way_on(arms[-1]))
        legs = [self._leg_between(arm, following) for arm, following in itertools.pairwise(arms[: _LEGS_AHEAD + 1])]
        if self._leg == 0:
            graph, first = self.graph, legs[0]
            turned = math.radians(graph.start_heading - graph.start.degrees)
            legs[0] = replace(first, length=first.length - graph.start_distance, bend=wrap(first.bend - turned))
        return Route(self._leg, tuple(legs))

    def _way_on(self, arm: Arm) -> Arm:
        exits = self.graph.exits(arm)
        return min(exits, key=lambda other: (self.graph.ways[other].against_traffic, abs(exits[other])))

    def _leg_between(self, arm: Arm, following: Arm) -> Leg:
        ways, exits = self.graph.ways, self.graph.exits(arm)
        gives_way = ways[following].with_traffic and not ways[arm].with_traffic
        turn, bend = exits[following], wrap(math.radians(ways[arm].back.degrees + 180 - arm.degrees))
        return Leg(ways[arm].length, bend, self._line(arm, turn), tuple(exits.values()), turn, gives_way)

    def _line(self, arm: Arm, turn: float) -> Side:
        """The line that leads into the turn; with none to come, the line that bays break less."""
        if abs(turn) > 0.5:
            return "left" if turn > 0 else "right"
        sides = [site.side for site in self.graph.bays.values() if site.arm == arm]
        return "left" if sides.count("right") > sides.count("left") else "right"
