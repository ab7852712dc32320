"""Things that look a little like plates and are not: signs, shop fronts, badges, grilles and windows."""

import itertools

import cv2
import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.dice import Dice
from lpr_agent.training.alpr import trim
from lpr_agent.training.alpr.canvas import Canvas
from lpr_agent.training.alpr.plate_art import PlateArt
from lpr_agent.training.alpr.stock import Stock


def draw_clutter(dice: Dice, stock: Stock) -> PlateArt:
    kind = dice.choice(["lettering", "lettering", "sign", "sign", "grid", "grid", "windows", "windows", "board"])
    aspect = dice.log_uniform(0.7, 5)
    height = round((16_000 / aspect) ** 0.5)
    canvas = Canvas(round(height * aspect), height, 2)
    dark, light = dice.near(trim.BLACK, 40), dice.near(trim.WHITE, 40)
    paper, ink = dice.choice([(light, dark), (dark, light), (dice.colour(), light), (light, dice.colour())])
    if kind != "lettering":
        canvas.rectangle((0, 0, 1, 1), paper, dice.uniform(0, 12))
    if kind == "lettering":
        canvas.caption(dice.choice(stock.slogans), (0.5, 0.5), min(0.9, aspect / 5), 1.0, ink)
    elif kind == "sign":
        lines = dice.randint(2, 6)
        for line in range(lines):
            centre = (0.5 + dice.spread(0.05), (line + 0.6) / (lines + 0.2))
            canvas.caption(dice.choice(stock.slogans), centre, dice.uniform(0.4, 0.75) / max(lines, 3), 0.88, ink)
    elif kind == "grid":
        _grid(canvas, dice, ink)
    elif kind == "windows":
        _windows(canvas, dice, paper, ink)
    elif dice.chance(0.5):
        canvas.stamp(dice.choice(stock.emblems), (0.2, 0.15, 0.6, 0.7), ink)
    elif dice.chance(0.6):  # the rest stay blank, like a lamp or a reflector
        canvas.cover(cv2.convertScaleAbs(stock.picture(dice, canvas.width, canvas.height), alpha=dice.uniform(1, 2)))
        canvas.rectangle((0, 0, 1, 1), paper, 3, dice.randint(2, 8))
    return PlateArt(np.asarray(canvas.image), geometry.corners_of(canvas.pixels((0, 0, 1, 1))), ())


def _grid(canvas: Canvas, dice: Dice, ink: tuple[int, int, int]) -> None:
    columns, rows = dice.randint(1, 16), dice.choice([1, 1, 2, 3, 5, 8])
    across, down = dice.uniform(0.3, 0.9), dice.uniform(0.4, 0.95)
    for column in range(columns):
        for row in range(rows):
            box = ((column + (1 - across) / 2) / columns, (row + (1 - down) / 2) / rows, across / columns, down / rows)
            canvas.rectangle(box, dice.near(ink, 25))


def _windows(canvas: Canvas, dice: Dice, frame: tuple[int, int, int], glass: tuple[int, int, int]) -> None:
    count, panes, bar = dice.randint(2, 10), (dice.randint(1, 3), dice.randint(1, 4)), dice.uniform(0.05, 0.3)
    across, down = dice.uniform(0.5, 0.95) / count, dice.uniform(0.5, 0.9)
    for window in range(count):
        left, top = (window + 0.5) / count - across / 2, (1 - down) / 2
        for column, row in itertools.product(*map(range, panes)):
            width, height = across / panes[0], down / panes[1]
            pane = (left + column * width, top + row * height, width * (1 - bar), height * (1 - bar / 2))
            canvas.rectangle(pane, dice.near(frame if dice.chance(0.08) else glass, 40))
