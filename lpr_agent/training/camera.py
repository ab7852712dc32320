"""What light, weather, lens, sensor and compression do to a picture of up to 640 x 640."""

import cv2
import numpy as np

from lpr_agent.dice import Dice

_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)[:, None]


def photograph(dice: Dice, image: np.ndarray, blur: float, harshness: float = 1.0) -> np.ndarray:
    """`blur` is the most, as a Gaussian's sigma in pixels; `harshness` scales the odds of each mishap."""
    if dice.chance(0.6 * harshness):
        image = _shade(dice, image)
    if dice.chance(0.15 * harshness):
        image = _glare(dice, image)
    if dice.chance(0.07 * harshness):
        image = _rain(dice, image)
    image = _defocus(dice, image, blur)
    image, contrast = _expose(dice, image, harshness)
    height, width = image.shape[:2]
    if dice.chance(0.75):
        grain, strength = dice.grain(width, height), dice.log_uniform(1, 4 + 14 * contrast * harshness) / 32
        if dice.chance(0.5):
            grain = cv2.cvtColor(grain[..., 0], cv2.COLOR_GRAY2RGB)
        image = cv2.addWeighted(image, 1, grain, strength, -128 * strength)
    if dice.chance(0.3):
        amount = dice.uniform(0.3, 1.6)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), dice.uniform(0.7, 1.8)), -amount, 0)
    if dice.chance(0.1):
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if dice.chance(0.75):
        quality = dice.randint(int(65 - 40 * contrast * harshness), 95)
        encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        image = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return image


def _shade(dice: Dice, image: np.ndarray) -> np.ndarray:
    """Uneven light, and sometimes the hard shadow that a boot lid casts."""
    height, width = image.shape[:2]
    light = cv2.addWeighted(
        dice.clouds(width, height, dice.randint(1, 4)),
        share := dice.uniform(0.1, 0.8),
        np.full((height, width), 128, np.uint8),
        1 - share,
        0,
    )
    if dice.chance(0.35):
        level, tilt = height * dice.uniform(0.2, 0.7), height * dice.gauss(0, 0.15)
        edge = np.array([[0, 0], [width, 0], [width, level + tilt], [0, level - tilt]], np.int32)
        cv2.fillPoly(light, [edge], (dice.randint(45, 105),))
        light = cv2.blur(light, (dice.randint(1, 5),) * 2)
    return cv2.multiply(image, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 128)


def _glare(dice: Dice, image: np.ndarray) -> np.ndarray:
    spot = np.zeros((16, 16, 3), np.uint8)
    for _ in range(dice.randint(1, 2)):
        cv2.circle(
            spot, (dice.randrange(16), dice.randrange(16)), dice.randint(1, 4), dice.near((190, 170, 160), 60), -1
        )
    return cv2.add(image, cv2.resize(cv2.GaussianBlur(spot, (0, 0), dice.uniform(1, 3)), image.shape[1::-1]))


def _rain(dice: Dice, image: np.ndarray) -> np.ndarray:
    height, width = image.shape[:2]
    wet, slant = image.copy(), dice.spread(0.5)
    for _ in range(1 + int(width * height / dice.uniform(150, 900))):
        x, y, length = dice.randrange(width), dice.randrange(height), dice.randint(5, 30)
        cv2.line(wet, (x, y), (int(x + slant * length), y + length), (215, 215, 220), 1, cv2.LINE_AA)
    opacity = dice.uniform(0.2, 0.7)
    return cv2.addWeighted(wet, opacity, image, 1 - opacity, 0)


def _defocus(dice: Dice, image: np.ndarray, most: float) -> np.ndarray:
    sigma = most * dice.random() ** 1.5
    if sigma < 0.3:
        return image
    if dice.chance(0.7):
        return cv2.GaussianBlur(image, (0, 0), sigma, sigmaY=sigma * dice.uniform(0.7, 1.3))
    reach, angle = 1.8 * sigma, dice.uniform(0, np.pi)
    half = int(reach) + 1
    trail = np.zeros((2 * half + 1, 2 * half + 1), np.float32)
    steps = np.linspace(-reach, reach, 24)
    np.add.at(
        trail,
        (np.rint(half + steps * np.sin(angle)).astype(int), np.rint(half + steps * np.cos(angle)).astype(int)),
        1 / 24,
    )
    return cv2.filter2D(image, -1, trail)


def _expose(dice: Dice, image: np.ndarray, harshness: float) -> tuple[np.ndarray, float]:
    """Night, haze, burnt highlights and colour casts. Also returns the share of the contrast that is left."""
    black, white = dice.uniform(-0.08, 0.15), dice.uniform(0.65, 1.15)
    if dice.chance(0.4 * harshness):
        black, white = dice.choice(
            [
                (dice.uniform(0, 0.05), dice.uniform(0.16, 0.5)),
                (dice.uniform(0.1, 0.25), dice.uniform(0.42, 0.65)),
                (dice.uniform(0.25, 0.55), dice.uniform(0.8, 1.1)),
                (dice.uniform(0, 0.4), dice.uniform(1.1, 1.6)),
            ]
        )
    tint = 0.4 if dice.chance(0.15 * harshness) else 0.08
    cast = np.array([1 + dice.spread(tint) for _ in range(3)], np.float32)
    curve = (black + (white - black) * _LEVELS ** dice.log_uniform(0.65, 1.5)) * cast
    table = (curve.clip(0, 1) * 255).astype(np.uint8)[None]
    return cv2.LUT(image, table), min(white, 1.0) - max(black, 0.0)
