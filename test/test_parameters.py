import re
import subprocess
import sys

import pytest
import yaml

from lpr_agent.arena.briefing import briefing
from lpr_agent.errors import LprError
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.reference import reference
from lpr_agent.racing.setup import prepare, prepare_robot
from lpr_agent.resources import share_dir


@pytest.fixture
def settings_from(tmp_path):
    def load(text, **options):
        (tmp_path / "mine.yaml").write_text(text)
        return prepare(RaceOptions(params=tmp_path / "mine.yaml", **options))[1]

    return load


@pytest.mark.parametrize("node", ["lane_driver", "/lane_driver", "/**/lane_driver", "/**"])
@pytest.mark.parametrize("values", ["steering: {kp: 1}", "steering.kp: 1.0", "steering.kp: 1e0"])
def test_every_spelling_that_ros_takes_sets_a_parameter(settings_from, node, values):
    kp = settings_from(f"{node}:\n  ros__parameters:\n    {values}").settings["lane_driver"].steering.kp
    assert (kp, type(kp)) == (1.0, float)


def test_a_wildcard_reaches_each_owner_and_a_nodes_own_section_wins(settings_from):
    text = "safety_gate: {ros__parameters: {limits.max_speed: 0.5}}\n/**: {ros__parameters: {limits.max_speed: 0.8}}"
    settings = settings_from(text).settings
    assert [settings[node].limits.max_speed for node in ("lane_driver", "hazard_detector", "safety_gate")] == [
        0.8,
        0.8,
        0.5,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lane_driver: {ros__parameters: {kp: 1}}", "lane_driver: unknown parameter kp (did you mean steering.kp?)"),
        ("/**: {ros__parameters: {limits.max_sped: 1}}", "did you mean limits.max_speed?"),
        ("/**: {ros__parameters: {limits.top: 1}}", "unknown parameter limits.top"),
        ("/**: {ros__parameters: {max_turn_rat: 1}}", "did you mean max_turn_rate?"),
        ("/a/safty_gate: {ros__parameters: {limits.max_speed: 1}}", "did you mean safety_gate?"),
        ("lane_driver: {ros_parameters: {steering.kp: 1}}", "did you mean ros__parameters?"),
        ("lane_drivr: {ros__parameters: {}}", "unknown node lane_drivr (did you mean lane_driver?)"),
        ("lane_driver: {steering: {kp: 1}}", "kp is not under a node's name and `ros__parameters:`"),
        ("lane_driver: {ros__parameters: {steering.kp: -1}}", "steering.kp must be from 0 to 500, not -1"),
        ("lane_driver: {ros__parameters: {steering.kp: .nan}}", "must be a number"),
        ("lane_driver: {ros__parameters: {steering.kp: true}}", "must be a number, not True"),
        ("lane_driver: {ros__parameters: {view.colours.line: [1, 2]}}", "must have 6 values, not 2"),
        ("lane_driver: {ros__parameters: {view.colours.line: [200, 0, 0, 255, 9, 9]}}", "a hue runs from 0 to 180"),
        ("safety_gate: {ros__parameters: {sources: []}}", "cannot be an empty list"),
        ("safety_gate: {ros__parameters: {sources: [cross-walk]}}", "cannot be part of a topic"),
        ("mission: {ros__parameters: {team: 'a,b'}}", "cannot hold a comma"),
    ],
)
def test_a_bad_parameter_is_named(settings_from, text, message):
    with pytest.raises(LprError, match=re.escape(message)):
        settings_from(text)


def test_a_file_may_be_shared_with_other_nodes(settings_from, capsys):
    text = """
/**: {ros__parameters: {use_sim_time: true, frame_id: camera, max_speed: 0.1}}
usb_cam: {ros__parameters: {video_device: /dev/video0, encoding: mjpeg}}
my_lane_driver: {ros__parameters: {steering.kp: 900}}
plate_detector: {ros__parameters: {weights: a.onnx}}
lane_driver: {ros__parameters: {start_type_description_service: true, qos_overrides: {/clock: {depth: 1}}}}
"""
    assert settings_from(text).settings == settings_from("").settings
    assert "frame_id, max_speed (did you mean limits.max_speed?), usb_cam" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("namespace", "speed"), [("", 0.5), ("a", 0.1), ("/b", 0.2), ("c/d/", 0.3), ("e", 0.4), ("f/g", 0.6)]
)
def test_a_section_reaches_only_its_own_namespace(tmp_path, namespace, speed):
    speeds = {"/a/safety_gate": 0.1, "b/safety_gate": 0.2, "/*/safety_gate": 0.4, "/safety_gate": 0.5, "/f/**": 0.6}
    document = {name: {"ros__parameters": {"limits.max_speed": value}} for name, value in speeds.items()}
    document["c"] = {"d": {"safety_gate": {"ros__parameters": {"limits.max_speed": 0.3}}}}
    (tmp_path / "fleet.yaml").write_text(yaml.safe_dump(document))
    assert (
        prepare_robot([tmp_path / "fleet.yaml"], namespace=namespace).values("safety_gate")["limits.max_speed"] == speed
    )


