"""The route as the driver gets it: what to expect at each junction, and what to do there."""

import math
from dataclasses import dataclass
from typing import Literal

from lpr_agent.geometry import wrap

Side = Literal["left", "right"]


@dataclass(frozen=True)
class Leg:
    """A road and the junction at its end. Angles are from straight on, with left positive."""

    length: float
    bend: float  # how far the road turns in all
    line: Side  # the line to steer along
    arms: tuple[float, ...]
    turn: float
    gives_way: bool  # whether the turn joins a road that has traffic
    plates: tuple[float, ...] = ()  # how far down the road each unread plate shows best

    def __post_init__(self) -> None:
        if not (self.arms and all(map(math.isfinite, (self.length, self.bend, self.turn, *self.arms, *self.plates)))):
            raise ValueError("a leg needs arms, and finite numbers")

    def arm_towards(self, bearing: float) -> float:
        return min(self.arms, key=lambda arm: abs(wrap(arm - bearing)))


TURN_BACK = Leg(0.0, 0.0, "right", (math.pi,), math.pi, False)  # on the spot, and counted like a junction


@dataclass(frozen=True)
class Route:
    """With no legs, the robot stops."""

    first_leg: int
    legs: tuple[Leg, ...]
