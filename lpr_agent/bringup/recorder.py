"""Listens to a replay, which has no ground truth: the driver's own poses, some of its pictures, and every error."""

from typing import Any

import cv2
import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from std_msgs.msg import Header

from lpr_agent.encoding import encode
from lpr_agent.nodes.health import ERROR
from lpr_agent.nodes.images import subscribe_to_images
from lpr_agent.nodes.messages import seconds
from lpr_agent.racing.recorder import Recorder

_MOST_STILLS, _STILL_WIDTH = 16, 480
_WATCHED = "lane_driver"  # the other nodes' errors follow from its


class ReplayRecorder(Recorder):
    def __init__(self, **options: Any) -> None:
        super().__init__("lane/odometry", **options)
        self.time = 0.0
        self._problem, self._pictures, self._stride = "", 0, 1
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 50)
        subscribe_to_images(self, "lane/image", self._on_picture)

    def note_problem(self, problem: str) -> None:
        if problem and problem != self._problem:
            self.trace.problems.append((self.time, problem))
        self._problem = problem

    def finish(self) -> None:
        self.trace.start = self.trace.poses[0][0] if self.trace.poses else 0.0

    def _on_diagnostics(self, diagnostics: DiagnosticArray) -> None:
        for status in diagnostics.status:
            if status.name == _WATCHED:
                self.note_problem(status.message if status.level == ERROR else "")

    def _on_picture(self, rgb: np.ndarray, header: Header) -> None:
        """Keeps evenly spaced ones, however long the recording."""
        if self._pictures % self._stride == 0:
            small = cv2.resize(
                rgb, (_STILL_WIDTH, _STILL_WIDTH * len(rgb) // rgb.shape[1]), interpolation=cv2.INTER_AREA
            )
            self.trace.stills.append((seconds(header.stamp), encode(small, ".jpg", cv2.IMWRITE_JPEG_QUALITY, 80)))
        if len(self.trace.stills) > _MOST_STILLS:
            self.trace.stills, self._stride = self.trace.stills[::2], 2 * self._stride
        self._pictures += 1
