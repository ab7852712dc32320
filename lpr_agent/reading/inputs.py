"""Sorts the command's inputs into images, video files, cameras and streams."""

import dataclasses
import enum
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from lpr_agent.media import IMAGE_SUFFIXES, VIDEO_SUFFIXES, Folder, Medium, identify
from lpr_agent.reading.addresses import is_address, without_secrets

CAMERA_RESOLUTION = (1920, 1080)


class Kind(enum.Enum):
    IMAGE = enum.auto()
    VIDEO = enum.auto()
    CAMERA = enum.auto()
    STREAM = enum.auto()
    UNUSABLE = enum.auto()


@dataclasses.dataclass(frozen=True)
class Input:
    kind: Kind
    name: str  # safe to show
    address: str = dataclasses.field(repr=False)  # may hold a password
    problem: str = ""  # of one that is unusable
    resolution: tuple[int, int] = CAMERA_RESOLUTION  # to ask of a camera


class Inputs:
    """Lists them all at once, so that nothing that the command writes appears among them."""

    def __init__(self, words: Iterable[str], from_folders: Collection[Medium] = tuple(Medium)) -> None:
        self._from_folders = from_folders
        self._folders: list[Folder] = []
        self._streams: list[str] = []
        self._sources = [source for word in words for source in self._expand(word)]

    def __iter__(self) -> Iterator[Input]:
        return iter(self._sources)

    def name_passed_over(self) -> None:
        for folder in self._folders:
            folder.name_passed_over()

    def _expand(self, word: str) -> list[Input]:
        if is_address(word) or _may_be_address(word):
            self._streams.append(name := without_secrets(word))
            count = self._streams.count(name)
            return [Input(Kind.STREAM, name if count == 1 else f"{name} #{count}", word)]
        if re.fullmatch(r"[0-9]{1,2}", word) and not Path(word).exists():
            return [Input(Kind.CAMERA, word, f"/dev/video{int(word)}")]
        if re.fullmatch(r"/dev/video\d+", os.path.realpath(word)):
            return [Input(Kind.CAMERA, word, word)]
        if not os.path.isdir(word):  # noqa: PTH112 - Path.is_dir raises for some names
            return [_file(word, identify(Path(word)))]
        self._folders.append(folder := Folder(Path(word)))
        found = [_file(str(path), medium) for path, medium in folder.media(self._from_folders)]
        found += [Input(Kind.UNUSABLE, str(path), str(path), cause) for path, cause in folder.unopened.items()]
        wanted = "images or videos" if Medium.VIDEO in self._from_folders else "images"
        return found or [Input(Kind.UNUSABLE, word, word, f"the folder holds no {wanted}")]


def _may_be_address(word: str) -> bool:
    """Such as one that has lost both its scheme and its @."""
    named_as_media = Path(word).suffix.lower() in IMAGE_SUFFIXES | VIDEO_SUFFIXES
    in_a_host = ":" in (folder := str(Path(word).parent)) and not os.path.lexists(folder)
    return bool(re.search("[:@=]", word)) and (in_a_host or not named_as_media) and not os.path.lexists(word)


def _file(name: str, medium: Medium | None) -> Input:
    return Input(Kind.VIDEO if medium is Medium.VIDEO else Kind.IMAGE, name, name)
