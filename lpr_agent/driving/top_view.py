"""One frame's ground, seen from above in square cells."""

import cv2
import numpy as np

from lpr_agent.vision.ground import GroundView


class TopView:
    """Columns run ahead from the robot, and rows from its right to its left."""

    def __init__(self, view: GroundView) -> None:
        self.view = view
        self.cell = view.settings.cell
        columns = round(view.settings.sight / self.cell)
        self.middle_row = round(0.8 * columns)
        x, y = np.meshgrid(np.arange(columns), np.arange(-self.middle_row, self.middle_row + 1))
        cells = np.clip(view.fan_cells(x * self.cell, y * self.cell), -10, 10_000).round()
        self._fan_cells = np.ascontiguousarray(np.moveaxis(cells, 0, -1), np.int16)

    def surfaces(self, rgb: np.ndarray) -> np.ndarray:
        return cv2.remap(self.view.fan(rgb).surfaces, self._fan_cells, None, cv2.INTER_NEAREST)  # type: ignore[call-overload]
