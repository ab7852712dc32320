"""Writes results as they come: a table, JSON Lines or CSV."""

import csv
import json
import sys
from typing import Any

Record = dict[str, Any]  # as in the JSON Lines


def printable(text: str) -> str:
    """A file's name may hold line breaks, terminal codes or bytes that are no text."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def warn(message: str) -> None:
    print(f"lpr-agent: {printable(message)}", file=sys.stderr, flush=True)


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
        name = printable(record["file"])
        if name.lstrip().startswith(("=", "+", "-", "@")):  # a spreadsheet would run it; this is the same path
            name = f"./{name}"
        plates = [*record["plates"], *record.get("unread", [])]
        for plate in plates or ([] if record.get("passages") else [{"box": [""] * 4}]):
            read = [plate.get(key) for key in ("text", "confidence", "bay")]
            self._writer.writerow([name, *plate["box"], *read, record.get("time_s")])
        sys.stdout.flush()
