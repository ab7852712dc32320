"""What plates are made from, prepared once: layouts, typefaces, slogans, emblems and pictures."""

import dataclasses
import string
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import yaml

from lpr_agent.dice import Dice
from lpr_agent.training.alpr import typefaces
from lpr_agent.training.alpr.typefaces import Typeface
from lpr_agent.training.pictures import piece_of

Range = tuple[float, float]


@dataclasses.dataclass(frozen=True)
class Layout:
    """An entry of layouts.yaml."""

    weight: float
    aspect: Range
    text_height: Range
    text_centre: Range
    pitch: Range
    odds: dict[str, float]
    formats: list[str]


LAYOUTS = {
    name: Layout(**fields)
    for name, fields in yaml.safe_load((Path(__file__).parent / "layouts.yaml").read_text()).items()
}


@dataclasses.dataclass(frozen=True)
class Stock:
    typefaces: list[Typeface]
    slogans: list[np.ndarray]
    emblems: list[np.ndarray]
    pictures: Sequence[np.ndarray]  # photos without plates

    def picture(self, dice: Dice, width: int, height: int) -> np.ndarray:
        return piece_of(dice, self.pictures, width, height)


def training_stock(
    dice: Dice, more_fonts: Sequence[Path], slogan_fonts: Sequence[Path], pictures: Sequence[np.ndarray], variety: int
) -> Stock:
    """About half the typefaces are invented, a quarter plate fonts, and the rest from `more_fonts`."""
    plate_fonts, other_fonts = typefaces.font_files([typefaces.PLATE_FONTS]), typefaces.font_files(more_fonts)
    faces = [typefaces.invented(dice) for _ in range(variety)]
    faces += [typefaces.from_font(path) for path in plate_fonts] * (1 + variety // (2 * len(plate_fonts)))
    for path in other_fonts:
        faces += [typefaces.from_font(path, plain_zero=True)] * (variety // (3 * len(other_fonts)))
        faces += [typefaces.from_font(path)] * (1 + variety // (10 * len(other_fonts)))
    return _stock(
        dice, faces, plate_fonts + other_fonts + 3 * typefaces.font_files(slogan_fonts), pictures, 3 * variety
    )


def held_out_stock(dice: Dice) -> Stock:
    fonts = typefaces.font_files([typefaces.HELD_OUT_FONTS])
    return _stock(dice, [typefaces.from_font(path) for path in fonts], fonts, [], 50)


def _stock(dice: Dice, faces: list[Typeface], fonts: list[Path], pictures: Sequence[np.ndarray], count: int) -> Stock:
    slogans = [typefaces.lettering(dice.choice(fonts), _slogan(dice), 30) for _ in range(count)]
    return Stock(faces, slogans, [_emblem(dice) for _ in range(count)], pictures)


def word(dice: Dice, length: int) -> str:
    """Letters that could be spoken, as on a personalised plate."""
    letters, vowel = [], dice.chance(0.3)
    for _ in range(length):
        letters.append(dice.choice("AEIOUAEIOY" if vowel else "BCDFGHJKLMNPRSTVWXZLMNRST"))
        vowel = dice.chance(0.15 if vowel else 0.7)
    return "".join(letters)


def _slogan(dice: Dice) -> str:
    words = [word(dice, dice.randint(3, 10)) for _ in range(dice.choice([1, 1, 1, 2, 2, 3]))]
    if dice.chance(0.15):
        words.append("".join(dice.choices(string.digits, k=dice.randint(2, 4))))
    return " ".join(words).title() if dice.chance(0.4) else " ".join(words)


def _emblem(dice: Dice) -> np.ndarray:
    """A star, a seal, a shield or a ragged shape that might be a state, a tree or a horse."""
    mask = np.zeros((64, 64), np.uint8)
    kind = dice.choice(["star", "seal", "shield", "ragged", "ragged", "ragged"])
    count = {"star": 10, "seal": 24}.get(kind, dice.randint(4, 28))
    radii = [{"star": 31 - 18 * (i % 2), "seal": 30}.get(kind, dice.uniform(8, 32)) for i in range(count)]
    angles = np.arange(count) * 2 * np.pi / count
    outline = 32 + np.stack([np.sin(angles), -np.cos(angles)], axis=1) * np.array(radii)[:, None]
    if kind == "shield":
        outline = np.array([[4, 2], [60, 2], [60, 40], [32, 63], [4, 40]])
    cv2.fillPoly(mask, [outline.astype(np.int32)], (255,), cv2.LINE_AA)
    if kind != "star" and dice.chance(0.6):
        mask[dice.clouds(64, 64, dice.randint(4, 14)) > dice.uniform(125, 160)] //= 4
    return mask
