"""Trains Viola and Jones's cascade: Gentle AdaBoost on scikit-learn's stumps, each stage on the last's mistakes."""

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from lpr_agent.alpr.classical.classifiers import Cascade
from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.alpr.classical.windows import Search, Sheets, Windows
from lpr_agent.evaluation.study.examples import is_background
from lpr_agent.evaluation.study.frames import Frames

STAGES, HIT_RATE, FALSE_ALARMS = 20, 0.998, 0.5
_MOST_STUMPS = 100  # in a stage
_FEATURES_TRIED = 0.15  # the share that each stump chooses from
_FEWEST_NEGATIVES = 10
_SPARE = 16  # stages' worth of negatives gathered at a time, since a search of the frames is slow

Stump = tuple[int, float, np.ndarray]  # feature, split, leaves


def train_cascade(plates: np.ndarray, frames: Frames, search: Search, seed: int) -> Cascade:
    """It ends early if the frames hold no more false alarms."""
    random, wanted = np.random.default_rng(seed), 2 * len(plates)
    stages: list[tuple[list[Stump], float]] = []
    others, exhausted = plates[:0], False
    while len(stages) < STAGES:
        if len(others) < wanted and not exhausted:
            others, exhausted = _false_alarms(_assembled(stages), frames, search, _SPARE * wanted, random)
        if len(others) < _FEWEST_NEGATIVES:
            break
        stages.append(stage := train_stage(plates, others[:wanted], random))
        plates, others = (rows[votes(stage[0], rows) >= stage[1]] for rows in (plates, others))
    return _assembled(stages)


def votes(stumps: list[Stump], features: np.ndarray) -> np.ndarray:
    return np.sum([leaves[(features[:, feature] > split).astype(int)] for feature, split, leaves in stumps], axis=0)


def train_stage(plates: np.ndarray, others: np.ndarray, random: np.random.Generator) -> tuple[list[Stump], float]:
    """Stumps and a threshold that pass the hit rate of the plates, and no more than the false alarms of the others."""
    counts = len(plates), len(others)
    features, truth = np.asfortranarray(np.r_[plates, others]), np.repeat([1.0, -1.0], counts)
    stumps: list[Stump] = []
    sums = np.zeros(len(truth))
    for _ in range(_MOST_STUMPS):
        weights = np.exp(-truth * sums) / np.repeat(counts, counts)
        stump = DecisionTreeRegressor(max_depth=1, max_features=_FEATURES_TRIED, random_state=random.integers(2**31))
        tree = stump.fit(features, truth, weights / weights.mean()).tree_
        stumps.append((max(tree.feature[0], 0), tree.threshold[0], np.resize(tree.value.ravel()[-2:], 2)))
        sums += votes(stumps[-1:], features)
        threshold = float(np.quantile(sums[: len(plates)], 1 - HIT_RATE, method="lower")) - 1e-6
        if np.mean(sums[len(plates) :] >= threshold) <= FALSE_ALARMS:
            break
    return stumps, threshold


def _assembled(stages: list[tuple[list[Stump], float]]) -> Cascade:
    rows = [(number, *stump) for number, (stumps, _) in enumerate(stages) for stump in stumps]
    stage, feature, split, leaves = (np.array([row[column] for row in rows]) for column in range(4))
    return Cascade(stage, feature, split, leaves, np.array([threshold for _, threshold in stages]))


def _false_alarms(
    cascade: Cascade, frames: Frames, search: Search, count: int, random: np.random.Generator
) -> tuple[np.ndarray, bool]:
    """About `count` windows of background that pass the cascade, shuffled, and whether there are no more."""
    found, exhausted, share = [], True, -(-count // len(frames))
    for frame in frames:
        windows = Windows(Sheets.pyramid(frame.image(), search), DESCRIPTORS["haar"])
        _, passed = cascade.sift(windows)
        passed = passed[is_background(windows.boxes[passed], frame.boxes)]
        exhausted &= len(passed) <= share
        found.append(windows.features(random.permutation(passed)[:share]))
    return random.permutation(np.concatenate(found)), exhausted
