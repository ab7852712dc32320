"""Types of argument that several commands take."""

import argparse
from collections.abc import Callable


def within(kind: type, low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:.10g} to {high:.10g}, not {text}")
        return kind(text)

    return number
