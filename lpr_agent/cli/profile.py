"""`lpr-agent profile`: how fast the agent's parts are, beside the network of the write-up that it follows."""

import argparse
import importlib.util
import json
import multiprocessing
import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from lpr_agent.cli import race_options
from lpr_agent.evaluation import speed
from lpr_agent.racing.options import RaceOptions

_LABELS = {
    "lane_and_hazards_ms": "Lane and hazards, median CPU ms a frame",
    "extraction_and_reading_ms": "Extraction and reading, median CPU ms a frame",
    "extraction_and_reading_with_a_panel_ms": "The same, over the frames that hold a panel",
    "frame_to_command_p50_ms": "Frame to command in lockstep, median ms",
    "frame_to_command_p99_ms": "Frame to command in lockstep, 99th percentile ms",
    "ready_s": "Launch to ready in one process, s",
    "memory_mb": "Peak memory in one process, MB",
    "writeup_predict_ms": "The write-up's network through Keras's predict, ms for five characters",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=race_options.seed, default=1, help="default: 1")
    race_options.add_world_options(parser)
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    options = RaceOptions(
        arguments.seed, arguments.course, arguments.traffic, arguments.robot, conditions=arguments.conditions
    )
    with tempfile.TemporaryDirectory(prefix="lpr_agent_") as scratch, Console(stderr=True).status("Timing two races"):
        figures = _apart(speed.time_frames, options, Path(scratch)) | _apart(
            speed.time_one_process, options, Path(scratch)
        )
        if importlib.util.find_spec("keras"):
            figures |= _apart(_time_writeup)
    if arguments.json:
        print(json.dumps(figures))
        return 0
    table = Table(show_header=False, box=box.SIMPLE)
    for name, value in figures.items():
        table.add_row(_LABELS[name], f"{value:g}")
    Console().print(table)
    return 0


def _apart(measure: Callable[..., dict[str, float]], *arguments: object) -> dict[str, float]:
    """In a fresh process, so that no measurement warms or burdens the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def _time_writeup() -> dict[str, float]:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    from lpr_agent.evaluation.writeup_network import time_writeup_network

    return {"writeup_predict_ms": round(time_writeup_network(), 1)}
