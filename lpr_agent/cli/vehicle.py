"""lpr-agent vehicle: what can be told of a vehicle from photos, each job with its own sub-parser."""

import argparse

import cv2

from lpr_agent.cli import vehicle_render, vehicle_type, vehicle_wheels


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Each job sets `job`, a function from the arguments to the exit status, as a default."""
    jobs = parser.add_subparsers(dest="name", required=True, metavar="JOB")
    for name, summary, add_options in (
        ("type", "tell each image's type, or that it is not sure", vehicle_type.add_options),
        ("wheels", "find the vehicles and their wheels in side views", vehicle_wheels.add_wheels_options),
        ("match", "tell by the wheels whether side views show one vehicle", vehicle_wheels.add_match_options),
        ("render", "write labelled side views of generated vehicles", vehicle_render.add_options),
    ):
        add_options(jobs.add_parser(name, help=summary, description=f"{summary.capitalize()}."))


def run(arguments: argparse.Namespace) -> int:
    cv2.setNumThreads(1)  # times are quoted for one core
    return int(arguments.job(arguments))
