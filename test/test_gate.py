import math

import numpy as np
import pytest

from lpr_agent.driving.steering import SteeringPid, SteeringSettings
from lpr_agent.hazards.gate import Gate, GateSettings
from lpr_agent.motion import Command, LimitSettings

PERIOD = 0.066


def feed(gate, now, wanted, crosswalk=math.inf, vehicle=math.inf):
    gate.want(wanted, now, now)
    gate.limit("crosswalk", crosswalk, now, now)
    gate.limit("vehicle", vehicle, now, now)
    return gate.decide(now)


def test_it_stands_still_until_every_input_has_spoken():
    gate = Gate(GateSettings())
    for now in (0.0, 0.1):
        gate.want(Command(1.0, 1.0), now, now)
        gate.limit("crosswalk", math.inf, now, now)
        decision = gate.decide(now)
    assert (decision.command, decision.reason) == (Command(), "no fresh stop_distance/vehicle")


@pytest.mark.parametrize("distance", [0.05, 0.4, 3.0])
def test_it_stops_at_a_hazard_and_keeps_the_curvature(distance):
    gate, driven = Gate(GateSettings()), 0.0
    for step in range(100):
        decision = feed(gate, step * PERIOD, Command(1.5, 3.0), vehicle=distance - driven)
        assert decision.command.turn_rate == pytest.approx(2 * decision.command.speed)
        driven += decision.command.speed * PERIOD
    assert distance - 0.01 < driven <= distance
    assert (decision.command, decision.reason) == (Command(), "vehicle")


def test_a_silent_driver_is_a_stop_with_a_reason():
    gate = Gate(GateSettings())
    for step in range(20):
        feed(gate, step * PERIOD, Command(0.2, 0.0))
    decisions = [gate.decide(step * PERIOD) for step in range(20, 28)]
    assert decisions[0].command.speed == 0.2
    assert (decisions[-1].command, decisions[-1].reason) == (Command(), "no fresh cmd_vel_raw")


@pytest.mark.parametrize("tick", [0.02, PERIOD])
def test_a_stale_input_brakes_along_the_path_without_tipping_the_robot(tick):
    gate = Gate(settings := GateSettings())
    for step in range(21):
        feed(gate, step * PERIOD, Command(1.6, 1.0))
    commands = [gate.decide(20 * PERIOD + step * tick).command for step in range(round(1.05 / tick))]
    assert -np.diff([command.speed for command in commands]).min() / tick == pytest.approx(settings.emergency_braking)
    assert [command.turn_rate for command in commands] == pytest.approx([command.speed / 1.6 for command in commands])
    assert commands[-1] == Command()


@pytest.mark.parametrize("wanted", [Command(0.12, 0.5), Command(0.0, 1.5)])
def test_a_slow_robot_stands_by_the_timeout(wanted):
    gate = Gate(GateSettings(limits=LimitSettings(0.12, 0.3, 0.5), turn_acceleration=6.0))
    for step in range(21):
        moving = feed(gate, step / 10, wanted).command
    commands = [gate.decide(2 + step / 50).command for step in range(14)]
    assert (moving, commands[-1]) == (wanted, Command())


@pytest.mark.parametrize(
    ("stamp", "reason"),
    [
        (lambda now: now - 100, ": its stamps are too old"),
        (lambda now: now + 100, ": its stamps are in the future"),
        (lambda _: 1.0, ""),
    ],
)
@pytest.mark.parametrize("topic", ["cmd_vel_raw", "stop_distance/vehicle"])
def test_an_input_is_judged_by_its_stamp_as_well_as_its_arrival(topic, stamp, reason):
    gate = Gate(GateSettings(sources=("vehicle",)))
    for now in np.arange(0, 1.5, 0.05):
        stamps = {topic: stamp(now)} if now > 1 else {}
        gate.want(Command(0.2, 0.0), stamps.get("cmd_vel_raw", now), now)
        gate.limit("vehicle", math.inf, stamps.get("stop_distance/vehicle", now), now)
        decision = gate.decide(now)
    assert (decision.command, decision.reason) == (Command(), f"no fresh {topic}{reason}")


def test_an_older_all_clear_does_not_undo_a_newer_stop():
    gate = Gate(GateSettings())
    feed(gate, 1.0, Command(1.0, 0.0), vehicle=0.0)
    gate.limit("vehicle", math.inf, 0.9, 1.01)
    assert gate.decide(1.1).command == Command()


def test_disabling_brakes_and_the_turn_rate_keeps_to_its_acceleration():
    gate = Gate(GateSettings(turn_acceleration=2.0))
    commands = [feed(gate, step * PERIOD, Command(1.0, 1.0)).command for step in range(20)]
    assert commands[-1] == Command(1.0, 1.0)
    assert np.diff([command.turn_rate for command in commands]).max() == pytest.approx(2 * PERIOD)
    gate.enabled = False
    decisions = [feed(gate, step * PERIOD, Command(1.0, 1.0)) for step in range(20, 40)]
    assert decisions[0].command.speed > 0.8 and (decisions[-1].command, decisions[-1].reason) == (Command(), "disabled")


def test_turning_on_the_spot_needs_a_clear_way():
    gate = Gate(GateSettings())
    feed(gate, -0.1, Command())
    assert feed(gate, 0.0, Command(0.0, 2.0)).command == Command(0.0, 2.0)
    assert feed(gate, 0.1, Command(0.0, 2.0), vehicle=0.0).command == Command()


@pytest.mark.parametrize("seed", range(10))
def test_no_input_makes_it_break_its_limits(seed):
    rng, settings = np.random.default_rng(seed), GateSettings()
    gate, now, speed, limits = Gate(settings), 0.0, 0.0, settings.limits

    def wild():
        return float(
            rng.choice([math.nan, math.inf, -math.inf, 0.0, 1e-320, 1e300]) if rng.random() < 0.2 else rng.normal(1, 2)
        )

    for _ in range(300):
        elapsed = rng.choice([0.01, PERIOD, 0.5, -1.0], p=[0.3, 0.6, 0.05, 0.05])
        now += elapsed
        command = (decision := feed(gate, now, Command(wild(), wild()), wild(), wild())).command
        assert 0 <= command.speed <= limits.max_speed
        assert abs(command.turn_rate) <= settings.max_turn_rate
        change = (command.speed - speed) / abs(elapsed)
        hardest = (
            1.01 * settings.emergency_braking
            if "no fresh" in decision.reason or decision.fault
            else 1.11 * limits.braking
        )
        assert -hardest <= change <= 1.01 * limits.acceleration
        speed = command.speed


@pytest.mark.parametrize("speed", [0.2, 1.6])
def test_the_pid_removes_an_offset_despite_a_pull_to_one_side(speed):
    pid, offset, heading, step = SteeringPid(SteeringSettings()), 0.06, 0.0, speed * PERIOD
    for _ in range(round(15 / step)):
        turn = (pid.update(offset, heading, 0.0, step).total + 0.5) * step
        offset, heading = offset + step * math.sin(heading + turn / 2), heading + turn
        assert abs(offset) < 0.065
    assert abs(offset) < 0.001


def test_the_pid_does_not_wind_up_or_pass_on_nan():
    pid = SteeringPid(SteeringSettings())
    for _ in range(100):
        assert pid.update(1.0, 0.0, 0.0, 0.1).total == -12
    assert pid.update(math.nan, 0.0, 0.0, 0.1).total == 0
    assert pid.update(0.0, 0.0, 0.0, 0.1).total == 0
