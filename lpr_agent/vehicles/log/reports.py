"""A report is a copy of the log's plates and pictures, so the log knows where its reports are, and erases them."""

import os
import re
from pathlib import Path

from lpr_agent.errors import LprError
from lpr_agent.vehicles.log.store import Tables

PATROL_LOG, PATROL_REPORT = "patrol.sqlite", "report.html"  # side by side in a simulated patrol's folder
_HEAD = re.compile(
    rb'<!doctype html>.{0,200}<title>Patrol(?:, seed \d+)?</title>\s*<link rel="icon" href="data:,">'
    rb'(?:\s*<meta name="sightings-dropped" content="(\d+)">)?',
    re.DOTALL,
)


def dropped_before(page: Path) -> int | None:
    """How many sightings its log had dropped when a report was written. None if there is no report there."""
    if not page.is_file():
        return None
    with page.open("rb") as file:
        head = _HEAD.match(file.read(1000).lstrip())
    return int(head[1] or 0) if head else None


class Reports(Tables):
    def note(self, log: Path, page: Path) -> None:
        """One within the log's folder is still found when that folder has been moved."""
        folder, page = log.resolve().parent, page.parent.resolve() / page.name
        path = page.relative_to(folder) if page.is_relative_to(folder) else page
        self._execute("INSERT OR IGNORE INTO reports VALUES (?)", (os.fsencode(path),))

    def pages(self, log: Path) -> list[Path]:
        """Where there may be one, or the draft of one whose writing was cut short."""
        noted = self._execute("SELECT path FROM reports").fetchall() if self._has("reports") else []
        pages = [log.with_suffix(".html"), *(log.resolve().parent / os.fsdecode(row[0]) for row in noted)]
        pages += [log.with_name(PATROL_REPORT)] * (log.name == PATROL_LOG)
        return [each for page in pages for each in (page, page.with_name(f".{page.name}.part"))]


def erase_outdated(pages: list[Path], dropped: int) -> list[Path]:
    """Erases the reports that were written before the last sighting was dropped, and returns them."""
    erased, failures = [], []
    for page in pages:
        try:
            if (before := dropped_before(page)) is not None and before < dropped:
                page.unlink()
                erased.append(page)
        except OSError as error:
            failures.append(f"{page} ({error.strerror})")
    if failures:
        raise LprError(f"could not erase a report that may show dropped sightings: {', '.join(failures)}")
    return erased
