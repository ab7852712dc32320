"""A robot's recordings, from a bag, a video or image files, as one series of frames and commands."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import load_image
from lpr_agent.motion import Command
from lpr_agent.reading.inputs import Kind, expand
from lpr_agent.reading.video import Video
from lpr_agent.vision.lens import Lens
from lpr_agent.yaml_files import load_yaml

_BAG_SUFFIXES = (".mcap", ".db3", ".bag")
_IMAGE_PERIOD_S = 0.1  # image files have no times of their own


@dataclass(frozen=True)
class Shot:
    time: float  # when it arrived
    stamp: float
    decode: Callable[[], np.ndarray]
    calibration: Lens | None = None


@dataclass(frozen=True)
class Commanded:
    time: float
    command: Command


def is_bag(path: Path) -> bool:
    return path.suffix.lower() in _BAG_SUFFIXES or (path / "metadata.yaml").is_file()


def events(words: Sequence[str], topic: str | None = None, with_camera_info: bool = True) -> Iterator[Shot | Commanded]:
    """`topic` picks among a bag's cameras."""
    images = itertools.count()
    for word in words:
        if is_bag(Path(word)):
            from lpr_agent.bringup.bags import bag_events

            yield from _naming(word, bag_events(Path(word), topic, with_camera_info))
            continue
        for source in expand([word]):
            if source.kind is Kind.IMAGE:
                time = next(images) * _IMAGE_PERIOD_S
                yield Shot(time, time, functools.partial(_load, source.address))
            elif source.kind is Kind.VIDEO:
                yield from _naming(source.name, _video_events(source))
            else:
                problem = "holds no images" if source.kind is Kind.EMPTY_FOLDER else "is live: record it first"
                raise LprError(f"{source.name} {problem}")


def load_calibration(path: Path) -> Lens | None:
    """From the YAML file that ROS's camera_calibration writes."""
    document = load_yaml(path)
    try:
        size = int(document["image_width"]), int(document["image_height"])
        matrix, distortion = (document[key]["data"] for key in ("camera_matrix", "distortion_coefficients"))
        return Lens.calibrated(*size, matrix, str(document.get("distortion_model", "plumb_bob")), distortion)
    except (KeyError, TypeError, ValueError, OverflowError):
        keys = "image_width, image_height, camera_matrix and distortion_coefficients"
        raise LprError(f"{path}: not a camera calibration, which has {keys}") from None
    except LprError as error:
        raise LprError(f"{path}: {error}") from None


def _video_events(source: Any) -> Iterator[Shot]:
    for rgb, time in Video(source, notify=print).frames():
        yield Shot(time, time, functools.partial(np.asarray, rgb))


def _load(name: str) -> np.ndarray:
    try:
        return load_image(Path(name))
    except LprError as error:
        raise LprError(f"{name}: {error}") from None


def _naming(name: str, series: Iterator[Shot | Commanded]) -> Iterator[Shot | Commanded]:
    try:
        yield from series
    except LprError as error:
        raise LprError(f"{name}: {error}") from None
