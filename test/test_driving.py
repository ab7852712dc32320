"""The agent's logic in closed loop on the tiny plant."""

import math

import numpy as np
import pytest
import shapely
from plant import LENS, PERIOD, Scene, race

from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course_file import load_course
from lpr_agent.arena.layout import Layout
from lpr_agent.driving.driver import Driver, DriverSettings
from lpr_agent.driving.junctions import Junction, JunctionTracker
from lpr_agent.driving.legs import Leg, Route
from lpr_agent.driving.odometry import LineOdometry
from lpr_agent.driving.road_map import RoadMap
from lpr_agent.driving.top_view import TopView
from lpr_agent.geometry import Polyline, Pose
from lpr_agent.motion import Command
from lpr_agent.vision.ground import GroundView, ViewSettings

NORTH = math.pi / 2
AHEAD = Route(0, (Leg(5.0, 0.0, "right", (0.0, NORTH), 0.0, False),))


@pytest.fixture(scope="module")
def scene(classic):
    return Scene(classic)


def first_drive(image, route=AHEAD):
    driver = Driver(DriverSettings())
    driver.junctions.follow(route)
    return driver, driver.update(image, 0.0, 0.0)


@pytest.mark.parametrize(
    ("name", "traffic"), [("classic", "fast"), ("classic", "slow"), ("mirrored", "slow"), ("large", "fast")]
)
def test_a_race_is_clean(name, traffic):
    assert race(load_course(name), 2, traffic).result["clean"]


@pytest.mark.parametrize("seed", range(2))
def test_a_rough_graph_is_good_enough(classic, seed):
    rng = np.random.default_rng(seed)

    def roughly(road):
        first, second, length, *flags = road.split()
        return " ".join([first, second, f"{float(length) * rng.choice([0.8, 1.2]):.2f}", *flags])

    assert race(classic, seed, roads=[roughly(road) for road in briefing(classic).graph["roads"]]).result["clean"]


def test_late_frames_do_not_spoil_it(classic):
    assert race(classic, 3, delay_frames=2).result["clean"]


def test_a_missed_plate_is_revisited(classic):
    direct, revisiting = (race(classic, 1, None, unreadable=bays).result for bays in ((), (3, 8)))
    assert revisiting["clean"]
    assert revisiting["time_s"] > direct["time_s"] + 2


@pytest.mark.parametrize("size", [(1280, 720), (640, 480)])
@pytest.mark.parametrize("line", ["left", "right"])
@pytest.mark.parametrize(
    "robot", [Pose(1.26, -0.95, NORTH + 0.1), Pose(1.22, 0.3, NORTH - 0.1)], ids=["past a bay", "over stripes"]
)
def test_the_path_keeps_to_the_middle_of_the_lane(classic, robot, line, size):
    _, drive = first_drive(Scene(classic, size).frame(robot), Route(0, (Leg(5.0, 0.0, line, (0.0,), 0.0, False),)))
    here = drive.path.locate(np.zeros(2))[0]
    assert robot.to_world(drive.path.at(here + np.linspace(0.3, 0.5, 5)))[:, 0] == pytest.approx(1.24, abs=0.03)


@pytest.mark.parametrize(("robot", "junction"), [(Pose(1.24, -0.5, NORTH), (1.24, 0)), (Pose(0.2, -1.24, 0), None)])
def test_a_junction_is_seen_but_a_bay_or_a_bend_is_not_one(scene, robot, junction):
    driver, _ = first_drive(scene.frame(robot), Route(0, (Leg(0.6, 0.0, "right", (0.0, NORTH), 0.0, False),)))
    found = [tuple(robot.to_world(seen.pose.position)) for seen in driver.junctions.in_view]
    assert found == ([pytest.approx(junction, abs=0.03)] if junction else [])


@pytest.mark.parametrize("seed", range(8))
def test_odometry_corrects_a_wrong_prediction(scene, seed):
    rng, view, odometry = np.random.default_rng(seed), TopView(GroundView(ViewSettings(), LENS)), LineOdometry()
    start, motion = Pose(1.24, -0.5, NORTH), Pose().driven(rng.uniform(0, 0.1), rng.uniform(-0.2, 0.2))
    odometry.update(view.surfaces(scene.frame(start)), view.cell, Pose())
    predicted = motion._replace(yaw=motion.yaw + rng.choice([-0.04, 0.04]))
    assert odometry.update(view.surfaces(scene.frame(start.then(motion))), view.cell, predicted).yaw == pytest.approx(
        motion.yaw, abs=0.012
    )


@pytest.mark.parametrize("share", [0.0, 0.3, 0.5, 1.0])
@pytest.mark.parametrize("yaw", [-1.57, -0.6, 0.5])
def test_odometry_notices_a_base_that_does_not_obey(scene, yaw, share):
    view, odometry, start = TopView(GroundView(ViewSettings(), LENS)), LineOdometry(), Pose(0, -0.88, yaw)
    odometry.update(view.surfaces(scene.frame(start)), view.cell, Pose())
    after = view.surfaces(scene.frame(start.then(Pose(yaw=0.28 * share))))
    assert odometry.update(after, view.cell, Pose(yaw=0.28)).yaw == pytest.approx(0.28 * share, abs=0.05)


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_frame_is_a_stop_with_a_reason(level):
    _, drive = first_drive(np.full((720, 1280, 3), level, np.uint8))
    assert (drive.command, drive.state) == (Command(), "no road in view")


