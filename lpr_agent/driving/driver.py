"""One frame in, one command out: odometry, map, lane, junctions, speed and steering in turn."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from lpr_agent.driving.junctions import JunctionTracker
from lpr_agent.driving.lane import LaneSettings, LaneTracker
from lpr_agent.driving.manoeuvres import LaneSearch, TurnBack
from lpr_agent.driving.odometry import BaseSettings, CommandHistory, LineOdometry
from lpr_agent.driving.road_map import RoadMap
from lpr_agent.driving.speed import curvatures, path_speed, speed_for_junctions
from lpr_agent.driving.steering import SteeringPid, SteeringSettings, SteeringTerms
from lpr_agent.driving.top_view import TopView
from lpr_agent.geometry import Polyline, Pose, wrap
from lpr_agent.motion import BodySettings, Command, LimitSettings
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.ground import CELLS_PER_LANE, GroundView, Surface, ViewSettings
from lpr_agent.vision.lens import Lens

_MAX_FRAME_GAP_S = 1.0
_TOO_MANY_LOSSES = {150: 0.08, 20: 0.2}  # the share of each number of last frames that came after a lost one
_MIN_CELLS = 10
_UNMARKED_LANES = 4  # longer than any junction
_STUB_PATIENCE_S = 1.0  # a vehicle may be hiding the road for a moment


@dataclass(frozen=True)
class DriverSettings(Settings):
    view: ViewSettings = ViewSettings()
    limits: LimitSettings = LimitSettings()
    base: BaseSettings = BaseSettings()
    body: BodySettings = BodySettings()
    lane: LaneSettings = LaneSettings()
    steering: SteeringSettings = SteeringSettings()
    junction_speed: float = parameter(
        0.9, "Speed at a turn that is due but not yet seen, and when giving way, m/s", 0.01, 10.0
    )
    reading_speed: float = parameter(0.9, "Speed past an unread plate in good light, m/s", 0.01, 10.0)
    unsteady_speed: float = parameter(
        0.6, "Speed while frames are being lost. The gate may then stop the robot dead, m/s", 0.01, 10.0
    )
    turn_back_rate: float = parameter(4.5, "Turn rate while turning back, rad/s", 0.1, 10.0)
    search_rate: float = parameter(1.5, "Turn rate while searching for a lost lane, rad/s", 0.0, 5.0)


@dataclass(frozen=True)
class Drive:
    """Places are in the odometry frame, which starts at the robot and drifts slowly."""

    command: Command
    state: str
    pose: Pose
    path: Polyline | None = None
    give_way: Pose | None = None  # the junction ahead at which the route joins traffic, heading as the traffic does
    offset: float = 0.0
    heading_error: float = 0.0
    terms: SteeringTerms = SteeringTerms()


class Driver:
    def __init__(self, settings: DriverSettings) -> None:
        self.settings = settings
        view = settings.view
        self.commands = CommandHistory(settings.base)
        self.road = RoadMap(view.cell, view.sight)
        self.junctions = JunctionTracker(view.lane_width)
        self._lane = LaneTracker(settings.lane, view.lane_width, view.sight)
        self._pid = SteeringPid(settings.steering)
        self._odometry = LineOdometry()
        self.top_view: TopView | None = None
        self._pose, self._stamp, self._period = Pose(), -math.inf, 0.0
        self._gaps: deque[float] = deque(maxlen=max(_TOO_MANY_LOSSES))
        self._search: LaneSearch | None = None
        self._last_way_on = -math.inf
        self._unmarked = 0.0  # how far it has driven since it last saw two lines a lane apart
        self._turn: TurnBack | None = None

    def retune(self, settings: DriverSettings) -> None:
        """Takes up the live parameters, and keeps its place on the route."""
        self.settings, self._pid.settings, self._lane.settings = settings, settings.steering, settings.lane

    def update(self, rgb: np.ndarray, stamp: float, now: float, calibration: Lens | None = None) -> Drive:
        moved, surfaces = self._perceive(rgb, stamp, self.settings.view.camera.lens_for(rgb, calibration))
        if self._sight < 0.75 * self.settings.view.lane_width:
            return Drive(Command(), "too dark or hazy to see", self._pose)
        if _count(surfaces, Surface.ROAD) + _count(surfaces, Surface.VERGE) < _MIN_CELLS:
            return Drive(Command(), "no road in view", self._pose)
        now = max(now, stamp)
        if not self.junctions.turning_back:
            self._turn = None
        elif self.commands.speed == 0 and (turning := self._turn_back(now)):
            return Drive(turning, "turning back", self._pose)
        line = self.junctions.legs[0].line if self.junctions.legs else "right"
        to_plate = self.junctions.to_next_plate()
        path = self._lane.update(
            self.road, self._pose, self.junctions.in_view, line, to_plate < self.settings.view.sight
        )
        here = path.locate(self._pose.position)[0] if path else 0.0
        self._unmarked = 0.0 if self._lane.between_lines else self._unmarked + moved
        if path is None or not self._leads_on(here, surfaces, now):
            self._lane.reset()
            self.junctions.doubt(self.road)
            return self._look_for_lane()
        self._search = None
        room_to_turn = self.road.has_room_to_turn(self._pose.position, self.settings.body.swing)
        self.junctions.update(self.road, path, here, moved, room_to_turn)
        return self._follow(path, moved, to_plate, now)

    def _leads_on(self, here: float, surfaces: np.ndarray, now: float) -> bool:
        """The robot never drives on memory alone or over open floor, nor waits for ever at the end of a stub."""
        if self._unmarked > _UNMARKED_LANES * self.settings.view.lane_width:
            return False
        middle = len(surfaces) // 2
        just_ahead = surfaces[max(0, middle - CELLS_PER_LANE) : middle + CELLS_PER_LANE, : 2 * CELLS_PER_LANE]
        seen = self._lane.seen_length - here
        if seen > self.settings.view.lane_width / 2 or self.commands.speed > 0:
            self._last_way_on = now
        stuck = now - self._last_way_on > _STUB_PATIENCE_S
        return _count(just_ahead, Surface.ROAD) >= _MIN_CELLS and not stuck

    def _perceive(self, rgb: np.ndarray, stamp: float, lens: Lens) -> tuple[float, np.ndarray]:
        if self.top_view is None or not self.top_view.view.fits(self.settings.view, lens):
            self.top_view = TopView(GroundView(self.settings.view, lens))
        surfaces = self.top_view.surfaces(rgb)
        gap = stamp - self._stamp
        if 0 < gap < _MAX_FRAME_GAP_S:
            self._period = max(gap, 0.9 * self._period + 0.1 * gap)  # a dropped frame is remembered for a while
            self._gaps.append(gap)
        else:
            self._odometry = LineOdometry()
        # In a longer gap the gate has stopped the robot, or else the clock has jumped.
        until = min(stamp, self._stamp + _MAX_FRAME_GAP_S)
        predicted = self.commands.predict(Pose(), self._stamp, until) if 0 < gap < math.inf else Pose()
        motion = self._odometry.update(surfaces, self.road.cell, predicted)
        self._pose, self._stamp = self._pose.then(motion), stamp
        self.road.update(surfaces, self._pose, self.top_view.view.restorer.grain.streak_px > 0)
        return motion.x, surfaces

    def _follow(self, path: Polyline, moved: float, to_plate: float, now: float) -> Drive:
        settings, width = self.settings, self.settings.view.lane_width
        pose = self._soon(now)
        here, offset = path.locate(pose.position)
        heading_error = wrap(pose.yaw - path.pose_at(here, width / 4).yaw)
        stride = self.commands.speed * self._period
        bend = float(curvatures(path, np.array([here + stride / 2]), max(stride / 2, width / 3))[0])
        terms = self._pid.update(offset, heading_error, bend, moved)

        seen_until = min(self._lane.seen_length, here + self._sight)
        speed = path_speed(path, here, seen_until, width, settings.limits, self._period)
        speed = min(speed, math.sqrt(1.5 * settings.limits.cornering / max(abs(terms.total), 1e-3)))
        if self._is_losing_frames():
            speed = min(speed, settings.unsteady_speed)
        upcoming = self.junctions.upcoming(path, here)
        speed = min(speed, speed_for_junctions(upcoming, width, settings.limits, settings.junction_speed))
        speed = min(speed, self._speed_for_plate(to_plate, path, here))
        joins = (
            seen.pose._replace(yaw=seen.pose.yaw + leg.turn) for leg, _, seen in upcoming if seen and leg.gives_way
        )
        state = "driving"
        if not self.junctions.legs or self.junctions.turning_back:
            # Easing off, rather than asking for zero, keeps the steering while the robot slows.
            speed, state = (
                min(speed, max(0.0, self.commands.speed - settings.limits.braking * self._period)),
                "stopping",
            )
        command = Command(speed, speed * terms.total / settings.base.turn_efficiency)
        return Drive(command, state, self._pose, path, next(joins, None), offset, heading_error, terms)

    def _speed_for_plate(self, distance: float, path: Polyline, here: float) -> float:
        """A plate shows well for less than a lane's width, and the worse the view, the more frames it takes."""
        settings = self.settings
        reading = settings.reading_speed * math.sqrt(self._clarity)
        speed = settings.limits.approach_speed(distance, reading)
        if speed < settings.limits.max_speed:
            along = np.arange(here - settings.body.rear, path.length, self.road.cell / 2)
            if self.road.shows(Surface.STOP_BAR, path.complex_at(along)):
                return math.inf  # the gap at a crosswalk is judged at full speed
        return speed

    @property
    def _clarity(self) -> float:
        return self.top_view.view.restorer.clarity if self.top_view else 1.0

    @property
    def _sight(self) -> float:
        """Poor light shows the lines farther off than it shows a stop bar, a pedestrian or a plate."""
        return math.inf if self._clarity > 0.99 else self._clarity * self.settings.view.sight

    def _is_losing_frames(self) -> bool:
        gaps = list(self._gaps)
        usual = sorted(gaps)[len(gaps) // 3] if gaps else 0.0
        losses = [gap > 1.7 * usual for gap in gaps]
        return any(sum(losses[-count:]) > share * len(losses[-count:]) for count, share in _TOO_MANY_LOSSES.items())

    def _soon(self, now: float) -> Pose:
        """Where the robot will be when a command that is sent now takes hold."""
        return self.commands.predict(self._pose, self._stamp, now + self.settings.base.response_time)

    def _turn_back(self, now: float) -> Command | None:
        pose, path = self._pose, self._lane.path
        if self._turn is None:
            lane = path.pose_at(path.locate(pose.position)[0]) if path else pose
            self._turn = TurnBack(pose, lane.yaw, self.settings.turn_back_rate)
            self._lane.reset()
            self._pid.reset()
        if (command := self._turn.update(pose, self._soon(now))) is None:
            self.junctions.turned_back()
        return command

    def _look_for_lane(self) -> Drive:
        self._pid.reset()
        if self._search is None and self.junctions.legs and self.commands.speed == 0:
            self._search = LaneSearch(self._pose, self.settings.view.lane_width, self.settings.search_rate)
        if self._search and self.junctions.legs and (command := self._search.update(self.road, self._pose)):
            return Drive(command, "searching", self._pose)
        return Drive(Command(), "lane lost", self._pose)


def _count(surfaces: np.ndarray, surface: Surface) -> int:
    return int(np.count_nonzero(surfaces == surface.value))
