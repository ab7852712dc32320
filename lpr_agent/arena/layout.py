"""The shapes of a course: asphalt, lines, crosswalks, the lap's ring and the things that can be hit."""

import math
from functools import cached_property

import numpy as np
import shapely
from shapely import Polygon

from lpr_agent.arena.course import (
    LINE_WIDTH,
    PANEL_STAND_OFF,
    PARKED_SIZE,
    SCENERY_SIZES,
    STOP_BAR_DISTANCE,
    STRIPE_SIZE,
    Course,
    Crosswalk,
    Road,
    Scenery,
    nearest_road,
)
from lpr_agent.geometry import Pose

_CORNERS = np.array([[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]])


def rectangle(pose: Pose, size: tuple[float, ...], ahead: float = 0.0, left: float = 0.0) -> Polygon:
    return Polygon(pose.to_world(_CORNERS * size[:2] + (ahead, left)))


class Layout:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.half_width = (course.lane_width + LINE_WIDTH) / 2  # from the lane's centre to a line's

    @cached_property
    def lanes(self) -> Polygon:
        """The roads without their bays, bounded by the lines' centres."""
        strips = [
            shapely.LineString(road.centre.points).buffer(self.half_width, cap_style="square", join_style="mitre")
            for road in self.course.roads
        ]
        square = shapely.union_all(strips, grid_size=1e-5).simplify(1e-3)
        return Polygon(self._cut_corners(square.exterior), [self._cut_corners(hole) for hole in square.interiors])

    @cached_property
    def road(self) -> Polygon:
        """The lanes and the bays."""
        notches = []
        for bay in () if self.course.taped else self.course.bays:  # cars just stand beside tape
            road, along, _ = nearest_road(self.course.roads, bay.pose.position)
            side = math.copysign(1, bay.pose.to_local(road.centre.at(along))[1])
            # Reaching on into the lane leaves no sliver of line across the mouth.
            size = (bay.size[0], bay.size[1] + self.half_width)
            notches.append(rectangle(bay.pose, size, left=side * self.half_width / 2))
        return shapely.union_all([self.lanes, *notches], grid_size=1e-5)

    @cached_property
    def asphalt(self) -> Polygon:
        """What lies inside the lines."""
        return self.road.buffer(-LINE_WIDTH / 2, join_style="mitre")

    @cached_property
    def paved(self) -> Polygon:
        """The asphalt and its lines."""
        return self.road.buffer(LINE_WIDTH / 2, join_style="mitre")

    @cached_property
    def inner_blocks(self) -> shapely.Geometry:
        """The ground that the lanes surround, with its lines."""
        return shapely.union_all([Polygon(hole) for hole in self.asphalt.interiors])

    @cached_property
    def loops(self) -> list[shapely.LinearRing]:
        """The outlines of all that the roads' centre lines surround. A figure of eight has two, and most have one."""
        centres = [shapely.LineString(road.centre.points) for road in self.course.roads]
        enclosed = shapely.union_all(shapely.get_parts(shapely.polygonize(centres)))
        return [part.exterior for part in shapely.get_parts(enclosed)]

    @cached_property
    def ring(self) -> shapely.Geometry:
        """The centre line of the outer ring."""
        return shapely.MultiLineString([loop.coords for loop in self.loops])

    def on_ring(self, road: Road) -> bool:
        return bool(self.ring.distance(shapely.Point(road.centre.at(road.centre.length / 2))) < 1e-3)

    def stripes(self, crosswalk: Crosswalk) -> list[Polygon]:
        pitch = 2 * STRIPE_SIZE[1]
        count = round((self.course.lane_width - STRIPE_SIZE[1]) / pitch)
        return [rectangle(crosswalk.pose, STRIPE_SIZE, left=(i - (count - 1) / 2) * pitch) for i in range(count)]

    def stop_bars(self, crosswalk: Crosswalk) -> list[Polygon]:
        size = (LINE_WIDTH, self.course.lane_width - LINE_WIDTH)
        return [rectangle(crosswalk.pose, size, ahead=side * STOP_BAR_DISTANCE) for side in (-1, 1)]

    @cached_property
    def parked_cars(self) -> list[Polygon]:
        """The cars in the bays with their panels, the street's parking bays, and the decoys."""
        cars = [
            rectangle(bay.car, (bay.car_size[0] + PANEL_STAND_OFF, bay.car_size[1]), ahead=PANEL_STAND_OFF / 2)
            for bay in self.course.bays
        ]
        decoys = [item for item in self.course.scenery if item.kind == "decoy"]
        return (
            cars
            + [rectangle(bay.pose, PARKED_SIZE) for bay in self.course.parking]
            + [self.footprint(item) for item in decoys]
        )

    @cached_property
    def scenery(self) -> list[shapely.Geometry]:
        """The trunks and the walls."""
        trunks = [self.footprint(item) for item in self.course.scenery if item.kind != "decoy"]
        return [*trunks, rectangle(Pose(), self.course.size).exterior]

    def footprint(self, item: Scenery) -> Polygon:
        size = SCENERY_SIZES[item.kind]
        return rectangle(item.pose, size) if item.kind == "decoy" else shapely.Point(item.pose[:2]).buffer(size[0] / 2)

    def _cut_corners(self, outline: shapely.LinearRing) -> np.ndarray:
        points = np.array(outline.coords)[:-1]
        junctions = np.array(list(self.course.junctions.values()))
        cut = []
        for before, corner, after in zip(np.roll(points, 1, axis=0), points, np.roll(points, -1, axis=0), strict=True):
            at_junction = np.linalg.norm(junctions - corner, axis=1).min() < 2.2 * self.half_width
            size = self.course.junction_cut if at_junction else self.course.bend_cut
            if self.course.rounded and not at_junction:
                # Concentric arcs keep the lane's width round the bend.
                inner = self._is_inside_of_bend(before, corner, after)
                size = max(
                    0.0, size + (-self.half_width if inner else self.half_width) * _tan_half(before, corner, after)
                )
            size = min(size, *(0.49 * math.dist(end, corner) for end in (before, after)))
            first, last = (corner + (end - corner) * size / np.linalg.norm(end - corner) for end in (before, after))
            cut.append(_arc(first, corner, last) if self.course.rounded and size else np.array([first, last]))
        return np.concatenate(cut)

    def _is_inside_of_bend(self, before: np.ndarray, corner: np.ndarray, after: np.ndarray) -> bool:
        road, along, _ = nearest_road(self.course.roads, corner)
        opening = sum((end - corner) / np.linalg.norm(end - corner) for end in (before, after))
        return bool(np.dot(opening, road.centre.at(along) - corner) < 0)


def _tan_half(before: np.ndarray, corner: np.ndarray, after: np.ndarray) -> float:
    """The tangent of half the turn at a corner."""
    incoming, outgoing = complex(*(corner - before)), complex(*(after - corner))
    return math.tan(abs(np.angle(outgoing / incoming)) / 2)


def _arc(first: np.ndarray, corner: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The circular arc that leaves `first` towards the corner and arrives at `last` from it."""
    t = np.linspace(0, 1, 13)[:, None]
    weight = 1 / math.hypot(1, _tan_half(first, corner, last))
    a, b, c = (1 - t) ** 2, 2 * weight * t * (1 - t), t**2
    return (a * first + b * corner + c * last) / (a + b + c)
