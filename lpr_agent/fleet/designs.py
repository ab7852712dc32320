"""Invents vehicles: a body's shape, its paint and its wheels. x runs from the tail to the nose, and z up."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import yaml

from lpr_agent.dice import Colour, Dice
from lpr_agent.fleet.hubcaps import Hubcap

BODIES = yaml.safe_load((Path(__file__).parent / "bodies.yaml").read_text())
LONGEST, WIDEST, TALLEST = 5.4, 1.9, 2.35
PAINTS: dict[str, Colour] = {
    "white": (236, 236, 232),
    "silver": (178, 181, 186),
    "grey": (104, 107, 112),
    "black": (30, 31, 35),
    "red": (190, 28, 32),
    "maroon": (108, 26, 38),
    "orange": (226, 112, 26),
    "yellow": (232, 196, 40),
    "beige": (200, 180, 140),
    "brown": (104, 70, 44),
    "green": (36, 112, 62),
    "teal": (28, 134, 142),
    "blue": (36, 84, 184),
    "navy": (26, 40, 92),
    "purple": (104, 50, 140),
}


@dataclasses.dataclass(frozen=True, eq=False)
class Design:
    body: str
    paint: Colour
    hubcaps: tuple[Hubcap, Hubcap]  # rear, front
    outline: np.ndarray  # x and z, from the foot of the tail over the roof to the foot of the nose
    width: float
    wheel: float  # diameter
    axles: tuple[float, float]
    belt: float
    trim: int  # seeds the lamps, the seams and the like

    @property
    def length(self) -> float:
        return float(self.outline[-1, 0])

    @property
    def height(self) -> float:
        return float(self.outline[:, 1].max())

    @property
    def clearance(self) -> float:
        return float(self.outline[0, 1])


def invent_design(dice: Dice, catalogue: Sequence[Hubcap], body: str | None = None) -> Design:
    """Hubcaps come from the catalogue, so they recur. One vehicle in six has lost or changed those of one axle."""
    body = body or dice.choice(list(BODIES))
    kind = BODIES[body]
    length, height, wheel, clearance = (dice.uniform(*kind[key]) for key in ("length", "height", "wheel", "clearance"))
    shares = np.array(kind["outline"], float)
    bend = dice.spread(0.025)  # shifts the cabin and leaves the ends, so that the points stay in order
    shares[:, 0] += bend * np.sin(np.pi * shares[:, 0])
    shares[:, 1] += dice.spread(0.025) * np.sin(np.pi * shares[:, 1])
    top = _rounded(shares * (length, height), dice.uniform(0.06, 0.25))
    hubcap = dice.choice(catalogue)
    return Design(
        body,
        dice.near(dice.choice(list(PAINTS.values())), 7),
        (hubcap, dice.choice(catalogue) if dice.chance(1 / 6) else hubcap),
        np.vstack([(0, clearance), top, (length, clearance)]),
        dice.uniform(WIDEST - 0.2, WIDEST),
        wheel,
        (length * (kind["axles"][0] + dice.spread(0.02)), length * (kind["axles"][1] + dice.spread(0.015))),
        height * (kind["belt"] + dice.spread(0.02)),
        dice.getrandbits(31),
    )


def twin_of(dice: Dice, design: Design, catalogue: Sequence[Hubcap]) -> Design:
    """The same vehicle but for its wheels."""
    hubcap = dice.choice([other for other in catalogue if other not in design.hubcaps])
    return dataclasses.replace(design, hubcaps=(hubcap, hubcap))


def _rounded(points: np.ndarray, cut: float) -> np.ndarray:
    """Cuts each corner, by at most so many metres."""
    steps = np.diff(points, axis=0)
    steps *= np.minimum(cut / np.linalg.norm(steps, axis=1, keepdims=True), 0.3)
    corners = np.stack([points[1:-1] - steps[:-1], points[1:-1] + steps[1:]], axis=1)
    return np.vstack([points[0], corners.reshape(-1, 2), points[-1]])
