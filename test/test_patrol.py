"""From the side camera's frames to findings: in Python, through the two nodes, and in Gazebo."""

import dataclasses
import functools
import itertools
import json

import pytest
from commands import Command
from kerbside import drive_past, inspector, plan

from lpr_agent.alpr import Alpr
from lpr_agent.node_settings.patrolling import LetteringSettings
from lpr_agent.nodes.sign_reading import SignReader
from lpr_agent.vehicles import EmptyBays, PassingSettings, PassingVehicles
from lpr_agent.vehicles.lettering import read_signs
from lpr_agent.vehicles.log import PatrolLog
from lpr_agent.vehicles.plates import plate_key

FIRST, SECOND = list(plan().rounds[0].values())[:2]
COVERED = dataclasses.replace(SECOND, hidden=True)


@functools.cache
def frames(hidden=False):
    return list(drive_past([FIRST, COVERED if hidden else SECOND, None]))


def sightings(shown, **settings):
    passing = PassingVehicles(inspector(), Alpr(LetteringSettings().alpr()).read, PassingSettings(**settings))
    return [seen for frame, time in shown for seen in passing.update(frame, time)] + passing.finish()


def test_each_vehicle_gives_one_sighting_with_its_own_plate_and_bay():
    seen = sightings(frames())
    assert [(each.bay, plate_key(each.plate)) for each in seen] == [
        ("1", plate_key(FIRST.plate.text)),
        ("2", plate_key(SECOND.plate.text)),
    ]
    assert all(each.plate_sure and each.look.clear and len(each.pictures) == 3 for each in seen)


def test_a_hidden_plate_is_not_taken_from_the_neighbour():
    assert [(bool(each.plate), each.plate_sure) for each in sightings(frames(hidden=True))] == [
        (True, True),
        (False, True),
    ]


def test_with_too_few_frames_a_plate_is_not_said_to_be_hidden():
    seen = sightings(frames(hidden=True)[::3])
    assert not any(each.plate_sure and not each.plate for each in seen)


def test_a_robot_that_stands_beside_a_vehicle_sights_it_once():
    abreast = frames()[11][0]
    passing = PassingVehicles(inspector(), lambda _: [], PassingSettings(longest_wait_s=2))
    counts = [len(passing.update(abreast, 0.5 * step)) for step in range(12)]
    assert counts == [0] * 4 + [1] + [0] * 7 and not passing.finish()


def test_a_sign_that_the_view_cuts_names_no_other_bay():
    frame, _ = list(drive_past([None], first_bay=14))[11]
    read = SignReader(LetteringSettings().alpr()).read
    views = (frame[:250, right - 600 : right] for right in range(920, 1200, 4))
    assert {bay for view in views for bay, _ in read_signs(view, "BAY", read)} == {"14"}


@pytest.mark.parametrize("missed_every", [None, 4])
def test_only_the_empty_bay_is_said_to_be_empty_though_the_detector_misses_frames(missed_every):
    bays, empty = EmptyBays(SignReader(LetteringSettings().alpr()).read), []
    for index, (frame, time) in enumerate(frames()):
        is_missed = missed_every and index % missed_every == 0
        empty += bays.update(frame, time, [] if is_missed else inspector().vehicles(frame, thorough=False))
    assert [each.bay for each in empty + bays.finish()] == ["3"]


def test_the_nodes_turn_frames_into_a_finding_and_keep_plates_out_of_the_ros_log(tmp_path, monkeypatch, capfd):
    pytest.importorskip("rclpy")
    from rclpy.node import Node
    from rclpy.time import Time
    from sensor_msgs.msg import Image
    from std_msgs.msg import Header, String

    from lpr_agent.graph import PATROL
    from lpr_agent.nodes.base import BACKLOG
    from lpr_agent.nodes.images import to_message
    from lpr_agent.racing.isolation import claim_domain, isolated_environment
    from lpr_agent.racing.local_nodes import LocalNodes

    for name, value in isolated_environment(claim_domain()).items():
        monkeypatch.setenv(name, value)
    with LocalNodes(["--ros-args", "-p", f"file:={tmp_path / 'log'}"]) as nodes:
        for spec in PATROL:
            nodes.add(spec.create)
        probe, heard = nodes.add(lambda **options: Node("probe", **options)), []
        probe.create_subscription(String, "patrol/findings", heard.append, 10)
        malformed = json.dumps({"key": "a", "stamp": 1, "plate": [FIRST.plate.text]})
        probe.create_publisher(String, "vehicles/sightings", BACKLOG).publish(String(data=malformed))
        camera = probe.create_publisher(Image, "side/image_raw", 1)
        for step, (frame, _) in enumerate(itertools.chain(frames(), frames(hidden=True)), 1):
            camera.publish(to_message(frame, Header(stamp=Time(seconds=0.2 * step).to_msg())))
            nodes.settle()
    (finding,) = (json.loads(message.data) for message in heard)
    ros_log = "".join(capfd.readouterr())
    assert "not the documented JSON" in ros_log
    assert FIRST.plate.text not in ros_log and finding["earlier"]["plate"] not in ros_log
    assert (finding["kind"], finding["firm"], finding["sighting"]["bay"]) == ("vehicle_under_other_plate", False, "2")
    with PatrolLog(tmp_path / "log", create=False) as log, log.reading() as store:
        assert store.counts() == {"sightings": 4, "vehicles": 2}
        assert [empty.bay for empty, _ in store.empty_bays()] == ["3", "3"]


@pytest.mark.gazebo
def test_a_patrol_in_gazebo_finds_what_was_planted(tmp_path):
    pytest.importorskip("gz.transport")
    patrol = Command("patrol", "--seed", 2, "--rounds", 2, "--json", "--out", tmp_path).wait(600)
    assert patrol.status == 0, patrol.err
    result = json.loads(patrol.out)
    assert (result["planted"], result["false_findings"], result["faults"]) == (7, 0, [])
    assert result["found"] >= 6 and result["vehicles_sighted"] == 24
    assert result["needless_doubts"] <= 1 and (result["empty_bays_found"], result["false_empty_bays"]) == (4, 0)
    assert (tmp_path / "report.html").read_text().count('class="vehicle"') == 2 * (
        result["findings"] + result["doubts"]
    )
    assert not patrol.left_behind()
    again = Command("patrol", "--out", tmp_path).wait()
    assert again.status == 2 and "earlier patrol" in again.err
