"""A command replaces its own earlier output, and nothing else. A stand-in for Gazebo writes what a race writes."""

import json
import os
import shutil
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest
import yaml
from media_files import film

from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course_file import course_path
from lpr_agent.arena.referee import Referee
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.cli.main import main
from lpr_agent.graph import AGENT, ARENA
from lpr_agent.racing import jobs
from lpr_agent.racing.own_files import RUN_FILES, replacing
from lpr_agent.report.trace import Trace

RECORDING = Path(__file__).parent / "data" / "turtle.mcap"
LISTS = ("lpr-agent-files", "raced-course.yaml")  # which version 0.1 did not write


class Race:
    started = 0

    def __init__(self, options, course, parameters, folder):
        self.guests, self.trace, self.domain = [], Trace(), 1
        self._given = options, course, parameters, folder

    def run(self, show):
        options, course, parameters, folder = self._given
        Race.started += 1
        (folder / "logs").mkdir(parents=True, exist_ok=True)
        (folder / "logs" / "Gazebo.log").write_text("started")
        nodes = [spec.name for spec in (*ARENA, *AGENT)]
        parameters.write(folder / "params.yaml", nodes, implied=briefing(course).parameters())
        if options.video:
            film(folder / "video.mp4", [np.zeros((48, 64, 3), np.uint8)], options={"preset": "veryfast", "crf": "24"})
        if options.record:
            shutil.copyfile(RECORDING, folder / "race.mcap")
        if options.traffic == "slow":
            raise KeyboardInterrupt
        scored = Referee(course, {bay.number: "AB12" for bay in course.bays}, ROBOTS[options.robot]).result()
        about = {"seed": options.seed, "agent": "lpr_agent", "course": course.name, "traffic": options.traffic}
        timing = {"wall_s": 1.0, "real_time_factor": 1, "latency_ms": {"p50": 1, "p99": 1}, "realtime": False}
        return scored | about | timing | {"conditions": "day", "robot": options.robot}


@pytest.fixture(autouse=True)
def without_gazebo(monkeypatch):
    def run_job(options, inputs, destination):
        Race.started += 1
        result = {"seed": options.seed, "agent": "lpr_agent", "score": 0, "clean": False, "time_s": 1.0, "faults": []}
        result |= {"real_time_factor": 1, "max_score": 57, "plates": [], "lap": False, "ended": "stopped"}
        return jobs.Outcome({"result.json": json.dumps(result).encode(), "report.html": b"ours"}, None)

    def run_patrol(*_):
        Race.started += 1
        raise KeyboardInterrupt

    stand_ins = {
        "racing.race": {"Race": Race},
        "racing.patrol": {"run_patrol": run_patrol},
        "report.video": {"VideoWriter": print},
        "report.recording": {"BagWriter": print},
    }
    for name, content in stand_ins.items():
        monkeypatch.setitem(sys.modules, f"lpr_agent.{name}", types.SimpleNamespace(**content))
    monkeypatch.setattr(jobs, "run_job", run_job)
    monkeypatch.setattr(Race, "started", 0)


