"""Race results for people."""

import dataclasses
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TextIO

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from lpr_agent.racing.options import OUR_AGENT, RaceOptions


def plain_console(file: TextIO | None = None) -> Console:
    return Console(file=file, markup=False, highlight=False, emoji=False)  # reports and commands are users' text


def fault_list(result: dict[str, Any]) -> str:
    return ", ".join(f"{fault['kind']} at {fault['t']:.1f} s" for fault in result["faults"])


def progress_line(score: dict[str, Any], domain: int) -> Text:
    reported = sum(plate["reported"] is not None for plate in score["plates"])
    plates = f"{reported} of {len(score['plates'])} plates"
    return Text(f"Racing on ROS_DOMAIN_ID={domain}: {score['time_s']:5.1f} s, {plates}, {score['score']} points")


def result_line(result: dict[str, Any], with_agent: bool = False) -> Text:
    who = f"{result['agent']}, seed {result['seed']}" if with_agent else f"Seed {result['seed']}"
    if "error" in result:
        return Text(f"{who}: {result['error']}", "red")
    remarks = [
        fault_list(result),
        "" if result["lap"] else "no lap",
        "" if result["ended"] == "stopped" else result["ended"],
    ]
    verdict = "; ".join(filter(None, ["clean" if result["clean"] else "", *remarks])) or "a plate is missing or wrong"
    line = f"{who}: {result['score']} of {result['max_score']} in {result['time_s']:.2f} s, {verdict}"
    return Text(line, "green" if result["clean"] else "yellow")


def show_race(result: dict[str, Any], folder: Path) -> None:
    table = Table("Bay", "Plate", "Reported", "", box=box.SIMPLE)
    for plate in result["plates"]:
        mark = Text("right", "green") if plate["reported"] == plate["truth"] else Text("no points", "yellow")
        shown = "-" if plate["reported"] is None else repr(plate["reported"])[1:-1]
        table.add_row(str(plate["bay"]), plate["truth"], shown, mark)
    console = plain_console()
    console.print(table)
    console.print(result_line(result), soft_wrap=True)
    console.print(f"Took {result['wall_s']:.1f} s; real-time factor {result['real_time_factor']:.2f}")
    console.print(f"Report: {folder / 'report.html'}", soft_wrap=True)


def show_bench(summaries: list[dict[str, Any]], entries: Sequence[RaceOptions], folder: Path, file: TextIO) -> None:
    table = Table("#", Column("Agent", overflow="fold"), box=box.SIMPLE, pad_edge=False, collapse_padding=True)
    for heading in ("Clean", "95% interval", "Score", "Median s", "Quartiles", "Range"):
        table.add_column(heading, no_wrap=True)
    for rank, summary in enumerate(summaries, 1):
        low, high = summary["clean_interval"]
        spreads = ("{median:.2f}", "{p25:.1f}-{p75:.1f}", "{min:.1f}-{max:.1f}")
        times = [spread.format(**summary["time_s"]) if summary["time_s"] else "-" for spread in spreads]
        clean = (f"{summary['clean']}/{summary['races']}", f"{100 * low:.1f}-{high:.1%}")
        table.add_row(str(rank), summary["agent"], *clean, f"{summary['mean_score']:g}", *times)
    console = plain_console(file)
    console.print(table)
    options = {entry.agent or OUR_AGENT: entry for entry in entries}
    for summary in summaries:
        entry = options[summary["agent"]]
        if (entry.realtime or entry.agent) and summary["real_time_factor"]:
            console.print(
                f"Lowest real-time factor with {summary['agent']}: {summary['real_time_factor']:.2f}", soft_wrap=True
            )
        for seed in summary["bad_seeds"]:
            command = shlex.join(dataclasses.replace(entry, seed=seed).arguments())
            console.print(f"Not clean: lpr-agent {command}", soft_wrap=True)
    console.print(f"Results: {folder}", soft_wrap=True)
