"""`lpr-agent prepare`: what a launch file needs before it starts a node. Its options are the launch's arguments."""

import argparse
from pathlib import Path

from lpr_agent.arena.course import Course
from lpr_agent.arena.street.rounds import MAX_ROUNDS
from lpr_agent.arena.world.builder import build_world
from lpr_agent.cli import race_options
from lpr_agent.cli.arguments import within
from lpr_agent.errors import UsageError
from lpr_agent.graph import EVERY_NODE, SIMULATOR
from lpr_agent.racing.folders import new_folder
from lpr_agent.racing.frame_transport import check_shared_memory, write_sender_profile
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.parameters import Parameters
from lpr_agent.racing.setup import PATROL_ROBOT, gazebo_command, prepare, prepare_patrol, prepare_robot
from lpr_agent.resources import share_dir

DEFAULT_PARAMS = share_dir() / "config" / "params.yaml"
_WITH_WORLD = ("race", "arena", "patrol")


def _path(text: str) -> Path:
    return Path(text).expanduser()  # a shell leaves the ~ in name:=~/file alone


def _namespace(text: str) -> str:
    if not all(part.isascii() and part.isidentifier() for part in text.split("/") if part):
        raise argparse.ArgumentTypeError(f"each part is a letter and then letters, digits or _, not as in {text!r}")
    return text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", choices=(*_WITH_WORLD, "agent", "robot"), help="the launch file's name")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--seed", type=race_options.seed, default=1, help="default: 1")
    race_options.add_world_options(parser)
    race_options.add_real_time_factor(parser)
    parser.add_argument("--rounds", type=within(int, 1, MAX_ROUNDS), default=3, metavar="N", help="of a patrol")
    for name in ("--params-file", "--calibration-file", "--log-file"):
        parser.add_argument(name, type=_path, metavar="FILE")
    parser.add_argument("--namespace", type=_namespace, default="", help="of the agent's nodes")
    parser.add_argument("--use-sim-time", type=str.lower, choices=("true", "false"), default="true")


def run(arguments: argparse.Namespace) -> int:
    folder, has_world = arguments.out, arguments.job in _WITH_WORLD
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(f"{folder} is not empty: give another --out")
    if has_world:
        gazebo_command()  # a launch would wait for ever for a Gazebo that it could not start
        check_shared_memory()
    clock_and_place = (arguments.use_sim_time == "true", arguments.namespace)
    if arguments.job == "robot":
        files = [path for path in (arguments.calibration_file, arguments.params_file) if path]
        files.sort(key=lambda path: path.resolve() != DEFAULT_PARAMS.resolve())  # defaults override nobody's own file
        parameters = prepare_robot(files, *clock_and_place)
    else:
        robot, rounds = (PATROL_ROBOT, arguments.rounds) if arguments.job == "patrol" else (arguments.robot, 1)
        world = (arguments.seed, arguments.traffic, robot, arguments.conditions)
        course, parameters = _simulation(arguments, robot, *clock_and_place)
        if has_world:
            build_world(course, *world, folder, rounds, arguments.real_time_factor or 1.0)
            write_sender_profile(folder / "fastdds.xml")
    folder.mkdir(parents=True, exist_ok=True)
    parameters.write(folder / "params.yaml", [spec.name for spec in EVERY_NODE if has_world or spec not in SIMULATOR])
    return 0


def _simulation(
    arguments: argparse.Namespace, robot: str, use_sim_time: bool, namespace: str
) -> tuple[Course, Parameters]:
    shared = {name: getattr(arguments, name) for name in ("seed", "course", "traffic", "conditions")}
    options = RaceOptions(**shared, robot=robot, params=arguments.params_file)
    if arguments.job != "patrol":
        return prepare(options, use_sim_time, namespace)
    course, parameters = prepare_patrol(options, arguments.rounds, Path(), use_sim_time, namespace)
    log = arguments.log_file or new_folder(f"patrol-seed-{options.seed}") / "patrol.sqlite"  # once all else is checked
    parameters.update("patrol_log", {"file": str(log.resolve())})
    return course, parameters
