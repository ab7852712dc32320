"""What an agent may know of a course: the junction graph with rough lengths, and the lane's width."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from lpr_agent.arena.course import Bay, Course, Road, nearest_road
from lpr_agent.arena.layout import Layout
from lpr_agent.geometry import Pose, wrap

_READING_DISTANCE = 0.2


@dataclass(frozen=True)
class Briefing:
    graph: dict[str, Any]
    lane_width: float

    def parameters(self) -> dict[str, Any]:
        """As the content of a ROS parameter file."""
        nodes = {
            name: {"view": {"lane_width": self.lane_width}}
            for name in ("lane_driver", "hazard_detector", "plate_extractor")
        }
        return {
            f"/**/{name}": {"ros__parameters": values}
            for name, values in {**nodes, "mission": {"course": self.graph}}.items()
        }


def briefing(course: Course) -> Briefing:
    layout = Layout(course)
    graph = {
        "roads": [_road_text(layout, road) for road in course.roads],
        "bays": [_bay_text(course, bay) for bay in course.bays],
        "start": f"{_place_text(course, course.start)} {_degrees(course.start.yaw)}",
    }
    return Briefing(graph, float(course.lane_width))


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


def _degrees(angle: float) -> int:
    return round(math.degrees(angle)) % 360


def _arm_text(road: Road, forwards: bool) -> str:
    return f"{road.start if forwards else road.end}@{_degrees(arm_heading(road, forwards))}"


def _road_text(layout: Layout, road: Road) -> str:
    traffic = traffic_direction(layout.course, road)
    forwards = traffic is not False
    flags = " lap" * layout.on_ring(road) + " traffic" * (traffic is not None)
    return f"{_arm_text(road, forwards)} {_arm_text(road, not forwards)} {road.centre.length:.1f}{flags}"


def _place_text(course: Course, pose: Pose) -> str:
    road, along, _ = nearest_road(course.roads, pose.position)
    forwards = abs(wrap(road.centre.pose_at(along).yaw - pose.yaw)) < math.pi / 2
    return f"{_arm_text(road, forwards)} {along if forwards else road.centre.length - along:.1f}"


def _bay_text(course: Course, bay: Bay) -> str:
    road, along, _ = nearest_road(course.roads, bay.pose.position)
    lane_side = float(bay.pose.to_local(road.centre.at(along))[1])
    x, y = bay.pose.to_world(np.array([bay.car_size[0] / 2 + _READING_DISTANCE * bay.scale, lane_side])).tolist()
    reader = Pose(x, y, bay.pose.yaw + math.pi)
    return f"{bay.number} {_place_text(course, reader)} {'left' if lane_side > 0 else 'right'}"
