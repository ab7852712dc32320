"""The competition's task: keeps track of the lap and the plates, and routes the driver to what is left."""

import contextlib
import functools
import itertools
import math
from dataclasses import dataclass, replace

from lpr_agent.driving.course_graph import Arm, CourseGraph, GraphSettings
from lpr_agent.driving.junctions import Progress
from lpr_agent.driving.legs import TURN_BACK, Leg, Route, Side
from lpr_agent.driving.route import FOLLOWING_COST, Standing, plan
from lpr_agent.errors import LprError
from lpr_agent.geometry import wrap
from lpr_agent.settings import Settings, parameter

_LEGS_AHEAD = 3
_TURN_BACK_COST = 1.2  # in metres of driving
_GIVING_WAY_PATIENCE = 2  # even a fast vehicle takes a while to pass a junction
_CLEAR_OF_JUNCTION_M = 0.2
_WORTH_FOLLOWING_M = 0.3  # to reach a plate
_RESTART_M = 0.1  # a driver whose count falls by this much has been restarted
_ANY_LANE = GraphSettings(roads=("mark@0 mark@180 100 lap",), start="mark@0 0 0")


@dataclass(frozen=True)
class MissionSettings(Settings):
    course: GraphSettings = GraphSettings()
    patrol: bool = parameter(False, "Whether to go round for ever, with no timer and no need of a scorer")
    team: str = parameter("lpr_agent", "The team's name in reports")
    password: str = parameter("none", "The team's password in reports")
    wait_for_scorer: bool = parameter(True, "Whether to stand still until someone subscribes to the reports")
    lap: bool = parameter(True, "Whether to drive a full lap of the outer ring")
    traffic_first: bool = parameter(
        True, "Whether to visit roads with traffic before the lap. It pays when traffic is slow"
    )
    turns_back: int = parameter(3, "How often the robot may turn back, at the start or behind a vehicle", 0, 100)
    held_speed: float = parameter(0.25, "Slower than this behind a vehicle is being held up, m/s", 0.0, 10.0)
    held_time: float = parameter(0.9, "After being held up this long, the robot looks for another way, s", 0.0, 600.0)
    max_visits: int = parameter(5, "How often to pass a bay before giving up on its plate", 1, 100)


