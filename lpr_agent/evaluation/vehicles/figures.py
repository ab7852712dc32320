"""Turns the trials into figures. An image in which no plate was found counts as rejected."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from lpr_agent.evaluation.vehicles import trials
from lpr_agent.racing.summary import wilson_interval
from lpr_agent.training.vehicles.photos import Photos
from lpr_agent.training.vehicles.recipe import Trainer
from lpr_agent.training.vehicles.settings import TypeTrainingSettings
from lpr_agent.training.vehicles.thresholds import STRICTNESS
from lpr_agent.vehicles.cascade import Opinion
from lpr_agent.vehicles.features import DESCRIPTORS

BOTH = "+".join(DESCRIPTORS)
UNKNOWN_TO_REJECT = 0.8

Figures = dict[str, Any]  # as in the JSON


def measure(photos: Photos, settings: TypeTrainingSettings, leave_out: int, on_fit: Callable[[], None]) -> Figures:
    trainer = Trainer(photos.features(), photos.labels, photos.groups, settings, on_fit)
    trial, with_both = trials.known_classes(trainer)
    truth, unframed = photos.labels[trial.rows], len(photos.unframed)
    opinions = {BOTH: with_both} | {
        name: trials.classifiers_alone(dataclasses.replace(trainer, features=photos.features([name])))
        for name in DESCRIPTORS
    }
    accepted = int(trial.decisions.accepted.sum())
    curve = dataclasses.replace(trial.curve, images=len(truth) + unframed)
    return {
        "images": curve.images,
        "classes": len(photos.classes),
        "framing": photos.framing,
        "split": "prefix" if photos.by_prefix else "image",
        "folds": len(trials.outer_folds(trainer)),
        "no_plate": unframed,
        "wanted_error_rate": settings.error_rate,
        "cascade": _outcome(trial, photos, unframed),
        "curve": {"rejected": _shares(curve.rejected), "accuracy": _shares(curve.accuracy)},
        "classifiers": [
            {"classifier": name, "features": features, **_alone(opinion, truth, accepted, unframed)}
            for features, by_name in opinions.items()
            for name, opinion in by_name.items()
        ],
        "unknown": _unknown(trainer, photos, leave_out) if leave_out else None,
        "misses": _misses(trial, photos),
    }


def _outcome(trial: trials.Trial, photos: Photos, unframed: int) -> Figures:
    decisions = trial.decisions
    images, accepted = len(trial.rows) + unframed, int(decisions.accepted.sum())
    right = int((decisions.accepted & (decisions.labels == photos.labels[trial.rows])).sum())
    return {
        "images": images,
        "accepted": accepted,
        "wrong": accepted - right,
        "accuracy": _share(right, accepted),
        "accuracy_interval": _shares(wilson_interval(right, accepted)) if accepted else None,
        "rejected": _share(images - accepted, images),
        "by_first_ensemble": int(decisions.by_first.sum()),
    }


def _alone(opinion: Opinion, truth: np.ndarray, accepted: int, unframed: int) -> Figures:
    """A classifier that answers its surest images: all of them, as many as the cascade did, and ever fewer."""
    right = np.append(0, np.cumsum((opinion.labels == truth)[np.argsort(-opinion.consensus, kind="stable")]))
    counts = np.unique(np.ceil(len(truth) * (1 - STRICTNESS)).astype(int))[::-1]
    return {
        "accuracy": _share(right[-1], len(truth)),
        "accuracy_at_same_rejection": _share(right[accepted], accepted),
        "curve": {
            "rejected": _shares(1 - counts / (len(truth) + unframed)),
            "accuracy": _shares(right[counts] / counts),
        },
    }


def _unknown(trainer: Trainer, photos: Photos, leave_out: int) -> Figures:
    """Only framed images count here: a missed plate says nothing of whether the class is known."""
    known, unknown, left_out = trials.unknown_classes(trainer, leave_out)
    enough = np.flatnonzero(unknown.curve.accepted <= (1 - UNKNOWN_TO_REJECT) * unknown.curve.images + 1e-9)
    curve = {
        "unknown_rejected": _shares(unknown.curve.rejected),
        "known_rejected": _shares(known.curve.rejected),
        "known_accuracy": _shares(known.curve.accuracy),
    }
    on_known = _outcome(known, photos, 0)
    return {
        "left_out": [[photos.classes[label] for label in sorted(labels)] for labels in left_out],
        "unknown_images": len(unknown.rows),
        "known_images": len(known.rows),
        "at_chosen_thresholds": {
            "unknown_rejected": _outcome(unknown, photos, 0)["rejected"],
            "known_rejected": on_known["rejected"],
            "known_accuracy": on_known["accuracy"],
        },
        "at_80_percent": {key: shares[enough[0]] for key, shares in curve.items()} if len(enough) else None,
        "curve": curve,
    }


def _misses(trial: trials.Trial, photos: Photos) -> list[Figures]:
    """Each image that was rejected or named wrongly."""
    verdicts = zip(trial.rows, trial.decisions.labels, trial.decisions.accepted, strict=True)
    missed = [
        (photos.files[row], photos.labels[row], photos.classes[guess], bool(accepted))
        for row, guess, accepted in verdicts
        if not accepted or guess != photos.labels[row]
    ]
    return [
        {"file": str(file), "truth": photos.classes[label], "guess": guess, "accepted": accepted}
        for file, label, guess, accepted in sorted([*missed, *((*each, None, False) for each in photos.unframed)])
    ]


def _share(part: int, whole: int) -> float | None:
    return round(float(part / whole), 5) if whole else None


def _shares(values: Iterable[float]) -> list[float | None]:
    return [None if np.isnan(value) else round(float(value), 5) for value in values]
