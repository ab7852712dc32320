"""A patrol's findings for people."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from lpr_agent.cli.tables import fault_list, plain_console
from lpr_agent.reading.outputs import printable
from lpr_agent.vehicles.log import Finding


def show_findings(findings: Sequence[Finding]) -> None:
    table = Table("Bay", "Finding", "Why", box=box.SIMPLE)
    for finding in sorted(findings, key=lambda finding: not finding.firm):
        title = Text(finding.title, "red" if finding.firm else "yellow")
        table.add_row(printable(finding.entry.sighting.bay or "-"), title, printable(finding.reason))
    plain_console().print(table if findings else "No findings.")


def show_patrol(findings: Sequence[Finding], result: dict[str, Any], folder: Path) -> None:
    show_findings(findings)
    missed = [
        "Missed in round {round}: {kind}, bay {}".format(" and ".join(map(str, change["bays"])), **change)
        for change in result["changes"]
        if not change["found"]
    ]
    lines = [
        "Seed {seed}: found {found} of {planted} planted changes ({found_firm} firmly) and {overstays_found} of "
        "{overstays} overstays; false findings: {false_findings}; needless doubts: {needless_doubts}".format_map(
            result
        ),
        *missed,
        f"Drove for {result['time_s']:.0f} s, in {result['wall_s']:.0f} s here; faults: {fault_list(result) or 'none'}",
        f"Log: {folder / 'patrol.sqlite'}\nReport: {folder / 'report.html'}",
    ]
    plain_console().print("\n".join(lines), soft_wrap=True)
