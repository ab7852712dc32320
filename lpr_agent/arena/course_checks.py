"""Refuses a course that cannot be driven, naming the place and the cause."""

import itertools
import math
from collections import Counter
from typing import NoReturn

import numpy as np
import shapely

from lpr_agent.arena.briefing import arm_heading, briefing
from lpr_agent.arena.course import (
    LOOP,
    PARKING_OFFSET,
    PARKING_SIZE,
    STOP_BAR_DISTANCE,
    TRUCK_SIZE,
    Course,
    nearest_road,
)
from lpr_agent.arena.layout import Layout, rectangle
from lpr_agent.driving.mission import Mission, MissionSettings
from lpr_agent.errors import LprError
from lpr_agent.geometry import Pose, wrap

_SHARPEST_BEND = math.radians(91)
_NARROWEST_FORK = math.radians(59)
_PLATE_SEEN_FROM = 0.7  # before and after the middle of a parking bay


def check_drivable(course: Course) -> None:
    (_check_loop if list(course.junctions) == [LOOP] else _check_junctions)(course)
    _check_roads(course)
    layout = Layout(course)
    _check_network(layout)
    _check_bays(layout)
    _check_parking(layout)
    _check_crosswalks(layout)
    _check_obstacles(layout)
    _check_truck(layout)
    _check_start(layout)
    Mission(MissionSettings().updated({f"course.{name}": value for name, value in briefing(course).graph.items()}))


def _refuse(what: object, place: np.ndarray | shapely.Geometry, cause: str) -> NoReturn:
    x, y = place if isinstance(place, np.ndarray) else place.representative_point().coords[0]
    raise LprError(f"{what} at ({round(x, 2) + 0:g}, {round(y, 2) + 0:g}) {cause}")


def _check_loop(course: Course) -> None:
    (loop,), apart = course.roads, 1.5 * course.lane_width
    if min(np.diff(loop.centre.distances)[[0, -1]]) < 2.5 * course.lane_width:
        _refuse("the start", course.start.position, f"is within {2.5 * course.lane_width:.2f} of a bend")
    along = np.arange(0, loop.centre.length, apart / 4)
    for distance, point in zip(along, points := loop.centre.at(along), strict=True):
        gaps = np.abs(along - distance)
        elsewhere = points[np.minimum(gaps, loop.centre.length - gaps) > 2 * apart]
        if np.linalg.norm(elsewhere - point, axis=1).min(initial=math.inf) < apart:
            _refuse(loop, point, "crosses itself or comes too near itself")


def _check_junctions(course: Course) -> None:
    for name, place in course.junctions.items():
        arms = [arm_heading(road, True) for road in course.roads if road.start == name]
        arms += [arm_heading(road, False) for road in course.roads if road.end == name]
        if len(arms) < 3:
            _refuse(
                f"junction {name}", place, f"joins {len(arms)} roads; it needs 3 or 4, and a bend is just an [x, y]"
            )
        if any(abs(wrap(first - second)) < _NARROWEST_FORK for first, second in itertools.combinations(arms, 2)):
            _refuse(f"junction {name}", place, "has roads less than 60 degrees apart")


def _check_roads(course: Course) -> None:
    width = course.lane_width
    for road in course.roads:
        points, lengths = road.centre.points, np.diff(road.centre.distances)
        headings = np.arctan2(*np.diff(points, axis=0).T[::-1])
        for bend, turn in zip(points[1:-1], np.diff(headings), strict=True):
            if abs(wrap(turn)) > _SHARPEST_BEND:
                _refuse(f"{road}: the bend", bend, "is sharper than 90 degrees")
        for end in (0, -1):
            if lengths[end] < 2.5 * width:
                _refuse(f"{road}: the straight by the junction", points[end], f"is shorter than {2.5 * width:.2f}")
        for point in points:
            if (np.abs(point) + width / 2 + 0.05 > np.array(course.size) / 2).any():
                _refuse(road, point, "runs into a wall: enlarge `size`")
        if not shapely.LineString(points).is_simple:
            _refuse(road, points[1], "crosses itself")
    # Roads meet only at junctions, and keep a verge between them elsewhere.
    junctions = shapely.MultiPoint(list(course.junctions.values())).buffer(1.6 * width)
    middles = {
        str(index): shapely.LineString(road.centre.points) - junctions for index, road in enumerate(course.roads)
    }
    for (first, line), (second, other) in itertools.combinations(middles.items(), 2):
        if line.distance(other) < 1.5 * width:
            what, neighbour = course.roads[int(first)], course.roads[int(second)]
            _refuse(what, shapely.shortest_line(line, other), f"comes too near {neighbour} without a junction")


