"""The cascade's classifiers, as plain arrays, so that using a model takes NumPy alone."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

_NEIGHBOURS = 5


def array(*axes: str, index_of: str = "") -> Any:
    """A field whose axes have names, against which a stored model is checked. `index_of` makes it whole numbers."""
    return dataclasses.field(metadata={"axes": axes, "index_of": index_of})


class Votes(NamedTuple):
    """A row for each image and a column for each voter."""

    labels: np.ndarray
    strengths: np.ndarray  # 0 to 1

    @classmethod
    def for_best(cls, scores: np.ndarray) -> "Votes":
        """From scores of 0 to 1, by image, by voter if there are several, and by class."""
        scores = scores.reshape(len(scores), -1, scores.shape[-1])
        return cls(scores.argmax(axis=2), scores.max(axis=2).clip(0, 1))


def tally(labels: np.ndarray, weights: np.ndarray | float, classes: int) -> np.ndarray:
    """Each row's mean weight for each class."""
    totals = np.zeros((len(labels), classes))
    np.add.at(totals, (np.arange(len(labels))[:, None], labels), weights)
    return totals / labels.shape[1]


def products(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Of each point with each other. For one point, BLAS would wake threads that spin for longer than the job."""
    return np.einsum("pd,od->po", points, others) if len(points) == 1 else points @ others.T


def kernel(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The Gaussian kernel exp(-distance squared), for points of unit length."""
    return np.exp(2 * products(points, others) - 2)


@dataclasses.dataclass(frozen=True)
class Projection:
    """Takes features to points on a sphere, where images of one class lie close together."""

    mean: np.ndarray = array("features")
    axes: np.ndarray = array("dimensions", "features")

    def __call__(self, features: np.ndarray) -> np.ndarray:
        points = products(features - self.mean, self.axes)
        return points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)


@dataclasses.dataclass(frozen=True)
class Neighbours:
    points: np.ndarray = array("examples", "dimensions")
    labels: np.ndarray = array("examples", index_of="classes")

    def vote(self, points: np.ndarray, classes: int) -> Votes:
        """Each neighbour counts by its cosine, so a vehicle like none seen before gets a weak vote."""
        cosines = products(points, self.points)
        count = min(_NEIGHBOURS, len(self.points))
        nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        return Votes.for_best(tally(self.labels[nearest], np.take_along_axis(cosines, nearest, 1).clip(0), classes))


@dataclasses.dataclass(frozen=True)
class Perceptrons:
    """One or more MLPs with a hidden layer of ReLUs."""

    hidden_weights: np.ndarray = array("networks", "dimensions", "units")
    hidden_biases: np.ndarray = array("networks", "units")
    output_weights: np.ndarray = array("networks", "units", "classes")
    output_biases: np.ndarray = array("networks", "classes")

    def vote(self, points: np.ndarray) -> Votes:
        hidden = np.maximum(points @ self.hidden_weights + self.hidden_biases[:, None], 0)
        logits = (hidden @ self.output_weights + self.output_biases[:, None]).swapaxes(0, 1)
        odds = np.exp(logits - logits.max(axis=2, keepdims=True))
        return Votes.for_best(odds / odds.sum(axis=2, keepdims=True))


@dataclasses.dataclass(frozen=True)
class SupportVectors:
    """An SVM for each class against the rest."""

    points: np.ndarray = array("vectors", "dimensions")
    weights: np.ndarray = array("vectors", "classes")
    biases: np.ndarray = array("classes")

    def vote(self, points: np.ndarray) -> Votes:
        """A vote's strength runs from 0 on the rest's margin to 1 on the class's own."""
        return Votes.for_best((kernel(points, self.points) @ self.weights + self.biases + 1) / 2)


@dataclasses.dataclass(frozen=True)
class Trees:
    """A random forest's nodes, end to end. A child comes after its parent, and a leaf is its own child."""

    roots: np.ndarray = array("trees", index_of="nodes")
    dimensions: np.ndarray = array("nodes", index_of="dimensions")
    splits: np.ndarray = array("nodes")
    lower: np.ndarray = array("nodes", index_of="nodes")
    upper: np.ndarray = array("nodes", index_of="nodes")
    labels: np.ndarray = array("nodes", index_of="classes")

    def vote(self, points: np.ndarray, classes: int) -> Votes:
        nodes = np.tile(self.roots, (len(points), 1))
        while True:
            is_lower = np.take_along_axis(points, self.dimensions[nodes], 1) <= self.splits[nodes]
            children = np.where(is_lower, self.lower[nodes], self.upper[nodes])
            if (children <= nodes).all():
                return Votes.for_best(tally(self.labels[nodes], 1.0, classes))
            nodes = np.maximum(children, nodes)  # so that even a damaged tree ends
