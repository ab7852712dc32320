"""Labelled photos held in memory, each with a copy whose plates are painted out."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from lpr_agent.alpr.labels import Label, read_training_labels
from lpr_agent.detection import geometry
from lpr_agent.images import load_named_image
from lpr_agent.training.pictures import no_larger_than

LONGEST_SIDE = 1920


@dataclasses.dataclass(frozen=True)
class Photo:
    image: np.ndarray
    blank: np.ndarray
    plates: list[tuple[np.ndarray, tuple[str, ...]]]  # the corners of each box, and its rows if known


def load_photos(folders: Sequence[Path]) -> list[Photo]:
    return [
        _photo(load_named_image(path), labels)
        for folder in folders
        for path, labels in read_training_labels(folder).items()
    ]


def _photo(image: np.ndarray, labels: list[Label]) -> Photo:
    whole = (0.0, 0.0, float(image.shape[1]), float(image.shape[0]))  # a label without a box: the image is the plate
    image, scale = no_larger_than(LONGEST_SIDE, image)
    plates = [(geometry.corners_of(label.box or whole) * scale, label.rows) for label in labels]
    blank = image.copy()
    for corners, _ in plates:
        left, top, width, height = (
            max(round(value), 0) for value in geometry.box_of(geometry.grown(corners, 0.04, 0.08))
        )
        patch = blank[top : top + height + 1, left : left + width + 1]
        if patch.size:
            rim = cv2.resize(patch[[0, -1]], (3, 2), interpolation=cv2.INTER_AREA)
            patch[:] = cv2.resize(rim, patch.shape[1::-1])
    return Photo(image, blank, plates)
