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
from types import ModuleType

from rich import box
from rich.console import Console
from rich.table import Table

from lpr_agent.cli import race_options
from lpr_agent.cli.loading import load
from lpr_agent.errors import UsageError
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
    "patrol_s": "Patrolled, simulated s",
    "patrol_faults": "Faults",
    "patrol_reads": "Plates read",
    "early_memory_mb": "Memory of the agent's nodes a tenth of the way in, MB",
    "late_memory_mb": "The same at the end",
    "worst_growth_percent": "Greatest growth of any one node, %",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=race_options.seed, default=1, help="default: 1")
    race_options.add_world_options(parser)
    parser.add_argument(
        "--patrol", type=float, metavar="MINUTES", help="instead, patrol this long and follow each node's memory"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    options = RaceOptions(
        arguments.seed, arguments.course, arguments.traffic, arguments.robot, conditions=arguments.conditions
    )
    if arguments.patrol is not None and not 0.2 <= arguments.patrol <= 1440:
        raise UsageError(f"--patrol takes from 0.2 to 1440 minutes, not {arguments.patrol:g}")
    endurance, speed = (load(f"evaluation.{name}", "profile") for name in ("endurance", "speed"))
    doing = "Patrolling" if arguments.patrol else "Timing two races"
    with tempfile.TemporaryDirectory(prefix="lpr_agent_") as name, Console(stderr=True).status(doing):
        scratch = Path(name)
        figures = (
            endurance.patrol(options, 60 * arguments.patrol, scratch)
            if arguments.patrol
            else _speeds(speed, options, scratch)
        )
    if arguments.json:
        print(json.dumps(figures))
        return 0
    table = Table(show_header=False, box=box.SIMPLE)
    for name, value in figures.items():
        table.add_row(_LABELS[name], f"{value:g}")
    Console().print(table)
    return 0


def _speeds(speed: ModuleType, options: RaceOptions, scratch: Path) -> dict[str, float]:
    figures = _apart(speed.time_frames, options, scratch) | _apart(speed.time_one_process, options, scratch)
    return figures | (_apart(_time_writeup) if importlib.util.find_spec("keras") else {})


def _apart(measure: Callable[..., dict[str, float]], *arguments: object) -> dict[str, float]:
    """In a fresh process, so that no measurement warms or burdens the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def _time_writeup() -> dict[str, float]:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    from lpr_agent.evaluation.writeup_network import time_writeup_network

    return {"writeup_predict_ms": round(time_writeup_network(), 1)}
