"""lpr-agent vehicle wheels, and lpr-agent vehicle match."""

import argparse
import math
from pathlib import Path

import numpy as np

from lpr_agent.cli.arguments import output_folder
from lpr_agent.cli.vehicle_images import for_each_image
from lpr_agent.detection.geometry import Box, containment, whole
from lpr_agent.errors import LprError
from lpr_agent.images import load_named_image
from lpr_agent.reading.annotation import Copies
from lpr_agent.reading.outputs import JsonLines, Record, printable, warned_of_error
from lpr_agent.vehicles import Comparison, Inspection, InspectionSettings, Inspector, compare
from lpr_agent.vehicles.picture import with_boxes


def add_wheels_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="IMAGE", help="a side view, or a folder of them")
    parser.add_argument("--box", type=_box, metavar="X,Y,W,H", help="the vehicle's, in place of a search for it")
    parser.add_argument("--annotate", type=output_folder, metavar="DIR", help="write marked copies of the images there")
    _add_shared_options(parser)
    parser.set_defaults(job=_find_wheels)


def add_match_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="IMAGE", help="a side view; its widest vehicle is taken")
    parser.add_argument("inputs", nargs="+", metavar="OTHER", help="a side view to match it with, or a folder of them")
    _add_shared_options(parser)
    parser.set_defaults(job=_match)


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="", metavar="FILE", help="a type model of side views, or `street`")
    parser.add_argument("--networks", default="", metavar="DIR", help="from `lpr-agent train`")
    parser.add_argument("--json", action="store_true", help="write JSON Lines")


def _box(text: str) -> Box:
    try:
        x, y, width, height = map(float, text.split(","))
    except ValueError:
        x = y = width = height = math.nan
    if not (abs(x) + abs(y) + width + height < 1e7 and min(width, height) >= 4):
        raise argparse.ArgumentTypeError(f"give left,top,width,height in pixels, at least 4 each way, not {text!r}")
    return x, y, width, height


def _inspector(arguments: argparse.Namespace) -> Inspector:
    return Inspector(InspectionSettings(type_model=arguments.model, networks=arguments.networks))


def _find_wheels(arguments: argparse.Namespace) -> int:
    inspector, copies = _inspector(arguments), arguments.annotate and Copies(arguments.annotate)

    def examine(image: np.ndarray, name: str) -> Record:
        if arguments.box and not containment(arguments.box, whole(image)):
            raise LprError(f"--box lies outside this image of {image.shape[1]} x {image.shape[0]}")
        found = [inspector.inspect(image, arguments.box)] if arguments.box else inspector.inspect_all(image)
        if copies:
            wheels = [wheel.box for each in found for wheel in each.wheels or ()]
            marked = with_boxes(image, [each.box for each in found], wheels)
            copies.save(marked, name)
        return {"vehicles": [each.record() for each in found]}

    status = for_each_image(arguments.inputs, examine, JsonLines().write if arguments.json else _show_wheels)
    return int(status or bool(copies and copies.failed))


def _show_wheels(record: Record) -> None:
    if warned_of_error(record):
        return
    print(f"{printable(record['file'])}:{'' if record['vehicles'] else ' no vehicle seen from its side'}")
    for vehicle in record["vehicles"]:
        wheels = ", ".join(f"{wheel['axle'] or 'a'} wheel at {_place(wheel['box'])}" for wheel in vehicle["wheels"])
        facing = f", facing {vehicle['facing']}" if vehicle["facing"] else ""
        kind = printable(vehicle["type"] or "vehicle")
        print(f"  {kind} at {_place(vehicle['box'])}{facing}: {wheels or 'no pair of wheels'}", flush=True)


def _place(box: list[float]) -> str:
    return "{:.0f},{:.0f} {:.0f}x{:.0f}".format(*box)


def _match(arguments: argparse.Namespace) -> int:
    inspector = _inspector(arguments)
    first = _main_vehicle(inspector, load_named_image(arguments.first))

    def examine(image: np.ndarray, _: str) -> Record:
        other = _main_vehicle(inspector, image)
        compared = compare(first.look, other.look)
        rear, front = (None if math.isnan(score) else round(score, 4) for score in compared.wheels.tolist())
        return {
            "first": str(arguments.first),
            "match": None if rear is None and not compared.ruled_out else bool(compared.matches),
            "sure": bool(compared.different or (compared.same and compared.clear)),
            "score": None if rear is None else round(float(compared.score), 4),
            "wheel_scores": None if rear is None else [rear, front],
            "reason": _reason(compared, first, other),
            "vehicles": [first.record(), other.record()],
        }

    return for_each_image(arguments.inputs, examine, JsonLines().write if arguments.json else _show_match)


def _main_vehicle(inspector: Inspector, image: np.ndarray) -> Inspection:
    found = inspector.inspect_all(image) or [inspector.describe(image, whole(image), None)]
    return next((each for each in found if each.wheels), found[0])


def _reason(compared: Comparison, first: Inspection, other: Inspection) -> str:
    without = [name for name, each in (("the first image", first), ("this image", other)) if not each.wheels]
    return compared.reasons() + (f": no pair was found in {' or '.join(without)}" if without else "")


def _show_match(record: Record) -> None:
    if not warned_of_error(record):
        verdict = {True: "a match", False: "no match", None: "cannot tell"}[record["match"]]
        hedge = "probably " if record["match"] is not None and not record["sure"] else ""
        print(f"{printable(record['file'])}: {hedge}{verdict} ({record['reason']})", flush=True)
