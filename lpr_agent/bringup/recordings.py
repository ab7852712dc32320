"""A robot's recordings, from a bag, a video or image files, as one series of frames and commands."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import load_named_image, page_paths
from lpr_agent.motion import Command
from lpr_agent.notices import warn
from lpr_agent.reading.addresses import is_address
from lpr_agent.reading.inputs import Input, Inputs, Kind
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
        if is_bag(Path(word)) and not is_address(word):
            from lpr_agent.bringup.bags import bag_events

            yield from _naming(word, bag_events(Path(word), topic, with_camera_info))
            continue
        sources = Inputs([word])
        sources.name_passed_over()
        for source in sources:
            if source.kind is Kind.IMAGE:
                for page in page_paths(Path(source.address)):
                    time = next(images) * _IMAGE_PERIOD_S
                    yield Shot(time, time, functools.partial(load_named_image, page))
            elif source.kind is Kind.VIDEO:
                yield from _naming(source.name, _video_events(source))
            else:
                raise LprError(f"{source.name}: {source.problem or 'not a file: a live source must be recorded first'}")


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


def _video_events(source: Input) -> Iterator[Shot]:
    from lpr_agent.reading.video import Video  # a bag needs no FFmpeg

    for rgb, time in Video(source, warn).frames():
        yield Shot(time, time, functools.partial(np.asarray, rgb))


def _naming(name: str, series: Iterator[Shot | Commanded]) -> Iterator[Shot | Commanded]:
    try:
        yield from series
    except LprError as error:
        raise LprError(f"{name}: {error}") from None
