"""Measures the panel reader on a folder of frames or of plate strips with a labels.csv."""

import dataclasses
import statistics
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lpr_agent.alpr import labels
from lpr_agent.errors import LprError
from lpr_agent.images import load_image
from lpr_agent.media import name_unlabelled
from lpr_agent.panels import FoundPlate, PanelPipeline


@dataclasses.dataclass(frozen=True)
class PanelLabel:
    path: Path
    text: str
    bay: int | None
    width: float | None  # of the panel, in pixels


@dataclasses.dataclass(frozen=True)
class Outcome:
    label: PanelLabel
    plate: FoundPlate | None  # the likeliest of the image
    cpu_ms: float

    @property
    def right(self) -> bool:
        if self.plate is None or self.plate.text != self.label.text:
            return False
        return self.plate.bay is None or self.label.bay in (None, self.plate.bay)


def read_labels(folder: Path) -> list[PanelLabel]:
    """The rows of labels.csv: file and text, and optionally bay and panel_width_px."""
    path = folder / "labels.csv"
    if not path.is_file():
        raise LprError(f"{folder} has no labels.csv: it needs the columns file,text")
    found = [_label(folder, row, f"{path}, line {line}") for line, row in labels.read_records(path)]
    if not found:
        raise LprError(f"{path} lists no images")
    return found


def _label(folder: Path, row: dict[str, str], place: str) -> PanelLabel:
    file, text = row.get("file", ""), labels.plain(row.get("text", ""))
    if not file or not text:
        raise LprError(f"{place}: a row needs a file and a text")
    bay, width = _number(row, "bay", place), _number(row, "panel_width_px", place)
    if bay is not None and bay not in range(10):
        raise LprError(f"{place}: bay must be from 0 to 9, not {row['bay']}")
    return PanelLabel(folder / file, text, None if bay is None else int(bay), width)


def _number(row: dict[str, str], column: str, place: str) -> float | None:
    try:
        return float(row[column]) if row.get(column) else None
    except ValueError:
        raise LprError(f"{place}: {column} must be a number such as 3 or 3.0, not {row[column]!r}") from None


def evaluate(folder: Path, pipeline: PanelPipeline, cropped: bool = False, min_width: float = 0) -> list[Outcome]:
    """Reads each image whose panel is at least that wide, or of unknown width."""
    outcomes, listed = [], read_labels(folder)
    for label in listed:
        if label.width is not None and label.width < min_width:
            continue
        try:
            image = load_image(label.path)
        except LprError as error:
            raise LprError(f"{label.path}: {error}") from None
        start = time.process_time()
        plates = pipeline.read(image, cropped)
        outcomes.append(Outcome(label, plates[0] if plates else None, 1000 * (time.process_time() - start)))
    if not outcomes:
        raise LprError(f"no panel in {folder} is {min_width:g} px wide")
    name_unlabelled(folder, (label.path for label in listed))
    return outcomes


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Counts, the median time, and each image that was not read right. A withheld read counts against accuracy."""
    misses = [outcome for outcome in outcomes if not outcome.right]
    withheld = sum(outcome.plate is None for outcome in misses)
    return {
        "images": len(outcomes),
        "right": len(outcomes) - len(misses),
        "wrong": len(misses) - withheld,
        "withheld": withheld,
        "accuracy": 1 - len(misses) / len(outcomes),
        "median_cpu_ms": round(statistics.median(outcome.cpu_ms for outcome in outcomes), 2),
        "misses": [
            {
                "file": str(miss.label.path),
                "text": miss.label.text,
                "bay": miss.label.bay,
                "read": dataclasses.asdict(miss.plate) if miss.plate else None,
            }
            for miss in misses
        ],
    }
