"""Follows plates through video and votes on their text, so that one passing vehicle gives one event."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from lpr_agent.alpr.decoding import fold
from lpr_agent.alpr.pipeline import Alpr, Plate
from lpr_agent.alpr.reader import Reading
from lpr_agent.alpr.settings import TrackingSettings
from lpr_agent.alpr.track import Track
from lpr_agent.detection.candidates import Detection

_SETTLED_VOTES = 4.0
_REREAD_EVERY = 5  # frames, once a track's vote is settled
_LONG_GAP_S = 0.2  # after which a plate is always read again, and there is time to be thorough
_BEYOND_DOUBT = 0.95


@dataclasses.dataclass(frozen=True)
class Passage:
    """One vehicle's plate, from its first frame to its last."""

    plate: Plate  # the voted text, at its place in the best frame
    crop: np.ndarray  # from the best frame
    first_s: float
    best_s: float
    last_s: float
    frames: int

    def record(self) -> dict[str, Any]:
        """As JSON."""
        times = {"time_s": self.best_s, "first_s": self.first_s, "last_s": self.last_s}
        return {key: round(value, 3) for key, value in times.items()} | {
            "frames": self.frames,
            "plates": [self.plate.record()],
        }


class PlateTracker:
    """Give it each frame in turn, then call `finish`."""

    def __init__(self, alpr: Alpr, settings: TrackingSettings | None = None) -> None:
        self._alpr, self._settings = alpr, settings or TrackingSettings()
        self._tracks: list[Track] = []
        self._recent: dict[str, float] = {}  # when each reported text was last in view
        self._time_s, self._gap_s = -math.inf, math.inf
        self.visible: list[Plate] = []  # in the latest frame

    def update(self, image: np.ndarray, time_s: float) -> list[Passage]:
        """The passages that have ended by this frame."""
        passages = self.finish() if time_s < self._time_s else []  # the clock was reset
        self._gap_s = abs(time_s - self._time_s)
        passages += self.wait(time_s)
        detections = self._alpr.detect(image)
        free = list(self._tracks)
        for found in sorted(detections, key=lambda found: _nearest(self._tracks, found, time_s)[1]):
            track, reading = self._assign(image, found, free)
            track.move(found, time_s)
            if reading and reading.rows:
                track.vote(reading, self._alpr.plate(image, found, reading), image)
            self.visible.append(self._alpr.plate(image, found, reading or Reading(*track.verdict(), {})))
            if time_s - track.first_s > self._settings.longest_wait_s:
                passages += self._report(track)
        return passages

    def wait(self, time_s: float) -> list[Passage]:
        """Lets time pass without a frame, so that a stream that is down holds back no event."""
        self._time_s, self.visible = time_s, []
        return self._close(lambda track: time_s - track.last_s > self._settings.patience_s)

    def finish(self) -> list[Passage]:
        """Ends every track, as at the end of the video."""
        passages = self._close(lambda _: True)
        self._recent.clear()
        return passages

    def _assign(self, image: np.ndarray, found: Detection, free: list[Track]) -> tuple[Track, Reading | None]:
        """Takes the plate's track out of `free`, or starts one. Place decides, unless the text plainly disagrees."""
        track, distance = _nearest(free, found, self._time_s)
        if track and distance > (1.0 if track.frames > 1 else 2.5):  # a new track's speed is not known yet
            track = None
        reading, slow = None, self._gap_s > _LONG_GAP_S
        if slow or not track or distance > 0.3 or track.weight < _SETTLED_VOTES or track.frames % _REREAD_EVERY == 0:
            reading = self._alpr.attempt(image, found, thorough=slow)
            if track and (likeness := track.likeness(reading)) is not None and likeness < 0.4:
                track = None
            track = track or next((other for other in free if other.likeness(reading) == 1), None)
        if track:
            free.remove(track)
        else:
            self._tracks.append(track := Track(found, self._time_s))
        return track, reading

    def _close(self, has_ended: Callable[[Track], bool]) -> list[Passage]:
        ended = sorted(filter(has_ended, self._tracks), key=lambda track: track.first_s)
        self._tracks = [track for track in self._tracks if track not in ended]
        passages = [passage for track in ended for passage in self._report(track)]
        oldest = self._time_s - self._settings.memory_s - self._settings.longest_wait_s - self._settings.patience_s
        self._recent = {text: seen for text, seen in self._recent.items() if seen >= oldest}
        return passages

    def _report(self, track: Track) -> list[Passage]:
        """The track's event, unless it is unread, already given, or the same vehicle after a moment out of sight."""
        rows, confidence = track.verdict()
        glimpsed = track.frames < self._settings.min_frames and confidence < _BEYOND_DOUBT
        if not track.best or glimpsed or not rows or confidence < self._alpr.settings.min_confidence:
            return []
        text = fold("".join(rows))
        repeat = track.reported or track.first_s - self._recent.get(text, -math.inf) <= self._settings.memory_s
        self._recent[text], track.reported = track.last_s, True
        _, plate, crop, best_s = track.best
        voted = dataclasses.replace(plate, rows=rows, confidence=confidence)
        return [] if repeat else [Passage(voted, crop, track.first_s, best_s, track.last_s, track.frames)]


def _nearest(tracks: list[Track], found: Detection, time_s: float) -> tuple[Track | None, float]:
    distances = ((track, track.distance(found, time_s)) for track in tracks)
    return min(distances, key=lambda pair: pair[1], default=(None, math.inf))
