"""What stands behind a generated vehicle: pieces of photos, clouds of colour, and things that are nearly wheels."""

from collections.abc import Sequence

import cv2
import numpy as np

from lpr_agent.dice import Dice
from lpr_agent.training.pictures import piece_of


def backdrop(dice: Dice, pictures: Sequence[np.ndarray], width: int, height: int) -> np.ndarray:
    picture = piece_of(dice, pictures, width, height)
    if dice.chance(0.6):  # a photo may show a real vehicle, which upside down is no lesson against vehicles
        picture = picture[::-1].copy()
    if dice.chance(0.3):
        picture[: dice.randrange(height)] = dice.colour(50, 230)
    for _ in range(dice.choice([0, 0, 1, 3, 8])):
        x, y, size = dice.randrange(width), dice.randrange(height), dice.randint(3, 30)
        if dice.chance(0.6):
            far_corner = (x + size, y + dice.randint(3, 40))
            cv2.rectangle(picture, (x, y), far_corner, dice.colour(), dice.choice([-1, -1, 1, 2]))
        elif dice.chance(0.5):
            cv2.circle(picture, (x, y), size, dice.colour(), dice.choice([-1, 1, 3]), cv2.LINE_AA)
        else:
            word = "".join(dice.choices("ABCDOQ0689 eos", k=6))
            cv2.putText(picture, word, (x, y), dice.randrange(5), size / 25, dice.colour(), 2, cv2.LINE_AA)
    return picture
