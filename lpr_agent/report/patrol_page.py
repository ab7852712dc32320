"""Writes a patrol's report: each finding with its two sightings side by side."""

from collections import deque
from pathlib import Path
from typing import Any

from lpr_agent.report.html import data_uri, write_html
from lpr_agent.vehicles.log.export import logged_at
from lpr_agent.vehicles.log.records import Finding
from lpr_agent.vehicles.log.store import Store

MOST_FINDINGS, MOST_SIGHTINGS = 300, 500  # the newest; a browser chokes on many more pictures


def write_patrol_report(path: Path, store: Store, result: dict[str, Any] | None = None) -> None:
    """`result` is a simulated patrol's score."""
    findings = {firm: deque[Finding](maxlen=MOST_FINDINGS) for firm in (True, False)}
    totals = {True: 0, False: 0}
    for finding in store.findings():
        findings[finding.firm].append(finding)
        totals[finding.firm] += 1
    write_html(
        path,
        "patrol.html.j2",
        mode=0o600,  # as private as the log
        result=result,
        counts=store.counts(),
        findings=findings,
        totals=totals,
        entries=list(store.entries(MOST_SIGHTINGS)),
        dropped=store.dropped(),
        logged_at=logged_at,
        pictures=lambda entry: {name: data_uri(jpeg, "jpeg") for name, jpeg in store.pictures(entry).items()},
    )
