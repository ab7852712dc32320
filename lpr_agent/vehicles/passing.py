"""Follows parked vehicles past a side camera, and gives one sighting of each."""

import dataclasses
import math
import uuid
from time import thread_time

import cv2
import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.detection.geometry import Box
from lpr_agent.encoding import encode
from lpr_agent.vehicles.inspection import Inspector
from lpr_agent.vehicles.lettering import PlateVote, Reader, read_bay
from lpr_agent.vehicles.settings import PassingSettings
from lpr_agent.vehicles.sighting import Sighting

_ABREAST = 0.15  # of the image's width, from its middle to a vehicle's
_LEAST_WIDTH = 0.15  # of the image's width; a narrower vehicle abreast is beyond the kerb
_SAME_VEHICLE = 0.15  # overlap from one frame to the next
_PICTURE_WIDTH = 640


@dataclasses.dataclass
class _Track:
    box: Box
    seen: float
    plate: PlateVote = dataclasses.field(default_factory=PlateVote)
    bay: str | None = None
    off_middle: float = _ABREAST
    best: tuple[np.ndarray, Box, float] | None = None  # the frame in which it was most nearly abreast
    abreast_since: float = math.inf
    given: bool = False
    cpu_s: float = 0.0


class PassingVehicles:
    def __init__(
        self,
        inspector: Inspector,
        read: Reader,
        settings: PassingSettings | None = None,
        read_sign: Reader | None = None,
    ) -> None:
        """Without `read_sign`, the bays' signs are read as plates are."""
        self._inspector, self._read, self._settings = inspector, read, settings or PassingSettings()
        self._read_sign = read_sign or read
        self._tracks: list[_Track] = []
        self._time = -math.inf

    @property
    def boxes(self) -> list[Box]:
        """Of the vehicles in the last frame."""
        return [track.box for track in self._tracks if track.seen == self._time]

    def update(self, image: np.ndarray, time: float) -> list[Sighting]:
        # After a break in the frames, a vehicle in the same place in the image need not be the same vehicle.
        sightings = self._close([t for t in self._tracks if not 0 <= time - t.seen <= self._settings.patience_s])
        self._time, free = time, list(self._tracks)
        for box in self._inspector.vehicles(image, thorough=False):
            track = max(free, key=lambda track: geometry.iou(track.box, box), default=None)
            if track and geometry.iou(track.box, box) >= _SAME_VEHICLE:
                free = [other for other in free if other is not track]
            else:
                self._tracks.append(track := _Track(box, time))
            track.box, track.seen = box, time
            if not track.given:
                self._observe(track, image)
            if time - track.abreast_since >= self._settings.longest_wait_s:
                sightings += self._give(track)
        return sightings

    def finish(self) -> list[Sighting]:
        return self._close(self._tracks)

    def _close(self, tracks: list[_Track]) -> list[Sighting]:
        self._tracks = [track for track in self._tracks if all(track is not other for other in tracks)]
        return [sighting for track in tracks for sighting in self._give(track)]

    def _observe(self, track: _Track, image: np.ndarray) -> None:
        began = thread_time()
        track.plate.look(image, track.box, self._read)
        off_middle = abs(geometry.centre_of(track.box)[0] / image.shape[1] - 0.5)
        if off_middle < _ABREAST and is_at_kerb(track.box, image):
            track.abreast_since = min(track.abreast_since, track.seen)
            track.bay = track.bay or read_bay(image, track.box, self._settings.bay_prefix, self._read_sign)
            if off_middle < track.off_middle:
                track.off_middle, track.best = off_middle, (image.copy(), track.box, track.seen)
        track.cpu_s += thread_time() - began

    def _give(self, track: _Track) -> list[Sighting]:
        if track.best is None:
            return []
        (image, box, stamp), plate = track.best, track.plate
        began = thread_time()
        track.best, track.given = None, True
        seen = self._inspector.inspect(image, box)
        pictures = {
            "vehicle": geometry.cut_out(image, geometry.box_of(geometry.grown(geometry.corners_of(box), 0.04, 0.08))),
            "wheels": np.hstack(seen.crops) if seen.crops else None,
            "plate": plate.pictures.get(plate.text or ""),
        }
        jpegs = {name: _jpeg(picture) for name, picture in pictures.items() if picture is not None}
        cpu_ms = 1000 * (track.cpu_s + thread_time() - began)
        return [
            Sighting(uuid.uuid4().hex, stamp, seen.look, track.bay, plate.text, plate.sure, seen.colour, jpegs, cpu_ms)
        ]


def is_at_kerb(vehicle: Box, image: np.ndarray) -> bool:
    return vehicle[2] >= _LEAST_WIDTH * image.shape[1]


def _jpeg(picture: np.ndarray) -> bytes:
    height, width = picture.shape[:2]
    if width > _PICTURE_WIDTH:
        picture = geometry.shrunk(picture, (_PICTURE_WIDTH, max(height * _PICTURE_WIDTH // width, 1)))
    return encode(picture, ".jpg", cv2.IMWRITE_JPEG_QUALITY, 85)