def _check_network(layout: Layout) -> None:
    course = layout.course
    reached, count = {course.roads[0].start}, 0
    while count < len(reached):
        count = len(reached)
        reached |= {end for road in course.roads if {road.start, road.end} & reached for end in (road.start, road.end)}
    for name, place in course.junctions.items():
        if name not in reached:
            _refuse(f"junction {name}", place, f"cannot be reached from {course.roads[0].start}")
    if not layout.loops or not isinstance(layout.ring.buffer(1e-3), shapely.Polygon):
        raise LprError("the roads form no single outer ring to lap")


def _along_road(course: Course, what: str, pose: Pose, behind: float, ahead: float) -> float:
    """Checks that a thing lies along a straight, and returns its distance from the lane's centre."""
    road, along, offset = nearest_road(course.roads, pose.position)
    heading = road.centre.pose_at(along).yaw
    if abs(math.sin(heading - pose.yaw)) > 0.05:
        _refuse(what, pose.position, f"does not face along {road}")
    ends = along + math.cos(heading - pose.yaw) * np.array([-behind, ahead])
    if ((road.centre.distances > ends.min()) & (road.centre.distances < ends.max()))[1:-1].any():
        _refuse(what, pose.position, f"is too near a bend of {road}")
    return abs(offset)


def _check_bays(layout: Layout) -> None:
    course = layout.course
    for number, count in Counter(bay.number for bay in course.bays).items():
        if count > 1:
            raise LprError(f"bays: {count} have the number {number}")
    for bay in course.bays:
        wanted = layout.half_width + bay.size[1] / 2
        what, place, notch = f"bay {bay.number}", bay.pose.position, rectangle(bay.pose, bay.size)
        offset = _along_road(course, what, bay.pose, bay.size[0] / 2 + layout.half_width, 0.45 * bay.scale)
        if abs(offset - wanted) > 0.02:
            _refuse(what, place, f"is {offset:.2f} from the middle of its road, and must be {wanted:.2f}")
        if not notch.contains(rectangle(bay.car, bay.car_size)):
            _refuse(f"the car of {what}", bay.car.position, "stands outside its bay")
        road, along, _ = nearest_road(course.roads, place)
        mouth = math.copysign(0.06, bay.pose.to_local(road.centre.at(along))[1])
        if rectangle(bay.pose, (bay.size[0] + 0.08, bay.size[1]), left=-mouth).intersects(layout.lanes):
            _refuse(what, place, "is too near another road")
        if not rectangle(Pose(), course.size).contains(notch):
            _refuse(what, place, "runs into a wall: enlarge `size`")
    for bay, other in itertools.combinations(course.bays, 2):
        if rectangle(bay.pose, reach := (0.6 * bay.scale, bay.size[1])).intersects(rectangle(other.pose, reach)):
            _refuse(
                f"bay {bay.number}",
                bay.pose.position,
                f"is within {reach[0]:g} of bay {other.number}, so one hides the other",
            )


def _check_parking(layout: Layout) -> None:
    course = layout.course
    if course.parking and (list(course.junctions) != [LOOP] or course.bays or course.taped):
        raise LprError("parking needs a `loop` of asphalt, and no `bays`")
    for bay in course.parking:
        what, place, outline = f"parking bay {bay.number}", bay.pose.position, rectangle(bay.pose, PARKING_SIZE)
        reach = _PLATE_SEEN_FROM + course.bend_cut / 2
        _along_road(course, what, bay.pose, reach, reach)
        if abs(nearest_road(course.roads, place)[2] + PARKING_OFFSET) > 0.02:
            _refuse(what, place, f"must be {PARKING_OFFSET} to the right of the middle of the robot's lane")
        if math.dist(place, course.start.position) < 1.2:
            _refuse(what, place, "is within 1.2 of the start, where the robot would see the street change")
        if not rectangle(Pose(), course.size).contains(outline.buffer(0.02)) or outline.intersects(layout.paved):
            _refuse(what, place, "runs into a wall or another stretch of road")
        if any(outline.intersects(rectangle(other.pose, PARKING_SIZE)) for other in course.parking[: bay.number - 1]):
            _refuse(what, place, f"is within {PARKING_SIZE[0]} of another")
        if any(outline.intersects(layout.footprint(item)) for item in course.scenery):
            _refuse(what, place, "has scenery in it")


