"""`lpr-agent world`: checks a course, and writes its Gazebo world, its map and the agent's parameters for it."""

import argparse
import tempfile
from pathlib import Path

import yaml

from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course_file import load_course
from lpr_agent.arena.world.builder import build_world
from lpr_agent.cli import race_options
from lpr_agent.racing.folders import new_folder, write_whole
from lpr_agent.racing.own_files import check_replaceable, replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=race_options.seed, default=1, help="draws the plates; default: 1")
    race_options.add_world_options(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder under runs/")


def run(arguments: argparse.Namespace) -> int:
    course = load_course(arguments.course)
    folder = arguments.out or new_folder(f"{course.name}-world")
    check_replaceable(folder, "world", ["world.sdf", "agent.yaml"])
    with tempfile.TemporaryDirectory(prefix="lpr_agent_") as name:  # only building it tells the assets' names
        draft = Path(name)
        built = build_world(course, arguments.seed, arguments.traffic, arguments.robot, arguments.conditions, draft)
        (draft / "agent.yaml").write_text(yaml.safe_dump(briefing(course).parameters(), sort_keys=False))
        files = {str(path.relative_to(draft)): path.read_bytes() for path in draft.rglob("*") if path.is_file()}
    with replacing(folder, "world", sorted(files)):
        for name, content in files.items():
            write_whole(folder / name, content)
    world = folder / built.name
    print(f"World: {world}\nMap: {folder / 'assets' / 'ground.png'}\nAgent's parameters: {folder / 'agent.yaml'}")
    return 0
