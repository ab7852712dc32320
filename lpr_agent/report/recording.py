"""Records a race's topics to an MCAP file, as `ros2 bag record` would."""

import functools
import importlib
import re
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from geometry_msgs.msg import Twist, TwistStamped
from mcap.writer import Writer
from nav_msgs.msg import Odometry
from nav_msgs.msg import Path as PathMessage
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import serialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Range
from std_msgs.msg import Header, String
from visualization_msgs.msg import MarkerArray

from lpr_agent.nodes.base import SettingsNode
from lpr_agent.nodes.camera import camera_info_topic
from lpr_agent.nodes.images import subscribe_to_images, to_compressed
from lpr_agent.settings import Settings

_TOPICS = {
    TwistStamped: ["cmd_vel_raw"],
    Odometry: ["lane/odometry", "arena/robot/odometry"],
    PathMessage: ["lane/path", "lane/give_way"],
    Range: ["stop_distance/crosswalk", "stop_distance/vehicle"],
    MarkerArray: ["hazards/markers"],
    String: ["license_plate", "route", "lane/state", "gate/state", "panels/plates", "arena/score"],
}
_LATCHED = ("route", "arena/score")
_QUEUE = 50
_PRIMITIVES = {"double": "float64", "float": "float32", "boolean": "bool", "octet": "byte"}


class BagWriter(SettingsNode[Settings]):
    """Messages are logged at the simulation's time. Frames are stored as JPEG, at a twentieth of their size."""

    def __init__(self, path: Path, stamped: bool, **options: Any) -> None:
        super().__init__("bag_writer", Settings(), **options)
        self._file = path.open("wb")
        self._writer = Writer(self._file)
        self._writer.start(profile="ros2", library="lpr_agent")
        self._time = 0
        self.create_subscription(Clock, "/clock", self._on_clock, 10)
        topics = [(kind, topic) for kind, names in _TOPICS.items() for topic in names]
        topics += [(TwistStamped if stamped else Twist, "cmd_vel"), (CameraInfo, camera_info_topic(self))]
        schemas = {kind: self._schema(kind) for kind in dict(topics)}
        for kind, topic in topics:
            durability = DurabilityPolicy.TRANSIENT_LOCAL if topic in _LATCHED else DurabilityPolicy.VOLATILE
            write = functools.partial(
                self._write, self._channel(self.resolve_topic_name(topic), schemas[kind], durability)
            )
            self.create_subscription(kind, topic, write, QoSProfile(depth=_QUEUE, durability=durability), raw=True)
        self._frames = self._channel(
            f"{self.resolve_topic_name('image_raw')}/compressed", self._schema(CompressedImage)
        )
        subscribe_to_images(self, "image_raw", self._on_frame, depth=5)

    def finish(self) -> None:
        self._writer.finish()
        self._file.close()

    def _schema(self, kind: type) -> int:
        name = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
        return self._writer.register_schema(name, "ros2msg", definition(kind).encode())

    def _channel(self, topic: str, schema: int, durability: DurabilityPolicy = DurabilityPolicy.VOLATILE) -> int:
        return self._writer.register_channel(topic, "cdr", schema, {"offered_qos_profiles": _offered_qos(durability)})

    def _on_clock(self, clock: Clock) -> None:
        self._time = clock.clock.sec * 10**9 + clock.clock.nanosec

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        self._write(self._frames, serialize_message(to_compressed(rgb, header)))

    def _write(self, channel: int, data: bytes) -> None:
        self._writer.add_message(channel, self._time, data, self._time)


def _offered_qos(durability: DurabilityPolicy) -> str:
    """As rosbag2 stores it, and offers it again when it plays the topic. Every publisher in a race is reliable."""
    profile = {
        "history": "keep_last",
        "depth": 1 if durability == DurabilityPolicy.TRANSIENT_LOCAL else 10,
        "reliability": "reliable",
        "durability": durability.short_key,
        "liveliness": "automatic",
        "avoid_ros_namespace_conventions": False,
        **{limit: {"sec": 0, "nsec": 0} for limit in ("deadline", "lifespan", "liveliness_lease_duration")},
    }
    return yaml.safe_dump([profile])


def definition(kind: type) -> str:
    """A message type's .msg text, followed by that of every type that it holds."""
    sections: dict[str, str] = {}

    def describe(message: Any, name: str) -> None:
        sections[name] = ""
        for field, idl in message.get_fields_and_field_types().items():
            base, count = re.findall(r"([\w/]+)(\[\d+\])?", idl.removeprefix("sequence<"))[0]
            sections[name] += f"{_PRIMITIVES.get(base, base)}{'[]' if idl.startswith('sequence<') else count} {field}\n"
            if "/" in base and base not in sections:
                package, inner = base.split("/")
                describe(getattr(importlib.import_module(f"{package}.msg"), inner), base)

    describe(kind, "")
    return "".join(f"{'=' * 80}\nMSG: {name}\n{text}" if name else text for name, text in sections.items())