def test_a_bare_name_counts_from_the_namespace_and_a_robot_has_no_simulator(tmp_path):
    (tmp_path / "a.yaml").write_text(
        "safety_gate: {ros__parameters: {timeout: 1}}\n/**: {ros__parameters: {encoding: x}}"
    )
    assert prepare_robot([tmp_path / "a.yaml"], namespace="bot").values("safety_gate")["timeout"] == 1


def test_a_races_parameter_file_gives_the_same_parameters_again(settings_from, tmp_path):
    first = settings_from("mission: {ros__parameters: {team: 'no', password: '1e3'}}", course="large", seed=7)
    first.write(tmp_path / "written.yaml", list(first.settings))
    assert settings_from((tmp_path / "written.yaml").read_text(), course="large", seed=7).settings == first.settings


def test_a_races_parameter_file_does_not_carry_its_course_to_another(settings_from, classic, tmp_path):
    first = settings_from("")
    first.write(tmp_path / "written.yaml", list(first.settings), implied=briefing(classic).parameters())
    reused = settings_from((tmp_path / "written.yaml").read_text(), course="large")
    assert reused.settings == settings_from("", course="large").settings


def test_the_reference_page_is_current_and_its_example_works(settings_from):
    page = (share_dir() / "docs" / "parameters.md").read_text()
    assert page == reference()
    assert settings_from(re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)[0]).settings["lane_driver"].steering.kp == 20


def test_the_page_of_topics_is_current():
    pytest.importorskip("rclpy")
    page = subprocess.check_output([sys.executable, "-m", "lpr_agent.racing.topic_reference"], text=True)
    assert (share_dir() / "docs" / "topics.md").read_text() == page


def test_the_type_of_cmd_vel_reaches_every_node_that_has_it(settings_from):
    settings = settings_from("safety_gate: {ros__parameters: {enable_stamped_cmd_vel: true}}").settings
    assert settings["lane_driver"].enable_stamped_cmd_vel and settings["watchdog"].enable_stamped_cmd_vel


def test_a_physical_robot_starts_slow_disabled_and_on_wall_time():
    gate = prepare_robot([]).values("safety_gate")
    assert (gate["enabled"], gate["use_sim_time"]) == (False, False) and gate["limits.max_speed"] < 0.2


def test_ros_gz_bridge_accepts_every_entry_of_the_bridge_file():
    """It skips a bad entry with only a log line, and takes a missing direction for both ways."""
    pairs = {
        ("rosgraph_msgs/msg/Clock", "gz.msgs.Clock"),
        ("sensor_msgs/msg/Image", "gz.msgs.Image"),
        ("nav_msgs/msg/Odometry", "gz.msgs.Odometry"),
        ("std_msgs/msg/Int32", "gz.msgs.Int32"),
        ("geometry_msgs/msg/Twist", "gz.msgs.Twist"),
        ("geometry_msgs/msg/TwistStamped", "gz.msgs.Twist"),
    }
    entries = yaml.safe_load((share_dir() / "config" / "bridge.yaml").read_text())
    assert len({entry["ros_topic_name"] for entry in entries}) == len(entries) > 0
    for entry in entries:
        assert set(entry) == {"ros_topic_name", "gz_topic_name", "ros_type_name", "gz_type_name", "direction"}
        assert (entry["ros_type_name"], entry["gz_type_name"]) in pairs
        assert entry["direction"] == (
            "ROS_TO_GZ" if entry["ros_topic_name"].endswith(("/cmd_vel", "/round")) else "GZ_TO_ROS"
        )
        assert all(re.fullmatch(r"(/[A-Za-z]\w*)+", entry[key]) for key in ("ros_topic_name", "gz_topic_name"))
