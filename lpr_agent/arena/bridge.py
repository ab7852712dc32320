"""Converts between Gazebo's topics and ROS's, and steps the world. It does nothing else."""

import functools
import threading
from collections.abc import Callable, Collection
from typing import Any

from gz.msgs.boolean_pb2 import Boolean
from gz.msgs.clock_pb2 import Clock
from gz.msgs.empty_pb2 import Empty
from gz.msgs.world_control_pb2 import WorldControl
from gz.transport import Node as GazeboNode
from rclpy.node import Node

from lpr_agent.arena.conversions import CONVERSIONS, Conversion
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.world.builder import WORLD_NAME
from lpr_agent.resources import share_dir
from lpr_agent.yaml_files import load_yaml

CLOCK, CAMERA, SIDE_CAMERA = "/clock", "/arena/camera", "/arena/side/camera"
_CONTROL = f"/world/{WORLD_NAME}/control"
_QUEUE = 10  # of every topic, as in ros_gz_bridge

Wait = Callable[[Callable[[], bool], threading.Event], None]  # until the condition holds; the event says to look again


def _milliseconds(message: Any) -> int:
    time = message.sim if hasattr(message, "sim") else message.header.stamp
    return round(time.sec * 1000 + time.nsec / 1e6)


class Bridge(Node):
    """Holds Gazebo's messages back until `step` passes them on, or `run` lets them flow."""

    def __init__(self, robot: str, actors: Collection[str], wait: Wait, **options: Any) -> None:
        super().__init__("bridge", **options)
        self._robot, self._wait, self._news = ROBOTS[robot], wait, threading.Event()
        self._gazebo = GazeboNode()
        self._to_ros: dict[str, tuple[Conversion, Any]] = {}
        self._to_gazebo: list[Any] = []
        self._latest: dict[str, Any] = {}
        self._flowing, self._answered = False, False
        self.time_ms = 0
        present = {"robot", *actors, *(["side"] if self._robot.side_period_ms else [])}
        for entry in load_yaml(share_dir() / "config" / "bridge.yaml"):
            match entry["gz_topic_name"].split("/"):
                case ["", "arena", body, _] if body not in present:
                    pass  # this course has fewer actors than the file allows for
                case ["", name, "cmd_vel"] if name.lower() != robot:
                    pass
                case _:
                    self._connect(entry)
        self._ping = self._gazebo.advertise("/lockstep/ping", Empty)
        self._gazebo.subscribe(Empty, "/lockstep/pong", self._on_pong)

    @property
    def command_type(self) -> Any:
        """Of the robot's own cmd_vel."""
        return next(each.msg_type for each in self.subscriptions if not each.topic_name.startswith("/arena/"))

    def wait_for_world(self) -> None:
        """Until the paused world has drawn its first frames and hears every command topic."""
        publishers, cameras = (self._ping, *self._to_gazebo), self._to_ros.keys() & {CAMERA, SIDE_CAMERA}
        self._wait(lambda: cameras <= self._latest.keys() and all(p.has_connections() for p in publishers), self._news)
        # Gazebo draws its second frame a millisecond off the beat. One extra step keeps later frames at a step's end.
        self._advance(self._robot.frame_period_ms + self._robot.physics_step_ms)

    def step(self) -> None:
        """Advances the world by one frame, once it has every command so far, and publishes what it then shows."""
        self._answered = False
        self._ping.publish(Empty())
        self._wait(lambda: self._answered, self._news)
        fresh = self._advance(self._robot.frame_period_ms)
        for topic in sorted({CLOCK, *fresh}, key=lambda topic: (topic != CLOCK, topic == CAMERA, topic)):
            self._pass_on(topic, self._latest[topic])

    def run(self) -> None:
        self._flowing = True
        self._listen(CLOCK)
        self._control(pause=False)

    def destroy_node(self) -> None:
        self._flowing = False
        for topic in self._gazebo.subscribed_topics():
            self._gazebo.unsubscribe(topic)
        super().destroy_node()

    def _connect(self, entry: dict[str, str]) -> None:
        conversion = CONVERSIONS[entry["ros_type_name"], entry["direction"]]
        ros_topic, gz_topic = entry["ros_topic_name"], entry["gz_topic_name"]
        if entry["direction"] == "GZ_TO_ROS":
            self._to_ros[gz_topic] = (conversion, self.create_publisher(conversion.ros_type, ros_topic, _QUEUE))
            if gz_topic != CLOCK:  # a paused Gazebo floods it, and in lockstep the frames tell the time
                self._listen(gz_topic)
        else:
            publisher = self._gazebo.advertise(gz_topic, conversion.gz_type)
            self._to_gazebo.append(publisher)
            self.create_subscription(
                conversion.ros_type, ros_topic, lambda m: publisher.publish(conversion.convert(m)), _QUEUE
            )

    def _listen(self, topic: str) -> None:
        self._gazebo.subscribe(self._to_ros[topic][0].gz_type, topic, functools.partial(self._on_gazebo, topic))

    def _advance(self, milliseconds: int) -> set[str]:
        """Returns the topics that have news."""
        before, self.time_ms = self.time_ms, self.time_ms + milliseconds
        self._control(pause=True, multi_step=milliseconds // self._robot.physics_step_ms)
        awaited = self._to_ros.keys() - {CLOCK}
        if (period := self._robot.side_period_ms) and before // period == self.time_ms // period:
            awaited.remove(SIDE_CAMERA)
        self._wait(
            lambda: all(t in self._latest and _milliseconds(self._latest[t]) > before for t in awaited), self._news
        )
        self._latest[CLOCK] = Clock(sim=self._latest[CAMERA].header.stamp)
        return awaited

    def _control(self, **request: Any) -> None:
        # Waiting for the reply would deadlock: the call holds the GIL, which the thread that receives replies may need.
        self._gazebo.request(_CONTROL, WorldControl(**request), WorldControl, Boolean, 0)

    def _on_pong(self, _: Empty) -> None:
        self._answered = True
        self._news.set()

    def _on_gazebo(self, topic: str, message: Any) -> None:
        if not self._flowing:
            self._latest[topic] = message
            self._news.set()
            return
        if topic == CLOCK:
            self.time_ms = _milliseconds(message)
        self._pass_on(topic, message)

    def _pass_on(self, topic: str, message: Any) -> None:
        conversion, publisher = self._to_ros[topic]
        publisher.publish(conversion.convert(message))
