"""One frame in; out, how far the robot may drive before each kind of hazard."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from lpr_agent.hazards.crosswalk import CrosswalkGuard, CrosswalkSettings
from lpr_agent.hazards.obstacles import ObstacleMemory
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.hazards.sightings import PedestrianSettings, Sightings, find_sightings
from lpr_agent.hazards.vehicle import VehicleGuard, VehicleSettings
from lpr_agent.motion import BodySettings, LimitSettings
from lpr_agent.settings import Settings
from lpr_agent.vision.ground import GroundView, ViewSettings
from lpr_agent.vision.lens import Lens


@dataclass(frozen=True)
class HazardSettings(Settings):
    view: ViewSettings = ViewSettings()
    limits: LimitSettings = LimitSettings()
    body: BodySettings = BodySettings()
    pedestrian: PedestrianSettings = PedestrianSettings()
    crosswalk: CrosswalkSettings = CrosswalkSettings()
    vehicle: VehicleSettings = VehicleSettings()


@dataclass(frozen=True)
class Hazards:
    """A distance is infinite when the way is clear."""

    crosswalk: float
    vehicle: float
    sightings: Sightings


class HazardDetector:
    def __init__(self, settings: HazardSettings) -> None:
        self.settings = settings
        shared = (settings.body, settings.limits, settings.view.lane_width)
        self.crosswalk = CrosswalkGuard(settings.crosswalk, *shared)
        self.vehicle = VehicleGuard(settings.vehicle, *shared)
        self._obstacles = ObstacleMemory()
        self.view: GroundView | None = None
        self._lately: deque[list[np.ndarray]] = deque(maxlen=2)  # the pedestrians of the last frames

    def retune(self, settings: HazardSettings) -> None:
        """Takes up the live parameters, and keeps all that has been seen."""
        self.settings = settings
        self.crosswalk.limits = self.vehicle.limits = settings.limits

    def update(self, rgb: np.ndarray, outlook: Outlook, calibration: Lens | None = None) -> Hazards:
        lens = self.settings.view.camera.lens_for(rgb, calibration)
        if self.view is None or not self.view.fits(self.settings.view, lens):
            self.view = GroundView(self.settings.view, lens)
        seen, to_world = find_sightings(self.view, self.settings.pedestrian, rgb), outlook.pose.to_world
        pedestrians, earlier = [to_world(feet) for feet in seen.pedestrians], [p for ps in self._lately for p in ps]
        self._lately.append(pedestrians)
        poor_light = self.view.restorer.active
        if poor_light:  # one false sighting beside a true one would pass for a crossing just ended
            reach = self.settings.view.lane_width
            pedestrians = [feet for feet in pedestrians if any(math.dist(feet, other) < reach for other in earlier)]
        standing = np.vstack([seen.vehicle, *map(outlook.pose.to_local, pedestrians)])
        hidden = self._obstacles.update(outlook.time, outlook.pose, standing, self.view, seen.fan)
        stand_off = self.view.watching_distance
        return Hazards(
            self.crosswalk.update(outlook, to_world(seen.stop_bar), pedestrians, poor_light, stand_off),
            self.vehicle.update(outlook, to_world(seen.vehicle), hidden, stand_off),
            seen,
        )
