"""Scenes for the ALPR's tests, drawn in a font that the networks never saw."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lpr_agent.alpr import Alpr, AlprSettings
from lpr_agent.training.alpr.typefaces import HELD_OUT_FONTS


@cache
def alpr(**settings) -> Alpr:
    return Alpr(AlprSettings(**settings))


@cache
def plate(text: str) -> np.ndarray:
    """A European plate; "/" starts a second row."""
    rows = text.split("/")
    width, height = (520, 112) if len(rows) == 1 else (300, 210)
    image = Image.new("RGB", (width, height), (232, 232, 226))
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(HELD_OUT_FONTS / "RobotoCondensed-Medium.ttf", 104)
    pen.rectangle((0, 0, 42, 108), (15, 55, 165))
    pen.rectangle((0, 0, width - 1, height - 1), outline=(20, 20, 20), width=4)
    for index, row in enumerate(rows):
        pen.text((width / 2 + (0 if index else 22), 57 + 98 * index), row, (20, 20, 20), font, anchor="mm")
    return np.asarray(image)


def box(text: str, x: int, y: int, width: int) -> tuple[int, int, int, int]:
    return x, y, width, round(width * plate(text).shape[0] / plate(text).shape[1])


def street(*cars: tuple[str, int, int, int], size: tuple[int, int] = (640, 480)) -> np.ndarray:
    """Each car is its plate's text, left, top and width."""
    blotches = np.random.default_rng(0).integers(70, 150, (6, 8, 3), np.uint8)
    scene = Image.fromarray(cv2.resize(blotches, size, interpolation=cv2.INTER_CUBIC))
    pen = ImageDraw.Draw(scene)
    for car in cars:
        x, y, width, height = box(*car)
        pen.rounded_rectangle((x - width, y - width, x + 2 * width, y + height + width // 3), width // 4, (40, 45, 60))
        for lamp in (x - 0.9 * width, x + 1.4 * width):
            pen.rectangle((lamp, y - 0.3 * width, lamp + 0.5 * width, y), (170, 25, 25))
        scene.paste(Image.fromarray(plate(car[0])).resize((width, height), Image.Resampling.LANCZOS), (x, y))
    return np.array(scene)


def drive_by(text: str, frames: int = 12) -> list[np.ndarray]:
    """A car that enters on the left and leaves on the right, partly out of view at both ends."""
    return [street((text, round(x), 150, 130), size=(480, 270)) for x in np.linspace(-70, 420, frames)]
