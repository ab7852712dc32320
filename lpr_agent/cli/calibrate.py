"""`lpr-agent calibrate`: a parameter file for a camera and its lane, and a picture to check it by."""

import argparse
import itertools
import json
import os
from pathlib import Path

import yaml
from rich.console import Console

from lpr_agent.bringup.calibration import calibrate
from lpr_agent.bringup.picture import draw_calibration
from lpr_agent.cli import recording_options
from lpr_agent.encoding import encode
from lpr_agent.errors import UsageError
from lpr_agent.racing.folders import new_folder, write_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="images, a folder of them, a video or a bag")
    parser.add_argument(
        "--lane-width", type=float, required=True, metavar="METRES", help="between the lines' inner edges"
    )
    recording_options.add_camera_options(parser)
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="default: calibration.yaml in a new folder under runs/"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    if not 0.1 <= arguments.lane_width <= 5:
        raise UsageError(f"--lane-width is in metres, from 0.1 to 5, and cannot be {arguments.lane_width:g}")
    if arguments.out and arguments.out.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"--out names a .yaml file, not {arguments.out}")
    if arguments.out and (arguments.out.is_dir() or _picture_of(arguments.out).is_dir()):
        raise UsageError(f"--out names a file, and {arguments.out} or its picture is a folder")
    with Console(stderr=True).status("Looking for the lane"):
        shots, lens = recording_options.recorded(arguments.inputs, arguments), recording_options.lens(arguments)
        calibration = calibrate(shots, arguments.lane_width, lens, arguments.fov)
        drawing = encode(draw_calibration(calibration), ".png")
    path = arguments.out or new_folder("calibration") / "calibration.yaml"
    picture, document = _picture_of(path), {"/**": {"ros__parameters": {"view": calibration.view}}}
    earlier = _set_aside(path)
    write_whole(path, yaml.safe_dump(document, sort_keys=False, default_flow_style=None).encode())
    write_whole(picture, drawing)
    counts = {"frames": len(calibration.frames), "frames_used": len(calibration.used)}
    if arguments.json:
        print(json.dumps({"file": str(path), "picture": str(picture), **counts, **calibration.view}))
        return 0
    camera = calibration.view["camera"]
    print(f"Height {camera['height']:.3f} m and pitch {camera['pitch']:.3f} rad", end="")
    print(", from {frames_used} of {frames} frames".format(**counts))
    print(f"Parameters: {path}" + (f" (kept from before: {', '.join(earlier)})" if earlier else ""))
    print(f"Check {picture}: the magenta lines should lie on the tape, and the tape be white in the maps")
    return 0


def _picture_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.png")


def _set_aside(path: Path) -> list[str]:
    """Renames an earlier file and its picture, to which a user may have added, and returns their new names."""
    names = (path.with_name(f"{path.name}.{count}") for count in itertools.count(1))
    free = next(name for name in names if not os.path.lexists(name) and not os.path.lexists(_picture_of(name)))
    moves = {path: free, _picture_of(path): _picture_of(free)}
    return [old.rename(new).name for old, new in moves.items() if os.path.lexists(old)]
