"""Everything that follows from a race's options before any process starts."""

import shutil
from pathlib import Path

from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course import Course
from lpr_agent.arena.course_file import course_path, load_course
from lpr_agent.driving.mission import Mission, MissionSettings
from lpr_agent.errors import LprError
from lpr_agent.graph import ARENA
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.parameters import Parameters


def prepare(options: RaceOptions, use_sim_time: bool = True) -> tuple[Course, Parameters]:
    course, parameters = load_course(options.course), Parameters(use_sim_time)
    parameters.update_from(briefing(course).parameters())
    if options.params:
        parameters.update_from_file(options.params)
    # These shape the world too, so the options have the last word.
    race = {"seed": options.seed, "course": str(course_path(options.course)), "traffic": options.traffic}
    parameters.update_any([spec.name for spec in ARENA], {**race, "robot": options.robot})
    mission = parameters.settings["mission"]
    assert isinstance(mission, MissionSettings)
    Mission(mission)  # refuses a graph that cannot be driven
    return course, parameters


def gazebo_command(*arguments: str | Path) -> list[str]:
    if not (gz := shutil.which("gz")):
        raise LprError("Gazebo's `gz` command is not on the PATH: use ./run, or install Gazebo")
    return [gz, "sim", *map(str, arguments)]
