"""The wheel matcher's examples: two views each of a hubcap and of another that is much like it."""

import dataclasses
import math
from collections.abc import Iterator

import cv2
import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.dice import Dice
from lpr_agent.fleet.hubcaps import Hubcap, draw_wheel, invent_hubcap
from lpr_agent.training.camera import photograph
from lpr_agent.training.pool import Sample
from lpr_agent.vehicles.shapes import WHEEL_SIDE
from lpr_agent.vehicles.signatures import unrolled


def matcher_samples(dice: Dice) -> Iterator[Sample]:
    """The target numbers the two hubcaps, since a batch may draw one example twice."""
    while True:
        first = invent_hubcap(dice)
        views = [unrolled(wheel_crop(dice, hubcap)) for hubcap in (first, _relative(dice, first)) for _ in range(2)]
        yield np.stack(views), (dice.randrange(0, 2**23, 2) + np.array([0, 0, 1, 1])).astype(np.float32)


def _relative(dice: Dice, hubcap: Hubcap) -> Hubcap:
    """Of the same size and finish, with another number of spokes or another pattern of them."""
    other = invent_hubcap(dice)
    if dice.chance(0.25):
        return dataclasses.replace(
            hubcap, count=max(hubcap.count + dice.choice([-2, -1, 1, 2]), 3) + (hubcap.count == 3)
        )
    count = hubcap.count if other.style != hubcap.style and hubcap.count <= 8 and dice.chance(0.5) else other.count
    return dataclasses.replace(other, count=count, rim=hubcap.rim, finish=hubcap.finish, lip=hubcap.lip)


def wheel_crop(dice: Dice, hubcap: Hubcap) -> np.ndarray:
    """As the detector would cut it out: turned, foreshortened, a little off centre, and perhaps from far away."""
    side = round(dice.log_uniform(36, 120))
    wheel = draw_wheel(dice, hubcap, side if side > 70 else 2 * side)
    wheel = cv2.resize(wheel[:, :: dice.choice([1, -1])], (side, side), interpolation=cv2.INTER_AREA)
    arch_shadow = np.interp(np.arange(side), [0, side * dice.uniform(0.1, 0.7)], [dice.uniform(0.5, 1), 1])
    wheel = (wheel * (arch_shadow * dice.uniform(0.55, 1.1))[:, None, None]).clip(0, 255).astype(np.uint8)
    seen = photograph(dice, wheel, side / 60, 0.5)
    error = dice.choice([0.006, 0.012, 0.025]) * side
    slips = np.array([[dice.gauss(0, error), dice.gauss(0, error)] for _ in range(2)])
    corners = geometry.corners_of((*slips[0], *(side + slips[1] - slips[0])))
    corners[:, 1] += (corners[:, 0] - side / 2) * math.tan(dice.gauss(0, 0.05))
    return geometry.rectify(seen, corners, (WHEEL_SIDE, WHEEL_SIDE), smooth=False)
