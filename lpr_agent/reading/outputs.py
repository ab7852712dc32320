"""Writes results as they come: a table, JSON Lines or CSV."""

import csv
import json
import sys
import unicodedata
from pathlib import Path
from typing import Any

from lpr_agent.images import page_path
from lpr_agent.notices import printable, warn

Record = dict[str, Any]  # as in the JSON Lines

_CONTROLS = ("Cc", "Cs", "Zl", "Zp")  # other odd characters stay, or the name would no longer be the file's


def warned_of_error(record: Record) -> bool:
    """A table has no row for an input that failed."""
    if "error" in record:
        warn(f"{record['file']}: {record['error']}")
    return "error" in record


class JsonLines:
    def write(self, record: Record) -> None:
        print(json.dumps(record), flush=True)


class Table:
    _ROW = "{:<14} {:>10}  {:<22} {}"

    def __init__(self) -> None:
        self._started = False

    def write(self, record: Record) -> None:
        if warned_of_error(record):
            return
        if not self._started:
            print(self._ROW.format("PLATE", "CONFIDENCE", "BOX", "FILE"))
            self._started = True
        place = printable(record["file"]) + (f" at {record['time_s']:.1f} s" if "time_s" in record else "")
        place += f" page {record['page']}" if "page" in record else ""
        plates = [*record["plates"], *record.get("unread", [])]
        for plate in plates:
            text = plate.get("text", "(unread)") + (f" bay {plate['bay']}" if plate.get("bay") is not None else "")
            confidence = f"{plate['confidence']:.2f}" if "confidence" in plate else ""
            print(self._ROW.format(text, confidence, "{},{} {}x{}".format(*plate["box"]), place))
        if not plates:
            summary = f"({record['passages']} passed)" if "passages" in record else "(none)"
            print(self._ROW.format(summary, "", "", place))
        sys.stdout.flush()


class Csv:
    """The first six columns are those of a labels.csv, so that the output can be corrected and trained on."""

    def __init__(self) -> None:
        self._writer = csv.writer(sys.stdout, lineterminator="\n")
        self._writer.writerow(["file", "x", "y", "w", "h", "text", "confidence", "bay", "time_s"])

    def write(self, record: Record) -> None:
        if warned_of_error(record):
            return
        name = str(page_path(Path(record["file"]), record["page"])) if "page" in record else record["file"]
        name = "".join(printable(each) if unicodedata.category(each) in _CONTROLS else each for each in name)
        if name[:1].isspace() or name.startswith(("=", "+", "-", "@")):  # a spreadsheet would trim it or run it
            name = f"./{name}"
        plates = [*record["plates"], *record.get("unread", [])]
        for plate in plates or ([] if record.get("passages") else [{"box": [""] * 4}]):
            read = [plate.get(key) for key in ("text", "confidence", "bay")]
            self._writer.writerow([name, *plate["box"], *read, record.get("time_s")])
        sys.stdout.flush()
