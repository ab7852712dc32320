"""`lpr-agent log`: shows, reports, exports and thins a patrol's log. Each works while the patrol goes on."""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from lpr_agent.cli import log_tables
from lpr_agent.cli.arguments import within
from lpr_agent.errors import LprError, UsageError
from lpr_agent.evaluation.look_up import time_log
from lpr_agent.report.patrol_page import write_patrol_report
from lpr_agent.vehicles.log import PatrolLog, export
from lpr_agent.vehicles.log.reports import dropped_before

_UNITS_S = {"s": 1, "min": 60, "h": 3600, "d": 86_400, "w": 604_800}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    jobs = parser.add_subparsers(dest="name", required=True, metavar="JOB")

    def add_job(
        name: str, summary: str, job: Callable[[PatrolLog, argparse.Namespace], None]
    ) -> argparse.ArgumentParser:
        subparser = jobs.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        subparser.add_argument("file", type=Path, metavar="FILE", help="a patrol's SQLite log")
        subparser.set_defaults(job=job)
        return subparser

    add_job("show", "list the findings", _show).add_argument("--json", action="store_true", help="write JSON Lines")
    report = add_job("report", "write the findings, with their pictures, as one HTML page", _report)
    report.add_argument("--out", type=Path, metavar="FILE.html", help="default: beside the log, with its name")
    table = add_job("export", "write the sightings as CSV", _export)
    instead = table.add_mutually_exclusive_group()
    instead.add_argument("--findings", action="store_true", help="write the findings instead")
    instead.add_argument("--empty-bays", action="store_true", help="write the passes of empty bays instead")
    drop = add_job("drop", "erase old sightings, with their pictures, findings and reports", _drop)
    drop.add_argument("--older-than", type=_age, required=True, metavar="AGE", help="such as 90min, 12h, 30d or 4w")
    timing = jobs.add_parser("time", help="time look-ups in a made-up log", description="Time a made-up log.")
    timing.add_argument(
        "--sightings", type=within(int, 1, 2_000_000), default=100_000, metavar="N", help="(%(default)s)"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.name == "time":
        with tempfile.TemporaryDirectory(prefix="lpr_agent_") as scratch:
            print(json.dumps(time_log(arguments.sightings, Path(scratch))))
        return 0
    with PatrolLog(arguments.file.expanduser(), create=False) as log:
        arguments.job(log, arguments)
    return 0


def _show(log: PatrolLog, arguments: argparse.Namespace) -> None:
    with log.reading() as store:
        if arguments.json:
            for finding in store.findings():
                print(json.dumps(finding.record()))
        else:
            log_tables.show_findings(list(store.findings()))
            print("{sightings:,} sightings of {vehicles:,} vehicles".format_map(store.counts()))


def _report(log: PatrolLog, arguments: argparse.Namespace) -> None:
    page = arguments.out or log.path.with_suffix(".html")
    if page.suffix.lower() not in (".html", ".htm") or page.resolve() == log.path.resolve():
        raise UsageError(f"--out must name an .html file, not {page}")
    if page.exists() and page.stat().st_size and dropped_before(page) is None:
        raise UsageError(f"{page} is not a patrol's report, so it is not replaced: give another --out")
    try:
        log.note_report(page)
    except LprError as error:  # a read-only log is still worth a report, and the usual place needs no note
        if arguments.out and os.access(log.path, os.W_OK):
            raise LprError(f"`log drop` could not learn of this report, so it is not written: {error}") from None
        if arguments.out:
            print(f"`log drop` will not know of this report, so erase it yourself: {error}", file=sys.stderr)
    with log.reading() as store:
        write_patrol_report(page, store)
    print(f"Report: {page}")


def _export(log: PatrolLog, arguments: argparse.Namespace) -> None:
    with log.reading() as store:
        if arguments.findings:
            export.write_findings(store.findings(), sys.stdout)
        elif arguments.empty_bays:
            export.write_empty_bays(store.empty_bays(), sys.stdout)
        else:
            export.write_sightings(store.entries(), sys.stdout)


def _drop(log: PatrolLog, arguments: argparse.Namespace) -> None:
    print(f"Dropped {log.drop_older_than(arguments.older_than):,} sightings")
    for page in log.erased_reports:
        print(f"Erased {page}, which showed them: `log report` writes a new one")
    if not log.overwrite_dropped():
        raise LprError("another program is reading the log, so they are not yet wiped from the disk: run this again")


def _age(text: str) -> float:
    """A bare number or an `m` could mean several things, and a wrong guess would erase records."""
    match = re.fullmatch(rf"([0-9]{{1,9}}(?:\.[0-9]+)?) ?({'|'.join(_UNITS_S)})", text.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError(f"give a number and one of {', '.join(_UNITS_S)}, such as 30d, not {text!r}")
    return float(match[1]) * _UNITS_S[match[2]]
