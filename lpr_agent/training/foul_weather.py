"""Heavy rain, snow and fog. The benchmark and the arena have effects of their own, which nothing is trained on."""

import cv2
import numpy as np

from lpr_agent.dice import Dice

_AREA = 256 * 256  # counts are for so many pixels


def in_foul_weather(dice: Dice, scene: np.ndarray) -> np.ndarray:
    kind = dice.choice(["rain", "rain", "snow", "fog"])
    veil = dice.uniform(0.4, 0.82) if kind == "fog" else dice.uniform(0, 0.35)
    scene = cv2.addWeighted(scene, 1 - veil, np.full_like(scene, dice.near((195, 198, 202), 30)), veil, 0)
    return scene if kind == "fog" else with_falling(dice, scene, kind)


def with_falling(dice: Dice, scene: np.ndarray, kind: str) -> np.ndarray:
    """Streaks and drops of "rain", or flakes of "snow"."""
    near = dice.log_uniform(0.4, 1.6)  # how large things in the air appear
    length, width = (dice.uniform(10, 45), 1.3) if kind == "rain" else (dice.uniform(0, 6), 3.5)
    falling = _marks(dice, scene, int(dice.uniform(60, 450) / near**1.5), near * length, near * width)
    scene = _blend(scene, np.full_like(scene, dice.randint(200, 255)), falling * dice.uniform(0.3, 0.9))
    if kind == "rain" and dice.chance(0.7):  # drops on the glass
        smeared = cv2.blur(np.roll(scene, dice.randint(-6, 6), axis=0), (dice.randint(4, 10),) * 2)
        scene = _blend(scene, smeared, _marks(dice, scene, dice.randint(3, 12), 6 * near, 22 * near))
    return scene


def _marks(dice: Dice, scene: np.ndarray, count: int, length: float, width: float) -> np.ndarray:
    """From 0 to 1."""
    sheet, slant = np.zeros(scene.shape[:2], np.uint8), dice.spread(0.5)
    for _ in range(round(count * sheet.size / _AREA)):
        x, y, size = dice.randrange(sheet.shape[1]), dice.randrange(sheet.shape[0]), dice.log_uniform(0.4, 1.6)
        cv2.line(
            sheet, (x, y), (int(x + slant * size * length), int(y + size * length)), (255,), max(round(size * width), 1)
        )
    return cv2.blur(sheet, (2, 2)).astype(np.float32) / 255


def _blend(under: np.ndarray, over: np.ndarray, opacity: np.ndarray) -> np.ndarray:
    return cv2.blendLinear(over, under, opacity, 1 - opacity)
