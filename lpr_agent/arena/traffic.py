"""Where the pedestrians and the truck are at any time, as drawn from a seed. They never react to the robot."""

import bisect
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lpr_agent.arena.course import Course
from lpr_agent.arena.seeds import Stream, generator
from lpr_agent.geometry import Pose, wrap

TRUCK = "truck"
PEDESTRIAN_TURN_S = 1.5
TRUCK_PIVOT_RATE = 2.0
TRUCK_PIVOT_ABOVE = 0.15
_PHASE_SPAN_S = 600.0  # many cycles of even the slow truck, so every phase is as likely as any other

Move = tuple[float, Pose]  # how long it takes, and where it ends


@dataclass(frozen=True)
class Profile:
    """Each figure is drawn uniformly from its range."""

    pedestrian_speed: tuple[float, float]
    pedestrian_wait_s: tuple[float, float]
    truck_speed: tuple[float, float]


PROFILES = {
    "fast": Profile(pedestrian_speed=(0.5, 1.0), pedestrian_wait_s=(1.0, 2.5), truck_speed=(0.3, 0.9)),
    "slow": Profile(pedestrian_speed=(0.11, 0.11), pedestrian_wait_s=(3.0, 3.0), truck_speed=(0.165, 0.165)),
}


class Schedule:
    """An endless series of moves, joined at a random moment."""

    def __init__(self, moves: Iterator[Move], phase_s: float) -> None:
        self._moves = moves
        self._times = [-phase_s]
        self._poses = [next(moves)[1]]

    def pose(self, time: float) -> Pose:
        while self._times[-1] <= time:
            duration, pose = next(self._moves)
            self._times.append(self._times[-1] + duration)
            self._poses.append(pose)
        i = bisect.bisect_right(self._times, time)
        share = (time - self._times[i - 1]) / (self._times[i] - self._times[i - 1])
        return self._poses[i - 1].towards(self._poses[i], share)

    def velocity(self, pose: Pose, time: float, period: float) -> tuple[float, float, float]:
        """The forward, leftward and turning speeds that keep a body at `pose` on schedule for one period."""
        now, later = self.pose(time), self.pose(time + period)
        correction = 0.3  # low enough to stay stable when the command arrives a period late
        step = later.position - now.position + correction * (now.position - pose.position)
        turn = wrap(later.yaw - now.yaw) + correction * wrap(now.yaw - pose.yaw)
        forward, leftward = Pose(yaw=pose.yaw + turn / 2).to_local(step) / period
        return float(forward), float(leftward), turn / period


def pedestrian_name(index: int) -> str:
    return f"pedestrian_{index + 1}"


def actor_names(course: Course) -> list[str]:
    return [*map(pedestrian_name, range(len(course.crosswalks))), *([] if course.truck is None else [TRUCK])]


def schedules(course: Course, seed: int, profile_name: str) -> dict[str, Schedule]:
    """Each actor's schedule, by its model's name."""
    profile, moves = PROFILES[profile_name], {}
    for index, crosswalk in enumerate(course.crosswalks):
        moves[pedestrian_name(index)] = _crossings(crosswalk.walk, profile, generator(seed, Stream.PEDESTRIANS, index))
    if course.truck is not None:
        moves[TRUCK] = _rounds(course.truck, profile, generator(seed, Stream.TRUCK))
    phases = generator(seed, Stream.PHASES)
    return {name: Schedule(series, phases.uniform(0, _PHASE_SPAN_S)) for name, series in moves.items()}


def _legs(points: np.ndarray) -> Iterator[tuple[Pose, Pose, float]]:
    """Round the points for ever: each leg's first pose, last pose and length."""
    for start, end in itertools.pairwise(itertools.cycle(points.tolist())):
        if length := math.dist(start, end):
            yaw = math.atan2(end[1] - start[1], end[0] - start[0])
            yield Pose(start[0], start[1], yaw), Pose(end[0], end[1], yaw), length


def _crossings(ends: np.ndarray, profile: Profile, rng: np.random.Generator) -> Iterator[Move]:
    for start, end, length in _legs(ends):
        yield PEDESTRIAN_TURN_S, start
        yield length / rng.uniform(*profile.pedestrian_speed), end
        yield rng.uniform(*profile.pedestrian_wait_s), end


def _rounds(waypoints: np.ndarray, profile: Profile, rng: np.random.Generator) -> Iterator[Move]:
    yaw, speed = math.inf, 0.0
    for start, end, length in _legs(waypoints):
        turn = abs(wrap(start.yaw - yaw)) if speed else math.pi
        if turn > TRUCK_PIVOT_ABOVE:
            yield turn / TRUCK_PIVOT_RATE, start
            speed = rng.uniform(*profile.truck_speed)
        yield length / speed, end
        yaw = end.yaw
