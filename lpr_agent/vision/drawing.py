"""Annotations on a copy of a camera frame."""

from collections.abc import Sequence

import cv2
import numpy as np

from lpr_agent.vision.camera import Camera, CameraSettings

YELLOW, MAGENTA, CYAN, ORANGE, WHITE = (255, 225, 0), (255, 0, 255), (0, 255, 255), (255, 140, 0), (255, 255, 255)
Colour = tuple[int, int, int]


class Sketch:
    """Places are on the ground, in the robot's frame."""

    def __init__(self, rgb: np.ndarray, camera: Camera | None = None) -> None:
        self.image = rgb.copy()
        self._camera = camera or Camera(CameraSettings(), CameraSettings().lens_for(rgb))
        self._scale = rgb.shape[1] / 1280
        self._thickness = max(1, round(3 * self._scale))

    def line(self, places: np.ndarray, colour: Colour) -> None:
        cv2.polylines(self.image, [self._pixels(places)], False, colour, self._thickness, cv2.LINE_AA)

    def dots(self, places: np.ndarray, colour: Colour, radius: int = 2) -> None:
        for pixel in self._pixels(places).tolist():
            cv2.circle(self.image, pixel, max(1, round(radius * self._scale)), colour, -1)

    def post(self, place: np.ndarray, height: float, colour: Colour) -> None:
        """A box round something that stands there."""
        for (column, bottom), (_, top) in zip(
            self._pixels(place[None]), self._pixels(place[None], height), strict=True
        ):
            half = max(3, (bottom - top) // 3)
            self.outline(
                np.array(
                    [(column + side * half, row) for side, row in ((-1, top), (1, top), (1, bottom), (-1, bottom))]
                ),
                colour,
            )

    def outline(self, pixels: np.ndarray, colour: Colour) -> None:
        cv2.polylines(self.image, [pixels.round().astype(np.int32)], True, colour, self._thickness, cv2.LINE_AA)

    def caption(self, lines: Sequence[str], column: int = 16, row: int = 0) -> None:
        for index, text in enumerate(lines, 1):
            origin = (round(column * self._scale), round((row + 40 * index) * self._scale))
            for colour, extra in (((0, 0, 0), 3), (WHITE, 0)):
                thickness = max(1, self._thickness - 1) + extra
                cv2.putText(
                    self.image, text, origin, cv2.FONT_HERSHEY_SIMPLEX, self._scale, colour, thickness, cv2.LINE_AA
                )

    def _pixels(self, places: np.ndarray, height: float = 0.0) -> np.ndarray:
        ahead = places[places[:, 0] > self._camera.settings.ahead + 0.01]
        return np.column_stack(self._camera.pixels(ahead[:, 0], ahead[:, 1], height)).round().astype(np.int32)
