"""Paints a room: a pale floor with tape on it, its walls, and the uneven light that falls on them."""

import cv2
import numpy as np

FLOOR, YELLOW_TAPE, WHITE_TAPE = (192, 186, 172), (236, 200, 44), (252, 252, 248)
_TILE_M = 0.6
# Each lamp's place as a share of the room's size, its reach in metres, and its colour.
_LAMPS = (
    ((0.25, -0.3), 0.9, (1.0, 0.95, 0.84)),
    ((-0.3, 0.25), 0.8, (1.0, 0.97, 0.9)),
    ((-0.15, -0.45), 0.6, (0.8, 0.9, 1.0)),
)
_AMBIENT = 0.5
_SHADOW = ((0.33, -0.1), 0.3, 0.3)  # of a table: place, reach and depth


def light(places: np.ndarray, size: tuple[float, float]) -> np.ndarray:
    """The share of each colour that reaches places on the floor: from under a half, to all of it."""

    def pool(share: tuple[float, float], reach: float, power: int) -> np.ndarray:
        return np.exp(
            -0.5 * (np.linalg.norm(places - np.multiply(share, size), axis=-1, keepdims=True) / reach) ** power
        )

    lamps = sum(pool(share, reach, 2) * colour for share, reach, colour in _LAMPS)
    return (_AMBIENT + (1 - _AMBIENT) * np.tanh(1.6 * lamps)) * (1 - _SHADOW[2] * pool(*_SHADOW[:2], 4))


def worn_and_lit(floor: np.ndarray, size: tuple[float, float]) -> np.ndarray:
    """The floor with its tiles' joints, its mottling and the light."""
    height, width = floor.shape[:2]
    places = np.dstack(np.meshgrid(np.linspace(-0.5, 0.5, width), np.linspace(0.5, -0.5, height))) * size
    coarse = np.random.default_rng(0).normal(1, 0.015, (height // 12, width // 12)).astype(np.float32)
    wear = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    wear[(np.abs(places % _TILE_M - _TILE_M / 2) < 0.002).any(axis=-1) & (floor == FLOOR).all(axis=-1)] *= 0.88
    lit = cv2.resize(light(places[::8, ::8], size).astype(np.float32), (width, height))
    return np.clip(floor * wear[..., None] * lit, 0, 255).round().astype(np.uint8)


def wall() -> np.ndarray:
    """Plaster over a skirting board, in full light."""
    image = np.full((256, 64, 3), (250, 244, 228), np.uint8)
    image[-40:] = (150, 105, 70)
    return image


def ceiling() -> np.ndarray:
    return np.full((4, 4, 3), (150, 148, 142), np.uint8)
