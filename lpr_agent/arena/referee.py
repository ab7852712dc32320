"""Scores a race from ground truth and the agent's reports."""

import math
from collections.abc import Mapping
from typing import Any

from lpr_agent.arena.course import Course
from lpr_agent.arena.faults import PENALTIES, FaultFinder
from lpr_agent.arena.lap import LapJudge
from lpr_agent.arena.layout import Layout
from lpr_agent.arena.robot import Robot
from lpr_agent.geometry import Pose, wrap
from lpr_agent.graph import START, STOP

TIME_LIMIT_S = 240.0
LAP_POINTS = 5
_MOVED_M, _MOVED_RAD = 0.001, 0.01
_CHECK_EVERY_S = 0.017  # poses come once a frame, and a pedestrian can graze the robot in less
_SAME_CONTACT_S = 0.5  # a bounce is not a second collision


class Referee:
    def __init__(
        self,
        course: Course,
        plates: Mapping[int, str],
        robot: Robot,
        time_limit: float = TIME_LIMIT_S,
        start_limit: float = math.inf,
    ) -> None:
        self._start_limit = start_limit
        layout = Layout(course)
        self._course, self._plates, self._time_limit = course, plates, time_limit
        self._finder, self._lap = FaultFinder(layout, robot), LapJudge(layout)
        self._last: tuple[float, Pose, Mapping[str, Pose]] | None = None
        self._ongoing: dict[tuple[str, str], float] = {}  # each incident, and when it last held
        self._reported: dict[int, str] = {}
        self._faults: list[dict[str, Any]] = []
        self.time = 0.0
        self.started: float | None = None
        self.ended: str | None = None  # how

    @property
    def elapsed(self) -> float:
        return 0.0 if self.started is None else self.time - self.started

    def observe(self, time: float, robot: Pose, tilt: float, actors: Mapping[str, Pose]) -> None:
        if self.ended or (self._last and time <= self._last[0]):
            return
        then, robot_then, actors_then = self._last or (time, robot, actors)
        self._last, self.time = (time, robot, dict(actors)), time
        start = self._course.start
        moved = math.dist(robot[:2], start[:2]) > _MOVED_M or abs(wrap(robot.yaw - start.yaw)) > _MOVED_RAD
        if self.started is None and moved:
            self.started = then
        checks = min(max(1, math.ceil((time - then) / _CHECK_EVERY_S)), 60)
        for share in (step / checks for step in range(1, checks + 1)):
            between = {name: actors_then.get(name, pose).towards(pose, share) for name, pose in actors.items()}
            self._check(then + share * (time - then), robot_then.towards(robot, share), tilt, between)
        if self.elapsed >= self._time_limit:
            self.ended = "time limit"
        elif self.started is None and time >= self._start_limit:
            self.ended = "never started"

    def report(self, message: str) -> str | None:
        """Takes `team,password,location,plate`. Returns what is wrong with it, if anything."""
        try:
            _, _, location_text, plate = message.split(",")
            location = int(location_text)
        except ValueError:
            return "a report must be team,password,location,plate"
        if self.ended:
            return None
        if location == START:
            self.started = self.time if self.started is None else self.started
        elif location == STOP:
            self.ended = "stopped"
        elif location in self._plates:
            self._reported[location] = plate.strip()
        else:
            return f"this course has no bay {location}"
        return None

    def result(self) -> dict[str, Any]:
        bays = self._course.bays
        earned = sum(bay.points for bay in bays if self._reported.get(bay.number) == self._plates[bay.number])
        score = earned + LAP_POINTS * self._lap.complete - sum(PENALTIES[fault["kind"]] for fault in self._faults)
        max_score = sum(bay.points for bay in bays) + LAP_POINTS
        return {
            "score": score,
            "max_score": max_score,
            "clean": score == max_score and not self._faults,
            "time_s": round(min(self.elapsed, self._time_limit), 3),
            "lap": self._lap.complete,
            "ended": self.ended,
            "faults": list(self._faults),
            "plates": [
                {"bay": bay, "truth": truth, "reported": self._reported.get(bay)} for bay, truth in self._plates.items()
            ],
        }

    def _check(self, time: float, robot: Pose, tilt: float, actors: Mapping[str, Pose]) -> None:
        self._lap.update(robot.position)
        incidents = self._finder.find(robot, tilt, actors)
        for kind, other in sorted(incidents):
            # One contact with the truck is one fault, however the two turn while it lasts.
            key = ("contact", other) if other == "truck" else (kind, other)
            memory = _SAME_CONTACT_S if kind.startswith("hit") else 1.5 * _CHECK_EVERY_S
            if time - self._ongoing.get(key, -math.inf) > memory:
                self._faults.append(
                    {"kind": kind, "t": round(time - (time if self.started is None else self.started), 2)}
                )
            self._ongoing[key] = time
