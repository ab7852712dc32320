"""The last word on motion: slows the wanted command for hazards, and stops for any input that goes stale."""

import math
from dataclasses import dataclass

from lpr_agent.errors import LprError
from lpr_agent.motion import Command, LimitSettings
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.frames import StampSettings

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
    frames: StampSettings = StampSettings()
    timeout: float = parameter(
        0.25, "An input that is not renewed for this long is a fault. A slow robot stands by then, s", 0.02, 10.0
    )
    emergency_braking: float = parameter(
        2.0, "Hardest braking that does not tip the robot over, which a stale input gets, m/s²", 0.05, 100.0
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


@dataclass
class _Input:
    """One topic. Only a message with a newer stamp than the last, and a plausible one, renews it."""

    topic: str
    stamp: float = -math.inf
    renewed: float = -math.inf
    fault: str = ""

    def takes(self, stamp: float, now: float, settings: StampSettings) -> bool:
        self.fault = settings.fault(stamp, now)
        if self.fault or stamp < min(self.stamp, self.renewed) <= now:
            return False
        if stamp != self.stamp:
            self.stamp, self.renewed = stamp, now
        return True

    def age(self, now: float) -> float:
        return now - self.renewed if now >= self.renewed else math.inf

    @property
    def complaint(self) -> str:
        return f"no fresh {self.topic}" + (f": its stamps are {self.fault}" if self.fault else "")


class Gate:
    def __init__(self, settings: GateSettings) -> None:
        self.settings = settings
        self.enabled, self.emergency_stop = settings.enabled, False
        self._driver, self._wanted = _Input("cmd_vel_raw"), Command()
        self._hazards = {source: _Input(f"stop_distance/{source}") for source in settings.sources}
        self._distances = dict.fromkeys(settings.sources, 0.0)
        self._time, self._command, self._curvature = -math.inf, Command(), 0.0
        self._earlier = (-math.inf, Command())  # the time and the command before the present tick of the clock

    def want(self, command: Command, stamp: float, now: float) -> None:
        finite = math.isfinite(command.speed) and math.isfinite(command.turn_rate)
        if finite and self._driver.takes(stamp, now, self.settings.frames):
            self._wanted = Command(command.speed, self._within_limit(command.turn_rate))

    def limit(self, source: str, distance: float, stamp: float, now: float) -> None:
        """At `stamp`, the robot could drive `distance` farther."""
        if not math.isnan(distance) and self._hazards[source].takes(stamp, now, self.settings.frames):
            self._distances[source] = distance

    def decide(self, now: float) -> Decision:
        if now != self._time:
            self._earlier, self._time = (self._time if self._time > -math.inf else now, self._command), now
        if self.emergency_stop:
            self._command = Command()
            self._earlier = (now, self._command)
            return Decision(self._command, "emergency stop", fault=True)
        timeout, inputs = self.settings.timeout, (self._driver, *self._hazards.values())
        elapsed, spare = min(max(now - self._earlier[0], 0.0), timeout), timeout - max(i.age(now) for i in inputs)
        late = next((each.complaint for each in inputs if each.age(now) > _LATE * timeout), "")
        allowed, reason = (0.0, "disabled") if not self.enabled else (0.0, late) if late else self._allowed(now)
        self._command = self._approach(allowed, elapsed)
        if late:
            self._command = self._stop_within(spare, elapsed)
        if spare < 0:
            return Decision(self._command, late, fault=True)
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

    def _stop_within(self, spare: float, elapsed: float) -> Command:
        """Brakes harder than planned where it must to stand in `spare` seconds, but never so hard as to tip over."""
        hardest = self.settings.emergency_braking
        speed = min(self._command.speed, max(hardest * spare, self._earlier[1].speed - hardest * elapsed, 0.0))
        if speed == self._command.speed and spare > 0:
            return self._command
        return Command(speed, self._within_limit(speed * self._curvature))

    def _within_limit(self, turn_rate: float) -> float:
        return min(max(turn_rate, -self.settings.max_turn_rate), self.settings.max_turn_rate)

    def _allowed(self, now: float) -> tuple[float, str]:
        speeds = [(math.inf, "")]
        for source, distance in self._distances.items():
            left = distance - self._earlier[1].speed * max(now - self._hazards[source].stamp, 0.0)
            speeds.append((self.settings.limits.approach_speed(left, 0.0, self.settings.reaction_time), source))
        return min(speeds)
