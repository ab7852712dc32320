"""The cross-validations. Nothing is learnt from a test image, thresholds included."""

import dataclasses
import functools
import operator
from collections.abc import Sequence

import numpy as np

from lpr_agent.training.vehicles import thresholds
from lpr_agent.training.vehicles.recipe import Calibration, Fitted, Trainer, joined
from lpr_agent.training.vehicles.thresholds import Curve
from lpr_agent.vehicles.cascade import FIRST_ENSEMBLE, Decisions, Opinion, decide, majority


@dataclasses.dataclass(frozen=True)
class Trial:
    """What the cascade made of some images."""

    rows: np.ndarray
    decisions: Decisions  # at the chosen thresholds
    curve: Curve  # at each strictness


def pooled(trials: Sequence[Trial]) -> Trial:
    return Trial(
        np.concatenate([trial.rows for trial in trials]),
        Decisions(*map(np.concatenate, zip(*(trial.decisions for trial in trials), strict=True))),
        functools.reduce(operator.add, (trial.curve for trial in trials)),
    )


def outer_folds(trainer: Trainer) -> list[tuple[np.ndarray, np.ndarray]]:
    return trainer.folds(np.arange(len(trainer.labels)))


def known_classes(trainer: Trainer) -> tuple[Trial, dict[str, Opinion]]:
    """The cascade's trial, and each classifier's opinions of the same images in the same order."""
    trials, opinions = [], []
    for train, test in outer_folds(trainer):
        fitted = trainer.fit(train)
        trials.append(_trial(trainer, fitted, trainer.calibrate(train), test))
        opinions.append(_each_classifier(fitted, trainer.features[test, 0]))
    return pooled(trials), _joined_by_name(opinions)


def classifiers_alone(trainer: Trainer) -> dict[str, Opinion]:
    """The opinions of `known_classes`, without the cost of choosing thresholds."""
    folds = outer_folds(trainer)
    return _joined_by_name([_each_classifier(trainer.fit(train), trainer.features[test, 0]) for train, test in folds])


def unknown_classes(trainer: Trainer, count: int) -> tuple[Trial, Trial, list[np.ndarray]]:
    """Each fold leaves out the next `count` classes of a shuffle: trials of the rest, of them, and which they were."""
    shuffled = np.random.RandomState(trainer.settings.seed).permutation(trainer.labels.max() + 1)
    known, unknown, left_out = [], [], []
    for index, (train, test) in enumerate(outer_folds(trainer)):
        left_out.append(shuffled.take(range(index * count, (index + 1) * count), mode="wrap"))
        is_unknown = np.isin(trainer.labels, left_out[-1])
        train, test = train[~is_unknown[train]], test[~is_unknown[test]]
        fitted, calibration = trainer.fit(train), trainer.calibrate(train)
        if len(test):
            known.append(_trial(trainer, fitted, calibration, test))
        unknown.append(_trial(trainer, fitted, calibration, np.flatnonzero(is_unknown)))
    return pooled(known), pooled(unknown), left_out


def _trial(trainer: Trainer, fitted: Fitted, calibration: Calibration, rows: np.ndarray) -> Trial:
    first, second = fitted.opinions(trainer.features[rows, 0])
    curve = thresholds.curve(first, second, trainer.labels[rows], calibration.ladder)
    return Trial(rows, decide(first, second, calibration.thresholds), curve)


def _each_classifier(fitted: Fitted, features: np.ndarray) -> dict[str, Opinion]:
    first, second = fitted.votes(features)
    classes = fitted.labels[-1] + 1
    return {
        **{name: Opinion(first.labels[:, at], first.strengths[:, at]) for at, name in enumerate(FIRST_ENSEMBLE)},
        "first ensemble": majority(classes, first),
        "rotation forest": majority(classes, second),
        "both ensembles": majority(classes, first, second),
    }


def _joined_by_name(folds: list[dict[str, Opinion]]) -> dict[str, Opinion]:
    return {name: joined(fold[name] for fold in folds) for name in folds[0]}