def run(folder, *words):
    return main([*map(str, words), "--out", str(folder)])


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def as_version_0_1_left_it(folder):
    for name in LISTS:
        (folder / name).unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        *((["race"], name) for name in ("result.json", "report.html", "params.yaml", "logs/Gazebo.log")),
        (["race", "--video"], "video.mp4"),
        (["race", "--record"], "race.mcap"),
        *((["patrol"], name) for name in ("result.json", "report.html", "params.yaml")),
        *((["world"], name) for name in ("world.sdf", "agent.yaml", "assets/ground.png")),
        *((["bench", "--json"], name) for name in ("summary.json", "seed-2/report.html", "seed-3/result.json")),
        *((["replay", RECORDING], name) for name in ("result.json", "report.html")),
    ],
)
def test_a_users_file_stops_the_command_before_it_starts(tmp_path, capsys, words, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    assert (run(tmp_path, *words), Race.started, contents(tmp_path)) == (2, 0, {name: b"{}"})
    assert name in capsys.readouterr().err


def test_a_race_leaves_the_users_video_and_recording(tmp_path):
    for name in ("video.mp4", "race.mcap"):
        (tmp_path / name).write_text("mine")
    assert [run(tmp_path, "race", "--json") for _ in range(2)] == [0, 0]
    assert [contents(tmp_path).get(name) for name in ("video.mp4", "race.mcap")] == [b"mine", b"mine"]


@pytest.mark.parametrize("earlier", ["finished", "interrupted", "version 0.1"])
def test_a_race_replaces_an_earlier_race(tmp_path, earlier):
    run(tmp_path, "race", "--json", "--video", "--record", *["--traffic", "slow"] * (earlier == "interrupted"))
    if earlier == "version 0.1":
        as_version_0_1_left_it(tmp_path)
    assert run(tmp_path, "race", "--json", "--seed", 2) == 0
    assert json.loads(contents(tmp_path)["result.json"])["seed"] == 2
    assert not {"video.mp4", "race.mcap"} & set(contents(tmp_path))


def test_a_race_that_was_killed_can_be_run_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("lpr_agent.cli.race.write_report", lambda *_: shutil.copytree(tmp_path / "a", tmp_path / "b"))
        run(tmp_path / "a", "race", "--json", "--video")
    assert run(tmp_path / "b", "race", "--json", "--video") == 0


@pytest.mark.parametrize("listed", [True, False])
def test_what_the_user_changed_or_added_since_is_theirs(tmp_path, listed):
    run(tmp_path, "race", "--json", "--video")
    if not listed:
        as_version_0_1_left_it(tmp_path)
    (tmp_path / "video.mp4").write_text("mine")
    (params := tmp_path / "params.yaml").write_text(params.read_text() + "# tuned\n")
    os.utime(params, (params.stat().st_atime, params.stat().st_mtime + 60))
    before = contents(tmp_path)
    assert (run(tmp_path, "race", "--json"), contents(tmp_path)) == (2, before)
    params.unlink()
    assert (run(tmp_path, "race", "--json"), contents(tmp_path)["video.mp4"]) == (0, b"mine")


@pytest.mark.parametrize("listed", [True, False])
def test_one_command_keeps_anothers_output(tmp_path, listed):
    run(folder := tmp_path / "seed-1", "race", "--json")
    if not listed:
        as_version_0_1_left_it(folder)
    before = contents(tmp_path)
    assert [run(folder, "patrol"), run(folder, "replay", RECORDING), run(tmp_path, "bench", "--json")] == [2, 2, 2]
    assert contents(tmp_path) == before


@pytest.mark.parametrize("listed", [True, False])
def test_a_world_replaces_an_earlier_world(tmp_path, listed):
    run(tmp_path, "world")
    if not listed:
        as_version_0_1_left_it(tmp_path)
    (tmp_path / "assets" / "logo.png").write_text("mine")
    assert run(tmp_path, "world", "--course", "tape") == 0
    assert "assets/logo.png" in contents(tmp_path) and "assets/panel_8.png" not in contents(tmp_path)


def test_a_bench_resumes_in_its_own_folder(tmp_path):
    assert [run(tmp_path, "bench", "--json", "--seeds", seeds) for seeds in ("1-2", "1-3")] == [0, 0]
    assert (Race.started, json.loads(contents(tmp_path)["summary.json"])[0]["races"]) == (3, 3)


def test_calibrate_keeps_an_earlier_picture(tmp_path):
    (tmp_path / "robot.yaml.png").write_text("mine")
    assert run(tmp_path / "robot.yaml", "calibrate", RECORDING, "--lane-width", 0.3) == 0
    assert contents(tmp_path)["robot.yaml.1.png"] == b"mine"


@pytest.mark.parametrize(("name", "listed"), [("garage", True), ("classic", True), ("garage", False)])
def test_a_replay_finds_the_users_own_course(tmp_path, name, listed):
    pytest.importorskip("rclpy")
    (course := tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(yaml.safe_load(course_path("tape").read_text())))
    run(raced := tmp_path / "race", "race", "--json", "--record", "--course", course, "--robot", "turtle")
    course.unlink() if listed else as_version_0_1_left_it(raced)
    replay = [sys.executable, "-m", "lpr_agent", "replay", raced / "race.mcap", "--json", "--out", tmp_path / "out"]
    for _ in range(1 if listed else 2):  # the second replaces the first, as version 0.1 left it
        result = json.loads(subprocess.run(replay, stdout=subprocess.PIPE, check=True).stdout)
        as_version_0_1_left_it(tmp_path / "out")
    assert (result["states"], result["plates"][0]["text"]) == ({"driving": 29, "stopping": 1}, "VG10")


def test_a_log_of_the_users_own_is_neither_adopted_nor_deleted(tmp_path):
    with replacing(tmp_path, "race", RUN_FILES):
        (tmp_path / "logs").mkdir()
        for name in ("my_agent.log", "python3.11_71_1799083611819.log"):
            (tmp_path / "logs" / name).write_text("kept?")
    with replacing(tmp_path, "race", RUN_FILES):
        assert [log.name for log in (tmp_path / "logs").iterdir()] == ["my_agent.log"]
