"""Draws a vehicle's faces through a pinhole camera, in a few milliseconds and without Gazebo."""

import dataclasses
import math
from collections.abc import Sequence

import cv2
import numpy as np

from lpr_agent.fleet.faces import Face

_NEAREST = 0.3


@dataclasses.dataclass(frozen=True)
class Viewpoint:
    place: np.ndarray  # in the vehicle's frame
    matrix: np.ndarray  # takes an offset from the camera to a pixel's x, y and 1, times its depth

    @classmethod
    def aimed(cls, place: Sequence[float], yaw: float, pitch: float, roll: float) -> "Viewpoint":
        """With a focal length of one pixel, and the axis at pixel 0, 0. A positive pitch looks down."""
        ahead = np.array([math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), -math.sin(pitch)])
        right = np.array([math.sin(yaw), -math.cos(yaw), 0])
        tilt = np.array([[math.cos(roll), -math.sin(roll), 0], [math.sin(roll), math.cos(roll), 0], [0, 0, 1]])
        return cls(np.array(place, float), tilt @ np.array([right, np.cross(ahead, right), ahead]))

    def framed(self, zoom: Sequence[float] | np.ndarray, shift: Sequence[float] | np.ndarray = (0, 0)) -> "Viewpoint":
        return Viewpoint(
            self.place, np.array([[zoom[0], 0, shift[0]], [0, zoom[1], shift[1]], [0, 0, 1]]) @ self.matrix
        )

    def of_vehicle_at(self, x: float, y: float, turned: bool) -> "Viewpoint":
        """The same camera, in the frame of another vehicle."""
        turn = np.array([-1, -1, 1]) if turned else np.ones(3)
        return Viewpoint((self.place - (x, y, 0)) * turn, self.matrix * turn)

    def pixels(self, points: np.ndarray) -> np.ndarray:
        projected = (points - self.place) @ self.matrix.T
        return projected[:, :2] / np.maximum(projected[:, 2:], _NEAREST)

    def draw(self, scene: np.ndarray, faces: Sequence[Face], ambient: float, sun: np.ndarray) -> None:
        """Without anti-aliasing, so draw large and shrink."""
        for face in faces:
            if (self.place - face.frame[:, 2]) @ face.normal <= 0:
                continue
            outline = self.pixels(face.corners)
            left, top = np.clip(outline.min(axis=0), 0, scene.shape[1::-1]).astype(int)
            right, bottom = np.clip(outline.max(axis=0) + 1, 0, scene.shape[1::-1]).astype(int)
            if left < right and top < bottom:
                light = ambient + max(face.normal @ sun, 0)
                self.framed((1, 1), (-left, -top))._paint(scene[top:bottom, left:right], face, light)

    def _paint(self, patch: np.ndarray, face: Face, light: float) -> None:
        to_patch = self.matrix @ (face.frame - np.outer(self.place, (0, 0, 1)))
        centred = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV puts pixel centres at whole numbers
        warp = np.linalg.solve(centred, to_patch @ centred)
        picture = cv2.warpPerspective(face.picture, warp, patch.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        mask, outline = np.zeros(patch.shape[:2], np.uint8), self.pixels(face.corners) - 0.5
        cv2.fillPoly(mask, [np.rint(16 * outline).astype(np.int32)], (1,), shift=4)
        cv2.copyTo(cv2.convertScaleAbs(picture, alpha=light), mask, patch)
