"""The parameters of looking at vehicles, of following them past a camera, and of the patrol's log."""

import dataclasses
from pathlib import Path

from lpr_agent.inference import chosen_network
from lpr_agent.settings import Settings, parameter

STREET_TYPES = "street"


@dataclasses.dataclass(frozen=True)
class InspectionSettings(Settings):
    type_model: str = parameter(
        "",
        f"A model of side views from `lpr-agent train vehicles`, or `{STREET_TYPES}` for the generated vehicles' "
        "body types. With none, types are not told.",
    )
    networks: str = parameter("", "A folder from `lpr-agent train`, whose networks replace the shipped ones.")
    detection_threshold: float = parameter(0.5, "The least score at which something counts as a vehicle.", 0.05, 1.0)

    def network(self, name: str) -> Path:
        return chosen_network(name, self.networks, "vehicle", "vehicle_detector", "wheel_matcher")


@dataclasses.dataclass(frozen=True)
class PassingSettings(Settings):
    bay_prefix: str = parameter("BAY", "The letters before the number on a bay's sign.")
    patience_s: float = parameter(
        0.7, "A vehicle unseen for this long is past, and its sighting is given.", 0.0, 3600.0
    )
    longest_wait_s: float = parameter(
        20.0, "A vehicle that stays abreast gives its sighting after this long.", 0.0, 1e6
    )


@dataclasses.dataclass(frozen=True)
class ParkingRules(Settings):
    stay_limit_s: float = parameter(7200.0, "A vehicle seen in one bay for longer than this has overstayed.", 0.0, 1e9)
    longest_gap_s: float = parameter(
        3600.0,
        "Two sightings in a bay that lie further apart than this may be two visits. Set it to a round and a half.",
        0.0,
        1e9,
    )
