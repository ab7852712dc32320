"""What the robot does when things fail, on real processes."""

import math
import signal

import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import Twist, TwistStamped
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from rig import FLOOR, NODES, Rig
from sensor_msgs.msg import LaserScan, Range
from std_msgs.msg import Bool, String

from lpr_agent.nodes.images import to_message
from lpr_agent.resources import share_dir

OWN_TOPICS = ("-r", "image_raw:=image_raw", "-r", "cmd_vel:=cmd_vel")
SLOW_READER = """
import time, lpr_agent.nodes.{module} as node, lpr_agent.panels as panels
panels.PanelExtractor.extract = lambda *_: time.sleep(1) or []
node.main()
"""


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    rig = Rig(tmp_path_factory.mktemp("rig"))
    try:
        assert any(rig.frame(rig.good_frame, 0.2) for _ in range(400))
        for _ in range(10):
            rig.frame(rig.good_frame, 5)
        rig.before_enabling = list(rig.commands), list(rig.said)
        assert rig.switch("enable", True)
        yield rig
    finally:
        rig.close()


@pytest.fixture
def rig(started):
    started.drive()
    started.commands[:-1], started.said[:] = [], []
    return started


@pytest.fixture
def own_rig(tmp_path):
    rigs = []
    yield lambda *nodes, **values: rigs.append(Rig(tmp_path, nodes, enabled=True, **values)) or rigs[0]
    rigs[0].close()


def assert_smooth(rig):
    _, speeds, turn_rates = np.array(rig.commands).T
    assert np.diff(speeds).max() < 0.3 * 0.26 and speeds.max() <= 0.12 and np.abs(turn_rates).max() < 0.1


def test_it_stands_still_until_it_is_enabled(started):
    commands, said = started.before_enabling
    assert {command[1:] for command in commands} == {(0, 0)}
    assert ("bot/safety_gate", "disabled") in said


def test_every_node_gives_its_rate_and_latency(rig):
    for _ in range(25):
        assert rig.frame(rig.good_frame, 5)
    assert rig.wait(lambda: set(rig.statuses) == {f"bot/{name}" for name in NODES})
    for name in ("lane_driver", "hazard_detector", "safety_gate"):
        values = {pair.key: float(pair.value) for pair in rig.statuses[f"bot/{name}"].values}
        assert values["rate_hz"] == pytest.approx(10, abs=1.5)
        assert 0 < values["latency_ms"] <= values["max_latency_ms"] and values["memory_mb"] > 10


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda rig, _: None, "the camera is silent"),
        (lambda rig, last: lambda: rig.good_frame(last), "frozen: its stamp repeats"),
        (lambda rig, _: lambda: to_message(FLOOR.frame(rig.frames), rig.header()), "frozen: its image repeats"),
        (
            lambda rig, _: (
                lambda: to_message(np.random.default_rng().integers(0, 6, (480, 640, 3), np.uint8), rig.header())
            ),
            "black",
        ),
    ],
    ids=["stops", "repeats stamps", "repeats bytes", "goes black"],
)
def test_a_failed_camera_stops_it_until_it_mends(rig, fault, reason):
    last = rig.time
    for _ in range(6):
        rig.frame(fault(rig, last))
    assert rig.stopped_at(last) - last <= 0.3
    assert rig.says("lane_driver", reason) and rig.says("safety_gate", "no fresh cmd_vel_raw")
    rig.drive()
    assert_smooth(rig)


def test_a_late_camera_is_named_and_a_repeated_frame_is_not(rig):
    rig.frame(lambda: to_message(FLOOR.frame(rig.frames), rig.header()))
    assert rig.frame(rig.good_frame, 5) and min(speed for _, speed, _ in rig.commands) > 0
    for _ in range(18):
        rig.frame(lambda: rig.good_frame(rig.time - 0.45), 0.3)
    assert rig.says("lane_driver", "steadily over 0.25 s late")
    assert not any("frozen" in message for _, message in rig.said)


