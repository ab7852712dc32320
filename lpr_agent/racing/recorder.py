"""Listens to a race, and keeps what its result and its report need."""

import functools
import json
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from std_msgs.msg import Header, Int32, String

from lpr_agent.nodes import messages
from lpr_agent.nodes.base import LATCHED, SettingsNode
from lpr_agent.nodes.images import subscribe_to_images
from lpr_agent.report.trace import Trace
from lpr_agent.settings import Settings


class Recorder(SettingsNode[Settings]):
    def __init__(self, poses: str = "arena/robot/odometry", **options: Any) -> None:
        super().__init__("recorder", Settings(), **options)
        self.trace = Trace()
        self.score: dict[str, Any] | None = None
        self.rounds = 0  # of a patrol, that are over
        self._sent: dict[float, int] = {}
        self._answered: dict[float, int] = {}
        messages.subscribe_to_json(self, "arena/score", functools.partial(setattr, self, "score"), LATCHED)
        messages.subscribe_to_json(self, "lane/state", self.trace.lane.append, 50)
        messages.subscribe_to_json(self, "panels/plates", self.trace.plates.append, 20)
        self.create_subscription(Int32, "arena/street/round", self._on_round, LATCHED)
        self.create_subscription(Odometry, poses, self._on_pose, 50)
        self.create_subscription(Header, "arena/frame_sent", self._on_frame_sent, 50)  # type: ignore[arg-type]
        self.create_subscription(String, "gate/state", self._on_gate, 50)  # type: ignore[arg-type]
        subscribe_to_images(self, "panels/best", self._on_crop, depth=10)

    @property
    def frames(self) -> int:
        """How many frames the arena has sent."""
        return len(self._sent)

    def finish(self) -> None:
        stamps = sorted(self._sent.keys() & self._answered.keys())
        self.trace.latency_ms = [(stamp, (self._answered[stamp] - self._sent[stamp]) / 1e6) for stamp in stamps]

    def _on_round(self, over: Int32) -> None:
        self.rounds = over.data

    def _on_pose(self, odometry: Odometry) -> None:
        pose = messages.from_pose(odometry.pose.pose)
        self.trace.poses.append((messages.seconds(odometry.header.stamp), *pose))

    # DDS stamps each message with the wall time at which it was published.
    def _on_frame_sent(self, header: Header, info: dict[str, Any]) -> None:
        self._sent[messages.seconds(header.stamp)] = info["source_timestamp"]

    def _on_gate(self, message: String, info: dict[str, Any]) -> None:
        state = json.loads(message.data)
        self._answered.setdefault(state["stamp"], info["source_timestamp"])
        self.trace.gate.append(state)

    def _on_crop(self, rgb: np.ndarray, header: Header) -> None:
        self.trace.crops[header.frame_id] = rgb
