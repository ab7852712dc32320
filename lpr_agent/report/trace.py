"""What happened during a race. Times are the simulation's."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass
class Trace:
    start: float = 0.0  # of the race's timer
    poses: list[tuple[float, float, float, float]] = field(default_factory=list)  # time, and the true x, y and yaw
    lane: list[dict[str, Any]] = field(default_factory=list)  # the messages of lane/state
    gate: list[dict[str, Any]] = field(default_factory=list)  # of gate/state
    plates: list[dict[str, Any]] = field(default_factory=list)  # of panels/plates
    crops: dict[str, np.ndarray] = field(default_factory=dict)  # of panels/best, by frame id
    latency_ms: list[tuple[float, float]] = field(default_factory=list)
