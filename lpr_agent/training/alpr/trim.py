"""Everything on and round a plate that is not its registration, and that the reader must learn to pass over."""

import cv2
import numpy as np

from lpr_agent.detection.geometry import Box
from lpr_agent.dice import Colour, Dice
from lpr_agent.training.alpr.canvas import Canvas
from lpr_agent.training.alpr.stock import Stock

BLUE: Colour = (15, 55, 165)
WHITE: Colour = (235, 235, 235)
BLACK: Colour = (22, 22, 22)


def scenery(canvas: Canvas, dice: Dice, stock: Stock, paper: Colour) -> None:
    """A faded picture, sky, skyline or watermark behind the text."""
    width, height = canvas.width, canvas.height
    plain = cv2.resize(np.array([[paper]], np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
    if dice.chance(0.5):
        picture = stock.picture(dice, width, height)
    else:
        stripes = [[paper if dice.chance(0.4) else dice.colour(40)] for _ in range(dice.randint(2, 6))]
        picture = cv2.resize(np.array(stripes, np.uint8), (width, height))
    strength = dice.uniform(0.12, 0.55)
    canvas.cover(cv2.addWeighted(picture, strength, plain, 1 - strength, 0))
    if dice.chance(0.4):
        skyline = np.arange(64)[:, None] > dice.clouds(128, 1, dice.randint(2, 20)) * 0.25
        depth = dice.uniform(0.15, 0.6)
        mask, top = (skyline, 1 - depth) if dice.chance(0.6) else (~skyline, 0)
        canvas.stamp(mask.astype(np.uint8) * 255, (0, top, 1, depth), dice.colour(), dice.uniform(0.2, 0.9 - depth / 2))
    for _ in range(dice.choice([0, 1, 1, 2])):
        across, down = dice.uniform(0.12, 0.45), dice.uniform(0.4, 0.9)
        left = dice.choice([0.5 - across / 2, dice.uniform(0, 1 - across)])
        box = (left, dice.uniform(0, 1 - down), across, down)
        canvas.stamp(dice.choice(stock.emblems), box, dice.colour(30), dice.uniform(0.2, 0.85))


def emblem(canvas: Canvas, dice: Dice, stock: Stock, mark: str, box: Box, ink: Colour) -> None:
    """Fills the place that a row keeps for "*", "#" or ":"."""
    left, top, width, height = box
    centres = (0.25, 0.75) if mark == ":" else (0.5 + dice.spread(0.12),)
    size = height * dice.uniform(*{":": (0.3, 0.46), "*": (0.25, 0.85), "#": (0.7, 1.25)}[mark])
    for centre in centres:
        place = (left, top + centre * height - size / 2, width, size)
        backing = dice.choice([None, None, None, "seal", "sticker"])
        if backing:
            radius = canvas.width if backing == "seal" else 1
            canvas.rectangle(place, dice.colour(), radius)
            canvas.rectangle(place, ink if dice.chance(0.5) else dice.colour(), radius, dice.randint(0, 4))
            place = (left + 0.15 * width, place[1] + 0.15 * size, 0.7 * width, 0.7 * size)
        for layer in range(dice.randint(1, 3)):
            colour = ink if layer == 0 and dice.chance(0.5) else dice.colour()
            canvas.stamp(dice.choice(stock.emblems), place, colour)
        if mark == "#" and dice.chance(0.3):
            for line in range(dice.randint(1, 3)):
                middle = (left + width / 2, place[1] + place[3] * (0.85 - 0.3 * line))
                canvas.caption(dice.choice(stock.slogans), middle, 0.22 * size, width, dice.choice([ink, WHITE]))


def bands(canvas: Canvas, dice: Dice, stock: Stock, rows: int) -> list[tuple[float, float]]:
    """Paints strips at the sides, and returns the width that they take from the left and right of each row."""
    width = dice.uniform(0.34, 0.48) * canvas.height / canvas.width / rows
    first, last = dice.choice([(0, 1), (0, 1), (0, 1), (1, 2), (0, 2)]) if rows == 2 else (0, 1)
    far = width if dice.chance(0.15) else 0.0
    for left in (0.005, 0.995 - width) if far else (0.005,):
        _band(canvas, dice, stock, (left, 0.02 + 0.96 * first / rows, width, 0.96 * (last - first) / rows))
    return [(width, far) if first <= row < last else (0.0, 0.0) for row in range(rows)]


def _band(canvas: Canvas, dice: Dice, stock: Stock, box: Box) -> None:
    """The EU's blue strip, with its stars and country code."""
    left, top, width, height = box
    canvas.rectangle(box, dice.near(BLUE, 45) if dice.chance(0.92) else dice.colour())
    stars = (left + 0.15 * width, top + 0.12 * height, 0.7 * width, 0.35 * height)
    canvas.stamp(dice.choice(stock.emblems), stars, (230, 210, 60), dice.uniform(0.2, 0.8))
    face = dice.choice(stock.typefaces)
    code = np.hstack([face.glyphs[letter] for letter in dice.choices("ABCDEFGHIKLNOPRSZ", k=dice.randint(1, 2))])
    canvas.caption(code, (left + width / 2, top + 0.75 * height), height * dice.uniform(0.18, 0.3), 0.75 * width, WHITE)


def slogan(canvas: Canvas, dice: Dice, stock: Stock, top: float, bottom: float, colour: Colour) -> None:
    room = bottom - top
    if room > 0.06:
        height = min(room * dice.uniform(0.45, 0.95), 0.24)
        centre = (0.5 + dice.spread(0.06), top + height / 2 + (room - height) * dice.uniform(0.2, 0.9))
        canvas.caption(dice.choice(stock.slogans), centre, height, dice.uniform(0.4, 0.85), colour)


def stickers(canvas: Canvas, dice: Dice, stock: Stock, text_top: float, text_bottom: float) -> None:
    for _ in range(dice.randint(1, 3)):
        width, height = dice.uniform(0.09, 0.16), dice.uniform(0.12, 0.2)
        left = dice.choice([dice.uniform(0.02, 0.07), dice.uniform(0.93, 0.98) - width])
        top = dice.choice([min(0.06, text_top - height), min(0.06, text_top - height), max(0.95 - height, text_bottom)])
        canvas.rectangle((left, top, width, height), dice.colour(40))
        glyphs = dice.choice(stock.typefaces).glyphs
        date = np.hstack([glyphs[symbol] for symbol in dice.choices("0123456789AMNP", k=dice.randint(1, 3))])
        canvas.caption(
            date, (left + width / 2, top + height / 2), 0.7 * height, 0.85 * width, dice.choice([WHITE, BLACK])
        )


def bolts(canvas: Canvas, dice: Dice, aspect: float) -> None:
    inset, level = dice.uniform(0.15, 0.3), dice.uniform(0.08, 0.14)
    levels = [dice.uniform(0.3, 0.6)] if aspect > 4 else dice.choice([[level], [level, 1 - level]])
    colour, radius = (
        dice.near(dice.choice([BLACK, (120, 120, 120), WHITE]), 30),
        dice.uniform(1.5, 3 if aspect > 4 else 4.5),
    )
    for x in (inset, 1 - inset):
        for y in levels:
            canvas.disc(x, y, radius, colour)


def frame(canvas: Canvas, dice: Dice, stock: Stock, above: float, below: float) -> None:
    """A dealer's frame or holder, which reaches `above` and `below` into the plate and carries its own lettering."""
    colour = dice.near(dice.choice([BLACK, BLACK, BLACK, (150, 150, 150), WHITE]), 25)
    lettering = dice.near(WHITE if sum(colour) < 330 else BLACK, 30)
    line = dice.randint(4, 10)
    across, down = line * dice.uniform(0.4, 1) / canvas.width, line * dice.uniform(0.4, 1) / canvas.height
    canvas.rectangle((-across, -down, 1 + 2 * across, 1 + 2 * down), colour, dice.uniform(2, 14), line)
    lip = dice.uniform(0.03, 0.9 * canvas.margin / canvas.height)
    for top, height in ((-down, down + above), (1 - below, below + lip)):
        if height > 0.1 and dice.chance(0.8):
            inset = dice.choice([0, 0, dice.uniform(0.1, 0.25)])
            canvas.rectangle((inset, top, 1 - 2 * inset, height), colour, 3)
            if dice.chance(0.8):
                canvas.caption(
                    dice.choice(stock.slogans), (0.5, top + height / 2), 0.7 * height, 0.9 - 2 * inset, lettering
                )


def dirt(canvas: Canvas, dice: Dice) -> None:
    clouds = dice.clouds(96, 48, dice.randint(3, 40))
    stains = (4 * (clouds - dice.uniform(110, 170))).clip(0, 255).astype(np.uint8)
    canvas.stamp(stains, (0, 0, 1, 1), dice.near((105, 92, 75), 60), dice.uniform(0.15, 0.7))
