"""Draws what the driver saw."""

import numpy as np

from lpr_agent.driving.driver import Drive, Driver
from lpr_agent.vision.drawing import MAGENTA, YELLOW, Sketch


def draw_lane(rgb: np.ndarray, driver: Driver, drive: Drive) -> np.ndarray:
    sketch = Sketch(rgb, driver.top_view.view.camera if driver.top_view else None)
    if drive.path is not None:
        sketch.line(drive.pose.to_local(drive.path.at(np.arange(0, drive.path.length, 0.01))), YELLOW)
    for junction in driver.junctions.in_view:
        sketch.dots(drive.pose.to_local(junction.pose.position[None]), MAGENTA, radius=7)
    legs = driver.junctions.legs
    sketch.caption([f"{drive.state}, {driver.commands.speed:.2f} m/s", *(f"{leg.line} line" for leg in legs[:1])])
    return sketch.image
