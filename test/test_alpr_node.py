import json

import pytest
from alpr_scenes import street
from panel_scenes import Car, photograph

pytest.importorskip("rclpy")

from builtin_interfaces.msg import Time
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String

from lpr_agent.nodes.alpr_detector import AlprDetector
from lpr_agent.nodes.images import to_message
from lpr_agent.racing.isolation import claim_domain, isolated_environment
from lpr_agent.racing.local_nodes import LocalNodes

CAR = street(("K0 5O2 TR", 200, 260, 130))


@pytest.fixture
def show(monkeypatch):
    """Shows the node frames, each with its stamp in tenths of a second, and returns what it has said on each topic."""
    for name, value in isolated_environment(claim_domain()).items():
        monkeypatch.setenv(name, value)
    with LocalNodes(["--ros-args", "-p", "patterns:=['@@###@@', '@@##']"]) as nodes:
        nodes.add(AlprDetector)
        probe = nodes.add(lambda **options: Node("probe", **options))
        heard = {"plates": [], "passages": [], "passages/image": []}
        for topic, messages in heard.items():
            probe.create_subscription(Image if "image" in topic else String, f"alpr/{topic}", messages.append, 50)
        camera = probe.create_publisher(Image, "image_raw", 10)

        def show(*frames):
            for image, tenths in frames:
                stamp = Time(sec=tenths // 10, nanosec=tenths % 10 * 10**8)
                camera.publish(to_message(image, Header(stamp=stamp, frame_id="front")))
            nodes.settle()
            return heard

        yield show


def test_it_reads_only_the_newest_frame_and_carries_its_header(show):
    (message,) = show((street(), 10), (street(), 20), (CAR, 31))["plates"]
    result = json.loads(message.data)
    assert result["header"] == {"stamp": {"sec": 3, "nanosec": 10**8}, "frame_id": "front"}
    assert [plate["text"] for plate in result["plates"]] == ["KO502TR"]


def test_it_reads_twice_a_second_and_gives_one_event(show):
    for tenths in range(10, 50):
        heard = show((CAR if tenths < 25 else street(), tenths))
    assert len(heard["plates"]) == 8
    (event,), (crop,) = heard["passages"], heard["passages/image"]
    assert json.loads(event.data)["plates"][0]["text"] == "KO502TR"
    assert (crop.header.frame_id, crop.header.stamp.sec) in {("front", 1), ("front", 2)} and crop.width > 130


def test_it_reads_the_courses_plates(show):
    (message,) = show((photograph(Car("KX58")), 10))["plates"]
    assert [plate["text"] for plate in json.loads(message.data)["plates"]] == ["KX58"]
