"""Follows plates through video and votes on their text, so that one passing vehicle gives one event."""

import dataclasses
import difflib
import heapq
import math
from collections.abc import Callable

import numpy as np

from lpr_agent.alpr import decoding, geometry
from lpr_agent.alpr.candidates import Detection
from lpr_agent.alpr.decoding import Hypotheses, fold
from lpr_agent.alpr.pipeline import Alpr, Plate
from lpr_agent.alpr.reader import Reading
from lpr_agent.alpr.settings import TrackingSettings

_MOST_SPELLINGS = 32  # kept for each track, so that a parked car takes no more memory than a passing one
_SETTLED_VOTES = 4.0
_REREAD_EVERY = 5  # frames, once a track's vote is settled
_SURE = 0.9


@dataclasses.dataclass(frozen=True)
class Passage:
    """One vehicle's plate, from its first frame to its last."""

    plate: Plate  # the voted text, at its place in the best frame
    crop: np.ndarray  # from the best frame
    first_s: float
    best_s: float
    last_s: float
    frames: int


class _Track:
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


class PlateTracker:
    """Give it each frame in turn, then call `finish`."""

    def __init__(self, alpr: Alpr, settings: TrackingSettings | None = None) -> None:
        self._alpr, self._settings = alpr, settings or TrackingSettings()
        self._tracks: list[_Track] = []
        self._recent: dict[str, float] = {}  # when each reported text was last in view
        self._time_s = -math.inf
        self.visible: list[Plate] = []  # in the latest frame, with the text voted so far

    def update(self, image: np.ndarray, time_s: float) -> list[Passage]:
        """The passages that have ended by this frame."""
        passages = self.finish() if time_s < self._time_s else []  # the clock was reset
        self._time_s, self.visible = time_s, []
        passages += self._close(lambda track: time_s - track.last_s > self._settings.patience_s)
        detections = self._alpr.detect(image)
        free = list(self._tracks)
        for found in sorted(detections, key=lambda found: _nearest(self._tracks, found, time_s)[1]):
            track, reading = self._assign(image, found, free)
            track.move(found, time_s)
            if reading and reading.rows:
                track.vote(reading, self._alpr.plate(image, found, reading), image)
            self.visible.append(self._alpr.plate(image, found, Reading(*track.verdict(), {})))
            if time_s - track.first_s > self._settings.longest_wait_s:
                passages += self._report(track)
        return passages

    def finish(self) -> list[Passage]:
        """Ends every track, as at the end of the video."""
        passages = self._close(lambda _: True)
        self._recent.clear()
        return passages

    def _assign(self, image: np.ndarray, found: Detection, free: list[_Track]) -> tuple[_Track, Reading | None]:
        """Takes the plate's track out of `free`, or starts one. Place decides, unless the text plainly disagrees."""
        track, distance = _nearest(free, found, self._time_s)
        if track and distance > (1.0 if track.frames > 1 else 2.5):  # a new track's speed is not known yet
            track = None
        reading = None
        if not track or distance > 0.3 or track.weight < _SETTLED_VOTES or track.frames % _REREAD_EVERY == 0:
            reading = self._alpr.attempt(image, found, thorough=False)
            if track and (likeness := track.likeness(reading)) is not None and likeness < 0.4:
                track = None
            track = track or next((other for other in free if other.likeness(reading) == 1), None)
        if track:
            free.remove(track)
        else:
            self._tracks.append(track := _Track(found, self._time_s))
        return track, reading

    def _close(self, has_ended: Callable[[_Track], bool]) -> list[Passage]:
        ended = sorted(filter(has_ended, self._tracks), key=lambda track: track.first_s)
        self._tracks = [track for track in self._tracks if track not in ended]
        passages = [passage for track in ended for passage in self._report(track)]
        oldest = self._time_s - self._settings.memory_s - self._settings.longest_wait_s - self._settings.patience_s
        self._recent = {text: seen for text, seen in self._recent.items() if seen >= oldest}
        return passages

    def _report(self, track: _Track) -> list[Passage]:
        """The track's event, unless it is unread, already given, or the same vehicle after a moment out of sight."""
        rows, confidence = track.verdict()
        if not track.best or track.frames < self._settings.min_frames or confidence < self._settings.min_confidence:
            return []
        text = fold("".join(rows))
        repeat = track.reported or track.first_s - self._recent.get(text, -math.inf) <= self._settings.memory_s
        self._recent[text], track.reported = track.last_s, True
        _, plate, crop, best_s = track.best
        voted = dataclasses.replace(plate, rows=rows, confidence=confidence)
        return [] if repeat else [Passage(voted, crop, track.first_s, best_s, track.last_s, track.frames)]


def _nearest(tracks: list[_Track], found: Detection, time_s: float) -> tuple[_Track | None, float]:
    distances = ((track, track.distance(found, time_s)) for track in tracks)
    return min(distances, key=lambda pair: pair[1], default=(None, math.inf))
