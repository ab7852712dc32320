"""Trains the classical detectors with scikit-learn, with the paper's parameters."""

import warnings
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from lpr_agent.alpr.classical.classifiers import Classifier, Linear, Neighbours, Perceptron, best
from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.alpr.classical.detector import WindowModel
from lpr_agent.alpr.classical.windows import Search, Sheets, Windows
from lpr_agent.evaluation.study.cascade import train_cascade
from lpr_agent.evaluation.study.examples import cut_examples, is_background
from lpr_agent.evaluation.study.frames import Frames
from lpr_agent.evaluation.study.trials import Effort

_MINING_ROUNDS = 3
_ODDS_PER_MARGIN = 4.0  # so that a window on the SVM's margin counts as a sure plate


def train_models(
    kinds: Mapping[str, Sequence[str]], frames: Frames, search: Search, effort: Effort
) -> Iterator[WindowModel]:
    """`kinds` holds the classifiers wanted for each descriptor. All but the cascade learn from the same windows."""
    examples = cut_examples(frames, search, effort.windows, np.random.default_rng(effort.seed))
    plates = {name: Windows(examples.plates, DESCRIPTORS[name]).features() for name in kinds}
    others = {name: Windows(examples.background, DESCRIPTORS[name]).features() for name in kinds}
    _add_hard_negatives(plates, others, frames, search, 2 * effort.windows)
    for name, positives in plates.items():
        regression, svm = _fit_regression(positives, examples.corrections), fit_svm(positives, others[name])
        for kind in kinds[name]:
            classifier = (
                train_cascade(positives, frames, search, effort.seed)
                if kind == "cascade"
                else fit_classifier(kind, positives, others[name], svm, effort.seed)
            )
            yield WindowModel(name, kind, search, classifier, regression)


def _add_hard_negatives(
    plates: Mapping[str, np.ndarray], others: dict[str, np.ndarray], frames: Frames, search: Search, count: int
) -> None:
    """In each round, an SVM searches frames that none has searched yet, and its worst mistakes join the background."""
    for start in range(min(_MINING_ROUNDS, len(frames))):
        svms = {name: fit_svm(plates[name], others[name]) for name in plates}
        found = {name: [others[name]] for name in plates}
        for frame in frames[start::_MINING_ROUNDS]:
            sheets = Sheets.pyramid(frame.image(), search)
            background = np.flatnonzero(is_background(sheets.boxes, frame.boxes))
            for name, svm in svms.items():
                windows = Windows(sheets, DESCRIPTORS[name])
                worst = best(windows.dot(svm.weights)[background], -(-count // len(frames)))
                found[name].append(windows.features(background[worst]))
        others.update({name: np.concatenate(parts) for name, parts in found.items()})


def _labelled(plates: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.r_[plates, others], np.arange(len(plates) + len(others)) < len(plates)


def fit_svm(plates: np.ndarray, others: np.ndarray) -> Linear:
    svm = LinearSVC(C=0.1, dual=False, tol=1e-3).fit(*_labelled(plates, others))
    return Linear(_ODDS_PER_MARGIN * svm.coef_[0].astype(np.float32), _ODDS_PER_MARGIN * svm.intercept_[0])


def fit_classifier(kind: str, plates: np.ndarray, others: np.ndarray, svm: Linear, seed: int) -> Classifier:
    features, is_plate = _labelled(plates, others)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the passes are capped on purpose
        if kind == "lr":
            fitted = LogisticRegression(C=1.0, max_iter=200).fit(features, is_plate)
            return Linear(fitted.coef_[0].astype(np.float32), fitted.intercept_[0])
        if kind == "mlp":
            return _fit_perceptron(features, is_plate, svm, seed)
    return Neighbours(svm.weights, svm.bias, features.astype(np.float16), is_plate) if kind == "knn" else svm


def _fit_perceptron(features: np.ndarray, is_plate: np.ndarray, svm: Linear, seed: int) -> Perceptron:
    mlp = MLPClassifier((32,), alpha=0, learning_rate_init=3e-3, max_iter=40, random_state=seed)
    warnings.filterwarnings("error", "Training interrupted")  # it catches Ctrl-C, and would return half trained
    try:
        (hidden, output), (hidden_bias, output_bias) = mlp.fit(features, is_plate).coefs_, mlp.intercepts_
    except UserWarning:
        raise KeyboardInterrupt from None
    return Perceptron(svm.weights, svm.bias, hidden, hidden_bias, output[:, 0], output_bias[0])


def _fit_regression(plates: np.ndarray, corrections: np.ndarray) -> np.ndarray:
    ridge = Ridge(alpha=float(plates.var(axis=0).sum()) + 1e-3).fit(plates.astype(float), corrections)
    return np.c_[ridge.coef_, ridge.intercept_].T.astype(np.float32)