@pytest.mark.parametrize(("name", "reason"), [("lane_driver", "cmd_vel_raw"), ("hazard_detector", "stop_distance")])
def test_a_killed_node_stops_it_until_it_is_back(rig, name, reason):
    last = rig.time
    rig.end(name)
    for _ in range(6):
        rig.frame(rig.good_frame)
    assert rig.stopped_at(last) - last <= 0.3
    assert rig.says("safety_gate", f"no fresh {reason}")
    rig.start(name)
    rig.drive()
    assert_smooth(rig)


def test_an_emergency_stop_holds_until_it_is_released(rig):
    button = rig.node.create_publisher(Bool, "emergency_stop", qos_profile_sensor_data)
    assert rig.wait(button.get_subscription_count)
    assert rig.wait(lambda: button.publish(Bool(data=True)) or rig.speed == 0)
    button.publish(Bool(data=False))
    assert not rig.switch("enable", True)
    for _ in range(10):
        rig.frame(rig.good_frame, 5)
    assert rig.stopped_at(rig.time - 1) == pytest.approx(rig.time - 1)
    assert rig.says("safety_gate", "emergency stop")
    assert rig.switch("emergency_stop", False)
    rig.drive()
    assert rig.switch("emergency_stop", True) and rig.wait(lambda: rig.speed == 0)
    assert rig.switch("emergency_stop", False)


def test_nothing_that_is_not_finite_gets_through(rig):
    wanted = rig.node.create_publisher(TwistStamped, "cmd_vel_raw", 10)
    room = rig.node.create_publisher(Range, "stop_distance/vehicle", 10)
    assert rig.wait(lambda: wanted.get_subscription_count() and room.get_subscription_count())
    for value in (math.nan, math.inf, -math.inf):
        twist = Twist()
        twist.linear.x = twist.angular.z = value
        wanted.publish(TwistStamped(header=rig.header(), twist=twist))
        room.publish(Range(header=rig.header(), range=value))
        rig.frame(rig.good_frame, 1)
    assert np.isfinite(rig.commands).all()
    assert_smooth(rig)


def test_a_paused_clock_changes_nothing(rig):
    rig.wait(lambda: False, 1.0)
    for _ in range(3):
        assert rig.frame(rig.good_frame, 5)
    assert {command[1] for command in rig.commands} == {0.12}


def test_a_clock_that_jumps_back_causes_no_lurch(rig):
    rig.time -= 500
    rig.drive()
    assert np.abs(np.diff([command[1] for command in rig.commands])).max() < 0.03
    assert_smooth(rig)


def test_a_stray_bad_frame_is_passed_over(rig):
    def spoilt(**fields):
        message = rig.good_frame()
        for name, value in fields.items():
            setattr(message, name, value)
        return message

    strays = {
        "out of order": lambda: rig.good_frame(rig.time - 0.35),
        "in the future": lambda: rig.good_frame(rig.time + 100),
        "the encoding is unknown": lambda: spoilt(encoding="jpeg"),
        "do not make one": lambda: spoilt(height=1000),
        "changed its size": lambda: to_message(FLOOR.frame()[:200, :500], rig.header()),
        "smaller than": lambda: to_message(FLOOR.frame()[:1, :1], rig.header()),
    }
    for reason, stray in strays.items():
        rig.frame(stray)
        assert rig.says("lane_driver", reason)
        rig.drive()
    assert_smooth(rig)


def test_parameters_change_live_and_are_checked(rig):
    def assign(name, value, node="lane_driver"):
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        (result,) = rig.call(SetParameters, f"{node}/set_parameters", request).results
        return result.reason if not result.successful else "set"

    assert assign("steering.kp", 1) == assign("steering.kp", 18.0) == "set"
    assert "must be from 0 to 500" in assign("steering.kp", -1)
    assert "above its highest" in assign("view.colours.line", [0, 0, 255, 180, 60, 210])
    assert "read-only" in assign("view.lane_width", 0.3)
    assert assign("view.colours.road", [90, 200, 200, 100, 255, 255]) == "set"
    for _ in range(6):
        rig.frame(rig.good_frame, 5)
    assert rig.speed == 0
    assert assign("view.colours.road", [0, 0, 74, 180, 45, 96]) == "set"
    rig.drive()


