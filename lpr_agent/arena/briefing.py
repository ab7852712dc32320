"""What an agent may know of a course: the junction graph with rough lengths, and the lane's width."""

import math
from typing import Any

import numpy as np
import shapely

from lpr_agent.arena.course import CAR_SIZE, Bay, Course, Road, nearest_road
from lpr_agent.arena.layout import Layout
from lpr_agent.geometry import Pose, wrap

_READING_DISTANCE = 0.2


def briefing(course: Course) -> dict[str, Any]:
    """The agent's parameters, as a ROS parameter file's content."""
    graph = {
        "roads": [_road_text(course, road) for road in course.roads],
        "bays": [_bay_text(course, bay) for bay in course.bays],
        "start": _place_text(course, course.start),
    }
    view = {"view": {"lane_width": float(course.lane_width)}}
    nodes = {"mission": {"course": graph}, "lane_driver": view, "hazard_detector": view}
    return {f"/**/{node}": {"ros__parameters": values} for node, values in nodes.items()}


def arm_heading(road: Road, forwards: bool) -> float:
    return road.centre.pose_at(0).yaw if forwards else wrap(road.centre.pose_at(road.centre.length).yaw + math.pi)


def traffic_direction(course: Course, road: Road) -> bool | None:
    """Whether the truck drives the road from its start to its end, or None if it keeps off it."""
    if course.truck is None:
        return None
    loop = shapely.LinearRing(course.truck)
    first, second = (shapely.Point(road.centre.at(share * road.centre.length)) for share in (0.4, 0.6))
    if max(loop.distance(first), loop.distance(second)) > course.lane_width / 2:
        return None
    return bool((loop.project(second) - loop.project(first)) % loop.length < loop.length / 2)


def _arm_text(road: Road, forwards: bool) -> str:
    return f"{road.start if forwards else road.end}@{round(math.degrees(arm_heading(road, forwards))) % 360}"


def _road_text(course: Course, road: Road) -> str:
    traffic = traffic_direction(course, road)
    forwards = traffic is not False
    flags = " lap" * Layout(course).on_ring(road) + " traffic" * (traffic is not None)
    return f"{_arm_text(road, forwards)} {_arm_text(road, not forwards)} {road.centre.length:.1f}{flags}"


def _place_text(course: Course, pose: Pose) -> str:
    road, along, _ = nearest_road(course.roads, pose.position)
    forwards = abs(wrap(road.centre.pose_at(along).yaw - pose.yaw)) < math.pi / 2
    return f"{_arm_text(road, forwards)} {along if forwards else road.centre.length - along:.1f}"


def _bay_text(course: Course, bay: Bay) -> str:
    road, along, _ = nearest_road(course.roads, bay.pose.position)
    lane_side = float(bay.pose.to_local(road.centre.at(along))[1])
    x, y = bay.pose.to_world(np.array([CAR_SIZE[0] / 2 + _READING_DISTANCE, lane_side])).tolist()
    reader = Pose(x, y, bay.pose.yaw + math.pi)
    return f"{bay.number} {_place_text(course, reader)} {'left' if lane_side > 0 else 'right'}"
