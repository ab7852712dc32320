"""What `vehicle`, `train vehicles` and `eval vehicles` share."""

import argparse
import contextlib
import importlib.util
import itertools
from collections.abc import Callable, Iterator

import numpy as np
from rich.console import Console

from lpr_agent.alpr import AlprSettings
from lpr_agent.alpr.detector import PlateDetector
from lpr_agent.errors import LprError, UsageError
from lpr_agent.reading.outputs import warn
from lpr_agent.training.vehicles.photos import Photos, read_photos
from lpr_agent.training.vehicles.settings import TypeTrainingSettings
from lpr_agent.vehicles.framing import PlateFinder

FOLDER_HELP = "a folder that holds a folder of images for each class"

_LIBRARIES = {"sklearn": "scikit-learn", "matplotlib": "matplotlib"}


def plate_finder() -> PlateFinder:
    """The ALPR's detector. The plate that matters is large, so the first pass is enough."""
    detector = PlateDetector(AlprSettings(pyramidal_search_enabled=False))
    return lambda image: [found.corners for found in detector.detect(image)]


def add_training_options(parser: argparse.ArgumentParser) -> None:
    for name, spec, default in TypeTrainingSettings().parameters():
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=type(default),
            default=default,
            metavar="|".join(spec.choices) or ("N" if isinstance(default, int) else "SHARE"),
            help=f"{spec.description} ({default})",
        )


def training_settings(arguments: argparse.Namespace) -> TypeTrainingSettings:
    defaults = TypeTrainingSettings()
    try:
        return defaults.updated({name: getattr(arguments, name) for name, _, _ in defaults.parameters()})
    except LprError as error:
        raise UsageError(str(error)) from None


def training_photos(arguments: argparse.Namespace) -> Photos:
    """Checks first that they can be trained on."""
    if missing := [name for module, name in _LIBRARIES.items() if importlib.util.find_spec(module) is None]:
        raise LprError(f"learning vehicle types needs {' and '.join(missing)}: pip install 'lpr_agent[vehicles]'")
    with Console(stderr=True).status("reading the images"):
        return read_photos(arguments.folder, arguments.framing, plate_finder(), warn)


@contextlib.contextmanager
def fitting_progress() -> Iterator[Callable[[], None]]:
    """Gives the function to call after each fit."""
    fitted = itertools.count(1)
    with Console(stderr=True).status("fitting cascades") as status:
        yield lambda: status.update(f"fitting cascades: {next(fitted)} done")


def percent(share: float | None) -> str:
    return "-" if share is None or np.isnan(share) else f"{share:.1%}"


def fail_if_unreadable(photos: Photos) -> None:
    if photos.unreadable:
        raise LprError(f"{photos.unreadable} of the images could not be opened; the rest were used")
