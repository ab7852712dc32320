"""Lays out line charts for the report's template to draw as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 900, 170, 78, 14, 8, 22


@dataclass(frozen=True)
class Chart:
    title: str
    lines: dict[str, str]  # each series' SVG points
    ticks: list[tuple[float, str]]  # height and label


class TimeAxis:
    """Shared by the timeline and every chart, so that they line up."""

    def __init__(self, duration: float) -> None:
        self.duration = max(duration, 1.0)
        self.ticks = [
            (self.x(time), f"{time:g} s") for time in round_steps(0, self.duration, 12) if time <= self.duration
        ]

    def x(self, time: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * min(max(time / self.duration, 0.0), 1.0), 1)

    def chart(self, title: str, times: Sequence[float], series: Mapping[str, Sequence[float]]) -> Chart:
        values = np.concatenate([[0.0], *series.values()])
        steps = round_steps(float(values.min()), float(values.max()), 4)

        def y(value: float) -> float:
            return round(TOP + (HEIGHT - TOP - BOTTOM) * (steps[-1] - value) / (steps[-1] - steps[0]), 1)

        lines = {
            name: " ".join(f"{self.x(time)},{y(value)}" for time, value in zip(times, line, strict=True))
            for name, line in series.items()
        }
        return Chart(title, lines, [(y(step), f"{step:g}") for step in steps])


def round_steps(low: float, high: float, about: int) -> list[float]:
    """Evenly spaced round numbers that take in the range."""
    rough = max(high - low, 1e-3) / about
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= rough)
    first = math.floor(low / step)
    return [round(index * step, 9) for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
