"""Draws what the hazard detector saw."""

import math

import numpy as np

from lpr_agent.hazards.detector import HazardDetector, Hazards
from lpr_agent.vision.drawing import CYAN, MAGENTA, ORANGE, Sketch


def draw_hazards(rgb: np.ndarray, hazards: Hazards, detector: HazardDetector) -> np.ndarray:
    sketch = Sketch(rgb, detector.view.camera if detector.view else None)
    sketch.dots(hazards.sightings.stop_bar, CYAN)
    sketch.dots(hazards.sightings.vehicle, ORANGE, radius=4)
    for feet in hazards.sightings.pedestrians:
        sketch.post(feet, detector.settings.pedestrian.height, MAGENTA)
    stops = {"crosswalk": hazards.crosswalk, "vehicle": hazards.vehicle}
    sketch.caption([f"{name}: stop in {room:.2f} m" for name, room in stops.items() if room < math.inf], column=800)
    return sketch.image
