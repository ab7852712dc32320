"""Finds the route's junctions by sight, and counts them as the robot passes."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from lpr_agent.driving.legs import TURN_BACK, Leg, Route
from lpr_agent.driving.road_map import CLEARANCE, SEEN, RoadMap
from lpr_agent.geometry import Polyline, Pose, wrap

# Lengths here are in lane widths.
_ARM_SAMPLES = np.array([0.4, 0.7, 1.0, 1.3, 1.6])  # the last is deeper than a parking bay
_LATTICE = 0.16
_AROUND = np.array([complex(x, y) for x in range(-5, 6) for y in range(-5, 6) if math.hypot(x, y) <= 5])
_HEADINGS = np.radians(np.arange(-18, 19, 6))
_MOST_ASKEW = math.radians(135)  # between the path and the way into a junction
_MIN_CLEARANCE = 0.27
_CENTRING = np.minimum(CLEARANCE, np.where(SEEN, 0.5, 0.33))  # unseen ground passes, but earns less than mid-lane
_SETTLED_WITHIN = 0.9  # nearer than this, a junction's place is kept
_COMMITTED_FRAMES = 5  # and this many frames' travel before that, so is the turn
_EARLIEST, _LATEST = 0.6, 1.3  # shares of a leg's stated length between which its junction may come
_CUT_PER_RADIAN = 0.9  # by which the path through a bend is shorter than the road
_SHOWS_BEFORE, _SHOWS_AFTER = 0.9, 0.8  # a plate, about its stated place
_IN_AN_ARM = 0.8  # farther than this from a junction's centre, the robot has chosen its way out
_RING_DRIFT = 0.05  # share of a ring's length that is driven again, in case the odometry closed it early


@dataclass(frozen=True)
class Junction:
    """The pose is at the junction's centre, heading the way that the robot comes in."""

    pose: Pose
    leg: Leg


@dataclass(frozen=True)
class Progress:
    leg: int  # how many junctions have been passed
    last_turn: float  # the turn that was taken at the last of them
    travelled: float  # since then
    room_to_turn: bool = False  # on the spot
    turned: float = 0.0  # how far the road has bent since that junction


