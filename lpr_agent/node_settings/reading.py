"""Parameters of the nodes that read plates."""

from dataclasses import dataclass

from lpr_agent.alpr.settings import ObserverSettings
from lpr_agent.node_settings.wiring import CameraWiring
from lpr_agent.panels import ExtractionSettings, ReadingSettings, VotingSettings
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.ground import ViewSettings


@dataclass(frozen=True)
class PlateExtractorSettings(CameraWiring, ExtractionSettings):
    view: ViewSettings = ViewSettings()


@dataclass(frozen=True)
class PlateReaderSettings(Settings):
    reading: ReadingSettings = ReadingSettings()
    voting: VotingSettings = VotingSettings()
    memory: float = parameter(
        0.0, "A bay that is unseen for this long is read afresh, since its car may have changed, s. 0 is never", 0, 1e6
    )


@dataclass(frozen=True)
class AlprDetectorSettings(CameraWiring, ObserverSettings):
    pass