def test_it_does_not_creep_over_ground_that_it_cannot_make_out(scene):
    image = scene.frame(Pose(1.24, -0.9, NORTH))
    image[400:] = (200, 150, 30)
    assert first_drive(image)[1].command.speed == 0


def test_without_a_route_it_stands_still(scene, classic):
    assert first_drive(scene.frame(classic.start), Route(0, ()))[1].command == Command()


@pytest.mark.parametrize(
    "start", [Pose(0.3, -1.27, -NORTH), Pose(0.3, -1.44, -1.0)], ids=["facing the verge", "on the verge"]
)
def test_a_lost_lane_is_found_again(scene, start):
    driver, pose, states = first_drive(scene.frame(start))[0], start, set()
    for time in PERIOD * np.arange(1, 70):
        drive = driver.update(scene.frame(pose), time, time)
        speed = min(drive.command.speed, 0.25)
        turn_rate = drive.command.turn_rate * (speed / drive.command.speed if speed else 1)
        driver.commands.record(time, speed, turn_rate)
        pose = pose.driven(speed * PERIOD, 0.93 * turn_rate * PERIOD)
        states.add(drive.state)
    assert "searching" in states
    assert drive.state == "driving"
    assert math.dist(pose[:2], start[:2]) > 0.4
    assert Layout(scene.course).asphalt.contains(shapely.Point(pose[:2]).buffer(0.06))


def test_a_junction_that_is_seen_too_late_counts_the_way_that_was_taken(scene):
    tracker = JunctionTracker(0.22)
    leg = Leg(0.6, 0.0, "left", (NORTH, -NORTH), NORTH, False)
    tracker.follow(Route(0, (leg, leg)))
    tracker._ahead = [Junction(Pose(), leg)]
    tracker.update(RoadMap(0.01, 1.2), Polyline(np.array([(-0.3, 0), (0, -0.1), (0, -1)])), 0.5, 0.05, False)
    assert (tracker.progress.leg, tracker.progress.last_turn, tracker.in_view) == (1, -NORTH, [])


def test_a_wrong_turn_forgets_the_junctions_that_were_in_view():
    tracker, road = JunctionTracker(0.22), RoadMap(0.01, 1.2)
    leg = Leg(0.6, 0.0, "left", (NORTH, -NORTH), NORTH, False)
    tracker.follow(Route(0, (leg, leg, leg)))
    tracker._ahead = [Junction(Pose(), leg), Junction(Pose(0, 0.6, NORTH), leg)]
    for here in (0.5, 0.55):
        tracker.update(road, Polyline(np.array([(-0.3, 0), (0, -0.1), (0, -1)])), here, 0.05, False)
    assert (tracker.progress.leg, tracker.legs, tracker.in_view) == (1, [], [])
    tracker.follow(Route(1, (leg,)))
    assert tracker.legs == [leg]


def test_a_junction_that_faces_the_robot_is_not_taken_for_the_next(scene):
    mistaken = Leg(0.6, math.pi, "right", (0.0, -NORTH), -NORTH, False)
    assert first_drive(scene.frame(Pose(1.24, -0.5, NORTH)), Route(0, (mistaken,)))[0].junctions.in_view == []


def test_it_crawls_up_to_a_turn_that_is_due_but_not_in_view(scene):
    image = scene.frame(Pose(0.2, -1.24, 0))
    turning, straight_on = (
        first_drive(image, Route(0, (Leg(0.3, 0.0, "right", (0.0, NORTH), turn, False),)))[1] for turn in (NORTH, 0.0)
    )
    assert 0 < turning.command.speed < straight_on.command.speed / 3


def speed_with_plates(scene, robot, *plates):
    return first_drive(scene.frame(robot), Route(0, (Leg(5.0, 0.0, "right", (0.0,), 0.0, False, plates),)))[
        1
    ].command.speed


def test_it_slows_for_an_unread_plate_until_it_is_past(scene):
    free, far, near, past = (speed_with_plates(scene, Pose(-0.6, -1.24, 0), *at) for at in ((), (2,), (0.1,), (-0.3,)))
    assert near == DriverSettings().reading_speed < free == far == past


def test_it_does_not_slow_for_a_plate_on_a_crosswalk(scene):
    robot = Pose(1.24, 0.15, NORTH)
    assert speed_with_plates(scene, robot, 0.1) > DriverSettings().reading_speed


def test_it_keeps_wide_in_the_bend_before_an_unread_plate(scene):
    robot = Pose(1.24, 0.85, NORTH)
    routes = [Route(0, (Leg(5.0, NORTH, "right", (0.0,), 0.0, False, plates),)) for plates in ((), (0.7,))]
    paths = [robot.to_world(first_drive(scene.frame(robot), route)[1].path.points) for route in routes]
    cut, wide = (np.hypot(*(path - 1.24).T).min() for path in paths)
    assert wide < cut - 0.015
