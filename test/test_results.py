"""Summaries, the report, and the errors that come before any process starts."""

import pytest
from commands import Command

from lpr_agent.arena.referee import Referee
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.racing.summary import summarise, wilson_interval
from lpr_agent.report.charts import round_steps
from lpr_agent.report.page import write_report
from lpr_agent.report.timeline import waits
from lpr_agent.report.trace import Trace


def result(agent, seed, score, time_s):
    return {
        "agent": agent,
        "seed": seed,
        "score": score,
        "clean": score == 57,
        "time_s": time_s,
        "faults": [],
        "real_time_factor": 1,
    }


@pytest.mark.parametrize(
    ("counts", "interval"), [((10, 10), (0.7225, 1)), ((0, 10), (0, 0.2775)), ((50, 100), (0.4038, 0.5962))]
)
def test_the_confidence_interval(counts, interval):
    assert wilson_interval(*counts) == pytest.approx(interval, abs=1e-4)


def test_agents_rank_by_score_and_then_by_time():
    results = [result("quick", 1, 52, 10), result("slow", 1, 57, 40), result("best", 1, 57, 20)]
    results += [result("flaky", 1, 57, 5), {"agent": "flaky", "seed": 2, "error": "crashed"}]
    ranking = [(summary["agent"], summary["bad_seeds"]) for summary in summarise(results)]
    assert ranking == [("best", []), ("slow", []), ("quick", [1]), ("flaky", [2])]


@pytest.mark.parametrize(("low", "high"), [(0, 0), (0, 1.57), (-3.2, 0.4), (0, 240), (-0.002, 0.001)])
def test_axis_steps_take_in_the_range(low, high):
    steps = round_steps(low, high, 4)
    assert steps[0] <= low <= high <= steps[-1]
    assert 2 <= len(steps) <= 7


def test_a_race_that_never_started_has_no_time():
    results = [result("idle", 1, 0, 0.0), result("trier", 1, 0, 30.0), result("trier", 2, 0, 0.0)]
    assert [(summary["agent"], summary["time_s"].get("median")) for summary in summarise(results)] == [
        ("trier", 30),
        ("idle", None),
    ]


def test_a_race_does_not_overwrite_the_users_parameter_file(tmp_path):
    pytest.importorskip("gz.transport")
    (tmp_path / "params.yaml").write_text("# mine")
    assert Command("race", "--params", "params.yaml", "--out", ".", cwd=tmp_path).wait().status == 2
    assert (tmp_path / "params.yaml").read_text() == "# mine"


def test_waits_are_the_spells_in_which_the_gate_holds_the_robot():
    states = [
        (1, "", 1.0),
        (2, "crosswalk", 0.9),
        (3, "crosswalk", 0.1),
        (4, "crosswalk", 0),
        (5, "", 0.2),
        (6, "vehicle", 0),
        (7, "vehicle", 0),
    ]
    trace = Trace(
        start=1.0, gate=[{"stamp": stamp, "reason": reason, "speed": speed} for stamp, reason, speed in states]
    )
    assert waits(trace) == [("crosswalk", 2, 4), ("vehicle", 5, 6)]


def test_an_agents_text_stays_text_in_the_report(classic, tmp_path):
    referee = Referee(classic, dict.fromkeys(range(1, 9), "AB12"), ROBOTS["r1"])
    referee.report("team,password,1,<script>alert(1)</script>")
    about = {
        "seed": 1,
        "agent": "<b>bold</b>",
        "course": "<i>",
        "traffic": "fast",
        "conditions": "day",
        "realtime": True,
        "real_time_factor": 1,
    }
    write_report(tmp_path / "report.html", classic, referee.result() | about, Trace())
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;alert(1)" in page
    assert not any(text in page for text in ("<script", "<b>", "<i>", "http"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["race", "--course", "bad.yaml"], "bad.yaml: 'junctions' is a required property"),
        (["race", "--course", "clasic"], "neither a file nor one of classic, large, mirrored"),
        (["race", "--params", "params.yaml"], "params.yaml: lane_driver: unknown parameter kp"),
        (["bench", "--params", "missing.yaml"], "missing.yaml: no such file"),
    ],
)
def test_bad_input_is_one_line_and_leaves_no_folder(tmp_path, words, message):
    (tmp_path / "bad.yaml").write_text("size: [3, 3]")
    (tmp_path / "params.yaml").write_text("lane_driver: {ros__parameters: {kp: 1}}")
    command = Command(*words, cwd=tmp_path).wait()
    assert (command.status, command.out, command.err.count("\n")) == (1, "", 1)
    assert message in command.err
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    "words",
    [[], ["race", "--seed", "-1"], ["bench", "--seeds", "9-1"], ["bench", "--jobs", "0"], ["race", "--agent", "'"]],
)
def test_a_wrong_call_has_status_2(words):
    assert Command(*words).wait().status == 2
