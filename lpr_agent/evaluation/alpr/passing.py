"""720p video of photos that move through the frame, with blur and noise: events, votes, speed and memory."""

import dataclasses
import itertools
import random
import resource
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from lpr_agent.alpr import Alpr, Passage, PlateTracker
from lpr_agent.detection.geometry import Box, iou
from lpr_agent.evaluation.alpr.scoring import FOUND_IOU, same_text, share, timed
from lpr_agent.evaluation.alpr.small_plates import LabelledPhoto, background, scaled
from lpr_agent.reading.film import Film
from lpr_agent.reading.inputs import Input, Kind
from lpr_agent.reading.video import Video

SIZE, RATE = (1280, 720), 30.0
_PLATE_WIDTHS = (70, 150)
_CROSSING_FRAMES = (35, 60)
_EXPOSURE = 0.1  # of the time between frames, which smears a plate by 2 to 4 px
_NOISE = 5.0
_MPEG4 = {"qmin": "3", "qmax": "3", "g": "12"}
_SINGLE_READ_EVERY = 5  # frames


@dataclasses.dataclass
class Crossing:
    text: str
    boxes: dict[int, Box] = dataclasses.field(default_factory=dict)  # by frame, wherever the plate is
    found: bool = False
    single_reads: list[bool] = dataclasses.field(default_factory=list)

    def owns(self, passage: Passage) -> bool:
        box = self.boxes.get(round(passage.best_s * RATE))
        return box is not None and iou(box, passage.plate.box) > 0.1


def film_crossings(film: Film, photos: Sequence[LabelledPhoto], scenes: Sequence[Path], frames: int) -> list[Crossing]:
    """Photos cross one after another, each from one side to the other, until the film has that many frames."""
    choose, crossings, frame = random.Random(0), list[Crossing](), 0
    backdrop = background(choose, scenes, SIZE)
    grain = np.random.default_rng(0).normal(128, _NOISE, (SIZE[1] + 64, SIZE[0] + 64, 3)).round().astype(np.uint8)
    for photo in itertools.cycle(choose.sample(photos, len(photos))):
        if frame >= frames:
            break
        image, box = scaled(photo, choose.uniform(*_PLATE_WIDTHS))
        ends = [(x, choose.uniform(150, 520)) for x in choose.sample([-box[2] - 60, SIZE[0] + 60], 2)]
        path = np.linspace(ends[0], ends[1], choose.randint(*_CROSSING_FRAMES))
        image = cv2.blur(image, (max(round(abs(path[1, 0] - path[0, 0]) * _EXPOSURE), 1), 1))
        crossings.append(Crossing(photo[1].text))
        for x, y in path.tolist():
            shift = np.array([[1, 0, x - box[0]], [0, 1, y - box[1]]])
            scene = cv2.warpAffine(image, shift, SIZE, backdrop.copy(), borderMode=cv2.BORDER_TRANSPARENT)
            left, top = choose.randrange(64), choose.randrange(64)
            film.add(
                cv2.addWeighted(scene, 1, grain[top : top + SIZE[1], left : left + SIZE[0]], 1, -128), frame / RATE
            )
            crossings[-1].boxes[frame] = (x, y, box[2], box[3])
            frame += 1
    film.close()
    return crossings


def _resident_mb() -> float:
    return round(int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6, 1)


def measure(
    alpr: Alpr, photos: Sequence[LabelledPhoto], scenes: Sequence[Path], frames: int
) -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "passing.mp4"
        crossings = film_crossings(Film(path, RATE, "mpeg4", _MPEG4), photos, scenes, frames)
        schedule = [(crossing, box) for crossing in crossings for box in crossing.boxes.values()]
        video, tracker = Video(Input(Kind.VIDEO, path.name, str(path)), print).frames(), PlateTracker(alpr)
        passages, cpu_ms, memory = [], 0.0, []
        for index, (crossing, box) in enumerate(schedule):
            (image, time_s), decoding_ms = timed(partial(next, video))
            ended, tracking_ms = timed(partial(tracker.update, image, time_s))
            passages += [dataclasses.replace(passage, crop=np.empty(0)) for passage in ended]
            cpu_ms += decoding_ms + tracking_ms
            crossing.found |= any(iou(plate.box, box) >= FOUND_IOU for plate in tracker.visible)
            if index % _SINGLE_READ_EVERY == 0 and 0 < box[0] < SIZE[0] - box[2]:
                crossing.single_reads.append(any(same_text(plate.text, crossing.text) for plate in alpr.read(image)))
            memory.append(_resident_mb())
        passages += tracker.finish()
        video.close()
    found = [(crossing, list(filter(crossing.owns, passages))) for crossing in crossings if crossing.found]
    yield {
        "frames": len(schedule),
        "plates": len(crossings),
        "found": share([crossing.found for crossing in crossings]),
        "one_event": share([len(events) == 1 for _, events in found]),
        "other_events": len(passages) - sum(len(events) for _, events in found),
        "voted_right": share(
            [any(same_text(e.plate.text, crossing.text) for e in events) for crossing, events in found]
        ),
        "single_right": share([share(crossing.single_reads) or 0.0 for crossing, _ in found]),
        "frames_per_cpu_second": round(1000 * len(schedule) / cpu_ms, 1),
        "mb_after_a_tenth": memory[len(memory) // 10],
        "mb_at_the_end": memory[-1],
    }
