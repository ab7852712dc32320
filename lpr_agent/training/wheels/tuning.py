"""Tunes the thresholds of wheel selection on generated training scenes."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lpr_agent.detection.geometry import Box
from lpr_agent.dice import Dice
from lpr_agent.training.wheels.portraits import portraits
from lpr_agent.vehicles.detector import VehicleDetector
from lpr_agent.vehicles.wheels import Wheel, WheelRules, is_right, select

_TRIED = {
    "highest_top": np.arange(0.1, 0.61, 0.05),
    "longest_wheelbase": np.arange(0.7, 0.96, 0.025),
    "shortest_wheelbase": np.arange(0.3, 0.56, 0.025),
    "end_zone": np.arange(0.28, 0.49, 0.025),
    "off_line": np.arange(0.01, 0.07, 0.01),
}


class _Trial(NamedTuple):
    candidates: list[Wheel]
    box: Box
    truth: Sequence[Box]


def tune_rules(detector: VehicleDetector, dice: Dice, count: int) -> WheelRules:
    """One threshold at a time, twice round. Of the values that do best, the middle one has most margin."""
    trials, rules = list(_trials(detector, dice, count)), WheelRules()
    for name, values in [*_TRIED.items()] * 2:
        options = [dataclasses.replace(rules, **{name: round(value, 3)}) for value in values.tolist()]
        right = np.array(
            [sum(is_right(select(c, box, each), truth, box) for c, box, truth in trials) for each in options]
        )
        best = np.flatnonzero(right == right.max())
        rules = options[best[len(best) // 2]]
    return rules


def _trials(detector: VehicleDetector, dice: Dice, count: int) -> Iterator[_Trial]:
    """Other people's boxes are loose, or leave out a bumper or the roof."""
    for portrait in portraits(dice, count, 1):
        (left, top, width, height), true = portrait.shown.box, portrait.shown
        wheels = sorted([true.rear, true.front])
        start = min(left + width * dice.uniform(-0.04, 0.14) * dice.chance(0.5), wheels[0][0])
        end = max(left + width * (1 - dice.uniform(-0.04, 0.14) * dice.chance(0.5)), wheels[1][0] + wheels[1][2])
        cut = height * dice.uniform(-0.05, 0.2) * dice.chance(0.5)
        box = (start, top + cut, end - start, height - cut)
        yield _Trial(detector.wheels(portrait.image, box), box, wheels)
