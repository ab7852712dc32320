"""What a detector is taught of the things in one example."""

import enum

import numpy as np

from lpr_agent.detection import geometry

MOST_THINGS = 8  # of one class
_LEAST_IN_VIEW = 0.75


class Truth(enum.IntEnum):
    """What is known of a thing. It follows the eight corner coordinates in a target."""

    ABSENT = 0
    CORNERS = 1
    BOX = 2
    CUT_OFF = 3  # neither rewarded nor punished


Placed = list[tuple[np.ndarray, Truth]]


def target_of(placed: Placed, size: tuple[int, int]) -> np.ndarray:
    target, whole = np.zeros((MOST_THINGS, 9), np.float32), (0, 0, *size)
    for row, (corners, truth) in zip(target, placed, strict=False):
        row[:8] = corners.ravel()
        row[8] = truth if geometry.containment(geometry.box_of(corners), whole) > _LEAST_IN_VIEW else Truth.CUT_OFF
    return target
