"""All that the agent knows of a course: which roads join which junctions, and where the bays are read from."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from lpr_agent.errors import LprError
from lpr_agent.geometry import wrap
from lpr_agent.settings import Settings, parameter

_DEGREES = r"(-?\d+(?:\.\d+)?)"
_ARM = rf"([\w-]+)@{_DEGREES}"
_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)"


@dataclass(frozen=True)
class GraphSettings(Settings):
    roads: tuple[str, ...] = parameter(
        (),
        "Each road as `ARM ARM LENGTH [lap] [traffic]`. An arm is `JUNCTION@DEGREES`: a junction, and the heading on "
        "which the road leaves it. Lengths are rough, in metres. Traffic runs from the first arm to the second. "
        "With none, a patrol follows the lane that it stands in",
    )
    bays: tuple[str, ...] = parameter(
        (), "Each bay as `NUMBER ARM DISTANCE SIDE`: its plate is read that far down that arm, on the left or right"
    )
    start: str = parameter("", "The robot's start as `ARM DISTANCE DEGREES`: that far down that arm, with that heading")


@dataclass(frozen=True, order=True)
class Arm:
    """A way out of a junction, and so one direction of a road."""

    junction: str
    degrees: float

    def __str__(self) -> str:
        return f"{self.junction}@{self.degrees:g}"


@dataclass(frozen=True)
class Way:
    """One direction of a road."""

    back: Arm  # the same road, leaving the far junction
    length: float
    on_lap: bool
    with_traffic: bool
    against_traffic: bool


@dataclass(frozen=True)
class BaySite:
    arm: Arm
    distance: float
    side: str


class CourseGraph:
    def __init__(self, settings: GraphSettings) -> None:
        self.ways: dict[Arm, Way] = {}
        for text in settings.roads:
            self._add_road(text)
        for junction, count in Counter(arm.junction for arm in self.ways).items():
            is_plain_ring = count == len(self.ways) == 2  # one road, from any mark on it to the same
            if count < 3 and not is_plain_ring:
                raise LprError(f"course.roads: junction {junction} has {count} of the 3 or more arms that it needs")
        self.bays: dict[int, BaySite] = {}
        for text in settings.bays:
            number, *arm, distance, side = _match(
                rf"(\d) {_ARM} {_NUMBER} (left|right)", text, "bays", "1 a@90 0.6 left"
            )
            self.bays[int(number)] = BaySite(self._known(*arm), float(distance), side)
        *arm, distance, heading = _match(f"{_ARM} {_NUMBER} {_DEGREES}", settings.start, "start", "a@90 0.2 90")
        self.start, self.start_distance, self.start_heading = self._known(*arm), float(distance), float(heading)
        self.lap_roads = sum(way.on_lap for way in self.ways.values()) // 2
        self.traffic_length = sum(way.length for way in self.ways.values() if way.with_traffic)
        self.short_cuts = {(arm, onward) for arm in self.ways for onward in self._short_cuts(arm)}

    def exits(self, arm: Arm) -> dict[Arm, float]:
        """The ways on from the junction that an arm leads to, each with the turn into it."""
        back = self.ways[arm].back
        return {
            other: wrap(math.radians(other.degrees - back.degrees - 180))
            for other in self.ways
            if other.junction == back.junction and other != back
        }

    def _short_cuts(self, arm: Arm) -> list[Arm]:
        """Where the ring touches itself, the ways on by which a lap could leave some of it out."""
        back, onward = self.ways[arm].back, sorted(self._lap_exits(arm), key=self.exits(arm).__getitem__)
        if not self.ways[arm].on_lap or len(onward) < 2:
            return []
        reached, fresh = set(), {back}
        while fresh:  # back round this loop, as far as the junction
            reached |= fresh
            inner = (way for way in fresh if self.ways[way].back.junction != back.junction)
            fresh = {other for way in inner for other in self._lap_exits(way)} - reached
        same_loop = [other for other in onward if self.ways[other].back in reached]
        # Crossing over reverses the sense of the lap, so that it could come back by a road that it has driven.
        return same_loop + (onward[1:-1] if self.lap_roads > 2 else [])

    def _lap_exits(self, arm: Arm) -> list[Arm]:
        return [other for other in self.exits(arm) if self.ways[other].on_lap]

    def _add_road(self, text: str) -> None:
        pattern = f"{_ARM} {_ARM} {_NUMBER}((?: lap| traffic)*)"
        first, first_degrees, last, last_degrees, length, flags = _match(pattern, text, "roads", "a@0 b@270 2.5 lap")
        there, back = _arm(first, first_degrees), _arm(last, last_degrees)
        for arm, other, forwards in ((there, back, True), (back, there, False)):
            if arm in self.ways:
                raise LprError(f"course.roads: two roads leave by {arm}")
            traffic = "traffic" in flags
            self.ways[arm] = Way(other, float(length), "lap" in flags, traffic and forwards, traffic and not forwards)

    def _known(self, junction: str, degrees: str) -> Arm:
        if (arm := _arm(junction, degrees)) not in self.ways:
            raise LprError(f"course.roads has no road that leaves by {arm}")
        return arm


def _arm(junction: str, degrees: str) -> Arm:
    return Arm(junction, float(degrees) % 360)


def _match(pattern: str, text: str, name: str, example: str) -> tuple[str, ...]:
    if not (match := re.fullmatch(pattern, " ".join(text.split()))):
        raise LprError(f"course.{name}: {text!r} is not of the form {example!r}")
    return match.groups()
