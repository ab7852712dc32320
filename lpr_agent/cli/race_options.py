"""The options that `race`, `bench` and `patrol` share."""

import argparse
import os
import shlex
from pathlib import Path

from lpr_agent.arena.conditions import CONDITIONS
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.seeds import MAX_SEED
from lpr_agent.arena.traffic import PROFILES
from lpr_agent.cli.arguments import within
from lpr_agent.errors import LprError, UsageError
from lpr_agent.racing.options import OUR_AGENT, RaceOptions


def seed(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 12 and int(text) <= MAX_SEED):
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0 to {MAX_SEED}, not {text!r}")
    return int(text)


def _command(text: str) -> str:
    try:
        if shlex.split(text):
            return text
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"not a command: {text!r}")


def add_world_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--course", default="classic", metavar="NAME_OR_FILE", help="classic, mirrored, large, tape or a file"
    )
    parser.add_argument("--traffic", default="fast", choices=PROFILES, help="default: fast")
    parser.add_argument("--robot", default="r1", choices=ROBOTS, help="default: r1")
    add_conditions(parser)


def add_conditions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--conditions", default="day", choices=CONDITIONS, help="the light and the weather; default: day"
    )


def add_real_time_factor(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--real-time-factor",
        type=within(float, 0.01, 10),
        metavar="X",
        help="run free at this share of real time, which a slow machine needs below 1; default: 1",
    )


def add_running_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--params", type=Path, metavar="FILE", help="a ROS parameter file")
    parser.add_argument("--realtime", action="store_true", help="run free, with each node in its own process")
    add_real_time_factor(parser)
    parser.add_argument("--gui", action="store_true", help="open Gazebo's window")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder under runs/")


def add_race_options(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser)
    add_running_options(parser)
    parser.add_argument(
        "--agent",
        action="append",
        type=_command,
        metavar="COMMAND",
        help=f"race someone else's agent, running free; repeat it to rank several, with `{OUR_AGENT}` for ours",
    )
    parser.add_argument("--video", action="store_true", help="also write an annotated video")
    parser.add_argument("--record", action="store_true", help="also write an MCAP recording")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each race")


def check_display(options: RaceOptions) -> None:
    if options.gui and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise LprError("--gui needs a display, and DISPLAY is not set; a race's --video needs none")


def check_params_survive(options: RaceOptions, folder: Path) -> None:
    if options.params and options.params.resolve() == (folder / "params.yaml").resolve():
        raise UsageError(f"the run would overwrite {options.params}: give another --out")


def entries(arguments: argparse.Namespace) -> list[RaceOptions]:
    """The options of each agent that is to race, for the default seed."""
    shared = (
        "course",
        "traffic",
        "robot",
        "conditions",
        "params",
        "realtime",
        "gui",
        "video",
        "record",
        "real_time_factor",
    )
    return [
        RaceOptions(**{name: getattr(arguments, name) for name in shared}, agent=None if agent == OUR_AGENT else agent)
        for agent in dict.fromkeys(arguments.agent or [OUR_AGENT])
    ]
