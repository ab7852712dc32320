"""Knows our output in a folder that has no list of it, as version 0.1 left them, by its content and its times."""

import json
import re
from pathlib import Path

from lpr_agent.graph import EVERY_NODE

# Each process's output, and ROS's own logs, which it names for the program, its id and the time.
_LOGS = ("Gazebo", "gui", "agent", "python*_[0-9]*_[0-9]*", *(spec.name for spec in EVERY_NODE))
LOG_FILES = tuple(f"logs/{name}.log" for name in _LOGS)
_RESULT_KEYS = {
    "race": {"seed", "score", "latency_ms", "real_time_factor", "wall_s"},
    "patrol": {"seed", "rounds", "sighting_cpu_ms", "wall_s"},
    "replay": {"file", "frames", "states", "distance_m"},
}
_REPORT = {"report.html": rb'\s*<!doctype html>.*<link rel="icon" href="data:,">'}
_RUN = {**_REPORT, "params.yaml": rb'"?/\*\*/\w+"?:\n  ros__parameters:\n'}
_STARTS = {
    "race": {**_RUN, "race.mcap": rb"\x89MCAP.{,40}lpr_agent", "video.mp4": rb".*x264 - core.* subme=2 .* crf=24\.0 "},
    "patrol": _RUN,
    "replay": _REPORT,
}
_WORLD_MARK = b"<!-- Written by `lpr-agent world`."
_BRIEFING_START = (
    rb"/\*\*/lane_driver:\n  ros__parameters:\n    view:\n      lane_width: [\d.]+\n/\*\*/hazard_detector:"
)
_WRITING_S = 10.0  # the most that it takes to write a report or a world
_COPYING_S = 2.0  # a copy of the folder gives its files their times in any order


def recognised(folder: Path, command: str) -> list[str]:
    """A file from before or after the run, or that starts unlike ours, is left out."""
    try:
        return _world(folder) if command == "world" else _run(folder, command) if command in _RESULT_KEYS else []
    except (OSError, ValueError, TypeError):
        return []


def _run(folder: Path, command: str) -> list[str]:
    path = folder / "result.json"
    result = json.loads(text := path.read_text())
    if not _RESULT_KEYS[command] <= set(result) or text != json.dumps(result, indent=2) + "\n":
        return []
    ended = path.stat().st_mtime
    began, ended = ended - result.get("wall_s", 0) - _WRITING_S, ended + _COPYING_S
    files = [name for name, start in _STARTS[command].items() if _starts_with(folder / name, start)]
    files = [name for name in files if began <= (folder / name).stat().st_mtime <= ended]
    logs = [f"logs/{log.name}" for pattern in LOG_FILES for log in folder.glob(pattern)]
    return [path.name, *files, *(logs if command != "replay" else [])]


def _world(folder: Path) -> list[str]:
    world = (folder / "world.sdf").read_bytes()
    if _WORLD_MARK not in world[:200]:
        return []
    names = ["world.sdf", *{name.decode() for name in re.findall(rb">(assets/\w+\.\w+)<", world)}]
    names += ["agent.yaml"] * _starts_with(folder / "agent.yaml", _BRIEFING_START)
    times = {name: (folder / name).stat().st_mtime for name in names if (folder / name).is_file()}
    written = sorted(times.values())[len(times) // 2]
    return [name for name, time in times.items() if abs(time - written) <= _WRITING_S]


def _starts_with(path: Path, pattern: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.match(pattern, file.read(4096), re.DOTALL))
