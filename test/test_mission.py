import math
import re

import pytest

from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course_file import load_course
from lpr_agent.driving.course_graph import CourseGraph, GraphSettings
from lpr_agent.driving.junctions import Progress
from lpr_agent.driving.legs import TURN_BACK
from lpr_agent.driving.mission import Mission, MissionSettings
from lpr_agent.errors import LprError

NAMES = {0: "straight", 1: "left", -1: "right", 2: "back"}


def mission_on(course, **values):
    graph = {f"course.{name}": value for name, value in briefing(course).graph.items()}
    return Mission(MissionSettings().updated(graph | values))


def turns(mission):
    return [NAMES[round(leg.turn / (math.pi / 2))] for leg in mission.route().legs]


def drive(mission, legs=100, unreadable=()):
    """Follows the route on the graph, reading each bay that it passes. Returns the arms taken."""
    graph, arm, arms = mission.graph, mission.graph.start, []
    for count in range(1, legs + 1):
        if mission.route().legs[:1] != (TURN_BACK,):
            arms.append(arm)
            for bay in (bay for bay, site in graph.bays.items() if site.arm == arm and bay not in unreadable):
                mission.plate_read(bay)
        if mission.finished:
            break
        leg = mission.route().legs[0]
        exits = {turn: other for other, turn in graph.exits(arm).items()}
        arm = graph.ways[arm].back if leg == TURN_BACK else exits[leg.turn]
        mission.advance(Progress(count, leg.turn, 0.0))
        if mission.finished:
            break
    return arms


@pytest.mark.parametrize("name", ["classic", "mirrored", "large"])
@pytest.mark.parametrize("traffic_first", [True, False])
def test_the_route_laps_passes_every_bay_and_never_meets_traffic(name, traffic_first):
    mission = mission_on(load_course(name), traffic_first=traffic_first)
    arms, graph = drive(mission), mission.graph
    assert mission.finished
    assert mission.route().legs == ()
    assert {site.arm for site in graph.bays.values()} <= set(arms)
    assert not any(graph.ways[arm].against_traffic for arm in arms)
    roads = "".join("L" if graph.ways[arm].on_lap else "T" if graph.ways[arm].with_traffic else "-" for arm in arms)
    assert "L" * graph.lap_roads in roads
    assert (roads.index("T") < roads.index("L")) == traffic_first


def test_without_turning_back_it_sets_off_the_way_it_faces(classic):
    assert turns(mission_on(classic)) == ["back", "left", "straight", "straight"]
    assert turns(mission_on(classic, turns_back=0))[0] == "left"


def test_a_missed_plate_is_revisited_and_in_the_end_given_up(classic):
    mission = mission_on(classic)
    assert drive(mission, unreadable={8}).count(mission.graph.bays[8].arm) == MissionSettings().max_visits
    assert mission.finished


@pytest.mark.parametrize(
    ("along", "held_s", "room", "expected"),
    [(0.4, 1.0, True, "back"), (0.4, 0.5, True, "straight"), (1.05, 1.0, True, "left"), (0.4, 1.0, False, "left")],
    ids=["turns back", "only a pause", "the next exit is near", "no room to turn"],
)
def test_it_leaves_a_road_on_which_it_is_held_up(classic, along, held_s, room, expected):
    mission = mission_on(classic)
    drive(mission, legs=2)
    mission.plate_read(7)
    mission.advance(Progress(2, math.pi / 2, along, room))
    for time in (5.0, 5.0 + held_s):
        mission.gate_said(time, "vehicle", 0.15)
    assert turns(mission)[0] == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"roads": ("a@0 b",)}, "'a@0 b' is not of the form"),
        ({"roads": ("a@0 b@180 1",)}, "junction a has 1 of the 3"),
        ({"roads": ("a@0 b@180 1", "a@360 b@90 1")}, "two roads leave by a@0"),
        ({"bays": ("1 nowhere@0 0.5 left",)}, "no road that leaves by nowhere@0"),
        ({"start": ""}, "course.start"),
    ],
)
def test_a_bad_graph_is_refused(classic, change, message):
    with pytest.raises(LprError, match=re.escape(message)):
        CourseGraph(GraphSettings().updated(briefing(classic).graph | change))


def test_a_patrol_passes_every_bay_round_after_round(classic):
    mission, passes = mission_on(classic, patrol=True, turns_back=0), []
    graph, arm = mission.graph, mission.graph.start
    for count in range(1, 80):
        for bay in (bay for bay, site in graph.bays.items() if site.arm == arm):
            passes.append(bay)
            mission.plate_read(bay)
        turn = mission.route().legs[0].turn
        arm = {turn: other for other, turn in graph.exits(arm).items()}[turn]
        mission.advance(Progress(count, turn, 0.0))
    assert min(map(passes.count, graph.bays)) >= 4


def test_a_patrol_needs_no_graph_but_a_race_does():
    mission = Mission(MissionSettings(patrol=True))
    for count in range(5):
        mission.advance(Progress(count, 0.0, 0.0))
        assert turns(mission)[0] == "straight" and mission.wants(4)
    with pytest.raises(LprError):
        Mission(MissionSettings())


def test_a_restarted_driver_is_told_what_is_left_of_its_road(classic):
    mission = mission_on(classic, turns_back=0, traffic_first=False)
    mission.advance(Progress(1, mission.route().legs[0].turn, 0.0))
    whole = mission.route().legs[0]
    mission.advance(Progress(1, 0.0, 1.5, turned=whole.bend))
    mission.advance(Progress(0, 0.0, 0.0))
    route = mission.route()
    assert (route.first_leg, route.legs[0].length, route.legs[0].bend) == pytest.approx((0, whole.length - 1.5, 0))


def test_the_route_places_the_unread_plates(classic):
    mission = mission_on(classic, turns_back=0, traffic_first=False)
    assert [leg.plates for leg in mission.route().legs[:2]] == [(), (0.3, 1.6)]
    mission.plate_read(2)
    assert mission.route().legs[1].plates == (1.6,)
