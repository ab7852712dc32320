"""Finds the subcommand, runs it, and turns failures into one line and an exit status."""

import argparse
import importlib
import os
import re
import signal
import sys
from collections.abc import Sequence

from lpr_agent.cli.loading import missing_module
from lpr_agent.errors import LprError
from lpr_agent.reading.addresses import hide_secrets, hiding_secrets

# Each is a module here with add_arguments(parser) and run(arguments) -> exit status.
COMMANDS = {
    "race": "run one race in Gazebo",
    "bench": "run many races and summarise them",
    "patrol": "patrol a street in Gazebo, and report what changed",
    "log": "show, report, export or thin a patrol's log",
    "world": "check a course and write its Gazebo world",
    "profile": "time the agent's parts",
    "calibrate": "measure a robot's camera and lane, and write their parameters",
    "replay": "run the agent on a bag or a video, and write its report",
    "node": "run one ROS node, as `ros2 run lpr_agent NAME` does",
    "prepare": "check a launch's arguments and write its world and parameters; the launch files run it",
    "read": "read the plates in photos, video and streams",
    "eval": "measure a reader on a labelled folder",
    "train": "train a network",
    "study": "measure what night and rain images in training do for plate detectors",
    "vehicle": "tell the type of the vehicles in photos, find their wheels, or match them",
}


def _run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="lpr-agent", description="A camera-only parking-patrol robot for ROS 2.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if words[:1] == [name]:  # importing only this command keeps start-up short
            command = importlib.import_module(f"lpr_agent.cli.{name}")
            command.add_arguments(subparser)
    with hiding_secrets(words):
        arguments, unknown = parser.parse_known_args(words)
        if unknown:  # their values are left out, since one may be a password
            options = [re.match(r"--[\w-]+|-\w|", word) for word in unknown]
            parser.error(f"unrecognized arguments: {' '.join(name[0] or '...' for name in options if name)}")
    for number in (signal.SIGINT, signal.SIGTERM):  # a script's background jobs start with SIGINT ignored
        signal.signal(number, signal.default_int_handler)
    return int(command.run(arguments))


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        try:
            return _run(words)
        except ModuleNotFoundError as error:
            raise missing_module(error, words[0]) from None
    except BrokenPipeError:  # the reader of our output, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (LprError, OSError) as error:
        print(hide_secrets(f"lpr-agent: {error}", words), file=sys.stderr)
        return getattr(error, "exit_status", 1)
    except KeyboardInterrupt:
        print("lpr-agent: interrupted", file=sys.stderr)
        return 130
