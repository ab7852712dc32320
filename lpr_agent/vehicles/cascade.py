"""Two ensembles in a row, each of which may abstain."""

import dataclasses
from typing import NamedTuple

import numpy as np

from lpr_agent.vehicles.members import Neighbours, Perceptrons, Projection, SupportVectors, Trees, Votes, tally

FIRST_ENSEMBLE = ("k-NN", "MLP", "SVM", "random forest")  # in the order of their votes

_TIE_BREAK = 1e-3  # strengths count for so little that they only settle ties


class Opinion(NamedTuple):
    """For each image, the majority's label, and the strength of the votes for it over the number of voters."""

    labels: np.ndarray
    consensus: np.ndarray


class Thresholds(NamedTuple):
    """The least consensus at which each ensemble answers."""

    first: float
    second: float


class Decisions(NamedTuple):
    labels: np.ndarray  # the best guess, even where it is not accepted
    consensus: np.ndarray  # of the ensemble that had the last word
    by_first: np.ndarray
    accepted: np.ndarray


@dataclasses.dataclass(frozen=True)
class Cascade:
    projection: Projection
    neighbours: Neighbours
    perceptron: Perceptrons
    svm: SupportVectors
    random_forest: Trees
    rotation_forest: Perceptrons

    @property
    def classes(self) -> int:
        return len(self.svm.biases)

    def votes(self, features: np.ndarray) -> tuple[Votes, Votes]:
        """Of each ensemble. The second takes so little time that it is always asked."""
        points = self.projection(features)
        members = (
            self.neighbours.vote(points, self.classes),
            self.perceptron.vote(points),
            self.svm.vote(points),
            self.random_forest.vote(points, self.classes),
        )
        return Votes(*map(np.hstack, zip(*members, strict=True))), self.rotation_forest.vote(points)


def majority(classes: int, *ensembles: Votes) -> Opinion:
    """Each ensemble has an equal say, whatever its size."""
    heads = np.mean([tally(votes.labels, 1.0, classes) for votes in ensembles], axis=0)
    support = np.mean([tally(votes.labels, votes.strengths, classes) for votes in ensembles], axis=0)
    labels = (heads + _TIE_BREAK * support).argmax(axis=1)
    return Opinion(labels, support[np.arange(len(labels)), labels])


def opinions(classes: int, first: Votes, second: Votes) -> tuple[Opinion, Opinion]:
    """Of each stage: the first ensemble alone, then both together."""
    return majority(classes, first), majority(classes, first, second)


def decide(first: Opinion, second: Opinion, thresholds: Thresholds) -> Decisions:
    by_first = first.consensus >= thresholds.first
    return Decisions(
        np.where(by_first, first.labels, second.labels),
        np.where(by_first, first.consensus, second.consensus),
        by_first,
        by_first | (second.consensus >= thresholds.second),
    )
