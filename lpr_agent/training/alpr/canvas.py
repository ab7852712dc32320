"""Painting on a plate in shares of its width and height."""

import cv2
import numpy as np
from PIL import Image, ImageDraw

from lpr_agent.detection.geometry import Box
from lpr_agent.dice import Colour


class Canvas:
    """RGBA, with a clear margin round the plate for its frame."""

    def __init__(self, width: int, height: int, margin: int) -> None:
        self.width, self.height, self.margin = width, height, margin
        self.image = Image.new("RGBA", (width + 2 * margin, height + 2 * margin))
        self._draw = ImageDraw.Draw(self.image)

    def pixels(self, box: Box) -> tuple[int, int, int, int]:
        x, y, width, height = box
        size = max(round(width * self.width), 1), max(round(height * self.height), 1)
        return round(x * self.width) + self.margin, round(y * self.height) + self.margin, *size

    def rectangle(self, box: Box, colour: Colour, radius: float = 0, line: int = 0) -> None:
        """Filled, or an outline `line` pixels thick."""
        x, y, width, height = self.pixels(box)
        radius = max(min(int(radius), min(width, height) // 2 - 2), 0)
        fill, outline = (None, colour) if line else (colour, None)
        self._draw.rounded_rectangle((x, y, x + width - 1, y + height - 1), radius, fill, outline, line)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        left, top, _, _ = self.pixels((x, y, 0, 0))
        self._draw.ellipse((left - radius, top - radius, left + radius, top + radius), colour)

    def stamp(self, mask: np.ndarray, box: Box, colour: Colour, opacity: float = 1.0) -> None:
        x, y, width, height = self.pixels(box)
        mask = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA if height < 20 else cv2.INTER_LINEAR)
        if opacity < 1:
            mask = cv2.convertScaleAbs(mask, alpha=opacity)
        self.image.paste((*colour, 255), (x, y), Image.fromarray(mask))

    def caption(
        self, mask: np.ndarray, centre: tuple[float, float], height: float, room: float, colour: Colour
    ) -> None:
        """Lettering at its own proportions, squeezed if it is wider than `room`."""
        width = min(height * self.height * mask.shape[1] / mask.shape[0] / self.width, room)
        self.stamp(mask, (centre[0] - width / 2, centre[1] - height / 2, width, height), colour)

    def cover(self, picture: np.ndarray) -> None:
        self.image.paste(Image.fromarray(picture), (self.margin, self.margin))