class JunctionTracker:
    def __init__(self, lane_width: float) -> None:
        self._width = lane_width
        self.progress = Progress(0, 0.0, 0.0)
        self.legs: list[Leg] = []
        self._ahead: list[Junction] = []  # one for each of the first legs, as far as seen
        self._behind: Junction | None = None
        self._committed = False
        self._departure = 0.0  # the heading on which the present leg began
        self._mark: Pose | None = None  # and on a plain ring, the place
        self._closed_at = math.inf  # how far the robot had travelled when it was there again

    @property
    def in_view(self) -> list[Junction]:
        """The junctions that shape the path, in order."""
        return [self._behind, *self._ahead] if self._behind else self._ahead

    @property
    def turning_back(self) -> bool:
        return self.legs[:1] == [TURN_BACK]

    def follow(self, route: Route) -> None:
        """A route that comes too late to follow is set aside: the mission replans when it hears what was done."""
        passed = max(0, self.progress.leg - route.first_leg)
        legs = list(route.legs[passed:])
        if legs and passed and route.legs[passed - 1].turn != self.progress.last_turn:
            return
        if legs[:1] == [TURN_BACK]:
            self._ahead = []
        elif legs and self._ahead and self._committed and legs[0].turn != self.legs[0].turn:
            legs = self.legs[:1]
        agreed = next((i for i, (a, b) in enumerate(zip(legs, self.legs, strict=False)) if a.turn != b.turn), len(legs))
        self._ahead = [replace(seen, leg=leg) for seen, leg in zip(self._ahead[: agreed + 1], legs, strict=False)]
        self.legs = legs

    def doubt(self, road: RoadMap) -> None:
        """With no way on, a junction that the map now belies may be what blocks it."""
        if self._ahead and not self._still_fits(road, self._ahead[0]):
            self._ahead = []
        if self._behind and not self._still_fits(road, self._behind):
            self._behind = None

    def turned_back(self) -> None:
        self._behind = None
        self._pass(self._departure, math.pi, 0.0)

    def upcoming(self, path: Polyline, here: float) -> list[tuple[Leg, float, Junction | None]]:
        """The next legs, each with the distance to its junction: as seen, or else as the graph says."""
        found, distance = [], -self.progress.travelled
        for index, leg in enumerate(self.legs[:2]):
            seen = self._ahead[index] if index < len(self._ahead) else None
            distance = path.locate(seen.pose.position)[0] - here if seen else distance + leg.length
            found.append((leg, distance, seen))
        return found

    def to_next_plate(self) -> float:
        """How far it is to where the next unread plate starts to show well. Negative while it does."""
        found, start = [], -self.progress.travelled - _CUT_PER_RADIAN * self._width * abs(self.progress.turned)
        for leg in self.legs[:2]:
            found += [start + distance for distance in leg.plates]
            start += leg.length
        nearest = min((ahead for ahead in found if ahead > -_SHOWS_AFTER * self._width), default=math.inf)
        return nearest - _SHOWS_BEFORE * self._width

    def update(self, road: RoadMap, path: Polyline, here: float, moved: float, room_to_turn: bool) -> None:
        """`here` is the robot's distance along the path."""
        travelled, turned = self.progress.travelled + moved, wrap(path.pose_at(here).yaw - self._departure)
        self.progress = replace(self.progress, travelled=travelled, room_to_turn=room_to_turn, turned=turned)
        if self.turning_back:
            return
        if self.progress.travelled > 2 * self._width:
            self._behind = None
        if self.legs and len(self.legs[0].arms) == 1:
            self._close_ring(path.pose_at(here))
        self._count(path, here)
        start, departure = here - self.progress.travelled, self._departure
        for index, leg in enumerate(self.legs[:2]):
            if len(leg.arms) < 2:
                break  # a ring's mark shows nothing, so there is no search
            known = self._ahead[index] if index < len(self._ahead) else None
            along = path.locate(known.pose.position)[0] if known else math.inf
            settled = known and along - here < _SETTLED_WITHIN * self._width and self._still_fits(road, known)
            if index == 0:
                self._committed = along - here < _SETTLED_WITHIN * self._width + _COMMITTED_FRAMES * moved
            if not settled:
                first = max(start + _EARLIEST * leg.length, here - self._width / 2)
                pose = self._search(road, path, first, departure + leg.bend, leg)
                if pose is not None:
                    self._ahead[index : index + 1] = [Junction(pose, leg)]
                    along = path.locate(pose.position)[0]
                elif known is None or along - here > 3 * self._width:
                    del self._ahead[index:]
                    break
            start, departure = along, self._ahead[index].pose.yaw + leg.turn

    def _close_ring(self, pose: Pose) -> None:
        """If the odometry never comes back to the mark, it is counted by distance like a junction gone by unseen."""
        self._mark, travelled, length = self._mark or pose, self.progress.travelled, self.legs[0].length
        beyond, beside = self._mark.to_local(pose.position).tolist()
        if travelled > _EARLIEST * length and beyond > 0 and math.hypot(beyond, beside) < 1.5 * self._width:
            self._closed_at = min(self._closed_at, travelled)
        if travelled > self._closed_at + _RING_DRIFT * length:
            self._pass(self._departure, self.legs[0].turn, travelled - self._closed_at)

    def _count(self, path: Polyline, here: float) -> None:
        if self._ahead and (beyond := here - path.locate(self._ahead[0].pose.position)[0]) >= 0:
            junction, turn = self._ahead.pop(0), self.legs[0].turn
            place = complex(*junction.pose.to_local(path.at(here)))
            if abs(place) > _IN_AN_ARM * self._width:  # it was seen too late, or the path cuts the corner
                turn = junction.leg.arm_towards(cmath.phase(place))
            self._behind = junction if turn == junction.leg.turn else None
            self._pass(junction.pose.yaw, turn, beyond)
        elif self.legs and not self._ahead and self.progress.travelled > _LATEST * self.legs[0].length + self._width:
            # It went by unseen, so the robot's heading has to tell which arm it took.
            leg = self.legs[0]
            turned = path.pose_at(here, self._width).yaw - self._departure - leg.bend
            self._pass(self._departure + leg.bend, leg.arm_towards(turned), self.progress.travelled - leg.length)

    def _pass(self, arrival: float, turn: float, beyond: float) -> None:
        self._departure = arrival + turn
        if turn == self.legs[0].turn:
            self.legs = self.legs[1:]
        else:  # the rest of the route, and all that was seen of it, lies down another road
            self.legs, self._ahead = [], []
        self.progress = Progress(self.progress.leg + 1, turn, beyond)
        self._committed, self._closed_at = False, math.inf

    def _still_fits(self, road: RoadMap, junction: Junction) -> bool:
        """An arm that was hidden when the junction was placed may turn out to run over the verge."""
        arms = np.exp(1j * (junction.pose.yaw + np.array(junction.leg.arms))) * _ARM_SAMPLES[:, None]
        return bool(CLEARANCE[road.room(complex(*junction.pose[:2]) + self._width * arms).min()] >= _MIN_CLEARANCE / 2)

    def _search(self, road: RoadMap, path: Polyline, start: float, arrival: float, leg: Leg) -> Pose | None:
        """Slides a template of the junction's arms along the path, for the place where they all lie mid-lane."""
        width = self._width
        distances = np.arange(start, min(path.length - width / 2, start + 0.7 * leg.length + width), width / 2)
        points, beyond = path.complex_at(distances + np.array([[0], [width / 2]]))
        # A robot that has lost its place could otherwise fit a junction that faces it, and turn round in the lane.
        points = points[np.abs(np.angle((beyond - points) / cmath.exp(1j * arrival))) < _MOST_ASKEW]
        places = self._roomy_places(road, points) if len(points) else points
        centres, forward = np.repeat(places, len(_HEADINGS)), np.tile(np.exp(1j * (arrival + _HEADINGS)), len(places))
        scores, in_sight = np.zeros(len(centres)), np.zeros(len(centres), bool)
        for arm in (*sorted(leg.arms, key=lambda arm: -abs(arm)), math.pi):
            if not len(centres):
                return None
            room = road.room(centres + forward * (width * cmath.exp(1j * arm) * _ARM_SAMPLES[:, None]))
            seen = SEEN.take(room).sum(axis=0) >= len(_ARM_SAMPLES) - 1
            if arm == math.pi:
                in_sight &= seen  # the robot comes by this arm, so it cannot be hidden
            elif abs(arm) > math.pi / 6:
                in_sight |= seen
            scores += _CENTRING.take(room).sum(axis=0)
            fits = CLEARANCE.take(room.min(axis=0)) >= _MIN_CLEARANCE
            centres, forward, scores, in_sight = (values[fits] for values in (centres, forward, scores, in_sight))
        if not in_sight.any():
            return None
        best = in_sight & (scores >= scores[in_sight].max() - 0.1)
        centre = centres[best].mean()
        return Pose(centre.real, centre.imag, cmath.phase(forward[best].sum()))

    def _roomy_places(self, road: RoadMap, along_path: np.ndarray) -> np.ndarray:
        """Points of a lattice near the path, which may cut the junction's corner."""
        pitch = _LATTICE * self._width
        places = (np.round(along_path / pitch)[:, None] + _AROUND) * pitch
        room = road.room(places)
        return np.unique(places[SEEN.take(room) & (CLEARANCE.take(room) > 0.38)])
