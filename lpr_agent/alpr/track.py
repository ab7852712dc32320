"""One plate across frames: where it is going, and the votes on its text."""

import difflib
import heapq
import math

import numpy as np

from lpr_agent.alpr import decoding
from lpr_agent.alpr.decoding import Hypotheses, fold
from lpr_agent.alpr.pipeline import Plate
from lpr_agent.alpr.reader import Reading
from lpr_agent.detection import geometry
from lpr_agent.detection.candidates import Detection

_MOST_SPELLINGS = 32  # so that a parked car takes no more memory than a passing one
_SURE = 0.75


class Track:
    def __init__(self, found: Detection, time_s: float) -> None:
        self.found, self.first_s, self.last_s = found, time_s, time_s
        self.velocity = np.zeros(2)
        self.frames = 0
        self.votes: Hypotheses = {}
        self.weight = 0.0
        self.surest: dict[str, float] = {}  # the best confidence that a single frame gave each text
        self.best: tuple[float, Plate, np.ndarray, float] | None = None  # merit, plate, crop, time
        self.reported = False

    def distance(self, found: Detection, time_s: float) -> float:
        """From where the plate should be by now, in plate widths."""
        expected = self.found.corners.mean(axis=0) + self.velocity * (time_s - self.last_s)
        widths = found.box[2], self.found.box[2]
        if max(widths) > 2 * min(widths):
            return math.inf
        return float(np.hypot(*(found.corners.mean(axis=0) - expected))) / max(widths)

    def move(self, found: Detection, time_s: float) -> None:
        if time_s > self.last_s:
            step = (found.corners - self.found.corners).mean(axis=0) / (time_s - self.last_s)
            self.velocity = step if self.frames == 1 else (self.velocity + step) / 2
        self.found, self.last_s = found, time_s
        self.frames += 1

    def vote(self, reading: Reading, plate: Plate, image: np.ndarray) -> None:
        weight = reading.confidence**3  # one clear frame outweighs many doubtful ones
        for rows, probability in reading.hypotheses.items():
            self.votes[rows] = self.votes.get(rows, 0.0) + weight * probability
        self.weight += weight
        self.votes = dict(heapq.nlargest(_MOST_SPELLINGS, self.votes.items(), key=lambda vote: vote[1]))
        text = fold("".join(reading.rows))
        self.surest[text] = max(self.surest.get(text, 0.0), reading.confidence)
        self.surest = dict(heapq.nlargest(_MOST_SPELLINGS, self.surest.items(), key=lambda entry: entry[1]))
        merit = weight * plate.box[2] ** 0.25
        if self.best is None or merit > self.best[0]:
            surroundings = geometry.box_of(geometry.grown(plate.corners, 0.1, 0.2))
            left, top, width, height = (max(round(value), 0) for value in surroundings)
            self.best = merit, plate, image[top : top + height + 1, left : left + width + 1].copy(), self.last_s

    def verdict(self) -> tuple[decoding.Rows, float]:
        """The voted text. It is no surer than its best frame, since one plate's frames share their mistakes."""
        rows, share = decoding.likeliest({rows: votes / (self.weight or 1.0) for rows, votes in self.votes.items()})
        return rows, min(math.sqrt(share), self.surest.get(fold("".join(rows)), 0.0))

    def likeness(self, reading: Reading) -> float | None:
        """From 0 to 1, if both the track and the reading are sure of their text."""
        rows, confidence = self.verdict()
        if min(confidence, reading.confidence) < _SURE:
            return None
        return difflib.SequenceMatcher(None, fold("".join(rows)), fold("".join(reading.rows))).ratio()
