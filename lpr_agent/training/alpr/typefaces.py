"""Typefaces as one mask a character: taken from font files, or drawn in the manner of plate dies."""

import dataclasses
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import yaml
from PIL import Image, ImageDraw, ImageFont

from lpr_agent.alpr.shapes import ALPHABET
from lpr_agent.dice import Dice
from lpr_agent.errors import LprError
from lpr_agent.media import Folder

HEIGHT = 64
PLATE_FONTS = Path(__file__).parent / "fonts" / "plates"
HELD_OUT_FONTS = Path(__file__).parent / "fonts" / "held_out"  # for measuring; never trained on


@dataclasses.dataclass(frozen=True)
class Typeface:
    glyphs: dict[str, np.ndarray]  # each cut to its ink and HEIGHT tall

    @property
    def width(self) -> int:
        return int(self.glyphs["H"].shape[1])


def font_files(folders: Iterable[Path]) -> list[Path]:
    files = []
    for folder in folders:
        found = [path for path in Folder(folder).files() if path.suffix.lower() in (".otf", ".ttf")]
        if not found:
            raise LprError(f"{folder} holds no .ttf or .otf font")
        files += found
    return files


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(path), size)


def lettering(path: Path, text: str, size: int) -> np.ndarray:
    """The text's mask, cut to its ink."""
    font = _font(path, size)
    canvas = Image.new("L", (int(font.getlength(text)) + 2 * size, 3 * size))
    ImageDraw.Draw(canvas).text((size, size), text, 255, font)
    return np.asarray(canvas.crop(canvas.getbbox()))


def _fitted(mask: np.ndarray) -> np.ndarray:
    left, top, width, height = cv2.boundingRect(mask)
    ink = mask[top : top + height, left : left + width]
    return cv2.resize(ink, (max(round(width * HEIGHT / height), 2), HEIGHT), interpolation=cv2.INTER_AREA)


def from_font(path: Path, plain_zero: bool = False) -> Typeface:
    """With plain_zero the O stands in for a zero that may be slashed, as few plates' are."""
    glyphs = {character: _fitted(lettering(path, character, 128)) for character in ALPHABET}
    if plain_zero:
        glyphs["0"] = cv2.resize(glyphs["O"], glyphs["0"].shape[::-1], interpolation=cv2.INTER_AREA)
    return Typeface(glyphs)


@cache
def _skeletons() -> dict[str, list[str]]:
    return dict(yaml.safe_load((Path(__file__).parent / "strokes.yaml").read_text()))


def invented(dice: Dice) -> Typeface:
    """Real plate dies are not free fonts, but nearly all are even strokes round a boxy skeleton."""
    height = 2 * HEIGHT
    width, pen = height * dice.uniform(0.3, 0.55), 2 * int(height * dice.uniform(0.048, 0.095)) + 1
    radius = width * dice.choice([dice.uniform(0.15, 0.5), dice.uniform(0.35, 0.75)])
    arc = np.linspace(0, np.pi / 2, 2 if dice.chance(0.08) else 8)[:, None]  # two points make a chamfer
    reach = np.abs(np.linspace(-1, 1, pen)) ** dice.uniform(2, 5)
    nib = (reach[:, None] + reach <= 1.05).astype(np.uint8)
    broad = dice.choice([1.0, 1.0, dice.uniform(1, 1.3)])
    glyphs = {}
    for character, variants in _skeletons().items():
        canvas = np.zeros((2 * height, 2 * height), np.uint8)
        scale = np.array([width * dice.uniform(0.95, 1.05) * (broad if character in "MW" else 1), height]) / 10
        waist = dice.spread(0.45)
        for stroke in dice.choice(variants).split(";"):
            words = stroke.split()
            points = np.array([[float(number) for number in word.rstrip("rs").split(",")] for word in words])
            points[:, 1] += waist * np.sin(points[:, 1] * np.pi / 10)
            radii = [radius * {"r": 1, "s": 0.4}.get(word[-1], 0) for word in words]
            path = _rounded(points * scale, radii, arc) + HEIGHT
            cv2.polylines(canvas, [path.round().astype(np.int32)], False, (255,))
        glyphs[character] = _fitted(cv2.dilate(canvas, nib))
    return Typeface(glyphs)


def _rounded(points: np.ndarray, radii: list[float], arc: np.ndarray) -> np.ndarray:
    path = []
    for index, corner in enumerate(points):
        if not radii[index]:
            path.append(corner[None])
            continue
        arms = []
        for neighbour in (index - 1, index + 1):
            arm = points[neighbour] - corner
            arms.append(arm * min(radii[index] / np.hypot(*arm), 0.5 if radii[neighbour] else 1.0))
        path.append(corner + arms[0] * (1 - np.sin(arc)) + arms[1] * (1 - np.cos(arc)))
    return np.concatenate(path)
