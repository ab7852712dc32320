"""Parameters of the nodes whose algorithms do not already have one Settings class."""

from dataclasses import dataclass

from lpr_agent.panels import ReadingSettings, VotingSettings
from lpr_agent.settings import Settings


@dataclass(frozen=True)
class PlateReaderSettings(Settings):
    reading: ReadingSettings = ReadingSettings()
    voting: VotingSettings = VotingSettings()
