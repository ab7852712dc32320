"""The second robot, the weather and a dead gate, in Gazebo."""

import json
import os
import signal
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from commands import Command, eventually

from lpr_agent.arena.effects import CameraEffects
from lpr_agent.bringup.recordings import Commanded, Shot, events
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.setup import prepare
from lpr_agent.vision.camera import Camera, CameraSettings

pytest.importorskip("gz.transport")
pytestmark = pytest.mark.gazebo
TURTLE = ("--robot", "turtle", "--course", "tape")


def race(*words):
    command = Command("race", "--json", *words).wait(600)
    assert command.status == 0, command.err
    return json.loads(command.out)


def test_the_turtle_laps_its_tape_from_the_file_that_calibrate_wrote(tmp_path):
    recording, calibration = Path(__file__).parent / "data" / "turtle.mcap", tmp_path / "turtle.yaml"
    assert Command("calibrate", recording, "--lane-width", 0.3, "--out", calibration).wait().status == 0
    result = race(*TURTLE, "--seed", 7, "--params", calibration, "--out", tmp_path / "race")
    assert (result["score"], result["clean"]) == (35, True)


def test_a_race_at_night_is_clean(tmp_path):
    result = race("--conditions", "night", "--seed", 4, "--out", tmp_path)
    assert (result["conditions"], result["clean"]) == ("night", True)


def test_the_conditions_are_as_harsh_as_stated(tmp_path):
    (tmp_path / "short.yaml").write_text("referee: {ros__parameters: {time_limit: 1}}")
    frames = {}
    for name in ("day", "dusk", "night", "fog"):
        race("--conditions", name, "--params", tmp_path / "short.yaml", "--record", "--out", tmp_path / name)
        shots = (event for event in events([str(tmp_path / name / "race.mcap")]) if isinstance(event, Shot))
        frames[name] = next(shots).decode().astype(float)
    assert frames["dusk"].mean() <= frames["day"].mean() / 2 and frames["night"].mean() <= frames["day"].mean() / 4
    red, _, blue = frames["dusk"].mean(axis=(0, 1)) / frames["day"].mean(axis=(0, 1))
    assert red > 2 * blue

    mount, bearings = CameraSettings(), np.linspace(-1.1, 1.1, 200)
    reach = np.sqrt(0.7**2 - mount.height**2)
    places = Camera(mount, mount.lens_for(frames["day"])).pixels(
        mount.ahead + reach * np.cos(bearings), reach * np.sin(bearings)
    )
    day, fog = (frames[name][places[1].round().astype(int), places[0].round().astype(int)] for name in ("day", "fog"))
    assert np.median((190 - fog.mean(axis=1)) / (190 - day.mean(axis=1))) == pytest.approx(0.5, abs=0.04)


def test_a_camera_that_dies_at_racing_speed_does_not_tip_the_robot(tmp_path, monkeypatch):
    from lpr_agent.racing.race import Race

    options, rendered, death = RaceOptions(seed=3), CameraEffects.apply, []
    course, parameters = prepare(options)
    parameters.update("**", {"time_limit": 6, "traffic_first": False})  # no truck will run into it on the outer ring
    run = Race(options, course, parameters, tmp_path)

    def until_fast(effects, rgb, stamp):
        death.extend(state["speed"] for state in run.trace.gate[-1:] if state["speed"] > 1.3)
        return None if death else rendered(effects, rgb, stamp)

    monkeypatch.setattr(CameraEffects, "apply", until_fast)
    with mock.patch.dict(os.environ):
        faults = run.run()["faults"]
    assert death and "tipped_over" not in [fault["kind"] for fault in faults]
    assert run.trace.poses[-1][1:3] == pytest.approx(run.trace.poses[-10][1:3], abs=1e-3)


def test_running_free_a_killed_driver_comes_back_and_a_killed_gate_is_a_stop(tmp_path):
    command = Command("race", *TURTLE, "--realtime", "--record", "--out", tmp_path)

    def node(name):
        return next((pid for pid, line in command.processes().items() if f"nodes.{name}" in line), None)

    def has_read(bay):
        return any(f"bay {bay}" in log.read_text() for log in tmp_path.glob("logs/mission.log"))

    try:
        assert eventually(lambda: has_read(1))
        os.kill(node("lane_driver"), signal.SIGKILL)
        assert eventually(lambda: has_read(2), timeout=200)
        os.kill(node("safety_gate"), signal.SIGKILL)
    finally:
        command.wait()
    assert command.status == 1 and "safety_gate ended with status -9" in command.err
    commands = [event for event in events([str(tmp_path / "race.mcap")]) if isinstance(event, Commanded)]
    speeds = [event.command.speed for event in commands]
    assert max(speeds) > 0.2 and speeds[-1] == 0  # test_failures.py times it, on a clock that load cannot upset
    assert command.left_behind() == {}