def _check_crosswalks(layout: Layout) -> None:
    course = layout.course
    for index, crosswalk in enumerate(course.crosswalks):
        pose, reach = crosswalk.pose, STOP_BAR_DISTANCE + 1.5 * course.lane_width
        if _along_road(course, "the crosswalk", pose, reach, reach) > 0.01:
            _refuse("the crosswalk", pose.position, "is not in the middle of a road")
        neighbours = [*course.junctions.values(), *(other.pose.position for other in course.crosswalks[:index])]
        if min(math.dist(pose.position, place) for place in neighbours) < reach:
            _refuse("the crosswalk", pose.position, f"is within {reach:.2f} of a junction or another crosswalk")
        along, across = pose.to_local(crosswalk.walk).T
        verge = course.lane_width / 2
        if across.prod() > 0 or np.abs(along).max() > 0.08 or not all(0.07 <= abs(y) - verge <= 0.18 for y in across):
            _refuse(
                "the crosswalk",
                pose.position,
                "needs a `walk` over its stripes that ends 0.07 to 0.18 beyond each line",
            )
        if (
            shapely.LineString(crosswalk.walk).distance(shapely.union_all([*layout.parked_cars, *layout.scenery]))
            < 0.03
        ):
            _refuse("the crosswalk", pose.position, "has a car, a tree or a wall in its pedestrian's way")


def _check_obstacles(layout: Layout) -> None:
    for item in layout.course.scenery:
        if layout.footprint(item).intersects(layout.paved):
            _refuse(f"the {item.kind}", item.pose.position, "stands on the road")


def _check_truck(layout: Layout) -> None:
    course = layout.course
    if course.truck is None:
        return
    track = shapely.LinearRing(course.truck)
    if not (astray := track.buffer(TRUCK_SIZE[1] / 2) - layout.lanes).is_empty:
        _refuse("the truck", astray, "leaves the lane")
    for crosswalk in course.crosswalks:
        if track.distance(shapely.Point(crosswalk.pose.position)) < course.lane_width:
            _refuse("the truck", crosswalk.pose.position, "would run over a pedestrian")
    if track.distance(layout.ring) < course.lane_width:
        _refuse(
            "the truck",
            shapely.shortest_line(track, layout.ring),
            "drives on the outer ring, where it cannot be passed",
        )
    if not track.is_simple or shapely.Polygon(track).buffer(-course.lane_width / 2).is_empty:
        _refuse("the truck", course.truck[0], "must drive round a block, without doubling back or crossing its track")


def _check_start(layout: Layout) -> None:
    course, start = layout.course, layout.course.start
    if _along_road(course, "the start", start, 0.1, 0.1) > course.lane_width / 4:
        _refuse("the start", start.position, "is not in the middle of a lane")
    road, along, _ = nearest_road(course.roads, start.position)
    forwards = math.cos(road.centre.pose_at(along).yaw - start.yaw) > 0
    if (road.centre.length - along if forwards else along) < 1.6 * course.lane_width:
        _refuse(
            "the start",
            start.position,
            f"is within {1.6 * course.lane_width:.2f} of the junction ahead, too near to see it",
        )
    if course.truck is not None and shapely.LinearRing(course.truck).distance(shapely.Point(start.position)) < 0.2:
        _refuse("the start", start.position, "is in the truck's way")
    if any(math.dist(start.position, crosswalk.pose.position) < 0.35 for crosswalk in course.crosswalks):
        _refuse("the start", start.position, "is on a crosswalk")
