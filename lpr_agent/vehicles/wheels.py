"""Picks a vehicle's two wheels from the detector's candidates, by where wheels can be."""

import dataclasses
import itertools
import math
import random
from collections.abc import Sequence

import numpy as np

from lpr_agent.detection.geometry import Box, centre_of

_RANSAC_ROUNDS = 16
_LEAST_LIKENESS = 0.55  # in height; perspective alone does not make two wheels differ more


@dataclasses.dataclass(frozen=True)
class Wheel:
    box: Box
    score: float
    front: float = 0.0  # how much it looks like a front wheel

    @property
    def centre(self) -> np.ndarray:
        return centre_of(self.box)


Pair = tuple[Wheel, Wheel]  # left and right, in the image


@dataclasses.dataclass(frozen=True)
class WheelRules:
    """In shares of the vehicle's box. The defaults are the paper's, from which training tunes them."""

    highest_top: float = 0.5  # a wheel's top lies at least this far down
    end_zone: float = 1 / 3  # each wheel's centre lies within this of its end
    shortest_wheelbase: float = 0.5
    longest_wheelbase: float = 0.7
    off_line: float = 0.03  # of the width: how far a centre may lie from the line through the wheels


def is_right(pair: Pair | None, truth: Sequence[Box], vehicle: Box) -> bool:
    """The paper's criterion: the two centres' errors add up to less than 3% of the vehicle's longer side."""
    centres = sorted(map(centre_of, truth), key=lambda centre: centre[0])
    errors = [math.dist(wheel.centre, centre) for wheel, centre in zip(pair or (), centres, strict=False)]
    return len(errors) == 2 and sum(errors) < 0.03 * max(vehicle[2:])


def most_confident(wheels: Sequence[Wheel]) -> Pair | None:
    """The baseline."""
    if len(wheels) < 2:
        return None
    left, right = sorted(sorted(wheels, key=lambda wheel: -wheel.score)[:2], key=lambda wheel: wheel.centre[0])
    return left, right


def select(wheels: Sequence[Wheel], vehicle: Box, rules: WheelRules) -> Pair | None:
    """Wheel selection, then wheel alignment. None if no two candidates can be this vehicle's wheels."""
    left, top, width, height = vehicle
    low = [
        wheel
        for wheel in sorted(wheels, key=lambda wheel: wheel.centre[0])
        if wheel.box[1] >= top + rules.highest_top * height and wheel.centre[1] <= top + height
    ]
    along = {wheel: (wheel.centre[0] - left) / width for wheel in low}
    pairs = [
        (first, second)
        for first, second in itertools.combinations(low, 2)
        if 0 <= along[first] <= rules.end_zone
        and 1 - rules.end_zone <= along[second] <= 1
        and rules.shortest_wheelbase <= along[second] - along[first] <= rules.longest_wheelbase
        and _likeness((first, second)) >= _LEAST_LIKENESS
    ]
    inside = [wheel for wheel in low if 0 <= along[wheel] <= 1]
    aligned = _aligned(inside, pairs, rules.off_line * width)
    return max((pair for pair in pairs if aligned.issuperset(pair)), key=_merit, default=None)


def _aligned(wheels: list[Wheel], pairs: list[Pair], tolerance: float) -> set[Wheel]:
    """RANSAC: of the lines through some of the pairs, the one whose inliers are the most confident in all."""

    def inliers(pair: Pair) -> set[Wheel]:
        origin, (across, down) = pair[0].centre, pair[1].centre - pair[0].centre
        normal = np.array([-down, across]) / np.hypot(across, down)
        return {wheel for wheel in wheels if abs((wheel.centre - origin) @ normal) <= tolerance}

    sample = random.Random(0).sample(pairs, min(len(pairs), _RANSAC_ROUNDS))  # seeded, so that answers repeat
    return max(map(inliers, sample), key=lambda held: sum(wheel.score**2 for wheel in held), default=set())


def _likeness(pair: Pair) -> float:
    smaller, larger = sorted(wheel.box[3] for wheel in pair)
    return smaller / larger


def _merit(pair: Pair) -> float:
    return pair[0].score * pair[1].score * _likeness(pair)
