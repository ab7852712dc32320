"""Picks the two consensus thresholds from opinions on held-out images."""

import dataclasses

import numpy as np

from lpr_agent.vehicles.cascade import Opinion, Thresholds, decide

# One dial sets both thresholds: tuning them apart would fit the few errors that a small set has.
STRICTNESS = np.concatenate([np.arange(0, 100) / 1000, np.arange(20, 200) / 200])


@dataclasses.dataclass(frozen=True)
class Curve:
    """Counts at each step from lax to strict."""

    images: int
    accepted: np.ndarray
    wrong: np.ndarray  # of those accepted

    def __add__(self, other: "Curve") -> "Curve":
        return Curve(self.images + other.images, self.accepted + other.accepted, self.wrong + other.wrong)

    @property
    def rejected(self) -> np.ndarray:
        return 1 - self.accepted / self.images

    @property
    def accuracy(self) -> np.ndarray:
        """Not a number where nothing is accepted."""
        return 1 - self.wrong / np.where(self.accepted, self.accepted, np.nan)


def ladder(first: Opinion, second: Opinion) -> list[Thresholds]:
    """At strictness s, the first stage passes on a share sqrt(s) of these images, and about s end up rejected."""
    steps = zip(np.quantile(first.consensus, STRICTNESS**0.5), np.quantile(second.consensus, STRICTNESS), strict=True)
    return [Thresholds(0.0, 0.0), *(Thresholds(float(one), float(two)) for one, two in list(steps)[1:])]


def curve(first: Opinion, second: Opinion, truth: np.ndarray, steps: list[Thresholds]) -> Curve:
    decisions = (decide(first, second, thresholds) for thresholds in steps)
    counts = [(each.accepted.sum(), (each.accepted & (each.labels != truth)).sum()) for each in decisions]
    return Curve(len(truth), *np.array(counts).T)


def cautious_error(held_out: Curve) -> np.ndarray:
    """The error rate at each step if the next answer were wrong, so that a lucky few prove nothing."""
    return (held_out.wrong + 1) / (held_out.accepted + 1)


def choose_step(held_out: Curve, error_rate: float, min_rejected: float) -> int:
    """The laxest step that keeps to the error rate, or else the one that comes nearest."""
    errors = np.where(min_rejected <= STRICTNESS, cautious_error(held_out), np.inf)
    return int(np.argmax(errors <= max(error_rate, errors.min())))
