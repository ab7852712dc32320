"""Notices the bays whose signs go past a side camera with no vehicle before them."""

import dataclasses
import uuid
from collections.abc import Sequence

import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.detection.geometry import Box
from lpr_agent.vehicles.lettering import Reader, read_signs
from lpr_agent.vehicles.passing import is_at_kerb
from lpr_agent.vehicles.settings import PassingSettings
from lpr_agent.vehicles.sighting import EmptyBay

_SIGN_VIEW = (0.35, 0.0, 0.3, 0.5)  # left, top, width and height, in shares of the image's


@dataclasses.dataclass
class _Sign:
    last: float
    offset: float = np.inf
    stamp: float = 0.0  # of the frame in which it was most nearly abreast
    is_taken: bool = False


class EmptyBays:
    def __init__(self, read: Reader, settings: PassingSettings | None = None) -> None:
        self._read, self._settings = read, settings or PassingSettings()
        self._signs: dict[str, _Sign] = {}
        self._spans: list[tuple[float, float]] = []  # of the last frame's vehicles, in pixels from its middle

    def update(self, image: np.ndarray, time: float, vehicles: Sequence[Box]) -> list[EmptyBay]:
        """`vehicles` are this frame's, as `PassingVehicles.boxes` has them."""
        patience_s, (height, width) = self._settings.patience_s, image.shape[:2]
        empty = self._close([bay for bay, sign in self._signs.items() if not 0 <= time - sign.last <= patience_s])
        spans = [(box[0] - width / 2, box[0] + box[2] - width / 2) for box in vehicles if is_at_kerb(box, image)]
        spans, self._spans = spans + self._spans, spans  # the detector can miss a vehicle in one frame
        if any(left <= 0 <= right for left, right in spans):
            return empty
        x, y, across, down = _SIGN_VIEW
        view = geometry.cut_out(image, (x * width, y * height, across * width, down * height))
        for bay, offset in read_signs(view, self._settings.bay_prefix, self._read):
            sign = self._signs.setdefault(bay, _Sign(time))
            sign.last = time
            sign.is_taken |= any(left <= offset <= right for left, right in spans)
            if abs(offset) < sign.offset:
                sign.offset, sign.stamp = abs(offset), time
        return empty

    def finish(self) -> list[EmptyBay]:
        return self._close(list(self._signs))

    def _close(self, bays: list[str]) -> list[EmptyBay]:
        signs = {bay: self._signs.pop(bay) for bay in bays}
        return [EmptyBay(uuid.uuid4().hex, sign.stamp, bay) for bay, sign in signs.items() if not sign.is_taken]
