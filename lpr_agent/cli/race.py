"""`lpr-agent race`: one race, and its folder of results."""

import argparse
import dataclasses
import functools
import json
from pathlib import Path
from typing import Any

from rich.console import Console

from lpr_agent.arena.course import Course
from lpr_agent.arena.course_file import course_path
from lpr_agent.cli import bench, race_options, tables
from lpr_agent.cli.loading import load
from lpr_agent.racing.folders import new_folder, write_json
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.own_files import RACED_COURSE, race_files, replacing
from lpr_agent.racing.parameters import Parameters
from lpr_agent.racing.setup import prepare
from lpr_agent.report.page import write_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=race_options.seed, default=1, help="draws the plates and the traffic; default: 1"
    )
    race_options.add_race_options(parser)


def run(arguments: argparse.Namespace) -> int:
    entries = race_options.entries(arguments)
    if len(entries) > 1:
        return bench.run(argparse.Namespace(**vars(arguments), seeds=[arguments.seed], jobs=1, dask=None))
    options = dataclasses.replace(entries[0], seed=arguments.seed)
    result, folder = _race(options, arguments.out)
    if arguments.json:
        print(json.dumps(result))
    else:
        tables.show_race(result, folder)
    return 0


def _race(options: RaceOptions, folder: Path | None) -> tuple[dict[str, Any], Path]:
    course, parameters = prepare(options)
    race_options.check_display(options)
    load("racing.race", "a race")  # a missing library should leave no folder behind
    folder = folder or new_folder(f"{course.name}-seed-{options.seed}")
    race_options.check_params_survive(options, folder)
    course_file = course_path(options.course).read_bytes()
    with replacing(folder, "race", race_files(options.video, options.record)):
        (folder / RACED_COURSE).write_bytes(course_file)
        return _run_in(folder, options, course, parameters), folder


def _run_in(folder: Path, options: RaceOptions, course: Course, parameters: Parameters) -> dict[str, Any]:
    race = load("racing.race", "a race").Race(options, course, parameters, folder)
    if options.video:
        race.guests.append(functools.partial(load("report.video", "--video").VideoWriter, folder / "video.mp4"))
    if options.record:
        writer, stamped = (
            load("report.recording", "--record").BagWriter,
            parameters.values("safety_gate")["enable_stamped_cmd_vel"],
        )
        race.guests.append(functools.partial(writer, folder / "race.mcap", stamped))
    with Console(stderr=True).status("Starting Gazebo") as status:
        result = race.run(lambda score: status.update(tables.progress_line(score, race.domain)))
    write_report(folder / "report.html", course, result, race.trace)
    write_json(folder / "result.json", result)
    return result
