"""The ALPR's parameters."""

import dataclasses
from pathlib import Path

from lpr_agent.alpr.pyramid import FIRST_PASS_SIDE
from lpr_agent.inference import chosen_network
from lpr_agent.settings import Settings, parameter


@dataclasses.dataclass(frozen=True)
class AlprSettings(Settings):
    pyramidal_search_enabled: bool = parameter(True, "Go on from the first pass to finer levels, for small plates.")
    pyramidal_search_sensitivity: float = parameter(
        0.28, "Higher searches finer levels and stops early less often, for more CPU time.", 0.0, 1.0
    )
    pyramid_scales: str = parameter("features", "What is scaled from level to level.", choices=("features", "image"))
    precision: str = parameter("int8", "The detector's arithmetic.", choices=("int8", "float32"))
    detection_threshold: float = parameter(0.55, "The least score at which something counts as a plate.", 0.05, 1.0)
    max_plates: int = parameter(24, "The most candidates examined in one image.", 1, 1000)
    min_confidence: float = parameter(0.5, "A read less likely than this to be right is withheld.", 0.0, 1.0)
    patterns: tuple[str, ...] = parameter(
        (), "Expected formats, such as @@@####: @ is a letter, # a digit and ? either. They settle doubtful characters."
    )
    networks: str = parameter("", "A folder from `lpr-agent train`, whose networks replace the shipped ones.")
    classical_detector: str = parameter(
        "", "An .npz file from `lpr-agent study`, which finds plates in the CNN's place."
    )
    threads: int = parameter(1, "Threads for each network.", 1, 256)
    first_pass_side: int = parameter(
        FIRST_PASS_SIDE, "The first pass sees the image at the area of this square.", 64, 2000
    )

    def network(self, name: str) -> Path:
        return chosen_network(name, self.networks, "plate", "plate_*")


@dataclasses.dataclass(frozen=True)
class TrackingSettings(Settings):
    patience_s: float = parameter(1.5, "A plate unseen for this long has left, and its event is given.", 0.0, 3600.0)
    memory_s: float = parameter(10.0, "The same text again within this time is the same passage.", 0.0, 86400.0)
    longest_wait_s: float = parameter(10.0, "A plate that stays in view gives its event after this long.", 0.0, 3600.0)
    min_frames: int = parameter(3, "A plate seen in fewer frames gives an event only if it is beyond doubt.", 1, 1000)


@dataclasses.dataclass(frozen=True)
class ObserverSettings(AlprSettings):
    """The node's."""

    max_rate_hz: float = parameter(
        2.0, "The most frames read in a second; 0 for as many as there is time for.", 0.0, 1000.0
    )
    tracking: TrackingSettings = dataclasses.field(default_factory=TrackingSettings)
