"""Lets a command replace its own earlier output in a folder, and nothing else."""

import contextlib
import glob
import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from lpr_agent.errors import UsageError
from lpr_agent.racing.folders import write_json
from lpr_agent.racing.unlisted_files import LOG_FILES, recognised

MANIFEST = "lpr-agent-files"
RACED_COURSE = "raced-course.yaml"
REPORT_FILES = ("result.json", "report.html")
RUN_FILES = (*REPORT_FILES, "params.yaml", *LOG_FILES)

# For each command, its files with their SHA-256. One that may still be written to has none, and may be a pattern.
Manifest = dict[str, dict[str, str | None]]


def race_files(video: bool, record: bool) -> list[str]:
    return [*RUN_FILES, RACED_COURSE, *["video.mp4"] * video, *["race.mcap"] * record]


def check_replaceable(folder: Path, command: str, names: Sequence[str]) -> None:
    """Refuses if writing these names, which may be patterns, would replace what the command did not leave there."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder: give another --out")
    manifest = _read(folder)
    own = _listed(folder, manifest, command)
    for name in _existing(folder, names):
        if _is_intact(folder, name, own):
            continue
        writer = next((other for other, files in manifest.items() if name in files), None)
        if writer == command:
            cause = f"has changed since `{command}` wrote it"
        else:
            cause = f"was written by `{writer}`" if writer else f"is not known to be from an earlier `{command}`"
        raise UsageError(f"{folder / name} {cause}, and would be replaced: move it, or give another --out")


@contextlib.contextmanager
def replacing(folder: Path, command: str, names: Sequence[str]) -> Iterator[None]:
    """Removes all of the command's earlier output, which must not pass for the new, and lists what the block writes."""
    check_replaceable(folder, command, names)
    own = _listed(folder, _read(folder), command)
    for name in own:
        if _is_intact(folder, name, own):
            (folder / name).unlink()
    _write(folder, command, dict.fromkeys(names))  # so that a run that is killed can be run again
    try:
        yield
    finally:  # ROS writes to its logs until the process ends
        written = [name for name in _existing(folder, names) if (folder / name).is_file()]
        _write(folder, command, {name: None if name.endswith(".log") else _digest(folder / name) for name in written})


def _existing(folder: Path, patterns: Sequence[str]) -> list[str]:
    """Unlike Path.glob, this finds a link that leads nowhere."""
    return [name for pattern in patterns for name in sorted(glob.glob(pattern, root_dir=folder))]  # noqa: PTH207


def _listed(folder: Path, manifest: Manifest, command: str) -> dict[str, str | None]:
    if command not in manifest:
        taken = {name for files in manifest.values() for name in files}
        return dict.fromkeys(name for name in recognised(folder, command) if name not in taken)
    return {name: digest for pattern, digest in manifest[command].items() for name in _existing(folder, [pattern])}


def _is_intact(folder: Path, name: str, own: dict[str, str | None]) -> bool:
    path = folder / name
    if name not in own or ".." in Path(name).parts or Path(name).is_absolute() or path.is_symlink():
        return False
    return path.is_file() and (own[name] is None or own[name] == _digest(path))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(folder: Path) -> Manifest:
    if not os.path.lexists(folder / MANIFEST):
        return {}
    with contextlib.suppress(OSError, ValueError):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if isinstance(manifest, dict) and all(isinstance(files, dict) for files in manifest.values()):
            return manifest
    raise UsageError(f"{folder / MANIFEST} is not a list of our earlier output: move it, or give another --out")


def _write(folder: Path, command: str, files: dict[str, str | None]) -> None:
    write_json(folder / MANIFEST, _read(folder) | {command: files})
