"""A plate's characters: chosen by a format, then set in a row with the marks between them."""

import dataclasses
import string

import cv2
import numpy as np

from lpr_agent.alpr.shapes import ALPHABET
from lpr_agent.dice import Dice
from lpr_agent.training.alpr.stock import Layout, Stock, word
from lpr_agent.training.alpr.typefaces import HEIGHT, Typeface

_CHOICES = {"L": string.ascii_uppercase, "D": string.digits, "A": ALPHABET + string.digits}
_MARK_WIDTHS = {
    "_": (0.3, 1.0),
    "-": (0.4, 0.8),
    ".": (0.3, 0.6),
    "*": (0.5, 1.1),
    ":": (0.5, 0.9),
    "^": (0.6, 1.2),
    "#": (1.2, 2.2),
}


@dataclasses.dataclass(frozen=True)
class Row:
    ink: np.ndarray
    emblems: list[tuple[str, float, float]]  # each mark that is not in ink, and its left and width as shares of the row


def invent_rows(dice: Dice, layout: Layout) -> list[str]:
    """The characters and marks of each row."""
    pattern = dice.choice(layout.formats)
    if pattern == "V":
        return [word(dice, dice.randint(3, 7)) + dice.choice(["", "", "", dice.choice(string.digits)])]
    if dice.chance(0.06):  # so that the layout is a hint and never a rule
        pattern = pattern.replace("L", "A").replace("D", "A")
    symbols = ""
    for slot in pattern:
        options = _CHOICES.get(slot, slot)
        repeat = symbols and symbols[-1] in options and dice.chance(0.05)  # doubles are what CTC finds hardest
        symbols += symbols[-1] if repeat else dice.choice(options)
    return symbols.split("/")


def choose_typeface(dice: Dice, stock: Stock, pitch: float) -> Typeface:
    """Usually one that needs little stretching."""
    return min(dice.choices(stock.typefaces, k=2), key=lambda face: abs(face.width / HEIGHT - 0.8 * pitch))


def set_row(dice: Dice, symbols: str, face: Typeface, gap: int, even_pitch: bool) -> Row:
    pitch = face.width + gap
    pieces, places, left = [], [], 0
    for symbol in symbols:
        if symbol in face.glyphs:
            glyph = face.glyphs[symbol]
            if even_pitch and glyph.shape[1] > 1.08 * face.width:
                glyph = cv2.resize(glyph, (int(1.08 * face.width), HEIGHT), interpolation=cv2.INTER_AREA)
            width = max(pitch, glyph.shape[1] + 1) if even_pitch else glyph.shape[1] + gap
        else:
            width = int(pitch * dice.uniform(*_MARK_WIDTHS[symbol]))
            glyph = _mark(dice, symbol, face, max(width - gap, 4))
            width = max(width, glyph.shape[1])
            if symbol in "*:#":
                places.append((symbol, left + gap / 3, width - 2 * gap / 3))
        before = (width - glyph.shape[1]) // 2
        pieces.append(cv2.copyMakeBorder(glyph, 0, 0, before, width - glyph.shape[1] - before, cv2.BORDER_CONSTANT))
        left += width
    ink = np.hstack(pieces)
    if dice.chance(0.3):
        kernel = np.ones((dice.randint(1, 3), dice.randint(1, 3)), np.uint8)
        ink = cv2.dilate(ink, kernel) if dice.chance(0.5) else cv2.erode(ink, kernel)
    return Row(ink, [(symbol, start / left, width / left) for symbol, start, width in places])


def _mark(dice: Dice, symbol: str, face: Typeface, width: int) -> np.ndarray:
    mask = np.zeros((HEIGHT, width), np.uint8)
    middle, half = HEIGHT // 2 + dice.randint(-3, 3), dice.randint(3, 5)
    if symbol == "-":
        mask[middle - half : middle + half] = 255
    elif symbol == ".":
        mask[middle - half : middle + half, max(width // 2 - half, 0) : width // 2 + half] = 255
    elif symbol == "^":
        count = dice.choice([2, 2, 3])
        step = HEIGHT // count
        for index, letter in enumerate(dice.choices(string.ascii_uppercase, k=count)):
            small = cv2.resize(face.glyphs[letter], (width, step - 4), interpolation=cv2.INTER_AREA)
            mask[index * step + 2 : (index + 1) * step - 2] = small
    return mask
