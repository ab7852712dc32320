"""Extraction and reading in one call, for single images."""

import dataclasses
from functools import cache

import numpy as np

from lpr_agent.panels.extraction import PanelExtractor
from lpr_agent.panels.reading import PanelReader, ReadingSettings


@dataclasses.dataclass(frozen=True)
class FoundPlate:
    text: str
    confidence: float
    box: tuple[int, int, int, int]  # x, y, width and height of the panel, or of the whole image if it was cropped
    bay: int | None


class PanelPipeline:
    def __init__(self, extractor: PanelExtractor | None = None, reader: PanelReader | None = None) -> None:
        self.extractor = extractor or PanelExtractor()
        self.reader = reader or PanelReader()

    def read(self, rgb: np.ndarray, cropped: bool = False) -> list[FoundPlate]:
        """The legible plates of a frame, likeliest first. With `cropped`, the image is one bare plate."""
        if cropped:
            reads = [(self.reader.read_strip(rgb), (0, 0, rgb.shape[1], rgb.shape[0]))]
        else:
            reads = [(self.reader.read(panel.image), panel.box) for panel in self.extractor.extract(rgb)]
        plates = [FoundPlate(read.text, read.confidence, box, read.bay) for read, box in reads if read.legible]
        return sorted(plates, key=lambda plate: -plate.confidence)


def read_panels(rgb: np.ndarray, cropped: bool = False, threads: int = 1) -> list[FoundPlate]:
    """PanelPipeline.read with the default settings. The first call loads the network."""
    return _default_pipeline(threads).read(rgb, cropped)


@cache
def _default_pipeline(threads: int) -> PanelPipeline:
    return PanelPipeline(reader=PanelReader(ReadingSettings(threads=threads)))
