"""Reads the camera and the commands out of an MCAP or SQLite bag."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lpr_agent.bringup.recordings import Commanded, Shot
from lpr_agent.errors import LprError
from lpr_agent.motion import Command
from lpr_agent.vision.lens import Lens
from lpr_agent.vision.pixels import from_compressed, from_image

_DECODERS = {"sensor_msgs/msg/Image": from_image, "sensor_msgs/msg/CompressedImage": from_compressed}
_COMMANDS = ("geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped")
_OUR_OWN = ("/lane/", "/hazards/", "/panels/", "/alpr/", "/arena/")
_LONGEST_DELAY_S = 1.0  # a greater gap between a stamp and the bag's time means that they go by different clocks


def bag_events(path: Path, topic: str | None, with_camera_info: bool) -> Iterator[Shot | Commanded]:
    """Times are on the clock of the camera's stamps."""
    try:
        from rosbags.highlevel import AnyReader
        from rosbags.typesys import Stores, get_typestore
    except ModuleNotFoundError:
        raise LprError("reading a bag needs the rosbags library: pip install rosbags") from None
    if not path.exists():
        raise LprError("No such file or directory")
    try:
        with AnyReader([path], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as bag:
            yield from _events(bag, _camera_topic(bag, topic), with_camera_info)
    except LprError:
        raise
    except Exception as error:  # rosbags lets through whatever its storage libraries raise for a damaged file
        raise LprError(f"the bag is damaged or cut off: {error}") from None


def _camera_topic(bag: Any, wanted: str | None) -> str:
    topics = sorted({link.topic for link in bag.connections if link.msgtype in _DECODERS and link.msgcount})
    if wanted:
        found = [topic for topic in topics if topic.strip("/") == wanted.strip("/")]
    else:
        found = [topic for topic in topics if not any(part in topic for part in _OUR_OWN)]
        found = [topic for topic in found if topic.removesuffix("/compressed") not in set(found) - {topic}]
    if len(found) != 1:
        raise LprError(f"give --topic one of {', '.join(topics)}" if topics else "the bag holds no images")
    return found[0]


def _events(bag: Any, camera: str, with_camera_info: bool) -> Iterator[Shot | Commanded]:
    info = f"{camera.removesuffix('/compressed').rpartition('/')[0]}/camera_info"
    infos = [link for link in bag.connections if link.topic == info and link.msgtype == "sensor_msgs/msg/CameraInfo"]
    calibration = None
    for link, _, data in bag.messages(infos) if infos and with_camera_info else ():
        calibration = Lens.from_camera_info(bag.deserialize(data, link.msgtype))
        break
    bases = [link for link in bag.connections if link.msgtype in _COMMANDS and link.topic.endswith("/cmd_vel")]
    bases = [link for link in bases if "/arena/" not in link.topic]
    links = [link for link in bag.connections if link.topic == camera] + (
        bases if len({b.topic for b in bases}) == 1 else []
    )
    offset: float | None = None
    for link, logged, data in bag.messages(links):
        message, time = bag.deserialize(data, link.msgtype), logged / 1e9
        if link.topic == camera:
            stamp = message.header.stamp.sec + message.header.stamp.nanosec / 1e9 or time
            if offset is None or abs(time - offset - stamp) > 10 * _LONGEST_DELAY_S:
                offset = 0.0 if abs(time - stamp) < _LONGEST_DELAY_S else time - stamp
            yield Shot(time - offset, stamp, functools.partial(_DECODERS[link.msgtype], message), calibration)
        elif offset is not None:
            twist = getattr(message, "twist", message)
            yield Commanded(time - offset, Command(twist.linear.x, twist.angular.z))
