"""What happened during a race or a replay."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass
class Trace:
    start: float = 0.0  # of the race's timer
    poses: list[tuple[float, float, float, float]] = field(default_factory=list)  # time, x, y and yaw
    lane: list[dict[str, Any]] = field(default_factory=list)  # the messages of lane/state
    gate: list[dict[str, Any]] = field(default_factory=list)  # of gate/state
    plates: list[dict[str, Any]] = field(default_factory=list)  # of panels/plates
    crops: dict[str, np.ndarray] = field(default_factory=dict)  # of panels/best, by frame id
    latency_ms: list[tuple[float, float]] = field(default_factory=list)
    # A replay's alone.
    problems: list[tuple[float, str]] = field(default_factory=list)  # errors on /diagnostics
    stills: list[tuple[float, bytes]] = field(default_factory=list)  # of lane/image, as JPEG

    @property
    def end(self) -> float:
        return max((pose[0] for pose in self.poses), default=self.start)

    @property
    def distance(self) -> float:
        return float(np.hypot(*np.diff(np.reshape(self.poses, (-1, 4))[:, 1:3], axis=0).T).sum())
