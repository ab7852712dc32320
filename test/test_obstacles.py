"""People and things in the robot's way, in closed loop on the tiny plant."""

import math

import numpy as np
import pytest
import yaml
from plant import Scene, race

from lpr_agent.arena.course_file import load_course
from lpr_agent.geometry import Pose
from lpr_agent.hazards.detector import HazardDetector, HazardSettings
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.motion import BodySettings

FRONT = BodySettings().front
STRAIGHT = {
    "size": [7, 3],
    "lane_width": 0.3,
    "loop": [[-3, 0], [3, 0], [3, 1.1], [-3, 1.1]],
    "start": {"at": [-1.8, 0], "facing": "east"},
    "bays": [{"number": 1, "at": [0, 0.85], "facing": "east"}],
}
HIGH_CAMERA = {"height": 0.175, "field_of_view": 1.2}  # it sees no ground nearer than 0.38


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "straight.yaml"
    path.write_text(yaml.safe_dump(STRAIGHT))
    return load_course(str(path))


def front_over_time(course, extras, seconds, **mount):
    """The x of the robot's front, as a function of time."""
    scene = Scene(course, (640, 480), **mount) if mount else None
    steps = race(course, 0, None, time_limit=seconds, scene=scene, extras=extras).steps
    return lambda time: max(pose.x for then, pose, *_ in steps if then <= time) + FRONT


def person(x, y):
    return Pose(x, y, math.pi / 2)


@pytest.mark.parametrize("bystanders", [[], [(0.3, 0.5)], [(0.4, -0.24)], [(0.1, 0.24), (0.35, -0.3), (0.7, 0.24)]])
def test_it_waits_for_a_person_in_the_lane_whoever_stands_by(course, bystanders):
    def people(time, robot):
        beside = {f"pedestrian_{index}": person(*place) for index, place in enumerate(bystanders)}
        return beside | {"pedestrian": person(0.5, np.clip(0.5 * (time - 4), 0, 0.5))}

    front = front_over_time(course, people, 6.5)
    assert 0.1 < front(4) < 0.4
    assert front(6.5) > 0.9


def test_it_stops_for_a_person_who_stands_just_beyond_a_crosswalk(tmp_path):
    (tmp_path / "crossing.yaml").write_text(yaml.safe_dump(STRAIGHT | {"crosswalks": [{"at": [0, 0]}]}))

    def people(time, robot):
        return {"pedestrian_1": person(0, np.clip(0.7 * (time - 0.8), -0.26, 0.26)), "pedestrian_2": person(0.6, 0)}

    assert 0.2 < front_over_time(load_course(str(tmp_path / "crossing.yaml")), people, 4)(4) < 0.5


@pytest.mark.parametrize("mount", [{}, HIGH_CAMERA], ids=["r1", "high camera"])
@pytest.mark.parametrize("thing", ["box", "slab", "pedestrian"])
def test_it_waits_where_it_can_see_an_obstacle_go(course, thing, mount):
    front = front_over_time(course, lambda time, robot: {thing: person(0.5, 0.02)} if time < 5 else {}, 7.5, **mount)
    assert -0.1 < front(5) < 0.4
    assert front(7.5) > 0.7


def dropped_ahead(thing, until=math.inf):
    """It appears too near for the robot to stop with its foot in view."""
    places = []

    def extras(time, robot):
        if not places and time > 1:
            places.append(person(robot.x + 1.1, 0))
        return {thing: places[0]} if places and time < until else {}

    return extras, places


@pytest.mark.parametrize("thing", ["box", "slab", "pedestrian"])
def test_an_obstacle_that_passes_under_the_frame_is_still_there(course, thing):
    extras, places = dropped_ahead(thing)
    front = front_over_time(course, extras, 6, **HIGH_CAMERA)
    assert 0.05 < places[0].x - front(6) < 0.38 - FRONT


def test_one_that_still_reaches_into_the_frame_is_seen_to_go(course):
    extras, places = dropped_ahead("box", until=4)
    front = front_over_time(course, extras, 6, **HIGH_CAMERA)
    assert places[0].x - 0.38 + FRONT < front(4) < places[0].x - 0.05
    assert front(6) > places[0].x


def test_a_box_whose_foot_was_never_in_view_stops_it(course):
    detector = HazardDetector(HazardSettings().updated({f"view.camera.{name}": at for name, at in HIGH_CAMERA.items()}))
    frame = Scene(course, (640, 480), **HIGH_CAMERA).frame(Pose(), {"box": person(0.3, 0)})
    assert detector.update(frame, Outlook(0.0, 0.0, Pose(), 0.0, None, None)).vehicle == 0


def test_a_flicker_at_the_bottom_of_the_frame_does_not_hold_it_for_ever(course):
    def flicker(time, robot):
        return {"slab": person(robot.x + 0.47, 0)} if 0.1 < time < 0.15 else {}

    assert front_over_time(course, flicker, 3, **HIGH_CAMERA)(3) > -1
