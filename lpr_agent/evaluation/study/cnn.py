"""The ALPR's CNN detector, trained from nothing on one set of frames alone.

The shipped weights have seen night and rain, so they cannot be the starting point of a generic detector.
"""

import dataclasses
import tempfile
from functools import partial
from pathlib import Path

import cv2
import keras
import numpy as np

from lpr_agent.alpr import AlprSettings
from lpr_agent.alpr.detector import PlateDetector
from lpr_agent.detection import geometry
from lpr_agent.evaluation.study.frames import Frames
from lpr_agent.evaluation.study.trials import Effort
from lpr_agent.training import fitting, networks
from lpr_agent.training.alpr import objectives, packaging
from lpr_agent.training.targets import Truth, target_of

_SIDE = 128
_BATCH = 8
_MOST_CROPS = 4000
_PLATE_WIDTHS = (16, 110)  # in a crop
_LEARNING_RATE = 3e-3


def train_cnn(frames: Frames, settings: AlprSettings, effort: Effort) -> PlateDetector:
    keras.utils.set_random_seed(effort.seed)
    random = np.random.default_rng(effort.seed)
    images, targets = _crops(frames, min(effort.cnn_steps * _BATCH, _MOST_CROPS), random)
    stem, coarse, fine = parts = networks.plate_detector()
    trainer, warm_up = objectives.detector_trainer(stem, coarse, fine, _SIDE), effort.cnn_steps // 20 + 1
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, max(effort.cnn_steps - warm_up, 1), warmup_target=_LEARNING_RATE, warmup_steps=warm_up
    )
    trainer.compile(fitting.adamw(rate), partial(objectives.detector_loss, side=_SIDE))
    for batch in random.integers(len(images), size=(effort.cnn_steps, _BATCH)):
        trainer.train_on_batch(images[batch], targets[batch])
    with tempfile.TemporaryDirectory() as scratch:
        packaging.export_detector(parts, Path(scratch), images[:4].astype(np.float32))
        return PlateDetector(dataclasses.replace(settings, networks=scratch, precision="float32"))


def _crops(frames: Frames, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Shifted, scaled and mirrored, but with no generated plates, light or weather. Three in five show a plate."""
    images, targets = [], []
    for frame in frames:
        image, boxes = frame.image(), frame.boxes
        for _ in range(-(-count // len(frames))):
            centre, zoom = random.uniform(0, image.shape[1::-1]), 5 ** random.random()
            if len(boxes) and random.random() < 0.6:
                box, width = random.choice(boxes), np.exp(random.uniform(*np.log(_PLATE_WIDTHS)))
                zoom = box[2] / width
                centre = (
                    box[:2] + box[2:] / 2 + zoom * random.uniform(-1, 1, 2) * (_SIDE - np.array([width, width / 2])) / 2
                )
            size = zoom * _SIDE * np.array([1, random.uniform(0.85, 1.15)])
            view = (geometry.corners_of((0, 0, 1, 1)) - 0.5) * size * (random.choice([1, -1]), 1) + centre
            to_crop = cv2.getPerspectiveTransform(view.astype(np.float32), geometry.corners_of((0, 0, _SIDE, _SIDE)))
            placed = [
                geometry.box_of(cv2.perspectiveTransform(geometry.corners_of(tuple(box))[None], to_crop)[0])
                for box in boxes
            ]
            images.append(geometry.rectify(image, view, (_SIDE, _SIDE), smooth=False))
            targets.append(target_of([(geometry.corners_of(box), Truth.CORNERS) for box in placed], (_SIDE, _SIDE)))
    return np.array(images), np.array(targets)
