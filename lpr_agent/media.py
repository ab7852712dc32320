"""Tells images from videos, and finds all of them under a folder."""

import enum
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from lpr_agent import images
from lpr_agent.errors import LprError
from lpr_agent.notices import warn

# A file with one of these names that cannot be read is an error. Any other file is known by its content.
IMAGE_SUFFIXES = {
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg", ".jxl", ".pgm"),
    *(".png", ".ppm", ".tif", ".tiff", ".webp"),
}
VIDEO_SUFFIXES = {
    *(".264", ".265", ".3gp", ".asf", ".avi", ".dav", ".flv", ".h264", ".h265", ".hevc", ".m2ts", ".m4v", ".mjpeg"),
    *(".mjpg", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".ogv", ".ts", ".webm", ".wmv", ".y4m"),
}
_MOST_NAMED = 20  # of the files that share a suffix and a reason


class Medium(enum.Enum):
    IMAGE = "an image"
    VIDEO = "a video"


def identify(path: Path) -> Medium | None:
    suffix = path.suffix.lower()
    if suffix in VIDEO_SUFFIXES:
        return Medium.VIDEO
    if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for some names; a pipe can be read only once
        if images.is_image(path):
            return Medium.IMAGE
        if not _is_text(path):
            from lpr_agent import ffmpeg

            if (moving := ffmpeg.holds_video(path)) is not None:
                return Medium.VIDEO if moving else Medium.IMAGE
    return Medium.IMAGE if suffix in IMAGE_SUFFIXES else None


def _is_text(path: Path) -> bool:
    """Labels, notes and playlists lie beside many images, and FFmpeg is slow to rule them out."""
    try:
        with path.open("rb") as file:
            start = file.read(1024)
    except OSError:
        return False
    return start.isascii() and b"\0" not in start


class Folder:
    """Everything under a folder, to any depth, through links and in order of name. What is left out is remembered."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._passed_over: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
        self.unopened: dict[Path, str] = {}  # folders, each with the cause

    def files(self) -> Iterator[Path]:
        entered = set(self.path.resolve().parents)
        waiting = [self.path]
        while waiting:
            path = waiting.pop()
            if path != self.path and path.name.startswith("."):
                self.pass_over(path, "hidden")
            elif not os.path.isdir(path):  # noqa: PTH112
                yield path
            elif (real := path.resolve()) in entered:
                self.pass_over(path, "a second way to the same folder")
            else:
                entered.add(real)
                try:
                    waiting += sorted(path.iterdir(), reverse=True)
                except OSError as error:
                    self.unopened[path] = error.strerror or str(error)

    def media(self, wanted: Collection[Medium] = tuple(Medium)) -> Iterator[tuple[Path, Medium]]:
        for path in self.files():
            if os.path.exists(path) and not path.is_file():  # noqa: PTH110
                self.pass_over(path, "a pipe or a device")
            elif (medium := identify(path)) and medium in wanted:
                yield path, medium
            elif not os.access(path, os.R_OK):
                self.pass_over(path, "unreadable")
            else:
                self.pass_over(path, medium.value if medium else "neither an image nor a video")

    def pass_over(self, path: Path, reason: str) -> None:
        self._passed_over[reason][path.suffix.lower()].append(path.relative_to(self.path))

    def name_passed_over(self) -> None:
        """One line for each reason."""
        for reason, by_suffix in self._passed_over.items():
            names = []
            for suffix, paths in by_suffix.items():
                names += [str(path) for path in paths[:_MOST_NAMED]]
                if len(paths) > _MOST_NAMED:
                    names.append(f"{len(paths) - _MOST_NAMED:,} more {suffix}".strip())
            warn(f"{self.path}: passed over {sum(map(len, by_suffix.values())):,} ({reason}): {', '.join(names)}")


def images_under(path: Path) -> list[Path]:
    """What to give `load_image` for every picture under the folder. All else is named in a warning."""
    if not path.is_dir():
        raise LprError(f"no folder at {path}")
    folder = Folder(path)
    found = [page for file, _ in folder.media([Medium.IMAGE]) for page in images.page_paths(file)]
    for unopened, cause in folder.unopened.items():
        raise LprError(f"{unopened}: {cause}")
    folder.name_passed_over()
    return found


def name_unlabelled(path: Path, labelled: Iterable[Path]) -> None:
    """Warns of the images under the folder that its labels leave out."""
    left_out, known = Folder(path), set(map(os.path.realpath, labelled))
    for file in Folder(path).files():
        if file.suffix.lower() in IMAGE_SUFFIXES and os.path.realpath(file) not in known:
            left_out.pass_over(file, "no row in labels.csv")
    left_out.name_passed_over()
