"""Finds, reads and votes on the panels of the course's parked cars. Images are RGB uint8."""

from lpr_agent.panels.extraction import ExtractionSettings, Panel, PanelExtractor
from lpr_agent.panels.pipeline import FoundPlate, PanelPipeline, read_panels
from lpr_agent.panels.reading import PanelRead, PanelReader, ReadingSettings
from lpr_agent.panels.voting import PlateVoter, Verdict, VotingSettings

__all__ = [
    "ExtractionSettings",
    "FoundPlate",
    "Panel",
    "PanelExtractor",
    "PanelPipeline",
    "PanelRead",
    "PanelReader",
    "PlateVoter",
    "ReadingSettings",
    "Verdict",
    "VotingSettings",
    "read_panels",
]
