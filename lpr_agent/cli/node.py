"""`lpr-agent node`: runs one node where there is no `ros2` command."""

import argparse
import os
import sys

from lpr_agent.cli.loading import load
from lpr_agent.errors import UsageError
from lpr_agent.graph import EVERY_NODE

_NAMES = sorted(["agent", *(spec.name for spec in EVERY_NODE)])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=_NAMES, metavar="NAME", help=", ".join(_NAMES))
    rest = parser.add_argument(
        "ros_arguments", nargs=argparse.REMAINDER, metavar="--ros-args", help="as for `ros2 run`"
    )
    rest.required = False


def run(arguments: argparse.Namespace) -> int:
    if arguments.ros_arguments[:1] not in ([], ["--ros-args"]):  # ROS would pass over them in silence
        raise UsageError(f"a node's arguments begin with --ros-args, not {arguments.ros_arguments[0]}")
    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    sys.argv = [arguments.name, *arguments.ros_arguments]
    return int(load(f"nodes.{arguments.name}", arguments.name).main())
