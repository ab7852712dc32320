"""Names a vehicle's type, or says that it is not sure."""

import dataclasses

import numpy as np

from lpr_agent.vehicles.cascade import Cascade, Thresholds, decide, opinions
from lpr_agent.vehicles.features import describe
from lpr_agent.vehicles.framing import cut_patch


@dataclasses.dataclass(frozen=True)
class VehicleType:
    name: str | None  # None is "not sure"
    guess: str | None  # the likeliest class, sure or not
    consensus: float
    stage: int  # the ensemble that had the last word; 0 if there was no plate to frame the vehicle by


@dataclasses.dataclass(frozen=True)
class TypeModel:
    classes: tuple[str, ...]
    framing: str
    cascade: Cascade
    thresholds: Thresholds

    @property
    def needs_plate(self) -> bool:
        return self.framing == "plate"

    def classify(self, image: np.ndarray, plate: np.ndarray | None = None) -> VehicleType:
        """`plate` is four corners, clockwise from the top left. Only a model that `needs_plate` looks at it."""
        patch = cut_patch(image, self.framing, plate)
        if patch is None:
            return VehicleType(None, None, 0.0, 0)
        votes = self.cascade.votes(describe(patch)[None])
        decisions = decide(*opinions(len(self.classes), *votes), self.thresholds)
        label, consensus, by_first, accepted = (column.item() for column in decisions)
        guess = self.classes[label]
        return VehicleType(guess if accepted else None, guess, consensus, 1 if by_first else 2)
