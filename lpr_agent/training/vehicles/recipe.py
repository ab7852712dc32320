"""Trains a cascade, with thresholds chosen by cross-validation on the same images."""

import dataclasses
import warnings
from collections.abc import Callable, Iterable

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold
from threadpoolctl import threadpool_limits

from lpr_agent.errors import LprError
from lpr_agent.training.vehicles import thresholds
from lpr_agent.training.vehicles.fitting import fit_cascade
from lpr_agent.training.vehicles.settings import TypeTrainingSettings
from lpr_agent.vehicles.cascade import Cascade, Opinion, Thresholds, opinions
from lpr_agent.vehicles.members import Votes


@dataclasses.dataclass(frozen=True)
class Fitted:
    cascade: Cascade
    labels: np.ndarray  # of the cascade's classes, since a fold may lack some

    def votes(self, features: np.ndarray) -> list[Votes]:
        return [Votes(self.labels[each.labels], each.strengths) for each in self.cascade.votes(features)]

    def opinions(self, features: np.ndarray) -> tuple[Opinion, Opinion]:
        return opinions(self.labels[-1] + 1, *self.votes(features))


@dataclasses.dataclass(frozen=True)
class Calibration:
    ladder: list[Thresholds]
    held_out: thresholds.Curve
    step: int

    @property
    def thresholds(self) -> Thresholds:
        return self.ladder[self.step]


@dataclasses.dataclass(frozen=True)
class Trainer:
    """Its methods take the rows of the images that they may use."""

    features: np.ndarray  # by image, then as it is and mirrored
    labels: np.ndarray
    groups: np.ndarray
    settings: TypeTrainingSettings
    on_fit: Callable[[], None] = lambda: None

    def folds(self, rows: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Rows to train on and rows to test on."""
        labels, groups = self.labels[rows], self.groups[rows]
        count = min(self.settings.folds, len(set(groups)), np.bincount(labels).max())
        if count < 2:
            raise _too_few()
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=self.settings.seed)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # a class need not be in every fold
            return [(rows[train], rows[test]) for train, test in splitter.split(rows, labels, groups) if len(test)]

    def fit(self, rows: np.ndarray) -> Fitted:
        present, labels = np.unique(self.labels[rows], return_inverse=True)
        if len(present) < 2:
            raise _too_few()
        _, views, size = self.features.shape
        with threadpool_limits(1):  # more threads only wait for each other on matrices this small
            cascade = fit_cascade(self.features[rows].reshape(-1, size), labels.repeat(views), self.settings.seed)
        self.on_fit()
        return Fitted(cascade, present)

    def calibrate(self, rows: np.ndarray) -> Calibration:
        held_out, stages = [], []
        for train, test in self.folds(rows):
            test = test[np.isin(self.labels[test], self.labels[train])]  # the finished model will know every class
            if len(test) and len(set(self.labels[train])) > 1:
                held_out.append(test)
                stages.append(self.fit(train).opinions(self.features[test, 0]))
        if not held_out:
            raise _too_few()
        first, second = map(joined, zip(*stages, strict=True))
        ladder = thresholds.ladder(first, second)
        curve = thresholds.curve(first, second, self.labels[np.concatenate(held_out)], ladder)
        step = thresholds.choose_step(curve, self.settings.error_rate, self.settings.min_rejected)
        return Calibration(ladder, curve, step)


def joined(parts: Iterable[Opinion]) -> Opinion:
    return Opinion(*map(np.concatenate, zip(*parts, strict=True)))


def _too_few() -> LprError:
    return LprError("there are too few images, or file prefixes, to hold some out and still learn two classes")
