"""`lpr-agent bench`: many races, and what they add up to."""

import argparse
import contextlib
import json
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from lpr_agent.cli import race_options, tables
from lpr_agent.cli.loading import load
from lpr_agent.errors import LprError
from lpr_agent.racing.bench import Bench
from lpr_agent.racing.setup import prepare
from lpr_agent.racing.summary import summarise

MAX_SEEDS = 100_000
MAX_JOBS = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=_seeds, default="1-10", metavar="A-B", help="default: 1-10")
    parser.add_argument(
        "--jobs", type=_jobs, metavar="N", help="races at a time; default: 1, or one for each Dask thread"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run the races on the cluster of this Dask scheduler")
    race_options.add_race_options(parser)


def run(arguments: argparse.Namespace) -> int:
    entries = race_options.entries(arguments)
    course, _ = prepare(entries[0])
    if not arguments.dask:
        load("racing.race", "a race")  # one line on what is missing, rather than one for each seed
    bench, results, console = Bench(course.name, entries, arguments.seeds, arguments.out), [], Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with (
        _executor(arguments.dask) as (executor, capacity),
        contextlib.closing(bench.results(executor, arguments.jobs or capacity)) as races,
        Progress(
            *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        ) as progress,
    ):
        for result in progress.track(races, total=len(bench.races), description="Racing"):
            results.append(result)
            if arguments.json:
                print(json.dumps(result), flush=True)
            else:
                console.print(tables.result_line(result, len(entries) > 1), soft_wrap=True)
    summaries = summarise(results)
    failed = sum("error" in result for result in results)
    if not failed:  # otherwise the same command tries those races again
        bench.finish(summaries)
    tables.show_bench(summaries, entries, bench.folder, sys.stderr if arguments.json else sys.stdout)
    return 1 if failed else 0


@contextlib.contextmanager
def _executor(address: str | None) -> Iterator[tuple[Executor, int]]:
    if address is None:
        with ThreadPoolExecutor(MAX_JOBS) as threads:
            yield threads, 1
        return
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise LprError("--dask needs the `dask` extra: pip install distributed") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise LprError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))


def _seeds(text: str) -> range:
    first, dash, last = text.partition("-")
    seeds = range(race_options.seed(first), race_options.seed(last if dash else first) + 1)
    if not 0 < len(seeds) <= MAX_SEEDS:
        raise argparse.ArgumentTypeError(f"give from 1 to {MAX_SEEDS:,} seeds, lowest first, such as 1-10")
    return seeds


def _jobs(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= MAX_JOBS):
        raise argparse.ArgumentTypeError(f"must be from 1 to {MAX_JOBS}")
    return int(text)
