import math

import numpy as np
import pytest
from plant import LENS, PERIOD, Scene

from lpr_agent.arena.traffic import schedules
from lpr_agent.geometry import Polyline, Pose
from lpr_agent.hazards.crosswalk import CrosswalkGuard, CrosswalkSettings
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.hazards.sightings import PedestrianSettings, find_sightings
from lpr_agent.hazards.vehicle import VehicleGuard, VehicleSettings
from lpr_agent.motion import BodySettings, LimitSettings
from lpr_agent.vision.ground import GroundView, ViewSettings

NORTH = math.pi / 2
SHARED = (BodySettings(), LimitSettings(), 0.22)
ROAD = Polyline(np.array([[1.24, 0.0], [1.24, 1.2]]))
BAR = np.column_stack([np.linspace(1.14, 1.34, 20), np.full(20, 0.44)])
NONE = np.empty((0, 2))


@pytest.fixture(scope="module")
def look(classic):
    scene, view = Scene(classic), GroundView(ViewSettings(), LENS)
    return lambda pose, **actors: find_sightings(view, PedestrianSettings(), scene.frame(pose, actors))


@pytest.mark.parametrize("robot", [Pose(1.24, -0.4, NORTH), Pose(1.24, 0.1, NORTH), Pose(1.24, 0.37, NORTH - 0.2)])
@pytest.mark.parametrize("x", [1.0, 1.24, 1.44])
def test_a_pedestrian_is_placed_on_the_ground_and_not_taken_for_a_vehicle(look, robot, x):
    seen = look(robot, pedestrian_1=Pose(x, 0.62, 0.0))
    (feet,) = seen.pedestrians
    assert math.dist(robot.to_world(feet), (x, 0.62)) < 0.02 + 0.08 * np.hypot(*feet)
    assert not (np.linalg.norm(seen.vehicle - feet, axis=1) < 0.3).any()


def test_the_stop_bar_is_placed_on_the_ground(look):
    robot = Pose(1.24, 0.1, NORTH)
    assert robot.to_world(look(robot).stop_bar)[:, 1].min() == pytest.approx(0.43, abs=0.012)


@pytest.mark.parametrize("heading", np.arange(4) * NORTH)
def test_the_truck_is_found_in_any_light(look, heading):
    robot = Pose(yaw=heading).then(Pose(-0.3, 0.62))
    tyres = look(robot, truck=robot.then(Pose(0.45))).vehicle
    assert 0.32 < tyres[np.abs(tyres[:, 1]) < 0.08, 0].min() < 0.42


@pytest.mark.parametrize(("stray", "frames"), [(-0.3, 1), (0.36, 1), (0.36, 3)])
def test_a_stray_bar_is_outvoted(stray, frames):
    """Noise short of the crosswalk, or its far bar while the near one is hidden."""
    guard = CrosswalkGuard(CrosswalkSettings(), *SHARED)
    road, robot = Polyline(np.array([[1.24, -0.4], [1.24, 1.2]])), Pose(1.24, -0.25, NORTH)
    for step, shift in enumerate([0] * 4 + [stray] * frames + [0] * 2):
        guard.update(Outlook(step * PERIOD, 0.0, robot, 0.0, road, None), BAR + np.array([0, shift]), [])
        assert guard.crosswalk.y < 0.63
    assert guard.crosswalk.y == pytest.approx(0.62, abs=0.01)


def first_go(pedestrian, seconds=12.0, poor_light=False, other=(lambda time: None, 0.0)):
    """When a robot that waits at the bar is first let go. The pedestrian is x as a function of time, or None.
    The `other` is the same, with its y."""
    guard = CrosswalkGuard(CrosswalkSettings(), *SHARED)
    guard.update(Outlook(-PERIOD, 0.0, Pose(1.24, 0.1, NORTH), 0.0, ROAD, None), BAR, [])
    for time in np.arange(0, seconds, PERIOD):
        seen = [np.array([x, y]) for walk, y in ((pedestrian, 0.62), other) if (x := walk(time)) is not None]
        if guard.update(Outlook(time, 0.0, Pose(1.24, 0.37, NORTH), 0.0, ROAD, None), NONE, seen, poor_light) > 0.1:
            return time
    return math.inf


def test_in_poor_light_a_jump_of_a_standing_pedestrian_is_no_crossing():
    def jumpy(time):
        return 1.0 - 0.09 * (1 < time < 1 + PERIOD) + 0.04 * (time < 0.5)

    assert first_go(jumpy) < 1.2 and first_go(jumpy, poor_light=True) >= 6


@pytest.mark.parametrize("profile", ["fast", "slow"])
@pytest.mark.parametrize("seed", range(25))
def test_the_lane_stays_empty_for_as_long_as_the_robot_needs(classic, profile, seed):
    walker, rng = schedules(classic, seed, profile)["pedestrian_1"], np.random.default_rng(seed)
    go = first_go(lambda time: walker.pose(time).x + rng.normal(0, 0.001), poor_light=bool(seed % 2))
    assert go < 8.5
    assert all(abs(walker.pose(go + later).x - 1.24) > 0.11 for later in np.arange(0.2, 0.6, 0.02))


