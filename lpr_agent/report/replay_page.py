"""Writes a replay's report: one HTML file that needs nothing else."""

from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.report.html import data_uri
from lpr_agent.report.timeline import timed_poses, write_page
from lpr_agent.report.trace import Trace


def write_replay_report(path: Path, result: dict[str, Any], trace: Trace) -> None:
    places = timed_poses(trace)[:, 1:3] * (1, -1)
    side = 1.15 * max(float(np.ptp(places, axis=0).max()), 1.0)
    left, top = ((places.min(axis=0) + places.max(axis=0) - side) / 2).round(3).tolist()
    write_page(
        path,
        "replay.html.j2",
        trace,
        result["time_s"],
        result=result,
        box=(left, top, round(side, 3)),
        faults=[{"kind": problem["reason"], "t": problem["t"]} for problem in result["problems"]],
        stills=[(stamp - trace.start, data_uri(jpeg, "jpeg")) for stamp, jpeg in trace.stills],
    )
