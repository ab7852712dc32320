"""Trained classifiers as plain arrays, so that they are stored without pickle and run without scikit-learn.

Each scores windows roughly in log odds of being a plate.
"""

import dataclasses
from functools import cached_property

import numpy as np

from lpr_agent.alpr.classical.windows import Windows

SHORTLIST = 200  # windows of an image
NEIGHBOURS = 5

Scored = tuple[np.ndarray, np.ndarray]  # the indices of the best windows, and their scores


def best(scores: np.ndarray, count: int = SHORTLIST) -> np.ndarray:
    return np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))


@dataclasses.dataclass(frozen=True)
class Linear:
    """A linear SVM or a logistic regression."""

    weights: np.ndarray
    bias: np.ndarray

    def scan(self, windows: Windows) -> Scored:
        scores = windows.dot(self.weights) + self.bias
        chosen = best(scores)
        return chosen, scores[chosen]


@dataclasses.dataclass(frozen=True)
class Perceptron(Linear):
    """One hidden layer, which judges the linear SVM's shortlist."""

    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    output_weights: np.ndarray
    output_bias: np.ndarray

    def scan(self, windows: Windows) -> Scored:
        chosen, _ = super().scan(windows)
        return chosen, self.log_odds(windows.features(chosen))

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        return np.maximum(features @ self.hidden_weights + self.hidden_bias, 0) @ self.output_weights + self.output_bias


@dataclasses.dataclass(frozen=True)
class Neighbours(Linear):
    """k-NN, which judges the linear SVM's shortlist. The SVM also orders windows with equal votes."""

    examples: np.ndarray  # in half precision, for the file's size
    is_plate: np.ndarray

    def scan(self, windows: Windows) -> Scored:
        chosen, margins = super().scan(windows)
        return chosen, 1.5 * (self.votes(windows.features(chosen)) - NEIGHBOURS / 2) + 0.5 * np.tanh(margins / 4)

    def votes(self, features: np.ndarray) -> np.ndarray:
        """How many of each row's nearest examples are plates."""
        examples, half_squares = self._expanded
        nearest = np.argpartition(half_squares - features @ examples.T, NEIGHBOURS - 1)[:, :NEIGHBOURS]
        return self.is_plate[nearest].sum(axis=1)

    @cached_property
    def _expanded(self) -> tuple[np.ndarray, np.ndarray]:
        examples = self.examples.astype(np.float32)
        return examples, np.square(examples).sum(axis=1) / 2


@dataclasses.dataclass(frozen=True)
class Cascade:
    """Stages of boosted stumps. A window is scored by how far it gets, and then by its margins on the way."""

    stage: np.ndarray  # this and the next three have a row for each stump
    feature: np.ndarray
    split: np.ndarray
    leaves: np.ndarray  # its vote at or below the split, and above it
    thresholds: np.ndarray  # the least sum of votes that passes each stage

    def scan(self, windows: Windows) -> Scored:
        scores, _ = self.sift(windows)
        chosen = best(scores)
        return chosen, scores[chosen]

    def sift(self, windows: Windows) -> tuple[np.ndarray, np.ndarray]:
        """Every window's score, and the indices of those that pass every stage."""
        (passed, total), alive = np.zeros((2, len(windows))), np.arange(len(windows))
        for stage, threshold in enumerate(self.thresholds):
            own = self.stage == stage
            above = windows.features(alive, self.feature[own]) > self.split[own]
            margins = np.where(above, self.leaves[own, 1], self.leaves[own, 0]).sum(axis=1) - threshold
            total[alive] += margins
            alive = alive[margins >= 0]
            passed[alive] += 1
        return 2 * (passed - len(self.thresholds) + 0.5 + np.tanh(total.clip(0) / (passed + 1) / 2)), alive


Classifier = Linear | Cascade

KINDS: dict[str, type[Classifier]] = {
    "svm": Linear,
    "cascade": Cascade,
    "knn": Neighbours,
    "mlp": Perceptron,
    "lr": Linear,
}
