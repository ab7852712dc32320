"""Scores a plate reader against a folder's labels."""

import dataclasses
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.alpr import Alpr
from lpr_agent.alpr.decoding import fold
from lpr_agent.alpr.labels import Label, plain
from lpr_agent.detection.geometry import Box, iou
from lpr_agent.errors import LprError
from lpr_agent.images import load_image

FOUND_IOU = 0.5


@dataclasses.dataclass(frozen=True)
class Answer:
    box: Box
    text: str  # empty if withheld
    confidence: float


@dataclasses.dataclass(frozen=True)
class Outcome:
    """Of one image."""

    name: str
    labels: Sequence[Label]
    answers: Sequence[Answer]
    cpu_ms: float

    def found(self, label: Label) -> bool:
        return label.box is not None and any(iou(answer.box, label.box) >= FOUND_IOU for answer in self.answers)

    def read(self, label: Label) -> bool:
        return any(same_text(answer.text, label.text) for answer in self.answers)


def same_text(a: str, b: str) -> bool:
    return fold(plain(a)) == fold(plain(b)) != ""


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    """The result, and the milliseconds of CPU that it took."""
    started = time.process_time()
    return call(), 1000 * (time.process_time() - started)


def attempt(alpr: Alpr, name: str, image: np.ndarray, labels: Sequence[Label], cropped: bool | None = None) -> Outcome:
    """Unless told, takes an image to be a cropped plate if its one label's box is all of it."""
    if cropped is None:
        whole = (0, 0, image.shape[1], image.shape[0])
        cropped = len(labels) == 1 and labels[0].box is not None and iou(labels[0].box, whole) > 0.95
    plates, cpu_ms = timed(lambda: [alpr.read_crop(image)] if cropped else alpr.read(image))
    return Outcome(name, labels, [Answer(plate.box, plate.text, plate.confidence) for plate in plates], cpu_ms)


def attempt_files(
    alpr: Alpr, labelled: dict[Path, list[Label]], cropped: bool | None = None
) -> tuple[list[Outcome], list[str]]:
    """The outcomes, and a line for each image that could not be opened."""
    outcomes, errors = [], []
    for path, labels in labelled.items():
        try:
            outcomes.append(attempt(alpr, str(path), load_image(path), labels, cropped))
        except LprError as error:
            errors.append(f"{path}: {error}")
    return outcomes, errors


def share(hits: Sequence[float]) -> float | None:
    return round(float(np.mean(hits)), 4) if len(hits) else None


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    plates = [(outcome, label) for outcome in outcomes for label in outcome.labels]
    return {
        "images": len(outcomes),
        "plates": len(plates),
        "found": share([outcome.found(label) for outcome, label in plates if label.box]),
        "read": share([outcome.read(label) for outcome, label in plates if label.text]),
        "reads_per_image": share([sum(bool(answer.text) for answer in outcome.answers) for outcome in outcomes]),
        "cpu_ms": round(share([outcome.cpu_ms for outcome in outcomes]) or 0, 1),
    }


def misses(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    return [
        {"file": outcome.name, "text": label.text, "read": [answer.text for answer in outcome.answers if answer.text]}
        for outcome in outcomes
        for label in outcome.labels
        if not (outcome.read(label) if label.text else outcome.found(label))
    ]


def reliability(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    """For the reads of labelled plates, in bands of confidence: the mean confidence beside the share that was right."""
    reads = [
        (answer.confidence, same_text(answer.text, label.text))
        for outcome in outcomes
        for label in outcome.labels
        for answer in outcome.answers
        if answer.text and label.text and label.box and iou(answer.box, label.box) >= FOUND_IOU
    ]
    bands = []
    for low, high in ((0.0, 0.7), (0.7, 0.95), (0.95, 1.0)):
        band = np.array([read for read in reads if low < read[0] <= high]).reshape(-1, 2)
        mean, right = (share(column.tolist()) for column in band.T)
        bands.append({"band": f"{low:g} to {high:g}", "reads": len(band), "confidence": mean, "right": right})
    return bands
