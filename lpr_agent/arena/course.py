"""What a course is made of. `course_file` reads one, and `layout` turns it into shapes."""

from dataclasses import dataclass

import numpy as np

from lpr_agent.geometry import Polyline, Pose

LOOP = "loop"  # the mark, at the start, that stands in for a junction on a course that has none
LINE_WIDTH = 0.02
WALL_HEIGHT = 0.5
CAR_SIZE = (0.20, 0.10, 0.08)
PANEL_SIZE = (0.06, 0.08)
PANEL_STAND_OFF = 0.005
STRIPE_SIZE = (0.20, 0.02)
STOP_BAR_DISTANCE = 0.18
PEDESTRIAN_SIZE = (0.04, 0.04, 0.09)
TRUCK_SIZE = (0.255, 0.11, 0.084)
STREET_SCALE = 0.1  # of the generated vehicles
PARKING_SIZE = (0.72, 0.24)
PARKING_OFFSET = 0.39  # from the lane's middle to a parking bay's
PARKED_SIZE = (0.6, 0.22, 0.235)  # holds any generated vehicle, however it stands in its bay
# The part of each kind of scenery that a robot can touch: length, width, height.
SCENERY_SIZES = {
    "tree": (0.07, 0.07, 0.15),
    "big_tree": (0.1, 0.1, 0.15),
    "fir": (0.02, 0.02, 0.15),
    "decoy": (0.23, 0.09, 0.06),
}


@dataclass(frozen=True)
class Road:
    start: str
    end: str
    centre: Polyline

    def __str__(self) -> str:
        return "the loop" if self.start == self.end == LOOP else f"the road from {self.start} to {self.end}"


@dataclass(frozen=True)
class Bay:
    """Both poses head the way that the panel faces."""

    number: int
    pose: Pose
    car: Pose
    points: int
    scale: float = 1.0  # of the car and its panel

    @property
    def size(self) -> tuple[float, float]:
        return CAR_SIZE[0] * self.scale + 0.1, CAR_SIZE[1] * self.scale + 0.08 / self.scale

    @property
    def car_size(self) -> tuple[float, float, float]:
        return CAR_SIZE[0] * self.scale, CAR_SIZE[1] * self.scale, CAR_SIZE[2] * self.scale


@dataclass(frozen=True)
class ParkingBay:
    """A place at the kerb for a generated vehicle. The pose heads the way that the robot drives."""

    number: int
    pose: Pose


@dataclass(frozen=True)
class Crosswalk:
    """The pose heads along the road; `walk` holds the two places where the pedestrian rests."""

    pose: Pose
    walk: np.ndarray


@dataclass(frozen=True)
class Scenery:
    kind: str
    pose: Pose


@dataclass(frozen=True, eq=False)
class Course:
    name: str
    size: tuple[float, float]
    taped: bool  # tape on a floor, rather than lines on asphalt
    lane_width: float
    rounded: bool
    bend_cut: float
    junction_cut: float
    junctions: dict[str, np.ndarray]
    roads: list[Road]
    start: Pose
    bays: list[Bay]
    parking: list[ParkingBay]
    crosswalks: list[Crosswalk]
    truck: np.ndarray | None
    scenery: list[Scenery]


def nearest_road(roads: list[Road], point: np.ndarray) -> tuple[Road, float, float]:
    """The road nearest to a point, the distance along it, and the point's offset to its left."""
    road, along, offset = min(((road, *road.centre.locate(point)) for road in roads), key=lambda found: abs(found[2]))
    closes = road.start == road.end == LOOP and along > road.centre.length - 1e-6
    return road, 0.0 if closes else along, offset
