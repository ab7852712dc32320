"""The rules, on scripted poses. test_scripted_drivers.py shows the same in Gazebo."""

import math

import numpy as np
import pytest

from lpr_agent.arena.referee import Referee
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.geometry import Polyline, Pose

PLATES = {bay: f"AB0{bay}" for bay in range(1, 9)}
NORTH = math.pi / 2
RING = [(1.1, -1.24), (1.24, -1.1), (1.24, 1.1), (1.1, 1.24), (-1.1, 1.24), (-1.24, 1.1), (-1.24, -1.1), (-1.1, -1.24)]
OUT = [(0, -0.85), (0, -1.1), (0.14, -1.24)]


@pytest.fixture
def referee(classic):
    referee = Referee(classic, PLATES, ROBOTS["r1"])
    referee.observe(0.0, classic.start, 0.0, {})
    return referee


def drive(referee, points, **actors):
    path = Polyline(np.array(points, float))
    for along in [*np.arange(0, path.length, 0.05), path.length]:
        referee.observe(referee.time + 0.05, path.pose_at(along), 0.0, actors)


def kinds(classic, *poses, tilt=0.0, **actors):
    referee = Referee(classic, PLATES, ROBOTS["r1"])
    for index, pose in enumerate(poses):
        referee.observe(0.066 * index, pose, tilt, actors)
    return [fault["kind"] for fault in referee.result()["faults"]]


def test_a_lap_and_every_plate_is_clean(referee):
    drive(referee, [*OUT, *RING, (-0.14, -1.24), (0, -1.1)])
    for bay, plate in PLATES.items():
        referee.report(f"team,password,{bay},{plate}")
    result = referee.result()
    assert (result["score"], result["clean"], result["faults"]) == (57, True, [])


@pytest.mark.parametrize(
    ("points", "complete"),
    [
        ([*OUT, *RING, (-0.25, -1.24)], False),
        ([*OUT, *RING[:4], (0, 1.24), (0, 0.8), (0, 1.24), *RING[4:], (0, -1.24)], False),
        ([*OUT, *RING[:4], *RING[3::-1], (0, -1.24), *RING[:3:-1], *RING[4:], (0, -1.24)], False),
        ([(0, -0.85), (0, -1.24), *RING[::-1], (0, -1.24)], True),
        ([(0, -0.85), (0, -0.62), (0.62, -0.62), (0.62, 0), (1.24, 0), *RING[2:], *RING[:2], (1.24, 0)], True),
    ],
    ids=["short", "left the ring", "doubled back", "clockwise", "from another connector"],
)
def test_what_counts_as_a_lap(referee, points, complete):
    drive(referee, points)
    assert referee.result()["lap"] is complete


def test_a_later_report_replaces_an_earlier_and_none_counts_after_the_stop(referee):
    for report in ("1,AB01", "1,XX11", "2,XX22", "2,AB02", "7,AB07", "-1,XX00", "3,AB03"):
        assert referee.report(f"team,password,{report}") is None
    assert referee.result()["score"] == 6 + 8


@pytest.mark.parametrize("report", ["", "1,AB01", "team,password,one,AB01", "team,password,9,AB01", "a,b,1,AB01,more"])
def test_a_malformed_report_is_explained_and_changes_nothing(referee, report):
    before = referee.result()
    assert referee.report(report)
    assert referee.result() == before


def test_the_timer_starts_at_the_message_or_the_first_motion(classic, referee):
    referee.observe(5.0, classic.start, 0.0, {})
    assert referee.started is None
    drive(referee, OUT)
    referee.report("team,password,0,XX00")
    assert referee.started == pytest.approx(5.05)

    prompt = Referee(classic, PLATES, ROBOTS["r1"])
    prompt.observe(2.0, classic.start, 0.0, {})
    prompt.report("team,password,0,XX00")
    prompt.observe(243.0, classic.start, 0.0, {})
    assert (prompt.result()["time_s"], prompt.ended) == (240, "time limit")


def test_each_trip_off_the_road_costs_two_points(referee):
    drive(referee, [*OUT, (0.3, -1.24)])
    for y in (-1.44, -1.44, -1.24, -1.44):
        referee.observe(referee.time + 0.1, Pose(0.3, y, 0.0), 0.0, {})
    assert [fault["kind"] for fault in referee.result()["faults"]] == ["off_road"] * 2
    assert referee.result()["score"] == -4


@pytest.mark.parametrize(
    ("robot", "actors", "expected"),
    [
        (Pose(0.4, -1.41, 0), {}, []),
        (Pose(0.4, -1.43, 0), {}, ["off_road"]),
        (Pose(0.6, -1.175, 0), {}, ["hit_vehicle"]),
        (Pose(0.6, -1.19, 0), {}, []),
        (Pose(0.14, -0.92, NORTH), {}, ["hit_scenery"]),
        (Pose(1.24, 0.44, NORTH), {"pedestrian_1": Pose(1.34, 0.62)}, ["crosswalk"]),
        (Pose(1.24, 0.42, NORTH), {"pedestrian_1": Pose(1.34, 0.62)}, []),
        (Pose(1.24, 0.62, NORTH), {"pedestrian_1": Pose(1.36, 0.62)}, []),
        (Pose(1.24, 0.62, NORTH), {"pedestrian_1": Pose(1.34, 0.62)}, ["crosswalk", "hit_pedestrian"]),
        (Pose(0, -0.62, 0), {"truck": Pose(0.216, -0.62, 0)}, ["hit_vehicle"]),
        (Pose(0, -0.62, 0), {"truck": Pose(0.216, -0.62, math.pi)}, ["hit_vehicle"]),
        (Pose(0, -0.62, 0), {"truck": Pose(-0.211, -0.62, 0)}, ["hit_from_behind"]),
        (Pose(0, -0.62, NORTH), {"truck": Pose(-0.213, -0.62, 0)}, ["hit_vehicle"]),
    ],
)
def test_faults_of_one_pose(classic, robot, actors, expected):
    assert kinds(classic, robot, robot, robot, **actors) == expected


def test_tipping_over_is_a_fault(classic):
    assert kinds(classic, classic.start, tilt=0.5) == ["tipped_over"]


def test_a_graze_between_two_frames_is_caught(classic):
    poses = Pose(1.24, 0.5, NORTH), Pose(1.24, 0.74, NORTH)
    assert kinds(classic, *poses, pedestrian_1=Pose(1.135, 0.62)) == ["crosswalk", "hit_pedestrian"]
