"""lpr-agent eval vehicles."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table

from lpr_agent.cli import vehicle_options
from lpr_agent.cli.vehicle_options import percent
from lpr_agent.errors import UsageError
from lpr_agent.racing.folders import write_whole
from lpr_agent.reading.outputs import printable
from lpr_agent.vehicles.cascade import FIRST_ENSEMBLE

_MOST_LEFT_OUT = 5
_CURVE_ROWS = (0, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.5)  # shares rejected


def add_options(parser: argparse.ArgumentParser) -> None:
    vehicle_options.add_training_options(parser)
    parser.add_argument(
        "--leave-out", type=int, metavar="N", help="classes to test as unknown (5, or a third if that is fewer)"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="save the curves as a PNG")
    parser.add_argument("--force", action="store_true", help="replace the plot if it exists")
    parser.set_defaults(evaluator=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> None:
    settings, plot = vehicle_options.training_settings(arguments), arguments.plot
    if plot and (plot.suffix.lower() != ".png" or plot.is_dir()):
        raise UsageError(f"--plot must name a .png file, not {plot}")
    if plot and plot.exists() and not arguments.force:
        raise UsageError(f"{plot} exists: choose another --plot, or pass --force to replace it")
    photos = vehicle_options.training_photos(arguments)
    classes = len(photos.classes)
    leave_out = min(_MOST_LEFT_OUT, classes // 3) if arguments.leave_out is None else arguments.leave_out
    if not 0 <= leave_out <= classes - 2:
        raise UsageError(f"--leave-out must be from 0 to {classes - 2} with {classes} classes, not {leave_out}")
    from lpr_agent.evaluation.vehicles.figures import measure  # needs the optional libraries

    with vehicle_options.fitting_progress() as on_fit:
        figures = measure(photos, settings, leave_out, on_fit)
    if arguments.json:
        print(json.dumps(figures), flush=True)
    else:
        _show(figures)
    if plot:
        write_whole(plot, _plot(figures))
    vehicle_options.fail_if_unreadable(photos)


def _show(figures: dict[str, Any]) -> None:
    for miss in figures["misses"]:
        if miss["accepted"]:
            print(printable("{file}: labelled {truth}, named {guess}".format_map(miss)))
    cascade, curve = figures["cascade"], figures["curve"]
    print(
        "{images} images in {classes} classes; framing: {framing}; {folds} folds, split by {split}".format_map(figures)
    )
    print(
        f"Cascade: {percent(cascade['accuracy'])} of {cascade['accepted']} accepted are right,"
        f" {cascade['wrong']} wrong; {percent(cascade['rejected'])} rejected"
        f" ({figures['no_plate']} for want of a plate); the first ensemble settled {cascade['by_first_ensemble']}\n"
    )
    cells: dict[str, dict[str, str]] = {}
    for row in figures["classifiers"]:
        cell = f"{percent(row['accuracy'])} ({percent(row['accuracy_at_same_rejection'])})"
        cells.setdefault(row["classifier"], {})[row["features"]] = cell
    _table(
        "Right with none rejected (and with as many rejected as by the cascade)",
        ["Classifier", *cells[FIRST_ENSEMBLE[0]]],
        ([name, *row.values()] for name, row in cells.items()),
    )
    steps = dict.fromkeys(int(np.abs(np.subtract(curve["rejected"], share)).argmin()) for share in _CURVE_ROWS)
    _table(
        "The cascade's curve", ["Rejected", "Right"], ([percent(line[at]) for line in curve.values()] for at in steps)
    )
    if unknown := figures["unknown"]:
        points = {"As chosen": unknown["at_chosen_thresholds"], "To reject 80%": unknown["at_80_percent"]}
        _table(
            f"Leaving {len(unknown['left_out'][0])} of the classes out of each fold's training",
            ["Thresholds", "Unknown, rejected", "Known, rejected", "Known, right"],
            ([name, *(map(percent, point.values()) if point else ["out of reach"])] for name, point in points.items()),
        )


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    Console(highlight=False).print(title, table, sep="\n")


def _plot(figures: dict[str, Any]) -> bytes:
    from lpr_agent.evaluation.vehicles.figures import BOTH
    from lpr_agent.training.vehicles.plot import rejection_plot

    singles = (row for row in figures["classifiers"] if row["features"] == BOTH and row["classifier"] in FIRST_ENSEMBLE)
    curves = {"cascade": figures["curve"]} | {row["classifier"]: row["curve"] for row in singles}
    cascade, unknown = figures["cascade"], figures["unknown"]
    return rejection_plot(
        {name: (curve["rejected"], curve["accuracy"]) for name, curve in curves.items()},
        (cascade["rejected"], cascade["accuracy"]),
        "{images} images in {classes} classes".format_map(figures),
        (unknown["curve"]["known_rejected"], unknown["curve"]["unknown_rejected"]) if unknown else None,
    )
