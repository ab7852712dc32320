"""Writes a race's report: one HTML file that needs nothing else."""

from pathlib import Path
from typing import Any

import numpy as np
import shapely

from lpr_agent.arena.course import Course
from lpr_agent.arena.layout import Layout
from lpr_agent.report.timeline import timed_poses, write_page
from lpr_agent.report.trace import Trace


def write_report(path: Path, course: Course, result: dict[str, Any], trace: Trace) -> None:
    poses, shapes = timed_poses(trace), _shapes(Layout(course))
    faults = [{**fault, "at": _place(poses, fault["t"])} for fault in result["faults"]]
    write_page(
        path, "race.html.j2", trace, result["time_s"], result=result, course=course, shapes=shapes, faults=faults
    )


def _shapes(layout: Layout) -> dict[str, str]:
    crosswalks = layout.course.crosswalks
    shapes = {
        "road": [layout.road],
        "stripes": [stripe for crosswalk in crosswalks for stripe in layout.stripes(crosswalk)],
        "bars": [bar for crosswalk in crosswalks for bar in layout.stop_bars(crosswalk)],
        "cars": layout.parked_cars,
        "trees": [shape for shape in layout.scenery if shape.area],
    }
    return {
        name: " ".join(
            "M" + " ".join(f"{x:.3f},{y:.3f}" for x, y in ring.coords) + "Z" for ring in shapely.get_rings(parts)
        )
        for name, parts in shapes.items()
    }


def _place(poses: np.ndarray, time: float) -> list[float]:
    return poses[np.abs(poses[:, 0] - time).argmin(), 1:3].round(3).tolist() if len(poses) else [0.0, 0.0]
