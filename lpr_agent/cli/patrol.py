"""`lpr-agent patrol`: rounds of a street in Gazebo, and the folder with their log and report."""

import argparse
import json
from pathlib import Path

from rich.console import Console

from lpr_agent.arena.street.rounds import MAX_ROUNDS
from lpr_agent.cli import log_tables, race_options
from lpr_agent.cli.arguments import within
from lpr_agent.cli.loading import load
from lpr_agent.errors import UsageError
from lpr_agent.racing.folders import new_folder, write_json
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.own_files import RUN_FILES, replacing
from lpr_agent.racing.setup import PATROL_ROBOT, prepare_patrol
from lpr_agent.report.patrol_page import write_patrol_report
from lpr_agent.vehicles.log import PatrolLog


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=race_options.seed, default=1, help="draws the vehicles and the changes; default: 1"
    )
    parser.add_argument("--rounds", type=within(int, 1, MAX_ROUNDS), default=3, metavar="N", help="default: 3")
    parser.add_argument("--course", default="street", metavar="NAME_OR_FILE", help="street, or a file with `parking`")
    race_options.add_conditions(parser)
    race_options.add_running_options(parser)
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    shared = ("seed", "course", "conditions", "params", "realtime", "real_time_factor", "gui")
    options = RaceOptions(**{name: getattr(arguments, name) for name in shared}, robot=PATROL_ROBOT)
    course, _ = prepare_patrol(options, arguments.rounds, Path())  # a mistake should leave no folder behind
    race_options.check_display(options)
    patrol = load("racing.patrol", "a patrol")
    folder = arguments.out or new_folder(f"{course.name}-seed-{options.seed}")
    if (path := folder / "patrol.sqlite").exists():
        raise UsageError(f"{path} holds an earlier patrol: give another --out")
    race_options.check_params_survive(options, folder)
    with replacing(folder, "patrol", RUN_FILES):
        with Console(stderr=True).status("Starting Gazebo") as status:
            result = patrol.run_patrol(
                options,
                arguments.rounds,
                folder,
                path,
                lambda time, domain: status.update(f"Patrolling on ROS_DOMAIN_ID={domain}: {time:5.1f} s"),
            )
        write_json(folder / "result.json", result)
        with PatrolLog(path, create=False) as log, log.reading() as store:
            write_patrol_report(folder / "report.html", store, result)
            if arguments.json:
                print(json.dumps(result))
            else:
                log_tables.show_patrol(list(store.findings()), result, folder)
    return 0
