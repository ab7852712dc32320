"""Someone else's agent has a ROS domain of its own. This passes the topics of the rules between it and the arena."""

from typing import Any

from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import String

from lpr_agent.graph import remappings
from lpr_agent.racing.local_nodes import LocalNodes


def connect_entry(nodes: LocalNodes, domain: int, robot: str, command_type: type) -> None:
    arena, entry = nodes.add(_node), nodes.add(_node, domain)
    topics = remappings(robot)
    _relay(arena, entry, Clock, "/clock", depth=10)
    for camera in (topic for name, topic in topics.items() if name.endswith("image_raw")):
        _relay(arena, entry, CameraInfo, f"{camera.rpartition('/')[0]}/camera_info", depth=1)
        _relay(arena, entry, Image, camera, depth=1)
    _relay(entry, arena, command_type, topics["cmd_vel"], depth=10)
    _relay(entry, arena, String, topics["license_plate"], depth=100)


def _node(**options: Any) -> Node:
    return Node("competition", start_parameter_services=False, enable_rosout=False, **options)


def _relay(source: Node, target: Node, kind: type, topic: str, depth: int) -> None:
    source.create_subscription(kind, topic, target.create_publisher(kind, topic, depth).publish, depth, raw=True)
