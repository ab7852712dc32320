"""Reads a folder of images for each class, and keeps only the patch that is needed of each."""

import contextlib
import dataclasses
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import load_image
from lpr_agent.media import Folder, images_under
from lpr_agent.vehicles.features import DESCRIPTORS, describe
from lpr_agent.vehicles.framing import PlateFinder, cut_patch, main_plate

MAX_IMAGES = 20_000
MAX_CLASSES = 500
MIN_IMAGES = 4  # of a class
MIN_PREFIXES = 4  # fewer cannot be split twice over

_PREFIX = re.compile(r"\d+-")
_TRIED_FOR_PLATES = 40
_ENOUGH_PLATES = 0.8


@dataclasses.dataclass(frozen=True)
class Photos:
    classes: tuple[str, ...]
    framing: str
    files: list[Path]
    patches: list[np.ndarray]
    labels: np.ndarray
    groups: np.ndarray  # the images of one group are never parted by a fold
    by_prefix: bool
    unframed: list[tuple[Path, int]]  # images in which no plate was found, and their labels
    unreadable: int

    def features(self, descriptors: Iterable[str] = DESCRIPTORS) -> np.ndarray:
        """By image, then as it is and mirrored."""
        return np.array([[describe(view, descriptors) for view in (patch, patch[:, ::-1])] for patch in self.patches])


def read_photos(folder: Path, framing: str, find_plates: PlateFinder, warn: Callable[[str], None]) -> Photos:
    """Whatever is left out is named in a warning."""
    listed = _listing(folder)
    if framing == "auto":
        framing = _suitable_framing([file for file, _ in listed], find_plates)
    kept: dict[bytes, tuple[Path, str, np.ndarray]] = {}
    unframed, unreadable = [], 0
    for file, name in listed:
        try:
            image = load_image(file)
        except LprError as error:
            warn(f"{file}: {error}")
            unreadable += 1
            continue
        patch = cut_patch(image, framing, main_plate(image, find_plates) if framing == "plate" else None)
        if patch is None:
            warn(f"{file}: no plate was found to frame the vehicle by")
            unframed.append((file, name))
        elif (original := kept.setdefault(patch.tobytes(), (file, name, patch))[0]) != file:
            warn(f"{file}: left out, as a copy of {original}")
    counts = Counter(name for _, name, _ in kept.values())
    numbers: dict[str, int] = {}
    for name in dict.fromkeys(name for _, name in listed):
        if counts[name] >= MIN_IMAGES:
            numbers[name] = len(numbers)
        else:
            warn(f"the class {name} is left out: it needs {MIN_IMAGES} usable images, and has {counts[name]}")
    if len(numbers) < 2:
        raise LprError(f"{folder} needs two or more classes with {MIN_IMAGES} usable images each")
    files, names, patches = map(list, zip(*(entry for entry in kept.values() if entry[1] in numbers), strict=True))
    labels = np.array([numbers[name] for name in names])
    missed = [(file, numbers[name]) for file, name in unframed if name in numbers]
    return Photos(tuple(numbers), framing, files, patches, labels, *_groups(files, labels, warn), missed, unreadable)


def _listing(folder: Path) -> list[tuple[Path, str]]:
    """Each image, and the name of its class."""
    if not folder.is_dir():
        raise LprError(f"no folder at {folder}")
    folders = _subfolders(folder)
    if [each.name for each in folders] == ["images"]:
        folders = _subfolders(folders[0])
    listed: list[tuple[Path, str]] = []
    for each in folders:
        listed += [(path, each.name) for path in images_under(each)]
        if len(listed) > MAX_IMAGES:
            raise LprError(f"{folder} holds more than the limit of {MAX_IMAGES:,} images")
    classes = len({name for _, name in listed})
    if classes < 2:
        raise LprError(f"{folder} must hold a folder of images for each class, and two classes or more")
    if classes > MAX_CLASSES:
        raise LprError(f"{folder} holds more than the limit of {MAX_CLASSES} classes")
    return listed


def _subfolders(folder: Path) -> list[Path]:
    entries, listing = sorted(folder.iterdir()), Folder(folder)
    classes = [each for each in entries if each.is_dir() and not each.name.startswith((".", "__"))]
    for stray in sorted(set(entries) - set(classes)):
        listing.pass_over(stray, "not a class's folder")
    listing.name_passed_over()
    return classes


def _suitable_framing(files: list[Path], find_plates: PlateFinder) -> str:
    has_plate = []
    for file in files[:: -(-len(files) // _TRIED_FOR_PLATES)]:
        with contextlib.suppress(LprError):  # reported when all are read
            has_plate.append(main_plate(load_image(file), find_plates) is not None)
    return "plate" if sum(has_plate) >= _ENOUGH_PLATES * len(has_plate) else "whole"


def _groups(files: list[Path], labels: np.ndarray, warn: Callable[[str], None]) -> tuple[np.ndarray, bool]:
    """Names that start with one number and a hyphen go together, unless that leaves most classes in one piece."""
    prefixes = [_PREFIX.match(file.name) for file in files]
    if any(prefixes):
        keys = [prefix[0] if prefix else str(index) for index, prefix in enumerate(prefixes)]
        groups = np.unique(keys, return_inverse=True)[1]
        pieces = Counter(label for label, _ in set(zip(labels, groups, strict=True)))
        if len(set(keys)) >= MIN_PREFIXES and sum(count > 1 for count in pieces.values()) > len(pieces) / 2:
            return groups, True
        warn("the file names have too few prefixes to split by, so each image counts as a vehicle of its own")
    return np.arange(len(files)), False
