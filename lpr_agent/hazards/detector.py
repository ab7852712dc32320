"""One frame in; out, how far the robot may drive before each kind of hazard."""

from dataclasses import dataclass

import numpy as np

from lpr_agent.hazards.crosswalk import CrosswalkGuard, CrosswalkSettings
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.hazards.sightings import PedestrianSettings, Sightings, find_sightings
from lpr_agent.hazards.vehicle import VehicleGuard, VehicleSettings
from lpr_agent.motion import BodySettings, LimitSettings
from lpr_agent.settings import Settings
from lpr_agent.vision.ground import GroundView, ViewSettings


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
        self._view: GroundView | None = None

    def update(self, rgb: np.ndarray, outlook: Outlook) -> Hazards:
        if self._view is None or not self._view.fits(rgb):
            self._view = GroundView(self.settings.view, rgb.shape[1], rgb.shape[0])
        seen, to_world = find_sightings(self._view, self.settings.pedestrian, rgb), outlook.pose.to_world
        return Hazards(
            self.crosswalk.update(outlook, to_world(seen.stop_bar), [to_world(feet) for feet in seen.pedestrians]),
            self.vehicle.update(outlook, to_world(seen.vehicle)),
            seen,
        )
