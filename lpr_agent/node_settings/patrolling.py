"""Parameters of the nodes that tell vehicles apart and keep the patrol's log."""

from dataclasses import dataclass

from lpr_agent.alpr.settings import AlprSettings
from lpr_agent.node_settings.wiring import CameraWiring
from lpr_agent.settings import Settings, parameter
from lpr_agent.vehicles.settings import InspectionSettings, ParkingRules, PassingSettings


@dataclass(frozen=True)
class LetteringSettings(Settings):
    networks: str = parameter("", "As `alpr_detector`'s `networks`.")
    patterns: tuple[str, ...] = parameter((), "As `alpr_detector`'s `patterns`. Add one for the bays' signs.")

    def alpr(self) -> AlprSettings:
        """It is shown small pieces of a frame, in which no plate is too small for the first pass."""
        return AlprSettings(
            first_pass_side=180,
            pyramidal_search_enabled=False,
            max_plates=3,
            networks=self.networks,
            patterns=self.patterns,
        )


@dataclass(frozen=True)
class VehicleIdentifierSettings(CameraWiring):
    vehicles: InspectionSettings = InspectionSettings()
    passing: PassingSettings = PassingSettings()
    plates: LetteringSettings = LetteringSettings()


@dataclass(frozen=True)
class PatrolLogSettings(Settings):
    file: str = parameter("~/.local/share/lpr_agent/patrol.sqlite", "The log, which is made if it does not exist.")
    keep_days: float = parameter(0.0, "Sightings logged longer ago than this are erased. 0 keeps them all.", 0.0, 1e5)
    rules: ParkingRules = ParkingRules()
