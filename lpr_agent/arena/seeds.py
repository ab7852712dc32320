"""Everything random in a race comes from its seed, through a stream of its own."""

from enum import IntEnum

import numpy as np

from lpr_agent.arena.course import Course
from lpr_agent.panels.texture import random_plate

MAX_SEED = 2**31 - 1


class Stream(IntEnum):
    PLATES = 0
    PEDESTRIANS = 1
    TRUCK = 2
    PHASES = 3
    CAMERA = 4
    RAIN = 5
    STREET = 6
    CLOUDS = 7


def generator(seed: int, stream: Stream, index: int = 0) -> np.random.Generator:
    return np.random.default_rng([seed, stream, index])


def plates(course: Course, seed: int) -> dict[int, str]:
    """Each bay's plate."""
    rng = generator(seed, Stream.PLATES)
    return {bay.number: random_plate(rng) for bay in course.bays}
