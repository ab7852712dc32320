"""Everything that follows from a race's options before any process starts."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course import Course
from lpr_agent.arena.course_file import course_path, load_course
from lpr_agent.driving.mission import Mission, MissionSettings
from lpr_agent.errors import LprError
from lpr_agent.graph import SIMULATOR
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.parameters import Parameters, preset_path
from lpr_agent.vehicles.settings import STREET_TYPES

PATROL_ROBOT = "warden"
_SIMULATED = {"image_reliability": "reliable", "below_base": False}


def prepare(options: RaceOptions, use_sim_time: bool = True, namespace: str = "") -> tuple[Course, Parameters]:
    course, parameters = load_course(options.course), Parameters(use_sim_time, namespace)
    parameters.update("**", _SIMULATED)
    for preset in (["tape"] if course.taped else []) + ([] if options.robot == "r1" else [options.robot]):
        parameters.update_from_file(preset_path(preset))
    parameters.update_from(briefing(course).parameters())
    if options.params:
        parameters.update_from_file(options.params)
    _impose(options, parameters)
    if not parameters.values("camera_effects")["noise"]:
        parameters.update("**", {"frames.noise_free": True})
    check_route(parameters)
    return course, parameters


def _impose(options: RaceOptions, parameters: Parameters) -> None:
    """These shape the world too, so the options have the last word."""
    race = {"seed": options.seed, "course": str(course_path(options.course)), "traffic": options.traffic}
    race |= {"robot": options.robot, "conditions": options.conditions}
    parameters.update_any([spec.name for spec in SIMULATOR], race)


def prepare_patrol(
    options: RaceOptions, rounds: int, log: Path, use_sim_time: bool = True, namespace: str = ""
) -> tuple[Course, Parameters]:
    course, parameters = prepare(options, use_sim_time, namespace)
    if not course.parking:
        raise LprError(f"course {course.name} has no `parking` to patrol: use street, or a course like it")
    parameters.update_from(_street_rules(course, parameters))
    if options.params:  # again: the rules follow from the speed that it sets, unless it sets them too
        parameters.update_from_file(options.params)
        _impose(options, parameters)
    parameters.update("mission", {"patrol": True})
    parameters.update("patrol_log", {"file": str(log.resolve())})
    parameters.update("referee", {"time_limit": min((2 * rounds + 1) * _round_s(course, parameters), 100_000)})
    return course, parameters


def _round_s(course: Course, parameters: Parameters) -> float:
    return course.roads[0].centre.length / parameters.values("lane_driver")["limits.max_speed"]


def _street_rules(course: Course, parameters: Parameters) -> dict[str, Any]:
    """A vehicle may stay for two rounds, and overstays in its third."""
    limit = round(1.6 * _round_s(course, parameters))
    return {
        "vehicle_identifier": {"ros__parameters": {"vehicles.type_model": STREET_TYPES}},
        "patrol_log": {"ros__parameters": {"rules": {"stay_limit_s": limit, "longest_gap_s": limit}}},
    }


def prepare_robot(files: Sequence[Path], use_sim_time: bool = False, namespace: str = "") -> Parameters:
    """For a physical robot, which has no course but what its files say."""
    parameters = Parameters(use_sim_time, namespace, simulated=False)
    for path in (preset_path("physical"), *files):
        parameters.update_from_file(path)
    check_route(parameters)
    return parameters


def prepare_replay(files: Sequence[Path], course: str | None) -> Parameters:
    """With files of a user's own, as on a physical robot. With none, as in the competition."""
    parameters = Parameters()
    for path in (preset_path("physical"), *files) if files else ():
        parameters.update_from_file(path)
    if course:
        parameters.update_from(briefing(load_course(course)).parameters())
    if "course.roads" not in parameters.values("mission"):
        parameters.update("mission", {"patrol": True})
    check_route(parameters)
    return parameters


def check_route(parameters: Parameters) -> None:
    mission = parameters.settings["mission"]
    assert isinstance(mission, MissionSettings)
    Mission(mission)  # refuses a graph that cannot be driven


def gazebo_command(*arguments: str | Path) -> list[str]:
    if not (gz := shutil.which("gz")):
        raise LprError("Gazebo's `gz` command is not on the PATH: use ./run, or install Gazebo")
    return [gz, "sim", *map(str, arguments)]
