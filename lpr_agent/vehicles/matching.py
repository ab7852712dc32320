"""Whether two looks are of one vehicle. The wheels alone give the score; type and colour can only rule a match out."""

import dataclasses
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lpr_agent.vehicles import shapes
from lpr_agent.vehicles.paint import paint_differences
from lpr_agent.vehicles.signatures import wheel_scores

MATCH = 0.5
_SURELY_SAME, _SURELY_OTHER = 0.8, 0.1


@dataclasses.dataclass(frozen=True, eq=False)
class Look:
    """What a vehicle's side shows. Without wheels, `matcher` is empty and only the type means anything."""

    type: str | None = None
    signatures: np.ndarray = dataclasses.field(default_factory=lambda: np.zeros((2, shapes.SIGNATURE), np.float32))
    paint: np.ndarray = dataclasses.field(default_factory=lambda: np.zeros(3, np.float32))
    matcher: str = ""  # names the network that made the signatures
    oriented: bool = False  # whether the signatures are known to be rear, then front
    clear: bool = False  # whether the wheels were large and distinct enough to rest a finding on


class Looks(NamedTuple):
    """Many looks, a column for each field, with names as numbers."""

    type: np.ndarray
    signatures: np.ndarray
    paint: np.ndarray
    matcher: np.ndarray
    oriented: np.ndarray
    clear: np.ndarray

    @classmethod
    def of(cls, looks: Sequence[Look]) -> "Looks":
        rows = [(_number(a.type), a.signatures, a.paint, _number(a.matcher), a.oriented, a.clear) for a in looks]
        return cls(*map(np.array, zip(*rows, strict=True)))


def _number(name: str | None) -> int:
    return zlib.crc32(name.encode()) + 1 if name else 0


@dataclasses.dataclass(frozen=True)
class Comparison:
    """Of one look with one other or, as arrays, with many."""

    wheels: np.ndarray  # the rear's score and the front's; NaN unless both looks have wheels
    other_type: np.ndarray
    paint: np.ndarray  # above 1 rules a match out
    other_hue: np.ndarray  # by more than light explains
    clear: np.ndarray

    @property
    def score(self) -> np.ndarray:
        return (self.wheels[..., 0] + self.wheels[..., 1]) / 2

    @property
    def ruled_out(self) -> np.ndarray:
        return self.other_type | (self.paint > 1)

    @property
    def matches(self) -> np.ndarray:
        return (self.score > MATCH) & ~self.ruled_out

    @property
    def same(self) -> np.ndarray:
        """A match that leaves no doubt, but for hubcaps recurring."""
        return (self.score >= _SURELY_SAME) & ~self.ruled_out

    @property
    def unlike(self) -> np.ndarray:
        """Plainly another look, though one vehicle may have both: wheels are steered and changed."""
        return self.clear & ((self.score <= _SURELY_OTHER) | (self.other_type & (self.paint > 1)))

    @property
    def different(self) -> np.ndarray:
        """Beyond doubt, which takes two of the wheels, the type and the hue. Each alone can mislead."""
        return self.clear & (np.sum([self.score <= _SURELY_OTHER, self.other_type, self.other_hue], axis=0) >= 2)

    def reasons(self) -> str:
        """In words, for a comparison with one look."""
        wheels = "the wheels could not be compared" if np.isnan(self.score) else f"the wheels score {self.score:.2f}"
        return wheels + ", the type differs" * bool(self.other_type) + ", the colour differs" * bool(self.paint > 1)


def compare_all(look: Look, others: Looks) -> Comparison:
    comparable = (others.matcher == _number(look.matcher)) & bool(look.matcher)
    scores = wheel_scores(look.signatures, others.signatures, ~(others.oriented & look.oriented))
    has_paint = (others.matcher != 0) & bool(look.matcher)
    paint, hue = paint_differences(look.paint, others.paint)
    return Comparison(
        np.where(comparable[..., None], scores, np.nan),
        (others.type != _number(look.type)) & (others.type != 0) & bool(look.type),
        paint * has_paint,
        (hue > 1) & has_paint,
        others.clear & look.clear,
    )


def compare(look: Look, other: Look) -> Comparison:
    return compare_all(look, Looks(*(column[0] for column in Looks.of([other]))))
