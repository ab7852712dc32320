"""Fits the cascade's members with scikit-learn, and keeps only their arrays."""

import warnings

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.utils.extmath import randomized_svd

from lpr_agent.vehicles.cascade import Cascade
from lpr_agent.vehicles.members import Neighbours, Perceptrons, Projection, SupportVectors, Trees, kernel

DIMENSIONS = 128
ROTATIONS = 25
TREES = 100

_UNITS = 64
_GAIN = 8.0  # on inputs of unit length, the networks would stay all but linear
_WEIGHT_DECAY = 1.0
_ITERATIONS = 30
_SVM_PENALTY = 10.0
_SUBSET = 8  # dimensions that a rotation turns together
_MOST_ROWS = 4000  # for the projection and the SVM, whose cost would outgrow the number of images


def fit_cascade(features: np.ndarray, labels: np.ndarray, seed: int) -> Cascade:
    """`labels` count from 0 and skip none."""
    random = np.random.RandomState(seed)
    sample = _balanced_sample(labels, random)
    projection = fit_projection(features[sample], labels[sample], random)
    points = projection(features)
    rotations = [rotation(points, labels, random) for _ in range(ROTATIONS)]
    return Cascade(
        projection,
        Neighbours(points, labels),
        fit_perceptrons(points, labels, [np.eye(points.shape[1], dtype=np.float32)], random),
        fit_svm(points[sample], labels[sample]),
        trees_of(RandomForestClassifier(TREES, random_state=random).fit(points, labels)),
        fit_perceptrons(points, labels, rotations, random),
    )


def fit_projection(features: np.ndarray, labels: np.ndarray, random: np.random.RandomState) -> Projection:
    """Principal components, shrunk along the directions in which one class varies, such as paint and light."""
    mean = features.mean(axis=0)
    centred = features - mean
    components = randomized_svd(centred, min(DIMENSIONS, len(features) - 1), n_iter=2, random_state=random)[2]
    spread = centred @ components.T
    for label in np.unique(labels):
        spread[labels == label] -= spread[labels == label].mean(axis=0)
    variances, directions = np.linalg.eigh(spread.T @ spread / len(spread))
    whitening = directions / np.sqrt(variances + variances.mean() + 1e-6) @ directions.T
    return Projection(mean, (whitening @ components).astype(np.float32))


def rotation(points: np.ndarray, labels: np.ndarray, random: np.random.RandomState) -> np.ndarray:
    """Turns each random subset of dimensions to its principal axes in a bootstrap sample of half the classes."""
    size, classes = points.shape[1], labels.max() + 1
    matrix = np.zeros((size, size), np.float32)
    for subset in np.array_split(random.permutation(size), -(-size // _SUBSET)):
        rows = np.flatnonzero(np.isin(labels, random.permutation(classes)[: (classes + 1) // 2]))
        sample = points[np.ix_(random.choice(rows, max(2, 3 * len(rows) // 4)), subset)]
        matrix[np.ix_(subset, subset)] = np.linalg.eigh(np.atleast_2d(np.cov(sample.T)))[1]
    return matrix


def fit_perceptrons(
    points: np.ndarray, labels: np.ndarray, rotations: list[np.ndarray], random: np.random.RandomState
) -> Perceptrons:
    """One for each rotation, which is then folded into its first layer."""
    networks = []
    for turn in rotations:
        network = MLPClassifier(
            (_UNITS,), solver="lbfgs", alpha=_WEIGHT_DECAY, max_iter=_ITERATIONS, random_state=random
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it stops early on purpose
            network.fit(_GAIN * points @ turn, labels)
        (hidden, output), (hidden_biases, output_biases) = network.coefs_, network.intercepts_
        if output.shape[1] == 1:  # two classes share one logit
            output, output_biases = np.pad(output, ((0, 0), (1, 0))), np.pad(output_biases, (1, 0))
        networks.append((_GAIN * turn @ hidden, hidden_biases, output, output_biases))
    return Perceptrons(*(np.array(layer, np.float32) for layer in zip(*networks, strict=True)))


def fit_svm(points: np.ndarray, labels: np.ndarray) -> SupportVectors:
    similarities = kernel(points, points).astype(float)
    weights = np.zeros((len(points), labels.max() + 1), np.float32)
    biases = np.zeros(weights.shape[1], np.float32)
    for label in range(len(biases)):
        machine = SVC(C=_SVM_PENALTY, kernel="precomputed").fit(similarities, labels == label)
        weights[machine.support_, label], biases[label] = machine.dual_coef_[0], machine.intercept_[0]
    used = weights.any(axis=1)
    return SupportVectors(points[used], weights[used], biases)


def trees_of(forest: RandomForestClassifier) -> Trees:
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    columns = []
    for root, tree in zip(roots, trees, strict=True):
        is_leaf, own = tree.children_left < 0, np.arange(tree.node_count)
        lower, upper = (root + np.where(is_leaf, own, side) for side in (tree.children_left, tree.children_right))
        columns.append((tree.feature.clip(0), tree.threshold, lower, upper, tree.value[:, 0].argmax(axis=1)))
    return Trees(roots, *map(np.concatenate, zip(*columns, strict=True)))


def _balanced_sample(labels: np.ndarray, random: np.random.RandomState) -> np.ndarray:
    """At most _MOST_ROWS rows, taken from each class in turn."""
    turns = np.zeros(len(labels), int)
    for label, count in enumerate(np.bincount(labels)):
        turns[labels == label] = random.permutation(count)
    return np.sort(np.argsort(turns, kind="stable")[:_MOST_ROWS])
