"""The last word on motion: slows the wanted command for hazards, and stops for any input that goes stale."""

import math
from dataclasses import dataclass

from lpr_agent.errors import LprError
from lpr_agent.motion import Command, LimitSettings
from lpr_agent.settings import Settings, parameter

_CREEP = 0.02  # any slower is a stop
_BRAKING_RESERVE = 1.1  # so that a late start to braking is made up


@dataclass(frozen=True)
class GateSettings(Settings):
    limits: LimitSettings = LimitSettings()
    sources: tuple[str, ...] = parameter(
        ("crosswalk", "vehicle"), "The hazards to heed, each on `stop_distance/NAME`", fixed_length=False
    )
    timeout: float = parameter(0.3, "An input that has not been renewed for this long stops the robot, s", 0.02, 10.0)
    reaction_time: float = parameter(0.07, "Allowance between a hazard's report and the brakes, s", 0.0, 2.0)
    max_turn_rate: float = parameter(7.0, "Fastest turn, rad/s", 0.1, 20.0)

    def __post_init__(self) -> None:
        for source in self.sources:
            if not (source.isascii() and source.isidentifier()):
                raise LprError(f"parameter sources: {source!r} cannot be part of a topic's name")


@dataclass(frozen=True)
class Decision:
    command: Command
    reason: str  # why it is less than was wanted; empty if it is not


class Gate:
    def __init__(self, settings: GateSettings) -> None:
        self.settings = settings
        self._wanted, self._wanted_at = Command(), -math.inf
        self._hazards = dict.fromkeys(settings.sources, (0.0, -math.inf, -math.inf))  # distance, stamp, arrival
        self._time, self._speed, self._curvature = -math.inf, 0.0, 0.0
        self._earlier = (-math.inf, 0.0)  # the time and speed before the present tick of the clock

    def want(self, command: Command, now: float) -> None:
        if math.isfinite(command.speed) and math.isfinite(command.turn_rate):
            self._wanted, self._wanted_at = Command(command.speed, self._within_limit(command.turn_rate)), now

    def limit(self, source: str, distance: float, stamp: float, now: float) -> None:
        """At `stamp`, the robot could drive `distance` farther."""
        if not math.isnan(distance):
            self._hazards[source] = (distance, stamp, now)

    def decide(self, now: float) -> Decision:
        if now != self._time:
            self._earlier, self._time = (self._time if self._time > -math.inf else now, self._speed), now
        limits, wanted = self.settings.limits, self._wanted
        allowed, reason = self._allowed(now)
        target = min(max(wanted.speed, 0.0), allowed, limits.max_speed)
        then, speed = self._earlier
        elapsed = min(max(now - then, 0.0), self.settings.timeout)
        slowest, fastest = speed - _BRAKING_RESERVE * limits.braking * elapsed, speed + limits.acceleration * elapsed
        self._speed = min(max(target if target > _CREEP else 0.0, slowest), fastest)
        if wanted.speed > _CREEP:
            self._curvature = wanted.turn_rate / wanted.speed  # slowing down must not change the line
        on_the_spot = wanted.speed == 0 and self._speed == 0 and allowed > 0
        turn_rate = wanted.turn_rate if on_the_spot else self._within_limit(self._speed * self._curvature)
        return Decision(Command(self._speed, turn_rate), reason if allowed < wanted.speed or not allowed else "")

    def _within_limit(self, turn_rate: float) -> float:
        return min(max(turn_rate, -self.settings.max_turn_rate), self.settings.max_turn_rate)

    def _allowed(self, now: float) -> tuple[float, str]:
        arrivals = {"cmd_vel_raw": self._wanted_at}
        arrivals |= {f"stop_distance/{source}": arrival for source, (_, _, arrival) in self._hazards.items()}
        for topic, arrival in arrivals.items():
            if not 0 <= now - arrival <= self.settings.timeout:
                return 0.0, f"no fresh {topic}"
        speeds = [(math.inf, "")]
        for source, (distance, stamp, _) in self._hazards.items():
            left = distance - self._earlier[1] * max(now - stamp, 0.0)
            speeds.append((self.settings.limits.approach_speed(left, 0.0, self.settings.reaction_time), source))
        return min(speeds)
