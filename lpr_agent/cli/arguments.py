"""Types of argument that several commands take."""

import argparse
from collections.abc import Callable
from pathlib import Path

from lpr_agent.reading.addresses import is_address


def within(kind: type, low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:.10g} to {high:.10g}, not {text}")
        return kind(text)

    return number


def output_folder(text: str) -> Path:
    if is_address(text):  # its password would become a folder's name
        raise argparse.ArgumentTypeError("takes a folder, not a stream's address")
    return Path(text)