class Mission:
    def __init__(self, settings: MissionSettings) -> None:
        if "," in settings.team + settings.password:
            raise LprError("parameters team and password cannot hold a comma, which separates a report's fields")
        self.settings = settings
        self.graph = graph = CourseGraph(
            _ANY_LANE if settings.patrol and settings.course == GraphSettings() else settings.course
        )
        # A road that is joined halfway does not count towards the lap.
        lap_left = (
            graph.lap_roads + (graph.ways[graph.start].on_lap and graph.start_distance > 0) if settings.lap else 0
        )
        self._standing = Standing(graph.start, lap_left, frozenset(graph.bays))
        self._progress = Progress(0, 0.0, 0.0)
        # The length and the bend of the present road that lay behind the robot when it set off.
        self._skipped = (graph.start_distance, math.radians(graph.start_heading - graph.start.degrees))
        self._visits = dict.fromkeys(graph.bays, 0)
        self._plan = functools.lru_cache(8)(functools.partial(plan, graph))
        self._traffic_first, self._turns_back_left = settings.traffic_first, settings.turns_back
        self._held_since = math.inf
        self._way_back: tuple[float, float] | None = None  # its length and bend, once turning back is decided
        self._plan(self._standing, True)  # refuses a course that cannot be done
        if not graph.ways[graph.start].with_traffic:
            self._consider_turning_back()

    @property
    def finished(self) -> bool:
        return not self._standing.lap_left and not self._standing.unread

    def wants(self, bay: int) -> bool:
        return bay in self.graph.bays or not self.graph.bays

    def plate_read(self, bay: int) -> None:
        self._standing = replace(self._standing, unread=self._standing.unread - {bay})

    def advance(self, progress: Progress) -> None:
        before = self._progress
        if (progress.leg, progress.travelled + _RESTART_M) < (before.leg, before.travelled):
            self._skipped, self._way_back = (self._along, self._skipped[1] + before.turned), None
        passed, self._progress = progress.leg > self._progress.leg, progress
        if not passed:
            return
        standing, graph, way_back = self._standing, self.graph, self._way_back
        self._way_back, self._held_since = None, math.inf
        if way_back and progress.last_turn == TURN_BACK.turn:
            self._standing, whole = self._turned_back(), graph.ways[graph.ways[standing.arm].back]
            self._skipped = (whole.length - way_back[0], self._bend(self._standing.arm) - way_back[1])
            return
        for bay in standing.unread - standing.unread_at_end(graph):
            self._visits[bay] += 1
        exits = graph.exits(standing.arm)
        arm = min(exits, key=lambda arm: abs(exits[arm] - progress.last_turn))
        unread = frozenset(bay for bay in standing.unread if self._visits[bay] < self.settings.max_visits)
        following = standing.following and graph.ways[arm].with_traffic
        self._standing, self._skipped = Standing(arm, standing.lap_left_on(graph, arm), unread, following), (0.0, 0.0)

    def gate_said(self, time: float, reason: str, speed: float) -> None:
        """Being held up behind a vehicle calls for another plan."""
        held = reason == "vehicle" and speed < self.settings.held_speed
        self._held_since = min(self._held_since, time) if held else math.inf
        standing, way = self._standing, self.graph.ways[self._standing.arm]
        patience = self.settings.held_time * (1 if way.with_traffic else _GIVING_WAY_PATIENCE)
        if time - self._held_since < patience or way.on_lap or self._way_back:
            return
        self._standing, self._traffic_first = replace(standing, following=True), False
        sites = [self.graph.bays[bay] for bay in standing.unread - standing.unread_at_end(self.graph)]
        plate_is_near = any(abs(site.distance - self._along) < _WORTH_FOLLOWING_M for site in sites)
        # With the vehicle ahead, nothing can come the other way before it has driven most of its round.
        way_back_is_safe = not way.with_traffic or self._along < self.graph.traffic_length / 4
        if (
            self._progress.room_to_turn
            and self._along > _CLEAR_OF_JUNCTION_M
            and way_back_is_safe
            and not plate_is_near
        ):
            self._consider_turning_back()

    def route(self) -> Route:
        if self.finished and self.settings.patrol:
            self._begin_round()
        if self.finished:
            return Route(self._progress.leg, ())
        arms = list(self._plan(self._turned_back() if self._way_back else self._standing, self._traffic_first).arms)
        while len(arms) <= _LEGS_AHEAD:  # the driver needs a way on, in case the last plate is missed
            arms.append(self._way_on(arms[-1]))
        first, *rest = (self._leg_between(*pair) for pair in itertools.pairwise(arms[: _LEGS_AHEAD + 1]))
        length, bend = self._way_back or (first.length - self._skipped[0], first.bend - self._skipped[1])
        plates = tuple(distance - (first.length - length) for distance in first.plates)
        legs = (replace(first, length=length, bend=bend, plates=plates), *rest)
        return Route(self._progress.leg, (TURN_BACK, *legs) if self._way_back else legs)

    def _begin_round(self) -> None:
        graph, arm = self.graph, self._standing.arm
        lap_left = graph.lap_roads + graph.ways[arm].on_lap if self.settings.lap or not graph.bays else 0
        self._standing = Standing(arm, lap_left, frozenset(graph.bays))
        self._visits = dict.fromkeys(graph.bays, 0)
        self._traffic_first, self._turns_back_left = self.settings.traffic_first, self.settings.turns_back

    @property
    def _along(self) -> float:
        """How far down the present road the robot is."""
        return self._skipped[0] + self._progress.travelled

    def _turned_back(self) -> Standing:
        way = self.graph.ways[self._standing.arm]
        lap_left = self._standing.lap_left and self.graph.lap_roads + way.on_lap
        return Standing(way.back, lap_left, self._standing.unread)

    def _consider_turning_back(self) -> None:
        standing, way = self._standing, self.graph.ways[self._standing.arm]
        back = self._turned_back()
        if not self._turns_back_left or back.unread != back.unread_at_end(self.graph):
            return  # a bay on this road may lie behind the place of the turn
        remaining = max(0.0, way.length - self._along) * (
            1 + FOLLOWING_COST * (standing.following and way.with_traffic)
        )
        going_on = remaining + self._plan(standing, self._traffic_first).cost
        with contextlib.suppress(LprError):  # no route leads on from there
            if _TURN_BACK_COST + self._along + self._plan(back, self._traffic_first).cost < going_on:
                self._way_back = (self._along, -self._skipped[1])
                self._turns_back_left -= 1

    def _bend(self, arm: Arm) -> float:
        return wrap(math.radians(self.graph.ways[arm].back.degrees + 180 - arm.degrees))

    def _way_on(self, arm: Arm) -> Arm:
        exits = self.graph.exits(arm)
        return min(exits, key=lambda other: (self.graph.ways[other].against_traffic, abs(exits[other])))

    def _leg_between(self, arm: Arm, following: Arm) -> Leg:
        ways, exits = self.graph.ways, self.graph.exits(arm)
        gives_way = ways[following].with_traffic and not ways[arm].with_traffic
        turn, arms = exits[following], tuple(exits.values())
        unread = (site for bay, site in self.graph.bays.items() if bay in self._standing.unread)
        plates = tuple(site.distance for site in unread if site.arm == arm)
        return Leg(ways[arm].length, self._bend(arm), self._line(arm, turn), arms, turn, gives_way, plates)

    def _line(self, arm: Arm, turn: float) -> Side:
        """The line that leads into the turn; with none to come, the line that bays break less."""
        if abs(turn) > 0.5:
            return "left" if turn > 0 else "right"
        sides = [site.side for site in self.graph.bays.values() if site.arm == arm]
        return "left" if sides.count("right") > sides.count("left") else "right"
