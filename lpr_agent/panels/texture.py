"""Draws the texture of a car's panel: the bay's label above the plate."""

import re
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lpr_agent.errors import LprError
from lpr_agent.panels import layout
from lpr_agent.resources import share_dir

PLATE_GREY = (216, 217, 221)
INK_BLUE = (0, 0, 255)
SLOGAN = "Wonderful Parking Patrol"


def random_plate(rng: np.random.Generator) -> str:
    """Two uniform letters and a number from 00 to 99."""
    first, second = rng.integers(len(layout.LETTERS), size=2)
    return f"{layout.LETTERS[first]}{layout.LETTERS[second]}{rng.integers(100):02d}"


def draw_panel(bay: int, text: str) -> np.ndarray:
    """The RGB texture, 1800 rows by 600 columns, of the panel in bay 0 to 9 with a plate such as AB12."""
    if bay not in range(10):
        raise LprError(f"a panel's bay must be from 0 to 9, not {bay}")
    if not re.fullmatch("[A-Z]{2}[0-9]{2}", text):
        raise LprError(f"a plate must be two capital letters and two digits, not {text!r}")
    panel = _blank_panel().copy()
    pen = ImageDraw.Draw(panel)
    left, top = layout.TEXT_ORIGIN
    for slot, character in zip(layout.TEXT_SLOTS, text, strict=True):
        pen.text((left + slot * layout.TEXT_PITCH, top), character, INK_BLUE, _font(200))
    pixels = np.array(panel)
    cv2.putText(pixels, f"P{bay}", layout.LABEL_ORIGIN, cv2.FONT_HERSHEY_PLAIN, 28, (0, 0, 0), 30, cv2.LINE_AA)
    return pixels


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(share_dir() / "models" / "fonts" / "UbuntuMono-R.ttf"), size)


@cache
def _blank_panel() -> Image.Image:
    panel = Image.new("RGB", (layout.TEXTURE_WIDTH, layout.TEXTURE_HEIGHT), "white")
    pen = ImageDraw.Draw(panel)
    pen.rectangle((0, layout.PLATE_TOP, layout.TEXTURE_WIDTH, layout.PLATE_BOTTOM - 1), PLATE_GREY)
    pen.text((300, 1306), SLOGAN, (45, 105, 200), _font(40), anchor="mm")
    for x in (130, 470):
        for y in (1273, 1526):
            pen.rounded_rectangle((x - 13, y - 7, x + 13, y + 7), 7, (125, 122, 125))
    _draw_emblem(pen)
    return panel


def _draw_emblem(pen: ImageDraw.ImageDraw) -> None:
    """A slanted flag of three bands."""
    for band, colour in enumerate([(150, 85, 105), (75, 95, 165), (160, 145, 95)]):
        top, left = 1378 + 17 * band, 263 - 4 * band
        pen.polygon([(left, top), (left + 84, top), (left + 80, top + 17), (left - 4, top + 17)], colour)
