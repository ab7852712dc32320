"""Runs the agent's nodes on a recording, in lockstep and in a ROS domain of their own."""

import functools
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from lpr_agent.bringup.recorder import ReplayRecorder
from lpr_agent.bringup.recordings import Commanded, Shot
from lpr_agent.errors import LprError
from lpr_agent.graph import AGENT
from lpr_agent.node_settings.wiring import BaseWiring
from lpr_agent.nodes.base import SettingsNode
from lpr_agent.nodes.camera import camera_info_topic, to_camera_info
from lpr_agent.nodes.images import to_message
from lpr_agent.nodes.velocity import VelocityPublisher, subscribe_to_velocity
from lpr_agent.racing.local_nodes import LocalNodes, isolated_nodes
from lpr_agent.racing.parameters import Parameters
from lpr_agent.report.trace import Trace
from lpr_agent.vision.lens import Lens

_SPECS = [spec for spec in AGENT if spec.name not in ("watchdog", "alpr_detector")]
# Nothing moves, so nothing need hold the robot back or wait for it.
_UNATTENDED = {
    "enabled": True,
    "wait_for_scorer": False,
    "enable_stamped_cmd_vel": False,
    "image_transport": "raw",
    "image_reliability": "reliable",
}
_TICK_S, _MOST_TICKS = 0.05, 12
_START_S = 1.0  # ROS takes a time of zero for no time


class _Player(SettingsNode[BaseWiring]):
    """Tells the driver what the recorded robot was told. If that is not on record, what the gate says stands in."""

    def __init__(self, **options: Any) -> None:
        super().__init__("player", BaseWiring(), **options)
        self._time = self.create_publisher(Clock, "/clock", 10)
        self._frames = self.create_publisher(Image, "image_raw", 1)
        self._info = self.create_publisher(CameraInfo, camera_info_topic(self), 1)
        self._driven = VelocityPublisher(self, "driven")
        self._on_record = False
        subscribe_to_velocity(self, lambda command: None if self._on_record else self._driven.publish(command))

    def set_clock(self, time: float) -> None:
        self._time.publish(Clock(clock=_stamp(time)))

    def command(self, event: Commanded) -> None:
        self._on_record = True
        self._driven.publish(event.command)

    def show(self, rgb: np.ndarray, stamp: float, calibration: Lens | None) -> None:
        header = Header(stamp=_stamp(stamp), frame_id="camera")
        if calibration:
            self._info.publish(to_camera_info(calibration, header))
        self._frames.publish(to_message(rgb, header))


def replay(
    events: Iterable[Shot | Commanded], parameters: Parameters, lens: Lens | None, show: Callable[[int], None]
) -> tuple[Trace, int]:
    """What the nodes said, and the number of frames. `lens` is for a recording that has no calibration."""
    parameters.update("**", _UNATTENDED)
    with isolated_nodes(parameters, "-r", "lane_driver:cmd_vel:=driven") as nodes:
        for spec in _SPECS:
            nodes.add(spec.create)
        player, recorder = nodes.add(_Player), nodes.add(ReplayRecorder)
        frames = _play(events, functools.partial(_act, nodes, player, recorder, lens), show)
    return recorder.trace, frames


def _play(
    events: Iterable[Shot | Commanded],
    act: Callable[[float, Shot | Commanded | None], None],
    show: Callable[[int], None],
) -> int:
    frames, now, shift = 0, -math.inf, math.nan
    for event in events:
        if not event.time + shift > now - 1:  # the first event, or a recording whose clock was reset
            shift = max(now + _TICK_S, _START_S) - event.time
        time = max(now, event.time + shift)
        for _ in range(_MOST_TICKS):  # so that the gate notices a gap
            if frames and now + _TICK_S < time - _TICK_S:
                act(now := now + _TICK_S, None)
        act(now := time, replace(event, stamp=event.stamp + shift) if isinstance(event, Shot) else event)
        show(frames := frames + isinstance(event, Shot))
    return frames


def _act(
    nodes: LocalNodes, player: _Player, recorder: ReplayRecorder, lens: Lens | None, time: float, event: Any
) -> None:
    player.set_clock(time)
    recorder.time = time
    if isinstance(event, Commanded):
        player.command(event)
    elif isinstance(event, Shot):
        try:
            player.show(event.decode(), event.stamp, lens or event.calibration)
        except LprError as error:
            recorder.note_problem(str(error))
    nodes.settle()


def _stamp(time: float) -> Any:
    return Time(nanoseconds=max(round(time * 1e9), 1)).to_msg()
