"""What every report has: the agent's waits, its charts, its path coloured by speed, and the page itself."""

import itertools
import math
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from lpr_agent.encoding import encode
from lpr_agent.report import charts
from lpr_agent.report.html import data_uri, write_html
from lpr_agent.report.trace import Trace

_WAITING_BELOW = 0.3  # m/s
_SHORTEST_WAIT_S = 0.1
_STEERING_TERMS = {"feed_forward": "feed-forward", "proportional": "P", "integral": "I", "derivative": "D"}


def timed_poses(trace: Trace) -> np.ndarray:
    """Rows of time since the start, x, y and yaw."""
    return np.array([pose for pose in trace.poses if pose[0] >= trace.start]).reshape(-1, 4) - (trace.start, 0, 0, 0)


def write_page(path: Path, template: str, trace: Trace, duration: float, **content: Any) -> None:
    axis, poses = charts.TimeAxis(duration), timed_poses(trace)
    speeds = np.hypot(*np.diff(poses[:, 1:3], axis=0).T) / np.maximum(np.diff(poses[:, 0]), 1e-6)
    top_speed = charts.round_steps(0, max(speeds.max(initial=0.0), 0.1), 8)[-1]
    write_html(
        path,
        template,
        track=[
            (*a[1:3], *b[1:3], _colour(v / top_speed))
            for a, b, v in zip(poses.round(3), poses[1:].round(3), speeds, strict=False)
        ],
        top_speed=top_speed,
        scale=[_colour(share) for share in np.linspace(0, 1, 9)],
        crops={name: data_uri(encode(rgb, ".png"), "png") for name, rgb in trace.crops.items()},
        reads={plate["bay"]: {**plate, "t": plate["stamp"] - trace.start} for plate in trace.plates},
        waits=waits(trace),
        axis=axis,
        frame=charts,
        charts=_charts(axis, trace, poses[1:, 0].tolist(), speeds.tolist()),
        **content,
    )


def waits(trace: Trace) -> list[tuple[str, float, float]]:
    """Each spell in which the robot was held or turning back: why, and from when to when on the race's timer."""
    held = [(state["stamp"], state["reason"] if state["speed"] < _WAITING_BELOW else "") for state in trace.gate]
    busy = [
        (state["stamp"], "" if state["state"] in ("driving", "stopping") else state["state"]) for state in trace.lane
    ]
    spells = []
    for states in (held, busy):
        changes = [next(group) for _, group in itertools.groupby(states, key=lambda state: state[1])]
        for (start, reason), (end, _) in itertools.pairwise([*changes, *states[-1:]]):
            if reason and end > max(start, trace.start) + _SHORTEST_WAIT_S:
                label = "stale input" if reason.startswith("no fresh") else reason
                spells.append((label, max(0.0, start - trace.start), end - trace.start))
    return sorted(spells, key=lambda spell: spell[1])


def _charts(axis: charts.TimeAxis, trace: Trace, times: list[float], speeds: list[float]) -> list[charts.Chart]:
    lane = [state for state in trace.lane if state["stamp"] >= trace.start]
    stamps = [state["stamp"] - trace.start for state in lane]
    errors = {
        "offset, cm": [100 * state["offset"] for state in lane],
        "heading, degrees": [math.degrees(state["heading_error"]) for state in lane],
    }
    terms = {label: [state["steering"][name] for state in lane] for name, label in _STEERING_TERMS.items()}
    latency = [(stamp - trace.start, value) for stamp, value in trace.latency_ms if stamp > trace.start]
    plots = [
        ("Speed", times, {"m/s": speeds}),
        ("Lane error", stamps, errors),
        ("Steering, as curvature in 1/m", stamps, terms),
        ("Frame to command", [time for time, _ in latency], {"ms": [value for _, value in latency]}),
    ]
    return [axis.chart(*plot) for plot in plots if plot[1]]  # another agent does not publish our topics


def _colour(share: float) -> str:
    blue, green, red = cv2.applyColorMap(np.array([[40 + 215 * min(share, 1.0)]], np.uint8), cv2.COLORMAP_PLASMA)[0, 0]
    return f"#{red:02x}{green:02x}{blue:02x}"
