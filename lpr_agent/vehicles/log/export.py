"""The log as CSV."""

import csv
import datetime
from collections.abc import Iterable
from typing import Any, TextIO

from lpr_agent.vehicles.log.records import Entry, Finding
from lpr_agent.vehicles.sighting import EmptyBay

_SIGHTING = ("id", "logged", "stamp", "bay", "plate", "plate_sure", "type", "colour", "vehicle", "basis", "arrived")
_EARLIER = ("id", "logged", "stamp", "bay", "plate")


def logged_at(entry: Entry) -> str:
    return _date(entry.logged)


def _date(time: float) -> str:
    return datetime.datetime.fromtimestamp(time, datetime.UTC).isoformat(timespec="seconds")


def write_sightings(entries: Iterable[Entry], out: TextIO) -> None:
    _write(out, _SIGHTING, (_cells(entry, _SIGHTING) for entry in entries))


def write_findings(findings: Iterable[Finding], out: TextIO) -> None:
    header = ("kind", "firm", "reason", *_SIGHTING, *(f"earlier_{name}" for name in _EARLIER))
    rows = ([f.kind, f.firm, f.reason, *_cells(f.entry, _SIGHTING), *_cells(f.earlier, _EARLIER)] for f in findings)
    _write(out, header, rows)


def write_empty_bays(passes: Iterable[tuple[EmptyBay, float]], out: TextIO) -> None:
    _write(out, ("logged", "stamp", "bay"), ([_date(logged), empty.stamp, empty.bay] for empty, logged in passes))


def _cells(entry: Entry | None, columns: tuple[str, ...]) -> list[Any]:
    record = {**entry.record(), "logged": logged_at(entry)} if entry else {}
    return [record.get(column) for column in columns]


def _write(out: TextIO, header: Iterable[str], rows: Iterable[list[Any]]) -> None:
    writer = csv.writer(out)
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