def test_a_base_of_the_other_type_is_named(rig):
    rig.start("base", "-c", "import rclpy, geometry_msgs.msg as m; rclpy.init(); n = rclpy.create_node('base');"
              "n.create_subscription(m.Twist, 'cmd_vel', print, 1); rclpy.spin(n)")  # fmt: skip
    warning = "/bot/base takes Twist on /bot/cmd_vel: set enable_stamped_cmd_vel to false"
    assert rig.wait(lambda: rig.frame(rig.good_frame, 0.2) and warning in rig.statuses["bot/safety_gate"].message)
    rig.end("base")
    assert warning in (rig.folder / "safety_gate.txt").read_text()


@pytest.mark.parametrize("module", ["plate_extractor", "agent"])
def test_slow_readers_do_not_slow_the_steering(own_rig, module):
    apart = module == "plate_extractor"
    rig, timings = own_rig(*NODES if apart else ()), []
    rig.node.create_subscription(String, "timing", timings.append, 100)
    rig.start(module, "-c", SLOW_READER.format(module=module), "--ros-args", *OWN_TOPICS, "--")
    rig.drive()
    assert rig.wait(
        lambda: rig.frame(rig.good_frame, 5) and any("plate_extractor" in timing.data for timing in timings)
    )
    timings.clear()
    assert all(rig.frame(rig.good_frame, 5) for _ in range(20))
    assert sum("plate_extractor" in timing.data for timing in timings) < 15


def test_a_blank_first_frame_and_signals(own_rig):
    # The watchdog joins last: until it had discovered each new gate, it would rightly put zeros among its commands.
    rig = own_rig(*set(NODES) - {"watchdog"}, "plate_extractor", "alpr_detector")
    assert rig.wait(lambda: rig.camera.get_subscription_count() == 4)
    assert rig.wait(
        lambda: rig.frame(lambda: to_message(np.zeros((480, 640, 3), np.uint8), rig.header())) or rig.commands
    )
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        rig.drive()
        assert rig.end("safety_gate", number) == 0
        assert rig.wait(lambda: rig.commands[-1][1:] == (0, 0))
        rig.start("safety_gate")
    assert_smooth(rig)
    rig.start("watchdog")
    assert rig.wait(lambda: rig.frame(rig.good_frame, 0.2) and "bot/watchdog" in rig.statuses)
    rig.drive()
    assert [rig.end(name, signal.SIGINT) for name in list(rig.processes)] == [0] * 8


def test_the_watchdog_stops_it_when_the_gate_is_killed(own_rig):
    rig = own_rig(*NODES)
    assert rig.wait(lambda: rig.frame(rig.good_frame) and "bot/watchdog" in rig.statuses)
    last = rig.drive()
    rig.end("safety_gate")
    for _ in range(10):
        rig.frame(rig.good_frame)
    assert rig.stopped_at(last) - last <= 1
    assert rig.says("watchdog", "the gate is silent")


def test_the_example_stands_in_for_the_hazard_detector(own_rig):
    rig = own_rig(*set(NODES) - {"hazard_detector"}, sources=["lidar"])
    rig.start("example", share_dir() / "examples" / "lidar_hazards.py")
    lidar = rig.node.create_publisher(LaserScan, "scan", 1)

    def scan(ahead):
        limits = {"angle_increment": math.tau / 4, "range_min": 0.1, "range_max": 3.5}
        lidar.publish(LaserScan(header=rig.header(rig.time + 0.1), ranges=[ahead, 0.2, 0.2, math.nan], **limits))

    rig.drive(lambda: scan(math.inf))
    for _ in range(8):
        scan(0.2)
        rig.frame(rig.good_frame, 5)
    assert rig.speed == 0 and rig.says("safety_gate", "lidar")
