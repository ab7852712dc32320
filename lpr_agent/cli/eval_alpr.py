"""lpr-agent eval plates, and lpr-agent eval alpr."""

import argparse
import json
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from lpr_agent.alpr import Alpr
from lpr_agent.alpr.labels import read_labels
from lpr_agent.cli.alpr_options import add_alpr_options, alpr_settings
from lpr_agent.errors import LprError, UsageError
from lpr_agent.evaluation.alpr import peer, scoring
from lpr_agent.evaluation.alpr.benchmark import PARTS, Benchmark
from lpr_agent.reading.outputs import printable, warn

_RATES = {"found", "read", "right", "confidence", "one_event", "voted_right", "single_right"}


def add_plates_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cropped", action="store_true", default=None, help="each image is a plate and nothing more")
    add_alpr_options(parser)
    parser.set_defaults(evaluator=_evaluate_plates)


def add_benchmark_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peer", type=Path, metavar="PYTHON", help=f"the Python of an environment with {peer.PACKAGES}"
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--size", type=float, default=1.0, help="scales the generated sets: 0.1 gives a quick look")
    add_alpr_options(parser)
    parser.set_defaults(evaluator=_run_benchmark)


def _evaluate_plates(arguments: argparse.Namespace) -> None:
    alpr = Alpr(alpr_settings(arguments))
    outcomes, errors = scoring.attempt_files(alpr, read_labels(arguments.folder), arguments.cropped)
    summary, misses, bands = scoring.summarise(outcomes), scoring.misses(outcomes), scoring.reliability(outcomes)
    if arguments.json:
        print(json.dumps(summary | {"reliability": bands, "misses": misses, "errors": errors}))
    else:
        for miss in misses:
            read = ", ".join(miss["read"]) or "nothing"
            print(f"{printable(miss['file'])}: labelled {miss['text'] or 'a box'}, read {read}")
        print_table("plates", [summary])
        print_table("reads by confidence", bands)
    for error in errors:
        warn(error)
    if errors:
        raise LprError(f"{len(errors)} of the images could not be opened, and are not in the figures")


def _run_benchmark(arguments: argparse.Namespace) -> None:
    if not 0 < arguments.size <= 100:
        raise UsageError(f"--size must be above 0 and at most 100, not {arguments.size:g}")
    benchmark = Benchmark(arguments.folder, alpr_settings(arguments), arguments.peer, arguments.size)
    for part in arguments.only:
        with Console(stderr=True).status(f"measuring {part}"):
            rows = list(benchmark.part(part))
        if arguments.json:
            print(json.dumps({"part": part, "rows": rows}), flush=True)
        else:
            print_table(part, rows)


def print_table(title: str, rows: list[dict[str, Any]]) -> None:
    table = Table(*(key.replace("_", " ") for key in rows[0]), title=title.replace("_", " "), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(
            *("-" if value is None else f"{value:.1%}" if key in _RATES else str(value) for key, value in row.items())
        )
    console = Console()
    console.print(table) if console.is_terminal else Console(width=160).print(table)
