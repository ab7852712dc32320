"""lpr-agent study: trains generic and specific plate detectors, and tests both at night and in rain."""

import argparse
import dataclasses
import importlib.util
import json
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.alpr.classical.storage import MIN_WIDTHS
from lpr_agent.cli.arguments import within
from lpr_agent.cli.eval_alpr import print_table
from lpr_agent.errors import LprError, UsageError
from lpr_agent.evaluation.study import results
from lpr_agent.evaluation.study.frames import Frames, read_frames
from lpr_agent.evaluation.study.results import CLASSIFIERS, CNN, Row
from lpr_agent.evaluation.study.trials import QUICK, Effort, Trial, plan_trial
from lpr_agent.racing.folders import write_whole
from lpr_agent.reading.outputs import warn

_CONDITIONS = ("night", "rain")
_WEATHER = ("rain", "snow", "fog")
_LIBRARIES = ("sklearn", "skimage", "matplotlib")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "A SET is a folder with a labels.csv, or DIR:PATTERN for its files whose names match. Give each condition a "
        "set to train on and one to test on, or a single set, which is split by time in the order of its files' names."
    )
    parser.add_argument("--fair", nargs="+", required=True, metavar="SET", help="images in good light and weather")
    parser.add_argument("--night", nargs="+", metavar="SET", help="images at night")
    rain = parser.add_mutually_exclusive_group()
    rain.add_argument("--rain", nargs="+", metavar="SET", help="images in rain; without them, it is added to --fair's")
    _add_choice(rain, "--weather", _WEATHER, "what to add")
    _add_choice(parser, "--conditions", _CONDITIONS, "what to study")
    _add_choice(parser, "--descriptors", [*DESCRIPTORS, CNN], "what to train")
    _add_choice(parser, "--classifiers", list(CLASSIFIERS), "and with what")
    parser.add_argument("--quick", action="store_true", help="a rough look at a few images, in under 5 minutes")
    parser.add_argument(
        "--images", type=within(int, 2, 100_000), metavar="N", help=f"the most in a training set ({Effort.images})"
    )
    parser.add_argument(
        "--cnn-steps", type=within(int, 1, 10**7), metavar="N", help=f"that the CNN trains for ({Effort.cnn_steps})"
    )
    parser.add_argument(
        "--min-width", type=within(float, *MIN_WIDTHS), default=60.0, metavar="PX", help="of a plate that counts (60)"
    )
    parser.add_argument("--seed", type=within(int, 0, 2**31), default=0, help="for every random choice (%(default)s)")
    parser.add_argument("--jobs", type=within(int, 1, 256), default=2, metavar="N", help="processes (%(default)s)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the same command resumes in it (runs/study-...)")
    parser.add_argument("--json", action="store_true", help="print JSON Lines")


def _add_choice(parser: argparse._ActionsContainer, flag: str, names: Sequence[str], summary: str) -> None:
    parser.add_argument(flag, nargs="+", choices=names, metavar="NAME", help=f"{summary}: {', '.join(names)} (all)")


def run(arguments: argparse.Namespace) -> int:
    if missing := [name for name in _LIBRARIES if importlib.util.find_spec(name) is None]:
        raise LprError(f"the study needs {', '.join(missing)}: pip install 'lpr_agent[study]'")
    from lpr_agent.evaluation.study.plots import plots
    from lpr_agent.evaluation.study.study import Study, run_jobs

    effort = _effort(arguments)
    rows, trials, console = _rows(arguments), _trials(arguments, effort), Console(stderr=True, markup=False)
    with console.status("preparing the images"):
        study = Study(trials, rows, effort, arguments.out)
    waiting = study.waiting()
    console.print(f"{len(waiting)} jobs to do in {study.folder}", soft_wrap=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        done = progress.track(run_jobs(waiting, arguments.jobs), total=len(waiting), description="Training and testing")
        for number, title in enumerate(done, 1):
            console.print(f"{number} of {len(waiting)} done: {title}", soft_wrap=True)
    with console.status("scoring"):
        measured = list(study.results())
        tables = {"table.md": results.as_markdown(measured).encode(), "table.csv": results.as_csv(measured).encode()}
        for name, content in (*tables.items(), *plots(measured)):
            write_whole(study.folder / name, content)
    for result in measured:
        if arguments.json:
            print(*map(json.dumps, result.records()), sep="\n")
        else:
            lines = [dict(zip(results.HEADINGS, results.cells(line), strict=True)) for line in result.lines]
            print_table(f"{result.heading}. At 1 FPPI, with 95% intervals", lines)
    console.print(f"Tables, plots and detectors: {study.folder}", soft_wrap=True)
    return 0


def _effort(arguments: argparse.Namespace) -> Effort:
    usual = QUICK if arguments.quick else Effort()
    given = {name: value for name in ("images", "cnn_steps", "seed") if (value := getattr(arguments, name))}
    return dataclasses.replace(usual, **given)


def _rows(arguments: argparse.Namespace) -> list[Row]:
    descriptors = arguments.descriptors or [*DESCRIPTORS, CNN]
    if CNN in descriptors and importlib.util.find_spec("tf2onnx") is None:
        if arguments.descriptors:
            raise LprError("the CNN's row needs Keras and tf2onnx: pip install 'lpr_agent[train]'")
        warn("the CNN's row is left out, since it needs Keras and tf2onnx: pip install 'lpr_agent[train]'")
        descriptors.remove(CNN)
    if not (rows := results.pairings(descriptors, arguments.classifiers or list(CLASSIFIERS))):
        raise UsageError("the cascade goes with --descriptors haar alone")
    return rows


def _trials(arguments: argparse.Namespace, effort: Effort) -> list[Trial]:
    fair, trials = _sets("fair", arguments.fair), []
    for condition in dict.fromkeys(arguments.conditions or (_CONDITIONS if arguments.night else ["rain"])):
        names = getattr(arguments, condition)
        if not names and condition == "night":
            raise UsageError("night is not synthesised: give its images with --night")
        hard, weather = (_sets(condition, names), ()) if names else (fair, arguments.weather or _WEATHER)
        texts = [label.text for label in (label for frame in hard[-1] for label in frame.labels)]
        if 2 * texts.count("") > len(texts):
            warn(
                f"most plates for {condition} have no text, so each counts as a new vehicle: results may look too sure"
            )
        trials.append(plan_trial(condition, fair[0], hard, effort, arguments.min_width, weather))
    return trials


def _sets(option: str, names: Sequence[str]) -> list[Frames]:
    if len(names) > 2:
        raise UsageError(f"--{option} takes one set, or one to train on and one to test on, not {len(names)}")
    return [read_frames(name) for name in names]
