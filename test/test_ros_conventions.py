"""What other people's nodes and tools expect of ours."""

import math

import numpy as np
import pytest

pytest.importorskip("rclpy")

from commands import Command, eventually
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, Image, Range, RegionOfInterest
from std_msgs.msg import Header

from lpr_agent.arena.robot import ROBOTS, rendered_lens
from lpr_agent.errors import LprError
from lpr_agent.geometry import Pose
from lpr_agent.graph import AGENT, ARENA
from lpr_agent.nodes import messages
from lpr_agent.nodes.camera import to_camera_info
from lpr_agent.nodes.images import to_message
from lpr_agent.racing.isolation import claim_domain, isolated_environment
from lpr_agent.racing.local_nodes import LocalNodes
from lpr_agent.vision.lens import Lens

SPECS = {spec.name: spec for spec in (*AGENT, *ARENA)}


@pytest.fixture(autouse=True)
def own_domain(monkeypatch, tmp_path):
    for name, value in {**isolated_environment(claim_domain()), "ROS_LOG_DIR": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)


def probe(**options):
    return Node("probe", **options)


@pytest.mark.parametrize(
    ("limits", "reading", "distance"),
    [
        ((0.1, 4.0), 0.5, 0.5),
        ((0.1, 4.0), math.inf, math.inf),
        ((0.1, 4.0), -math.inf, 0.0),
        ((0.1, 4.0), 5.0, math.nan),
        ((0.1, 4.0), 0.0, math.nan),
        ((0.1, 4.0), math.nan, math.nan),
        ((0.25, 0.25), math.inf, math.inf),
        ((0.25, 0.25), -math.inf, 0.0),
        ((0.0, 0.0), 0.5, 0.5),
    ],
)
def test_a_range_means_what_rep_117_says(limits, reading, distance):
    message = Range(min_range=limits[0], max_range=limits[1], range=reading)
    assert messages.from_range(message) == pytest.approx(distance, nan_ok=True)


def test_a_hazard_that_is_already_too_near_is_a_valid_range():
    assert messages.from_range(messages.to_range(-0.1, Header())) == 0


def test_the_gate_hears_a_best_effort_ranger():
    with LocalNodes([]) as nodes:
        nodes.add(SPECS["safety_gate"].create)
        best_effort = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        ranger = nodes.add(probe).create_publisher(Range, "stop_distance/vehicle", best_effort)
        assert eventually(ranger.get_subscription_count, 10)


def test_dead_reckoning_goes_on_tf_above_the_base_or_below_it():
    odometry = Odometry(header=Header(frame_id=messages.ODOMETRY_FRAME), child_frame_id=messages.ROBOT_FRAME)
    messages.set_pose(odometry.pose.pose, Pose(1.0, 2.0, math.pi / 2))
    for inverse, frames, pose in (
        (False, ("lane_odom", "base_link"), (1, 2, math.sqrt(0.5))),
        (True, ("base_link", "lane_odom"), (-2, 1, -math.sqrt(0.5))),
    ):
        message = messages.to_transform(odometry, inverse)
        place, turn = message.transform.translation, message.transform.rotation
        assert (message.header.frame_id, message.child_frame_id) == frames
        assert (place.x, place.y, turn.z) == pytest.approx(pose)


@pytest.mark.parametrize("binning", [0, 1, 2])
def test_a_cropped_and_binned_image_keeps_its_rays(binning):
    sensor, step = ROBOTS["turtle"].lens, max(binning, 1)
    info = to_camera_info(sensor, Header())
    info.roi, info.binning_x, info.binning_y = (
        RegionOfInterest(x_offset=100, y_offset=200, width=320, height=240),
        binning,
        binning,
    )
    lens = Lens.from_camera_info(info).scaled(320 // step, 240 // step)
    pixels = np.array([[0.0, 150, 70], [0, 110, 30]])
    on_sensor = step * (pixels + 0.5) - 0.5 + [[100], [200]]
    assert np.array(lens.rays(*pixels)) == pytest.approx(np.array(sensor.rays(*on_sensor)))
    info.roi.x_offset = 400
    with pytest.raises(LprError, match="roi must lie within"):
        Lens.from_camera_info(info)


@pytest.mark.parametrize(("robot", "prefix"), [("r1", ""), ("turtle", ""), ("warden", ""), ("warden", "side/")])
def test_every_simulated_camera_publishes_its_calibration(robot, prefix):
    sensor = f"{prefix.replace('/', '_')}camera"
    with LocalNodes(["--ros-args", "-p", f"robot:={robot}"]) as nodes:
        nodes.add(SPECS["camera_effects"].create)
        listener, infos, images = nodes.add(probe), [], []
        listener.create_subscription(CameraInfo, f"{prefix}camera_info", infos.append, 1)
        listener.create_subscription(Image, f"{prefix}image_raw", images.append, 1)
        rendered = np.zeros((*rendered_lens(robot, sensor).size[::-1], 3), np.uint8)
        listener.create_publisher(Image, f"arena/{prefix}camera", 1).publish(to_message(rendered, Header()))
        nodes.settle()
    (info,), (image,) = infos, images
    assert info.header == image.header and image.header.frame_id == f"{sensor}_optical_frame"
    assert Lens.from_camera_info(info).size == (image.width, image.height)


def test_descriptors_carry_their_ranges():
    with LocalNodes(["--ros-args", "-p", "patrol:=true"]) as nodes:
        driver, mission = (nodes.add(SPECS[name].create) for name in ("lane_driver", "mission"))
        (gain,) = driver.describe_parameter("steering.kp").floating_point_range
        (visits,) = mission.describe_parameter("max_visits").integer_range
        assert (gain.from_value, gain.to_value, visits.from_value, visits.to_value) == (0, 500, 1, 100)
        assert driver.describe_parameter("image_transport").additional_constraints == "one of raw, compressed"


def test_a_subscription_is_as_reliable_as_the_camera_that_comes_later():
    with LocalNodes([]) as nodes:
        node, camera_node = nodes.add(SPECS["plate_extractor"].create), nodes.add(probe)
        for reliability in (ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT):
            camera = camera_node.create_publisher(Image, "image_raw", QoSProfile(depth=1, reliability=reliability))

            def matched(wanted=reliability):
                nodes.settle()
                return [each.qos_profile.reliability for each in node.subscriptions] == [wanted]

            assert eventually(matched, 10) and eventually(camera.get_subscription_count, 10)
            camera_node.destroy_publisher(camera)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--ros-args", "-p", "timeout:=99.0"], 1, "parameter timeout must be from 0.02 to 10"),
        (["--ros-args", "--params-file", "absent.yaml"], 2, "cannot start with these --ros-args"),
        (["timeout:=1"], 2, "begin with --ros-args"),
    ],
)
def test_the_node_command_names_a_mistake(words, status, message):
    command = Command("node", "safety_gate", *words).wait()
    assert command.status == status and message in command.err and "Traceback" not in command.err


def test_the_node_command_runs_a_node_with_its_arguments():
    command = Command("node", "watchdog", "--ros-args", "-r", "__ns:=/bot", "-p", "enable_stamped_cmd_vel:=true")
    try:
        with LocalNodes([]) as nodes:
            listener = nodes.add(probe)
            (publisher,) = eventually(lambda: listener.get_publishers_info_by_topic("/bot/cmd_vel"))
    finally:
        command.process.terminate()
    assert (publisher.topic_type, command.wait().status) == ("geometry_msgs/msg/TwistStamped", 0)
