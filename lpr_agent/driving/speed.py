"""The fastest speed from which the robot can take every bend and junction ahead, and stop where sight ends."""

import math

import numpy as np

from lpr_agent.driving.junctions import Junction
from lpr_agent.driving.legs import Leg
from lpr_agent.geometry import Polyline
from lpr_agent.motion import LimitSettings


def curvatures(path: Polyline, distances: np.ndarray, span: float) -> np.ndarray:
    """The mean curvature over about `span` to either side of each distance."""
    middle = np.minimum(np.maximum(distances, span), max(span, path.length - span))
    behind, here, ahead = path.complex_at(middle + np.array([[-span], [0.0], [span]]))
    return np.angle((ahead - here) * (here - behind).conj()) / span


def path_speed(
    path: Polyline, here: float, seen: float, lane_width: float, limits: LimitSettings, delay: float
) -> float:
    """`here` and `seen` are distances along the path: of the robot, and of the last road that has been seen."""
    ahead = np.arange(0.0, max(path.length - here, 1e-3), lane_width / 4)
    bends = np.sqrt(limits.cornering / np.maximum(np.abs(curvatures(path, here + ahead, lane_width / 2)), 1e-3))
    speeds = [limits.approach_speed(*limit, delay) for limit in zip(ahead.tolist(), bends.tolist(), strict=True)]
    return min(*speeds, limits.approach_speed(seen - here - lane_width / 4, 0.0, delay), limits.max_speed)


def speed_for_junctions(
    upcoming: list[tuple[Leg, float, Junction | None]], lane_width: float, limits: LimitSettings, wary: float
) -> float:
    """`wary` is the speed for giving way, and for a turn that is due but not yet seen."""
    speed = math.inf
    for leg, distance, seen in upcoming:
        sought = abs(leg.turn) > 0.5 and seen is None
        if leg.gives_way or sought:
            speed = min(speed, limits.approach_speed(distance - 2.5 * lane_width, wary))
        if sought:  # the way out that it would take by chance may have oncoming traffic
            speed = min(speed, limits.approach_speed(distance - 1.5 * lane_width, wary / 3))
    return speed
