"""A labelled folder: images, and a labels.csv of file,x,y,w,h,text with one row a plate."""

import dataclasses
import math
import os
import unicodedata
from pathlib import Path, PurePosixPath

from lpr_agent.alpr import shapes
from lpr_agent.detection.geometry import Box
from lpr_agent.errors import LprError
from lpr_agent.media import Medium, identify, images_under, name_unlabelled
from lpr_agent.notices import warn
from lpr_agent.tables import read_table

BOX_COLUMNS = ("x", "y", "w", "h")
MODEL_LABELS = "model_labelled_text.csv"


@dataclasses.dataclass(frozen=True)
class Label:
    box: Box | None
    rows: tuple[str, ...]  # empty when the text is unknown

    @property
    def text(self) -> str:
        return "".join(self.rows)


def plain(text: str) -> str:
    """Capitals and digits alone, without accents."""
    return "".join(
        character for character in unicodedata.normalize("NFKD", text).upper() if character in shapes.ALPHABET
    )


def read_labels(folder: Path, name: str = "labels.csv") -> dict[Path, list[Label]]:
    """Each image's plates. A row with a file alone stands for an image without any."""
    path = folder / name
    if not path.is_file():
        raise LprError(f"{folder} has no {name}: it needs the columns file,x,y,w,h,text")
    labelled: dict[Path, list[Label]] = {}
    for line, row in read_records(path):
        if not row.get("file"):
            raise LprError(f"{path}, line {line}: no file is named")
        plates = labelled.setdefault(folder / row["file"], [])
        rows = tuple(filter(None, map(plain, row.get("text", "").split("/"))))
        box = _box(row, f"{path}, line {line}")
        if box or rows:
            plates.append(Label(box, rows))
    if not labelled:
        raise LprError(f"{path} lists no images")
    if name != MODEL_LABELS:
        name_unlabelled(folder, labelled)
    return labelled


def read_training_labels(folder: Path) -> dict[Path, list[Label]]:
    """As `read_labels`, with unknown texts filled in from the folder's model-labelled ones, if it has any."""
    guessed = read_labels(folder, MODEL_LABELS) if (folder / MODEL_LABELS).is_file() else {}
    rows = {(path, label.box): label.rows for path, labels in guessed.items() for label in labels}
    return {
        path: [Label(label.box, label.rows or rows.get((path, label.box), ())) for label in labels]
        for path, labels in read_labels(folder).items()
    }


def unlabelled(folder: Path) -> dict[Path, list[Label]]:
    """Every image under the folder, taken to hold no plate."""
    return {path: [] for path in images_under(folder)}


def read_records(path: Path) -> list[tuple[int, dict[str, str]]]:
    """The images' rows, by column name, with their line numbers. Each `file` leads from the table's folder."""
    records = read_table(
        path, lambda has: "file" in has and ("text" in has or set(BOX_COLUMNS) <= has), "file,x,y,w,h,text"
    )
    named = [row for _, row in records if row.get("file")]
    for row, file in zip(named, _from_folder(path.parent, [row["file"] for row in named]), strict=True):
        row["file"] = file
    videos = {row["file"] for row in named if _is_of_video(path.parent, row)}
    if videos:
        warn(f"{path}: passed over the rows of videos: {', '.join(sorted(videos))}")
    return [(line, row) for line, row in records if row.get("file") not in videos]


def _from_folder(folder: Path, names: list[str]) -> list[str]:
    """`read DIR --csv` starts each name with DIR as it was typed, so a start that all names share may be the folder."""
    paths = [PurePosixPath(name.replace("\\", "/")) for name in names]
    shared = len(os.path.commonprefix([path.parent.parts for path in paths]))  # noqa: RUF071 - of tuples
    readings = ([str(PurePosixPath(*path.parts[skipped:])) for path in paths] for skipped in range(shared + 1))
    return max(readings, key=lambda files: sum(os.path.lexists(folder / file) for file in set(files)))


def _is_of_video(folder: Path, row: dict[str, str]) -> bool:
    """Only a table from `read` has a column of times."""
    return "time_s" in row and identify(folder / row["file"]) is Medium.VIDEO


def _box(row: dict[str, str], place: str) -> Box | None:
    cells = [row.get(column, "") for column in BOX_COLUMNS]
    if not any(cells):
        return None
    problem = LprError(f"{place}: x,y,w,h must be pixels such as 12 or 12.5, with w and h above 0, not {cells}")
    try:
        x, y, width, height = map(float, cells)
    except ValueError:
        raise problem from None
    if not math.isfinite(x + y + width + height) or min(width, height) <= 0:
        raise problem
    return x, y, width, height
