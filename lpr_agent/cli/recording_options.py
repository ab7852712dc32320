"""The options that `calibrate` and `replay` share."""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path

from lpr_agent.bringup.recordings import Commanded, Shot, events, load_calibration
from lpr_agent.errors import LprError
from lpr_agent.vision.lens import Lens


def _degrees(text: str) -> float:
    try:
        if 18 <= float(text) <= 170:
            return math.radians(float(text))
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"a field of view is from 18 to 170 degrees, not {text!r}")


def add_camera_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--topic", help="the camera's topic, if a bag has several")
    optics = parser.add_mutually_exclusive_group()
    optics.add_argument("--camera-info", type=Path, metavar="FILE", help="as ROS's camera_calibration writes it")
    optics.add_argument("--fov", type=_degrees, metavar="DEGREES", help="an uncalibrated camera's horizontal field")


def recorded(words: list[str], arguments: argparse.Namespace) -> Iterator[Shot | Commanded]:
    """Either option for the lens overrides a bag's own camera_info."""
    return events(words, arguments.topic, with_camera_info=not (arguments.camera_info or arguments.fov))


def lens(arguments: argparse.Namespace) -> Lens | None:
    if not arguments.camera_info:
        return None
    if (calibration := load_calibration(arguments.camera_info)) is None:
        raise LprError(f"{arguments.camera_info} says that the camera is uncalibrated: give --fov")
    return calibration
