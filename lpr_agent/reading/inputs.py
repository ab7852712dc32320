"""Sorts the command's inputs into images, video files, cameras and streams."""

import dataclasses
import enum
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lpr_agent import images

VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".ts", ".mts", ".wmv"})
STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https")


class Kind(enum.Enum):
    IMAGE = enum.auto()
    VIDEO = enum.auto()
    CAMERA = enum.auto()
    STREAM = enum.auto()
    EMPTY_FOLDER = enum.auto()


@dataclasses.dataclass(frozen=True)
class Input:
    kind: Kind
    name: str  # safe to show
    address: str = dataclasses.field(repr=False)  # may hold a password


def without_secrets(address: str) -> str:
    """A stream's scheme, host and port. Cameras take passwords before the host, in the path and in the query alike."""
    scheme, _, rest = address.partition("://")
    credentials, _, place = rest.rpartition("@")
    host = re.match(r"(\[[0-9a-fA-F:]+\]|[\w.-]*)(:\d+(?=/|\?|$))?", place)
    # After "host/path?password=a@b" what looks like the host is the password's tail.
    return f"{scheme}://{host[0] if host and not re.search('[/?]', credentials) else '...'}"


def expand(words: Iterable[str]) -> Iterator[Input]:
    """Folders are searched to any depth, in order of name, leaving out hidden files."""
    streams: list[str] = []
    for word in words:
        path = Path(word)
        if "://" in word:
            streams.append(name := without_secrets(word))
            yield Input(Kind.STREAM, name if streams.count(name) == 1 else f"{name} #{streams.count(name)}", word)
        elif re.fullmatch(r"/dev/video\d+", word) or (re.fullmatch(r"[0-9]{1,2}", word) and not path.exists()):
            yield Input(Kind.CAMERA, word, word)
        elif word and path.is_dir():
            files = [_file(str(file)) for file in sorted(path.rglob("*")) if _is_wanted(file, path)]
            yield from files or [Input(Kind.EMPTY_FOLDER, word, word)]
        else:
            yield _file(word)


def _is_wanted(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return not hidden and file.suffix.lower() in images.SUFFIXES | VIDEO_SUFFIXES and not file.is_dir()


def _file(name: str) -> Input:
    return Input(Kind.VIDEO if Path(name).suffix.lower() in VIDEO_SUFFIXES else Kind.IMAGE, name, name)
