"""The descriptors, each as the blocks that it takes from a window."""

import dataclasses
import itertools
from collections.abc import Callable

import numpy as np

from lpr_agent.alpr.classical import blocks, codes, haar
from lpr_agent.alpr.classical.blocks import BLOCK, CELL, WINDOW

Transform = Callable[[np.ndarray], np.ndarray]
Places = tuple[tuple[int, ...], ...]


def _places(step: int) -> Places:
    across, down = (range(0, (side - BLOCK) // CELL + 1, step) for side in WINDOW)
    return tuple(itertools.product(down, across))


_OVERLAPPING, _SIDE_BY_SIDE = _places(1), _places(2)


@dataclasses.dataclass(frozen=True)
class Part:
    code: Transform  # of the grey image
    describe: Transform  # from the codes to a grid of blocks
    places: Places = _SIDE_BY_SIDE  # the row and column, in cells, of each of a window's blocks


@dataclasses.dataclass(frozen=True)
class Descriptor:
    title: str
    parts: tuple[Part, ...]
    masks: Callable[[], np.ndarray] | None = None  # if given, the features are the blocks' values times these


_HOG = Part(np.ascontiguousarray, blocks.hog, _OVERLAPPING)
_UNIFORM_LBP = Part(codes.lbp, blocks.uniform_histograms)

DESCRIPTORS = {
    "hog": Descriptor("HOG", (_HOG,)),
    "lbp-uniform": Descriptor("Uniform LBP", (_UNIFORM_LBP,)),
    "lbp": Descriptor("LBP", (Part(codes.lbp, blocks.histograms),)),
    "haar": Descriptor("Haar-like", (Part(np.ascontiguousarray, haar.patches, ((0, 0),)),), haar.masks),
    "mb-lbp": Descriptor("MB-LBP", (Part(codes.mb_lbp, blocks.histograms),)),
    "clbp": Descriptor("CLBP", (Part(codes.clbp, blocks.histograms),)),
    "ltp": Descriptor("LTP", (Part(codes.ltp, blocks.uniform_histograms),)),
    "lgp": Descriptor("LGP", (Part(codes.lgp, blocks.histograms),)),
    "hog-lbp": Descriptor("HOG-LBP", (_HOG, _UNIFORM_LBP)),
    "glcm": Descriptor("GLCM", (Part(codes.level_pairs, blocks.glcm, _OVERLAPPING),)),
}
