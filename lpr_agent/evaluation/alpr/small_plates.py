"""Large frames with small plates: pyramidal search beside the first pass alone, and beside tiling."""

import dataclasses
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from lpr_agent.alpr import AlprSettings
from lpr_agent.alpr.detector import PlateDetector
from lpr_agent.alpr.labels import Label
from lpr_agent.detection import geometry
from lpr_agent.detection.candidates import Candidates, Detection
from lpr_agent.detection.geometry import Box
from lpr_agent.evaluation.alpr.scoring import Answer, Outcome, summarise, timed
from lpr_agent.images import load_image

SIZES = ((1920, 1080), (3840, 2160))
PLATE_WIDTHS = (30, 80)
TILE, TILE_OVERLAP = 300, 80

LabelledPhoto = tuple[Path, Label]


def scaled(photo: LabelledPhoto, plate_width: float) -> tuple[np.ndarray, Box]:
    """The photo at the scale that makes its plate so wide, and the plate's box in it."""
    path, label = photo
    assert label.box
    scale = plate_width / label.box[2]
    image = cv2.resize(
        load_image(path), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    )
    return image, geometry.box_of(geometry.corners_of(label.box) * scale)


def background(choose: random.Random, scenes: Sequence[Path], size: tuple[int, int]) -> np.ndarray:
    return cv2.resize(load_image(choose.choice(scenes)), size, interpolation=cv2.INTER_CUBIC)


def frames(
    photos: Sequence[LabelledPhoto], scenes: Sequence[Path], size: tuple[int, int], count: int
) -> Iterator[tuple[np.ndarray, list[Label]]]:
    """One to five photos, each in its own sixth of the frame and cut down to fit it."""
    choose = random.Random(size[0])
    cell = np.array(size) // (3, 2)
    for _ in range(count):
        frame, labels = background(choose, scenes, size), []
        for place in choose.sample(range(6), choose.randint(1, 5)):
            image, box = scaled(choose.choice(photos), choose.uniform(*PLATE_WIDTHS))
            extent = np.minimum(image.shape[1::-1], cell)
            centre = geometry.centre_of(box)
            x, y = np.clip(centre - extent * choose.uniform(0.3, 0.7), 0, image.shape[1::-1] - extent).astype(int)
            left, top = (cell * (place % 3, place // 3) + (cell - extent) * choose.random()).astype(int)
            frame[top : top + extent[1], left : left + extent[0]] = image[y : y + extent[1], x : x + extent[0]]
            labels.append(Label((box[0] - x + left, box[1] - y + top, box[2], box[3]), ()))
        yield frame, labels


def _tile_starts(length: int) -> list[int]:
    return [*range(0, length - TILE, TILE - TILE_OVERLAP), length - TILE]


def tiled(first_pass: PlateDetector, frame: np.ndarray) -> Candidates:
    found = Candidates(np.zeros((0, 4, 2)), np.zeros(0))
    for top in _tile_starts(frame.shape[0]):
        for left in _tile_starts(frame.shape[1]):
            tile = first_pass.search(frame[top : top + TILE, left : left + TILE])
            found += Candidates(tile.corners + np.array([left, top]), tile.scores)
    return found


def measure(
    settings: AlprSettings, photos: Sequence[LabelledPhoto], scenes: Sequence[Path], count: int
) -> Iterator[dict[str, Any]]:
    """Tiling is timed without the closer looks that its recall includes, which is in its favour."""
    first_pass = PlateDetector(dataclasses.replace(settings, pyramidal_search_enabled=False))
    methods: dict[str, Callable[[np.ndarray], list[Detection]]] = {
        "pyramid of features": PlateDetector(dataclasses.replace(settings, pyramid_scales="features")).detect,
        "pyramid of images": PlateDetector(dataclasses.replace(settings, pyramid_scales="image")).detect,
        "first pass alone": first_pass.detect,
    }
    for size in SIZES:
        outcomes: dict[str, list[Outcome]] = {name: [] for name in (*methods, "tiles")}
        for frame, labels in frames(photos, scenes, size, count):
            results = {name: timed(partial(detect, frame)) for name, detect in methods.items()}
            candidates, cpu_ms = timed(partial(tiled, first_pass, frame))
            results["tiles"] = first_pass.confirm(frame, candidates), cpu_ms
            for name, (detections, cpu_ms) in results.items():
                answers = [Answer(detection.box, "", 0.0) for detection in detections]
                outcomes[name].append(Outcome("", labels, answers, cpu_ms))
        summaries = {name: summarise(each) for name, each in outcomes.items()}
        for name, summary in summaries.items():
            yield {
                "frame": "{} x {}".format(*size),
                "method": name,
                **{key: summary[key] for key in ("plates", "found", "cpu_ms")},
                "share_of_tiles_time": round(summary["cpu_ms"] / summaries["tiles"]["cpu_ms"], 3),
            }
