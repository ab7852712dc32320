"""Finds the faults that hold at one moment, from ground truth."""

from collections.abc import Mapping

import numpy as np
import shapely

from lpr_agent.arena.course import PEDESTRIAN_SIZE, TRUCK_SIZE
from lpr_agent.arena.layout import Layout, rectangle
from lpr_agent.arena.robot import Robot
from lpr_agent.arena.traffic import TRUCK, pedestrian_name
from lpr_agent.geometry import Pose

PENALTIES = {
    "off_road": 2,
    "hit_vehicle": 5,
    "hit_pedestrian": 10,
    "crosswalk": 0,
    "hit_from_behind": 0,
    "hit_scenery": 0,
    "tipped_over": 0,
}
TOUCH_M = 0.003  # physics keeps bodies from overlapping, so this near counts as contact
TIPPED_RAD = 0.35

Incident = tuple[str, str]  # a kind of fault, and who or what else it involves


class FaultFinder:
    def __init__(self, layout: Layout, robot: Robot) -> None:
        self._layout = layout
        self._body, self._wheels = np.array(robot.body), np.array(robot.wheels)
        self._asphalt = layout.asphalt
        shapely.prepare(self._asphalt)
        self._parked, self._scenery = shapely.STRtree(layout.parked_cars), shapely.STRtree(layout.scenery)
        self._stripes = [
            shapely.MultiPolygon(layout.stripes(crosswalk)).convex_hull for crosswalk in layout.course.crosswalks
        ]

    def find(self, robot: Pose, tilt: float, actors: Mapping[str, Pose]) -> set[Incident]:
        body = shapely.polygons(robot.to_world(self._body))
        found = set()
        if shapely.contains_xy(self._asphalt, *robot.to_world(self._wheels).T).sum() < 2:
            found.add(("off_road", ""))
        if tilt > TIPPED_RAD:
            found.add(("tipped_over", ""))
        for kind, things in (("hit_vehicle", self._parked), ("hit_scenery", self._scenery)):
            near = things.query(shapely.box(*np.add(body.bounds, (-TOUCH_M, -TOUCH_M, TOUCH_M, TOUCH_M))))
            found |= {(kind, str(index)) for index in near if body.distance(things.geometries[index]) < TOUCH_M}
        for index, crosswalk in enumerate(self._layout.course.crosswalks):
            name = pedestrian_name(index)
            if name not in actors or np.linalg.norm(crosswalk.pose.position - robot.position) > 1.0:
                continue
            if body.distance(rectangle(actors[name], PEDESTRIAN_SIZE)) < TOUCH_M:
                found.add(("hit_pedestrian", name))
            in_lane = abs(crosswalk.pose.to_local(actors[name].position)[1]) < self._layout.course.lane_width / 2
            if in_lane and body.intersects(self._stripes[index]):
                found.add(("crosswalk", name))
        if TRUCK in actors and body.distance(rectangle(actors[TRUCK], TRUCK_SIZE)) < TOUCH_M:
            found.add(("hit_from_behind" if _runs_into_rear(actors[TRUCK], robot) else "hit_vehicle", TRUCK))
        return found


def _runs_into_rear(truck: Pose, robot: Pose) -> bool:
    behind, beside = robot.to_local(truck.position)
    return bool(-behind > abs(beside) and truck.to_local(robot.position)[0] > 0)
