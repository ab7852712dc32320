"""lpr-agent vehicle render."""

import argparse
import csv
from pathlib import Path

from PIL import Image
from rich.console import Console
from rich.progress import track

from lpr_agent.cli.arguments import within
from lpr_agent.detection import geometry
from lpr_agent.dice import Dice
from lpr_agent.errors import UsageError
from lpr_agent.training.pictures import load_pictures
from lpr_agent.training.wheels.portraits import portraits
from lpr_agent.vehicles.labels import CORNERS, VEHICLE_CORNERS

_CROP_SLIP = 0.02  # of a vehicle's size, as the detector's boxes have it


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="a new folder, for the images and their labels.csv")
    parser.add_argument("--vehicles", type=within(int, 1, 100_000), default=200, metavar="N", help="(%(default)s)")
    parser.add_argument("--views", type=within(int, 1, 100), default=3, metavar="N", help="of each (%(default)s)")
    parser.add_argument("--seed", type=within(int, 0, 2**31), default=0, metavar="N", help="(%(default)s)")
    parser.add_argument("--backdrops", action="append", type=Path, default=[], metavar="DIR", help="of photos")
    parser.add_argument("--abreast", action="store_true", help="only as a patrol's side camera sees them")
    parser.add_argument("--crops", action="store_true", help="write crops by body type instead, for `train vehicles`")
    parser.set_defaults(job=_render)


def _render(arguments: argparse.Namespace) -> int:
    folder, console = arguments.out, Console(stderr=True)
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(f"{folder} is not empty")
    dice = Dice(2**40 + arguments.seed)  # far from any seed that training uses
    views = portraits(dice, arguments.vehicles, arguments.views, load_pictures(arguments.backdrops), arguments.abreast)
    total, rows = arguments.vehicles * arguments.views, []
    for index, view in enumerate(track(views, "Rendering", total, console=console, transient=True)):
        image, body, box = view.image, view.design.body, view.shown.box
        name = f"{body if arguments.crops else 'images'}/{view.vehicle:05}-{index % arguments.views}.jpg"
        if arguments.crops:
            slips = [[dice.gauss(0, _CROP_SLIP) * side for side in box[2:]] for _ in range(2)]
            image = geometry.cut_out(image, geometry.box_of(geometry.corners_of(box)[::2] + slips))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / name, quality=95)
        for axle, wheel in (("rear", view.shown.rear), ("front", view.shown.front)):
            rows.append([name, view.vehicle, body, axle, *_corners(wheel), *_corners(box)])
    if not arguments.crops:
        with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["file", "vehicle", "type", "axle", *CORNERS, *VEHICLE_CORNERS], *rows])
    print(f"{total:,} images of {arguments.vehicles:,} vehicles in {folder}")
    return 0


def _corners(box: geometry.Box) -> list[str]:
    return [f"{value:.1f}" for value in geometry.corners_of(box)[::2].ravel()]
