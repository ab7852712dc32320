"""Times the agent's parts in real races."""

import functools
import re
import shlex
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.graph import AGENT
from lpr_agent.racing.listener import Listener
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.race import Race
from lpr_agent.racing.setup import prepare

_STARTS = 3


def time_frames(options: RaceOptions, folder: Path) -> dict[str, float]:
    """CPU time in each node's algorithm, and wall time from frame to command, over one race in lockstep."""
    race, timings = Race(options, *prepare(options), folder), list[dict[str, Any]]()
    race.guests.append(functools.partial(Listener, {"timing": timings}))
    latency = race.run()["latency_ms"]
    frames: dict[float, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for timing in timings:
        frames[timing["stamp"]][timing["node"]] += timing["cpu_ms"]
    with_panel = [frame for frame in frames.values() if "plate_reader" in frame]

    def median(among: Any, *nodes: str) -> float:
        return round(float(np.median([sum(frame.get(node, 0.0) for node in nodes) for frame in among])), 2)

    return {
        "lane_and_hazards_ms": median(frames.values(), "lane_driver", "hazard_detector"),
        "extraction_and_reading_ms": median(frames.values(), "plate_extractor", "plate_reader"),
        "extraction_and_reading_with_a_panel_ms": median(with_panel, "plate_extractor", "plate_reader"),
        "frame_to_command_p50_ms": latency["p50"],
        "frame_to_command_p99_ms": latency["p99"],
    }


def time_one_process(options: RaceOptions, folder: Path) -> dict[str, float]:
    """The whole agent in one process: its peak memory over a race, and the time from its launch until it is ready."""
    course, parameters = prepare(options)
    parameters.write(folder / "agent.yaml", [spec.name for spec in AGENT])
    command = [sys.executable, "-m", "lpr_agent.nodes.agent", "--ros-args", "--params-file", str(folder / "agent.yaml")]
    Race(replace(options, agent=shlex.join(command)), course, parameters, folder).run()
    (peak,) = re.findall(r"peak memory: (\d+)", (folder / "logs" / "agent.log").read_text())
    return {
        "ready_s": round(float(np.median([_time_start(command) for _ in range(_STARTS)])), 2),
        "memory_mb": int(peak),
    }


def _time_start(command: list[str]) -> float:
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as agent:
        try:
            assert agent.stdout is not None
            agent.stdout.readline()
            return time.monotonic() - began
        finally:
            agent.terminate()
            agent.communicate()
