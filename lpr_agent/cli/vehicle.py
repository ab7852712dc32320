"""lpr-agent vehicle: what can be told of a vehicle from photos, each job with its own sub-parser."""

import argparse

import cv2

from lpr_agent.cli import vehicle_type


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Each job sets `job`, a function from the arguments to the exit status, as a default."""
    jobs = parser.add_subparsers(dest="name", required=True, metavar="JOB")
    summary = "each image's type, or that it is not sure"
    vehicle_type.add_options(jobs.add_parser("type", help=summary, description=f"Tell {summary}."))


def run(arguments: argparse.Namespace) -> int:
    cv2.setNumThreads(1)  # times are quoted for one core
    return int(arguments.job(arguments))