@pytest.mark.parametrize(
    ("pedestrian", "earliest", "latest"),
    [
        (lambda time: None, 1.0, 1.2),
        (lambda time: 1.0, 6.0, 6.2),
        (lambda time: 1.0 if time < 1 else None, 6.9, 7.2),
        (lambda time: 1.3, math.inf, math.inf),
        (lambda time: min(1.0 + 0.3 * time, 1.08), 6.0, 6.5),
    ],
    ids=["nobody", "a bystander", "one who vanishes", "one in the lane", "one who hesitates"],
)
def test_how_long_it_waits_for(pedestrian, earliest, latest):
    assert earliest <= first_go(pedestrian) <= latest


@pytest.mark.parametrize("slip", [-0.1, 0.1])
@pytest.mark.parametrize("distance", [0.6, 1.0, 1.4])
def test_a_slip_of_the_odometry_is_no_crossing(slip, distance):
    """It swings the road and the standing pedestrian about the robot."""
    guard = CrosswalkGuard(CrosswalkSettings(), *SHARED)
    bar = np.column_stack([np.full(20, distance - 0.18), np.linspace(-0.1, 0.1, 20)])
    for step in range(12):
        robot = Pose(yaw=slip * (step > 5))
        road = Polyline(robot.to_world(np.array([[-0.3, 0.0], [1.3, 0.0]])))
        outlook = Outlook(step * PERIOD, 0.0, robot, 0.5, road, None)
        assert guard.update(outlook, robot.to_world(bar), [robot.to_world(np.array([distance, 0.22]))]) < distance


def test_a_slip_at_the_bar_is_no_crossing_though_the_path_has_yet_to_follow_it():
    assert first_go(lambda time: 1.44 + 0.03 * (time > 1)) >= 6


def test_a_guess_at_the_road_beyond_a_corner_does_not_bear_out_a_step():
    guard = CrosswalkGuard(CrosswalkSettings(), *SHARED)
    for step in range(8):
        heading, aside = (0.0, -0.33) if step > 3 else (-0.29, -0.2)
        road = Polyline(np.array([[-0.3, 0.0], [0.7, 0.0], Pose(0.7, 0.0, heading).then(Pose(0.6))[:2]]))
        outlook = Outlook(step * PERIOD, 0.0, Pose(), 1.6, road, None)
        guard.update(outlook, NONE, [np.array([2.6, aside])])
    assert [track.last_walked for track in guard.pedestrians.tracks] == [-math.inf]


def crosses_at(start):
    return lambda time: float(np.clip(1.44 - 0.7 * (time - start), 1.0, 1.44))


@pytest.mark.parametrize("other_y", [0.56, 0.68], ids=["nearer", "farther"])
@pytest.mark.parametrize(
    ("other", "earliest", "latest"),
    [
        (crosses_at(2.0), 2.2, 2.8),
        (lambda time: 1.46, 6.0, 7.8),
        (lambda time: 1.46 if time < 0.5 else None, 6.4, 7.8),
        (lambda time: 1.3, math.inf, math.inf),
    ],
    ids=["crosses later", "has yet to cross", "is hidden", "stands in the lane"],
)
def test_one_crossing_does_not_free_a_crosswalk_where_another(other, other_y, earliest, latest):
    assert first_go(crosses_at(1.0)) < 1.6
    assert earliest <= first_go(crosses_at(1.0), other=(other, other_y)) <= latest


def test_tail_lamps_are_not_a_stop_bar():
    guard, lamps = CrosswalkGuard(CrosswalkSettings(), *SHARED), BAR[[2, 3, 4, 15, 16, 17]]
    assert guard.update(Outlook(0.0, 0.0, Pose(1.24, 0.1, NORTH), 0.0, ROAD, None), lamps, []) == math.inf


@pytest.mark.parametrize(
    ("tyres", "speed", "room"),
    [
        ([(1.24, 0.6)], 0.0, 0.4),
        ([(1.6, 0.1)], 0.0, math.inf),
        ([(1.7, 0.45)], 0.5, 0.15),
        ([(1.7, 0.45)], 1.5, math.inf),
        ([(0.9, 0.45)], 0.5, math.inf),
    ],
    ids=["ahead", "beside the road", "about to cross", "too late to give way", "already past"],
)
def test_how_far_a_vehicle_lets_the_robot_drive(tyres, speed, room):
    junction = None if tyres[0][1] != 0.45 else Pose(1.24, 0.45, math.pi)
    outlook = Outlook(0.0, 0.0, Pose(1.24, 0.0, NORTH), speed, ROAD, junction)
    assert VehicleGuard(VehicleSettings(), *SHARED).update(outlook, np.array(tyres)) == pytest.approx(room, abs=0.01)
