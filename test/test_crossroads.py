"""Courses with crossroads: a grid, and rings that touch themselves."""

import math

import numpy as np
import pytest
import yaml
from plant import race

from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course_file import load_course
from lpr_agent.arena.lap import LapJudge
from lpr_agent.arena.layout import Layout
from lpr_agent.driving.junctions import Progress
from lpr_agent.driving.legs import TURN_BACK
from lpr_agent.driving.mission import Mission, MissionSettings
from lpr_agent.errors import LprError
from lpr_agent.geometry import Polyline

NORTH_EAST, SOUTH_WEST = [[1.8, 0], [1.8, 1.8], [0, 1.8]], [[-1.8, 0], [-1.8, -1.8], [0, -1.8]]
EIGHT = {
    "size": [5, 5],
    "junctions": {"cross": [0, 0]},
    "roads": [["cross", *NORTH_EAST, "cross"], ["cross", *SOUTH_WEST, "cross"]],
    "start": {"at": [0.9, 0], "facing": "west"},
    "bays": [{"number": 1, "at": [0.9, 1.59], "facing": "east"}, {"number": 2, "at": [-0.9, -1.59], "facing": "west"}],
    "crosswalks": [{"at": [1.8, 0.9]}],
}
CHAIN = {
    "size": [8, 8],
    "junctions": {"a": [0, 0], "b": [1.8, 1.8]},
    "roads": [
        ["a", [1.8, 0], "b"],
        ["b", [0, 1.8], "a"],
        ["a", *SOUTH_WEST, "a"],
        ["b", [3.6, 1.8], [3.6, 3.6], [1.8, 3.6], "b"],
    ],
    "start": EIGHT["start"],
    "bays": EIGHT["bays"][:1],
}
GRID = {
    "size": [5, 5],
    "junctions": {"n": [0, 1.8], "s": [0, -1.8], "e": [1.8, 0], "w": [-1.8, 0], "middle": [0, 0]},
    "roads": [
        ["n", [1.8, 1.8], "e"],
        ["e", [1.8, -1.8], "s"],
        ["s", [-1.8, -1.8], "w"],
        ["w", [-1.8, 1.8], "n"],
        *([name, "middle"] for name in "nsew"),
    ],
    "start": {"at": [0, -0.9], "facing": "south"},
    "bays": [{"number": 1, "at": [1.0, -1.59], "facing": "west"}],
    "crosswalks": [{"at": [1.8, 0.9]}],
}
START, CROSS = [0.9, 0], [0, 0]


@pytest.fixture
def load(tmp_path):
    def load(document):
        (tmp_path / "course.yaml").write_text(yaml.safe_dump(document))
        return load_course(str(tmp_path / "course.yaml"))

    return load


def is_a_lap(course, points):
    judge, path = LapJudge(Layout(course)), Polyline(np.array(points, float))
    for position in path.at(np.append(np.arange(0, path.length, 0.1), path.length)):
        judge.update(position)
    return judge.complete


@pytest.mark.parametrize(
    ("points", "complete"),
    [
        ([START, CROSS, *SOUTH_WEST, CROSS, *NORTH_EAST[::-1], START], True),
        ([START, CROSS, *SOUTH_WEST, CROSS, *NORTH_EAST, CROSS], True),
        ([START, CROSS, *SOUTH_WEST, CROSS, *NORTH_EAST[::-1], [1.2, 0]], False),
        ([START, CROSS, *SOUTH_WEST, CROSS, *SOUTH_WEST, CROSS], False),
        ([START, CROSS, *SOUTH_WEST, *SOUTH_WEST[1::-1], CROSS, *NORTH_EAST, CROSS], False),
        ([START, CROSS, *SOUTH_WEST, CROSS, [0.6, 0.6], CROSS, *NORTH_EAST, CROSS], False),
    ],
    ids=["straight over", "round the outline", "short", "one loop twice", "doubled back", "left the ring"],
)
def test_a_lap_of_a_figure_of_eight_takes_in_both_loops(load, points, complete):
    assert is_a_lap(load(EIGHT), points) is complete


@pytest.mark.parametrize(
    "document", [EIGHT, EIGHT | {"bays": EIGHT["bays"][1:]}, CHAIN], ids=["eight", "one bay", "chain"]
)
@pytest.mark.parametrize("turns_back", [0, 3])
@pytest.mark.parametrize("stray_at", [None, 1, 2])
def test_the_missions_lap_is_one_for_the_referee_even_after_a_wrong_turn(load, document, turns_back, stray_at):
    course = load(document)
    values = {f"course.{name}": value for name, value in briefing(course).graph.items()}
    mission = Mission(MissionSettings(turns_back=turns_back).updated(values))
    graph, arm, points, ways = mission.graph, mission.graph.start, [START], {}
    for road, (there, back) in zip(course.roads, np.reshape(list(graph.ways), (-1, 2)), strict=True):
        ways[there], ways[back] = road.centre.points, road.centre.points[::-1]
    for count in range(1, 20):
        turn, exits = mission.route().legs[0].turn, graph.exits(arm)
        if turn == TURN_BACK.turn:
            arm = graph.ways[arm].back
        else:
            points += [CROSS] if count == 1 else ways[arm][1:].tolist()  # the start lies on the last straight
            for bay in (bay for bay, site in graph.bays.items() if site.arm == arm):
                mission.plate_read(bay)
            arm = sorted(exits, key=lambda onward: abs(exits[onward] - turn))[count == stray_at]
            turn = exits[arm]
        mission.advance(Progress(count, turn, 0.0))
        if mission.finished:
            break
    assert mission.finished and is_a_lap(course, points)


def test_a_figure_of_eight_is_raced_clean(load):
    assert race(load(EIGHT), 1).result["clean"]


def test_two_loops_that_only_a_road_joins_have_no_lap(load):
    roads = [["a", "b"], ["a", [-0.5, 0.8], [-2, 0.8], [-2, -0.8], [-0.5, -0.8], "a"]]
    roads.append(["b", *([-x, y] for x, y in roads[1][1:-1]), "b"])
    with pytest.raises(LprError, match="no single outer ring"):
        load(EIGHT | {"junctions": {"a": [-0.5, 0], "b": [0.5, 0]}, "roads": roads})


def test_a_lone_junction_cannot_take_the_name_of_a_plain_loop(load):
    with pytest.raises(LprError, match="cannot be named loop"):
        load(EIGHT | {"junctions": {"loop": CROSS}, "roads": [["loop", *NORTH_EAST, "loop"]]})


@pytest.mark.parametrize("seed", [0, 8])
def test_a_slip_of_the_odometry_in_a_junction_does_not_send_it_over_the_crosswalk_beyond(load, seed):
    slipped = []

    def slip(state):
        """Where the lines break for the side road, and so as to swing the pedestrian away from the lane."""
        driver, pose = state["driver"], state["pose"]
        if not slipped and math.dist(pose[:2], (1.8, -0.45)) < 0.1:
            slipped.append(math.copysign(0.1, 1.8 - state["others"]["pedestrian_1"].x))
            driver._pose = driver._pose._replace(yaw=driver._pose.yaw + slipped[0])

    assert race(load(GRID), seed, watch=slip).result["clean"] and slipped
