"""lpr-agent eval wheels."""

import argparse
import json

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table

from lpr_agent.cli.tables import plain_console
from lpr_agent.evaluation import wheels
from lpr_agent.vehicles import InspectionSettings, Inspector
from lpr_agent.vehicles.labels import read_side_views

_ROWS = {
    "images_right": "Images with both wheels right",
    "vehicles_right": "Vehicles with a right image",
    "pairs_right": "Pairs judged right",
    "same_accepted": "  of one vehicle",
    "different_rejected": "  of two vehicles",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--find-vehicles", action="store_true", help="use the detector's vehicle box, not the label's")
    parser.add_argument("--networks", default="", metavar="DIR", help="from `lpr-agent train`")
    parser.set_defaults(evaluator=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> None:
    views, inspector = read_side_views(arguments.folder), Inspector(InspectionSettings(networks=arguments.networks))
    outcomes = wheels.examine(views, inspector, given_boxes=not arguments.find_vehicles)
    summary = wheels.summarise(
        list(track(outcomes, "Looking", len(views), console=Console(stderr=True), transient=True))
    )
    if arguments.json:
        print(json.dumps(summary))
        return
    table = Table("", "Selected and aligned", "Two most confident", box=box.SIMPLE)
    for key, label in _ROWS.items():
        if key in summary["selected"]:
            table.add_row(label, *(f"{summary[method][key]:.1%}" for method in wheels.METHODS))
    plain_console().print(table)
    print("{images} images of {vehicles} vehicles, and {pairs} pairs".format_map(summary))
    print(
        "the detector finds {vehicle_found:.1%} of the vehicles; median {median_cpu_ms} ms of CPU an image".format_map(
            summary
        )
    )
