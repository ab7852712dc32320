"""Reads a passing vehicle's plate from its ends, and its bay from the sign behind it."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.detection.geometry import Box
from lpr_agent.vehicles.plates import plate_key

# In shares of the image's width from its middle: nearer, an end is too oblique to read; further, its plate is cut off.
_END_IN_VIEW = (0.2, 0.37)
_SURE = 1.6  # confidence summed over the reads that agree, less that of the reads that do not
_MOST_LOOKS = 12  # at each end, so that a robot that stands still does not read for ever
_ENOUGH_LOOKS = 4  # with some at each end, to say that there is no plate to read
_MARGIN = 0.25  # of a sign's width, or a character's; nearer the view's edge, BAY 14 may be cut to BAY 1
_AS_DIGITS = str.maketrans("OQDIZSGB", "00012568")


class Read(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def confidence(self) -> float: ...
    @property
    def box(self) -> Box: ...


Reader = Callable[[np.ndarray], Sequence[Read]]  # such as `Alpr.read`


@dataclasses.dataclass
class PlateVote:
    support: dict[str, float] = dataclasses.field(default_factory=lambda: defaultdict(float))
    pictures: dict[str, np.ndarray] = dataclasses.field(default_factory=dict)  # the widest of each text, or of no text
    looks: list[int] = dataclasses.field(default_factory=lambda: [0, 0])  # at the left end, and at the right

    @property
    def text(self) -> str | None:
        return max(self.support, key=self.support.__getitem__, default=None)

    @property
    def sure(self) -> bool:
        if self.text is None:
            return all(self.looks) and sum(self.looks) >= _ENOUGH_LOOKS
        agreeing = sum(share for text, share in self.support.items() if plate_key(text) == plate_key(self.text))
        return 2 * agreeing - sum(self.support.values()) >= _SURE

    def look(self, image: np.ndarray, vehicle: Box, read: Reader) -> None:
        """A camera that looks square at the kerb sees the end that is nearer the image's middle."""
        left, top, width, height = vehicle
        offsets = (left / image.shape[1] - 0.5, 0.5 - (left + width) / image.shape[1])
        end = next((end for end, offset in enumerate(offsets) if _END_IN_VIEW[0] < offset < _END_IN_VIEW[1]), None)
        if end is None or self.looks[end] >= _MOST_LOOKS or (self.text and self.sure):
            return
        self.looks[end] += 1
        span, margin = min(width, 0.18 * image.shape[1]), 0.04 * image.shape[1]  # a cut-off vehicle's box is rough
        start = left + width - span if end else left - margin
        view = geometry.cut_out(image, (start, top + 0.3 * height, span + margin, 0.75 * height))
        self._keep("", view)
        for plate in read(view):
            if plate.text:
                self.support[plate.text] += plate.confidence
                around = geometry.grown(geometry.corners_of(plate.box), 0.15, 0.6)
                self._keep(plate.text, geometry.cut_out(view, geometry.box_of(around)))

    def _keep(self, text: str, picture: np.ndarray) -> None:
        if text not in self.pictures or picture.shape[1] > self.pictures[text].shape[1]:
            self.pictures[text] = picture.copy()  # a view would keep its whole frame alive


def read_bay(image: np.ndarray, vehicle: Box, prefix: str, read: Reader) -> str | None:
    """The number on the sign that shows above the vehicle, nearest to its middle."""
    left, top, width, height = vehicle
    view = geometry.cut_out(image, (left + 0.2 * width, 0, 0.6 * width, top + 0.15 * height))
    return next((bay for bay, _ in read_signs(view, prefix, read)), None)


def read_signs(view: np.ndarray, prefix: str, read: Reader) -> Iterator[tuple[str, float]]:
    """Each bay's number, and how many pixels right of the view's middle its sign is. The nearest comes first."""
    width = view.shape[1]
    whole = [sign for sign in read(view) if min(sign.box[0], width - sign.box[0] - sign.box[2]) > _MARGIN * sign.box[2]]
    signs = [(sign.text, float(geometry.centre_of(sign.box)[0]) - width / 2) for sign in whole]
    for text, offset in sorted(signs, key=lambda sign: abs(sign[1])):
        number = text.removeprefix(prefix.upper()).translate(_AS_DIGITS)
        if text.startswith(prefix.upper()) and re.fullmatch(r"\d+", number):
            yield str(int(number)), offset
