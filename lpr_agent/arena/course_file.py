"""Reads a course from its YAML file."""

import math
from pathlib import Path
from typing import Any

import jsonschema
import numpy as np

from lpr_agent.arena.course import LOOP, Bay, Course, Crosswalk, ParkingBay, Road, Scenery, nearest_road
from lpr_agent.arena.course_checks import check_drivable
from lpr_agent.errors import LprError
from lpr_agent.geometry import Polyline, Pose, wrap
from lpr_agent.resources import share_dir
from lpr_agent.settings import suggestion
from lpr_agent.yaml_files import load_yaml

COMPASS = {"east": 0.0, "north": 90.0, "west": 180.0, "south": -90.0}
_TAPE_SCALE = 2.0  # of the cars, for a hobby robot's camera


def course_path(name_or_file: str) -> Path:
    shipped = {path.stem: path for path in sorted((share_dir() / "config" / "courses").glob("*.yaml"))}
    if name_or_file in shipped:
        return shipped[name_or_file]
    if not Path(name_or_file).is_file():
        raise LprError(f"course {name_or_file} is neither a file nor one of {', '.join(shipped)}")
    return Path(name_or_file).resolve()


def load_course(name_or_file: str) -> Course:
    path = course_path(name_or_file)
    document = load_yaml(path)
    try:
        _check_schema(document)
        course = _build(path.stem, document)
        check_drivable(course)
    except LprError as error:
        raise LprError(f"{path}: {error}") from None
    return course


def _check_schema(document: Any) -> None:
    if not isinstance(document, dict):
        raise LprError("not a course: it needs the keys size, junctions, roads, start and bays")
    validator = jsonschema.Draft202012Validator(load_yaml(share_dir() / "config" / "course.schema.yaml"))
    for error in validator.iter_errors(document):
        place = ", ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in error.absolute_path)
        cause = error.message if len(error.message) < 160 else f"... {error.message[-100:]}"
        raise LprError(f"{place}: {cause}" if place else cause)


def _point(value: list[float]) -> np.ndarray:
    if not all(map(math.isfinite, value)):
        raise LprError(f"{value} is not a place")
    return np.array(value, float)


def _pose(at: list[float], facing: str | float) -> Pose:
    if isinstance(facing, float) and math.isnan(facing):
        raise LprError(f"what stands at {at} has no heading")
    x, y = _point(at).tolist()
    return Pose(x, y, math.radians(COMPASS[facing] if isinstance(facing, str) else facing))


def _build(name: str, document: dict[str, Any]) -> Course:
    start, taped = _pose(**document["start"]), document.get("surface") == "tape"
    if "loop" in document:
        if "junctions" in document or "roads" in document:
            raise LprError("give either a loop, or junctions and roads")
        roads = [_loop(document["loop"], start)]
        junctions = {LOOP: roads[0].centre.points[0]}
    else:
        junctions = {str(key): _point(at) for key, at in document["junctions"].items()}
        if list(junctions) == [LOOP]:
            raise LprError(f"junctions: a course's only junction cannot be named {LOOP}")
        roads = [_road(number, places, junctions) for number, places in enumerate(document["roads"], 1)]
    corners, lane_width = document.get("corners", {}), document.get("lane_width", 0.22)
    if any(math.isnan(size) for size in (lane_width, corners.get("bend", 0), corners.get("junction", 0))):
        raise LprError("lane_width and the corners' sizes must be numbers")
    return Course(
        name=name,
        size=tuple(_point(document["size"]).tolist()),
        taped=taped,
        lane_width=lane_width,
        rounded=corners.get("style") == "rounded",
        bend_cut=corners.get("bend", 0.14),
        junction_cut=corners.get("junction", 0.12),
        junctions=junctions,
        roads=roads,
        start=start,
        bays=sorted(
            (_bay(entry, _TAPE_SCALE if taped else 1.0) for entry in document.get("bays", [])),
            key=lambda bay: bay.number,
        ),
        parking=[_parking_bay(number, at, roads) for number, at in enumerate(document.get("parking", []), 1)],
        crosswalks=[_crosswalk(entry, roads, lane_width) for entry in document.get("crosswalks", [])],
        truck=_places(document["truck"], junctions, "truck") if "truck" in document else None,
        scenery=[
            Scenery(entry["kind"], _pose(at, entry.get("facing", "east")))
            for entry in document.get("scenery", [])
            for at in entry["at"]
        ],
    )


def _places(places: list[Any], junctions: dict[str, np.ndarray], where: str) -> np.ndarray:
    for place in places:
        if not isinstance(place, list) and str(place) not in junctions:
            raise LprError(f"{where}: no junction is named {place}{suggestion(str(place), list(junctions))}")
    points = np.array([_point(place) if isinstance(place, list) else junctions[str(place)] for place in places])
    repeats = np.flatnonzero(np.linalg.norm(np.diff(points, axis=0), axis=1) < 0.01)
    if len(repeats):
        raise LprError(f"{where}: {places[repeats[0]]} is given twice in a row")
    return points


def _road(number: int, places: list[Any], junctions: dict[str, np.ndarray]) -> Road:
    where = f"roads, entry {number}"
    start, *bends, end = places
    if isinstance(start, list) or isinstance(end, list) or not all(isinstance(bend, list) for bend in bends):
        raise LprError(f"{where}: a road is a junction's name, the [x, y] of any bends, and a junction's name")
    return Road(str(start), str(end), Polyline(_places(places, junctions, where)))


def _loop(corners: list[Any], start: Pose) -> Road:
    """One road, from the start round to the start, the way that the robot faces."""
    corners = corners[:-1] if corners[0] == corners[-1] else corners
    ring = Polyline(_places([*corners, corners[0]], {}, "loop"))
    along = ring.locate(start.position)[0]
    ahead = np.roll(ring.points[:-1], -int(np.searchsorted(ring.distances, along)), axis=0)
    forwards = abs(wrap(ring.pose_at(along).yaw - start.yaw)) < math.pi / 2
    return Road(LOOP, LOOP, Polyline(np.vstack([ring.at(along), ahead if forwards else ahead[::-1], ring.at(along)])))


def _bay(entry: dict[str, Any], scale: float) -> Bay:
    car = _pose(entry.get("car", entry["at"]), entry["facing"])
    return Bay(int(entry["number"]), _pose(entry["at"], entry["facing"]), car, int(entry.get("points", 6)), scale)


def _parking_bay(number: int, at: list[float], roads: list[Road]) -> ParkingBay:
    road, along, _ = nearest_road(roads, _point(at))
    return ParkingBay(number, Pose(at[0], at[1], road.centre.pose_at(along).yaw))


def _crosswalk(entry: dict[str, Any], roads: list[Road], lane_width: float) -> Crosswalk:
    at = _point(entry["at"])
    road, along, _ = nearest_road(roads, at)
    pose = Pose(at[0], at[1], road.centre.pose_at(along).yaw)
    reach = lane_width / 2 + 0.11
    walk = [_point(end) for end in entry.get("walk", pose.to_world(np.array([[0, reach], [0, -reach]])).tolist())]
    return Crosswalk(pose, np.array(walk))
