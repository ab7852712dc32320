"""The last word on motion: slows the wanted command for hazards, and stops for any input that goes stale."""

import math
from dataclasses import dataclass

from lpr_agent.errors import LprError
from lpr_agent.motion import Command, LimitSettings
from lpr_agent.settings import Settings, parameter

_CREEP = 0.02  # any slower is a stop
_BRAKING_RESERVE = 1.1  # so that a late start to braking is made up
_LATE = 0.6  # the share of the timeout after which it starts to brake


@dataclass(frozen=True)
class GateSettings(Settings):
    limits: LimitSettings = LimitSettings()
    sources: tuple[str, ...] = parameter(
        ("crosswalk", "vehicle"), "The hazards to heed, each on `stop_distance/NAME`", fixed_length=False
    )
    enabled: bool = parameter(True, "Whether the robot may move before the `enable` service is called")
    timeout: float = parameter(
        0.25, "An input that has not been renewed for this long stops the robot dead, s", 0.02, 10.0
    )
    reaction_time: float = parameter(0.07, "Allowance between a hazard's report and the brakes, s", 0.0, 2.0)
    max_turn_rate: float = parameter(7.0, "Fastest turn, rad/s", 0.1, 20.0)
    turn_acceleration: float = parameter(1000.0, "Hardest change of the turn rate, rad/s²", 0.1, 1000.0)

    def __post_init__(self) -> None:
        for source in self.sources:
            if not (source.isascii() and source.isidentifier()):
                raise LprError(f"parameter sources: {source!r} cannot be part of a topic's name")


@dataclass(frozen=True)
class Decision:
    command: Command
    reason: str  # why it is less than was wanted; empty if it is not
    fault: bool = False  # whether that is a failure rather than traffic


class Gate:
    def __init__(self, settings: GateSettings) -> None:
        self.settings = settings
        self.enabled, self.emergency_stop = settings.enabled, False
        self._wanted, self._wanted_at = Command(), -math.inf
        self._hazards = dict.fromkeys(settings.sources, (0.0, -math.inf, -math.inf))  # distance, stamp, arrival
        self._time, self._command, self._curvature = -math.inf, Command(), 0.0
        self._earlier = (-math.inf, Command())  # the time and the command before the present tick of the clock

    def want(self, command: Command, now: float) -> None:
        if math.isfinite(command.speed) and math.isfinite(command.turn_rate):
            self._wanted, self._wanted_at = Command(command.speed, self._within_limit(command.turn_rate)), now

    def limit(self, source: str, distance: float, stamp: float, now: float) -> None:
        """At `stamp`, the robot could drive `distance` farther."""
        if not math.isnan(distance):
            self._hazards[source] = (distance, stamp, now)

    def decide(self, now: float) -> Decision:
        if now != self._time:
            self._earlier, self._time = (self._time if self._time > -math.inf else now, self._command), now
        if fault := "emergency stop" if self.emergency_stop else self._stale(now, self.settings.timeout):
            self._command = Command()
            self._earlier = (now, self._command)
            return Decision(self._command, fault, fault=True)
        allowed, reason = self._allowed(now)
        self._command = self._approach(allowed, min(max(now - self._earlier[0], 0.0), self.settings.timeout))
        return Decision(self._command, reason if allowed < self._wanted.speed or not allowed else "")

    def _approach(self, allowed: float, elapsed: float) -> Command:
        """As near to the wanted command as the hazards and the limits let it be."""
        limits, wanted, before = self.settings.limits, self._wanted, self._earlier[1]
        target = min(max(wanted.speed, 0.0), allowed, limits.max_speed)
        slowest = before.speed - _BRAKING_RESERVE * limits.braking * elapsed
        creeping = target <= min(_CREEP, limits.max_speed / 2)
        speed = min(max(0.0 if creeping else target, slowest), before.speed + limits.acceleration * elapsed)
        if wanted.speed > _CREEP / 4:
            self._curvature = wanted.turn_rate / wanted.speed  # slowing down must not change the line
        on_the_spot = wanted.speed == 0 and speed == 0 and allowed > 0
        turn_rate = wanted.turn_rate if on_the_spot else self._within_limit(speed * self._curvature)
        change = self.settings.turn_acceleration * elapsed
        return Command(speed, min(max(turn_rate, before.turn_rate - change), before.turn_rate + change))

    def _within_limit(self, turn_rate: float) -> float:
        return min(max(turn_rate, -self.settings.max_turn_rate), self.settings.max_turn_rate)

    def _stale(self, now: float, age: float) -> str:
        arrivals = {"cmd_vel_raw": self._wanted_at}
        arrivals |= {f"stop_distance/{source}": arrival for source, (_, _, arrival) in self._hazards.items()}
        return next((f"no fresh {topic}" for topic, arrival in arrivals.items() if not 0 <= now - arrival <= age), "")

    def _allowed(self, now: float) -> tuple[float, str]:
        if held := self._stale(now, _LATE * self.settings.timeout) if self.enabled else "disabled":
            return 0.0, held
        speeds = [(math.inf, "")]
        for source, (distance, stamp, _) in self._hazards.items():
            left = distance - self._earlier[1].speed * max(now - stamp, 0.0)
            speeds.append((self.settings.limits.approach_speed(left, 0.0, self.settings.reaction_time), source))
        return min(speeds)
