"""Pinhole views of parked cars for the panel tests. They share only the texture with the training data."""

import dataclasses
from functools import cache

import cv2
import numpy as np

from lpr_agent.panels.texture import draw_panel

SKY, FOREST, ROAD, GRASS = (110, 128, 190), (40, 50, 40), (84, 84, 84), (28, 140, 68)
LIGHTS = [((0, 0, 102), 102), ((20, 20, 122), 122), ((99, 99, 201), 201)]  # a car's blue and its panel's grey


@dataclasses.dataclass(frozen=True)
class Car:
    """Its face is `ahead` metres in front of the camera's foot, and its centre line `right` of it."""

    text: str = "KX58"
    bay: int = 3
    ahead: float = 0.2
    right: float = -0.2
    light: int = 0

    def face(self, half_width: float, offset: float = 0.0) -> np.ndarray:
        left, right, depth = self.right - half_width, self.right + half_width, self.ahead + offset
        return np.array([(left, -0.08, depth), (right, -0.08, depth), (right, 0, depth), (left, 0, depth)])

    def panel(self) -> np.ndarray:
        return self.face(0.03, -0.005)


@dataclasses.dataclass(frozen=True)
class Camera:
    width: int = 1280
    height: int = 720
    above: float = 0.0825
    pitch: float = 0.0
    yaw: float = 0.0
    roll: float = 0.0

    def project(self, points: np.ndarray) -> np.ndarray:
        rotation = cv2.Rodrigues(np.array([self.pitch, self.yaw, self.roll], float))[0]
        seen = (points + np.array([0, self.above, 0])) @ rotation.T
        focal = self.width / 2 / np.tan(2.35 / 2)
        return focal * seen[:, :2] / seen[:, 2:] + (self.width / 2, self.height / 2)


def photograph(*cars: Car, camera: Camera | None = None, seed: int = 0) -> np.ndarray:
    camera = camera or Camera()
    frame = np.empty((camera.height, camera.width, 3), np.uint8)
    for share, colour in ((0, SKY), (0.3, FOREST), (0.52, GRASS), (0.62, ROAD)):
        cv2.rectangle(frame, (0, int(share * camera.height)), (camera.width, camera.height), colour, -1)
    for car in sorted(cars, key=lambda car: -car.ahead):
        blue, grey = LIGHTS[car.light]
        front, back = camera.project(car.face(0.05)), camera.project(car.face(0.05, 0.2))
        _fill(frame, cv2.convexHull(np.vstack([front, back]).astype(np.float32))[:, 0], LIGHTS[car.light - 1][0])
        _fill(frame, front, blue)
        _paste(frame, cv2.convertScaleAbs(_texture(car.bay, car.text), alpha=grey / 255), camera.project(car.panel()))
    cv2.setRNGSeed(seed)
    noise = np.empty((camera.height, camera.width * 3), np.int16)
    cv2.randn(noise, 0, 0.007 * 255)
    return cv2.add(frame, noise.reshape(frame.shape), dtype=cv2.CV_8U)


def jpeg(rgb: np.ndarray, quality: int) -> np.ndarray:
    return cv2.imdecode(cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1)[..., ::-1]


def strip(text: str, size: tuple[int, int] = (100, 20), rows: tuple[int, int] = (1251, 1549)) -> np.ndarray:
    return cv2.resize(draw_panel(1, text)[slice(*rows)] // 2, size, interpolation=cv2.INTER_AREA)


@cache
def _texture(bay: int, text: str) -> np.ndarray:
    return cv2.resize(draw_panel(bay, text), (300, 450), interpolation=cv2.INTER_AREA)


def _fill(frame: np.ndarray, polygon: np.ndarray, colour: tuple[int, int, int]) -> None:
    cv2.fillConvexPoly(frame, np.round((polygon - 0.5) * 16).astype(np.int32), colour, shift=4)


def _paste(frame: np.ndarray, texture: np.ndarray, corners: np.ndarray) -> None:
    width, height = np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()
    small = cv2.resize(texture, (width, height), interpolation=cv2.INTER_AREA)
    source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(source - 0.5, corners.astype(np.float32) - 0.5)
    size = frame.shape[1::-1]
    inside = cv2.warpPerspective(np.ones((height, width), np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
    cv2.copyTo(cv2.warpPerspective(small, matrix, size, borderMode=cv2.BORDER_REPLICATE), inside, frame)
