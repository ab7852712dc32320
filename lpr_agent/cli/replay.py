"""`lpr-agent replay`: the agent on a bag or a video, and its report."""

import argparse
import collections
import json
from pathlib import Path
from typing import Any

from rich.console import Console

from lpr_agent.bringup.recordings import is_bag
from lpr_agent.cli import recording_options
from lpr_agent.cli.loading import load
from lpr_agent.errors import LprError
from lpr_agent.racing.folders import new_folder, write_json
from lpr_agent.racing.own_files import RACED_COURSE, REPORT_FILES, check_replaceable, replacing
from lpr_agent.racing.parameters import Parameters
from lpr_agent.racing.setup import prepare_replay
from lpr_agent.report.replay_page import write_replay_report
from lpr_agent.report.trace import Trace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="an MCAP or SQLite bag, or a video")
    parser.add_argument(
        "--params", type=Path, action="append", metavar="FILE", help="as for robot.launch.py; repeat it for several"
    )
    parser.add_argument("--course", metavar="NAME_OR_FILE", help="the simulated course whose graph the agent knew")
    recording_options.add_camera_options(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder under runs/")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    source, parameters = Path(arguments.input), _parameters(arguments)
    if arguments.out:
        check_replaceable(arguments.out, "replay", REPORT_FILES)
    replay, lens = load("bringup.replay", "replay").replay, recording_options.lens(arguments)
    with Console(stderr=True).status("Replaying") as status:
        trace, frames = replay(
            recording_options.recorded([arguments.input], arguments),
            parameters,
            lens,
            lambda n: status.update(f"Frame {n}"),
        )
    if not trace.lane:
        raise LprError(f"{source}: no frame could be used: {trace.problems[0][1] if trace.problems else 'it has none'}")
    result = {"file": str(source), "frames": frames, **_summary(trace)}
    folder = arguments.out or new_folder("replay")
    with replacing(folder, "replay", REPORT_FILES):
        write_replay_report(folder / "report.html", result, trace)
        write_json(folder / "result.json", result)
    if arguments.json:
        print(json.dumps(result))
        return 0
    print(f"{frames} frames over {result['time_s']:.1f} s and {result['distance_m']:.2f} m")
    for state, count in result["states"].items():
        print(f"  {state}: {count}")
    for plate in result["plates"]:
        print(f"Bay {plate['bay']}: {plate['text']} at {plate['t']:.1f} s")
    for problem, count in collections.Counter(problem["reason"] for problem in result["problems"]).items():
        print(f"Problem, {count} x: {problem}")
    print(f"Report: {folder / 'report.html'}")
    return 0


def _parameters(arguments: argparse.Namespace) -> Parameters:
    """A recording that is still in its race's folder is replayed with that race's parameters and course."""
    files, course, folder = arguments.params or [], arguments.course, Path(arguments.input).parent
    if not files and (folder / "params.yaml").is_file() and (raced := _raced_course(folder)):
        files, course = [folder / "params.yaml"], course or raced
    parameters = prepare_replay(files, course)
    if "course.roads" not in parameters.values("mission") and (folder / RACED_COURSE).is_file():
        parameters = prepare_replay(files, str(folder / RACED_COURSE))
    if not is_bag(Path(arguments.input)):  # a video's compression repeats a still scene exactly
        parameters.update("**", {"frames.noise_free": True})
    if arguments.fov:
        parameters.update("**", {"view.camera.field_of_view": arguments.fov})
    return parameters


def _raced_course(folder: Path) -> str | None:
    """The race's copy of it. A folder without one has the course's path in its parameters, and its name."""
    if (folder / RACED_COURSE).is_file():
        return str(folder / RACED_COURSE)
    try:
        name = str(json.loads((folder / "result.json").read_text())["course"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
    raced = Parameters()
    raced.update_from_file(folder / "params.yaml")
    path = Path(raced.values("referee")["course"])
    shipped_elsewhere = path.match("config/courses/*.yaml") and not path.is_file()
    return name if shipped_elsewhere else str(path)


def _summary(trace: Trace) -> dict[str, Any]:
    return {
        "time_s": round(trace.end - trace.start, 3),
        "distance_m": round(trace.distance, 3),
        "states": dict(collections.Counter(state["state"] for state in trace.lane).most_common()),
        "plates": [
            {"bay": plate["bay"], "text": plate["text"], "t": round(plate["stamp"] - trace.start, 2)}
            for plate in trace.plates
        ],
        "problems": [{"reason": reason, "t": round(time - trace.start, 2)} for time, reason in trace.problems],
    }
