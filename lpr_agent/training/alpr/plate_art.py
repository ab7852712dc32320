"""One synthetic plate, face on, and how to put it into a scene."""

import dataclasses

import cv2
import numpy as np

from lpr_agent.alpr.labels import plain
from lpr_agent.detection import geometry
from lpr_agent.detection.geometry import Box
from lpr_agent.dice import Colour, Dice
from lpr_agent.panels import texture
from lpr_agent.panels.layout import PLATE_BOTTOM, PLATE_TOP, TEXTURE_HEIGHT
from lpr_agent.training.alpr import registration, trim
from lpr_agent.training.alpr.canvas import Canvas
from lpr_agent.training.alpr.stock import LAYOUTS, Layout, Stock
from lpr_agent.training.alpr.typefaces import HEIGHT, Typeface

_COURSE_SHARE = 0.03
_PAPERS: list[Colour] = [trim.WHITE] * 8 + [
    (175, 175, 175),
    (240, 200, 40),
    (235, 165, 40),
    (225, 220, 180),
    (175, 205, 235),
]
_DARK_PAPERS: list[Colour] = [trim.BLACK, trim.BLACK, (20, 40, 130), (20, 70, 180), (20, 95, 55), (160, 25, 25)]
_INKS: list[Colour] = [
    (20, 30, 90),
    (20, 30, 90),
    (25, 50, 150),
    (25, 70, 170),
    (170, 30, 35),
    (115, 25, 40),
    (20, 90, 55),
]


@dataclasses.dataclass(frozen=True)
class PlateArt:
    image: np.ndarray  # RGBA
    corners: np.ndarray
    rows: tuple[str, ...]

    @property
    def aspect(self) -> float:
        width, height = geometry.size_of(self.corners)
        return width / height

    def covers(self, corners: np.ndarray) -> Box:
        """The box round the whole image when the plate's corners are at `corners`."""
        outline = geometry.outline_of(self.image)
        return geometry.box_of(cv2.perspectiveTransform(outline[None], geometry.homography(self.corners, corners))[0])

    def paste(self, scene: np.ndarray, corners: np.ndarray, tint: tuple[float, ...] = (1, 1, 1)) -> None:
        """Draws the plate and its frame over the scene, with the plate's corners at `corners`."""
        left, top, width, height = self.covers(corners)
        left, top, right, bottom = (max(int(value), 0) for value in (left, top, left + width + 2, top + height + 2))
        patch, corners = scene[top:bottom, left:right], corners - (left, top)
        if not patch.size:
            return
        before = np.array(self.image.shape[1::-1])
        shrink = min(1.15 * geometry.size_of(corners)[0] / geometry.size_of(self.corners)[0], 1.0)
        after = np.maximum(before * shrink, 2).astype(int)
        art = cv2.resize(self.image, after.tolist(), interpolation=cv2.INTER_AREA)
        art = cv2.multiply(art, np.array([*tint, 1.0]))
        size = patch.shape[1::-1]
        warped = cv2.warpPerspective(art, geometry.homography(self.corners * after / before, corners), size)
        # Clear pixels are black, so the colours already carry their opacity.
        clear = cv2.cvtColor(255 - warped[..., 3], cv2.COLOR_GRAY2RGB)
        patch[:] = cv2.add(cv2.multiply(patch, clear, scale=1 / 255), cv2.cvtColor(warped, cv2.COLOR_RGBA2RGB))


def draw_plate(dice: Dice, stock: Stock, layout: Layout | None = None) -> PlateArt:
    if not layout and dice.chance(_COURSE_SHARE):
        return _course_plate(dice)
    layout = layout or dice.choices(list(LAYOUTS.values()), [each.weight for each in LAYOUTS.values()])[0]
    has = {feature for feature, odds in layout.odds.items() if dice.chance(odds)}
    aspect = dice.uniform(*layout.aspect)
    height = round((24_000 / aspect) ** 0.5)
    canvas = Canvas(round(height * aspect), height, 18)
    paper, ink = _colours(dice, has)
    canvas.rectangle((0, 0, 1, 1), paper, dice.uniform(0, 9))
    if "picture" in has:
        trim.scenery(canvas, dice, stock, paper)
    rows = registration.invent_rows(dice, layout)
    top, bottom = _write(canvas, dice, stock, layout, rows, has, (paper, ink))
    if "banner" in has:
        canvas.rectangle((0, 0, 1, top - 0.1), dice.near(trim.BLUE, 25))
        trim.slogan(canvas, dice, stock, 0.03, top - 0.1, trim.WHITE)
    elif "header" in has:
        trim.slogan(canvas, dice, stock, 0.04, top - 0.01, ink if dice.chance(0.6) else dice.colour(0, 200))
    if "footer" in has:
        trim.slogan(canvas, dice, stock, bottom + 0.01, 0.97, ink if dice.chance(0.7) else dice.colour(0, 200))
    if "stickers" in has:
        trim.stickers(canvas, dice, stock, top, bottom)
    _weather(canvas, dice, ink)
    if "frame" in has:
        trim.frame(canvas, dice, stock, top * dice.uniform(0.1, 0.9), (1 - bottom) * dice.uniform(0.3, 1.05))
    elif "holder" in has:
        trim.frame(canvas, dice, stock, 0, 0)
    return PlateArt(np.asarray(canvas.image), geometry.corners_of(canvas.pixels((0, 0, 1, 1))), tuple(map(plain, rows)))


def _course_plate(dice: Dice) -> PlateArt:
    """The competition's plate, on its panel between two strips of blue car."""
    text, light = texture.random_plate(np.random.default_rng(dice.getrandbits(32))), dice.uniform(0.4, 1.0)
    width, height, side = 150, 200, 50
    panel = cv2.resize(texture.draw_panel(dice.randint(1, 8), text)[::3], (width, height), interpolation=cv2.INTER_AREA)
    car = dice.near(dice.choice([(0, 0, 102), (20, 20, 122), (99, 99, 201)]), 15)
    image = cv2.copyMakeBorder(
        cv2.convertScaleAbs(panel, alpha=light), 0, 0, side, side, cv2.BORDER_CONSTANT, value=car
    )
    top, bottom = (height * row / TEXTURE_HEIGHT for row in (PLATE_TOP, PLATE_BOTTOM))
    return PlateArt(
        cv2.cvtColor(image, cv2.COLOR_RGB2RGBA), geometry.corners_of((side, top, width, bottom - top)), (text,)
    )


def _colours(dice: Dice, has: set[str]) -> tuple[Colour, Colour]:
    if dice.chance(0.04):  # any two colours that can be told apart
        paper = dice.colour(40)
        return paper, max((dice.colour() for _ in range(6)), key=lambda ink: abs(sum(ink) - sum(paper)))
    if "dark" in has:
        return dice.near(dice.choice(_DARK_PAPERS), 20), dice.near(
            dice.choice([trim.WHITE, trim.WHITE, (235, 200, 70)]), 20
        )
    return dice.near(dice.choice(_PAPERS), 18), dice.near(
        dice.choice(_INKS) if "coloured_ink" in has else trim.BLACK, 24
    )


def _write(
    canvas: Canvas,
    dice: Dice,
    stock: Stock,
    layout: Layout,
    rows: list[str],
    has: set[str],
    colours: tuple[Colour, Colour],
) -> tuple[float, float]:
    """Paints the registration and any side bands, and returns the top and bottom of the text."""
    aspect, pitch, height = canvas.width / canvas.height, dice.uniform(*layout.pitch), dice.uniform(*layout.text_height)
    face = registration.choose_typeface(dice, stock, pitch)
    if "bare_ones" in has:  # Brazil's 1 and I are the same bar, told apart only by their place
        bar = np.full((HEIGHT, max(int(face.width * dice.uniform(0.18, 0.27)), 2)), 255, np.uint8)
        face = Typeface(face.glyphs | {"1": bar, "I": bar})
    gap = max(int(face.width * dice.uniform(0.1, 0.38)), 2)
    leading = dice.uniform(0.04, min(0.16, 0.94 - 2 * height)) if len(rows) == 2 else 0
    block = len(rows) * height + leading
    top = min(max(dice.uniform(*layout.text_centre) - block / 2, 0.03), 0.97 - block)
    edge = dice.uniform(0.01, 0.06)
    insets = trim.bands(canvas, dice, stock, len(rows)) if "band" in has else [(0.0, 0.0)] * len(rows)
    for index, symbols in enumerate(rows):
        row = registration.set_row(dice, symbols, face, gap, "even_pitch" in has)
        start, room = edge + insets[index][0], 1 - 2 * edge - sum(insets[index])
        width = min(row.ink.shape[1] / (face.width + gap) * pitch * height / aspect, room)
        left = start + (room - width) * (dice.random() if dice.chance(0.15) else 0.5)
        y = top + index * (height + leading)
        for mark, offset, share in row.emblems:
            trim.emblem(canvas, dice, stock, mark, (left + offset * width, y, share * width, height), colours[1])
        _emboss(canvas, dice, row.ink, (left, y, width, height), colours[1])
    return top, top + block


def _emboss(canvas: Canvas, dice: Dice, mask: np.ndarray, box: Box, ink: Colour) -> None:
    if dice.chance(0.55):
        across, down = dice.spread(2.2) / canvas.width, dice.spread(2.2) / canvas.height
        for side, colour in ((1, (0, 0, 0)), (-1, (255, 255, 255))):
            canvas.stamp(mask, (box[0] + side * across, box[1] + side * down, *box[2:]), colour, dice.uniform(0.2, 0.7))
    if dice.chance(0.2):  # worn paint
        wear = dice.clouds(mask.shape[1], mask.shape[0], dice.randint(6, 80))
        mask = cv2.multiply(mask, cv2.convertScaleAbs(wear, alpha=dice.uniform(1.5, 2.4)), scale=1 / 255)
    canvas.stamp(mask, box, ink)


def _weather(canvas: Canvas, dice: Dice, ink: Colour) -> None:
    if dice.chance(0.6):
        across = dice.uniform(0, 3) / canvas.width
        down = across * canvas.width / canvas.height
        rim = ink if dice.chance(0.6) else dice.near((130, 130, 130), 70)
        canvas.rectangle((across, down, 1 - 2 * across, 1 - 2 * down), rim, dice.uniform(3, 9), dice.randint(1, 3))
    if dice.chance(0.6):
        trim.bolts(canvas, dice, canvas.width / canvas.height)
    if dice.chance(0.3):
        trim.dirt(canvas, dice)


def posed(dice: Dice, centre: np.ndarray, width: float, aspect: float) -> np.ndarray:
    """The corners of a plate seen from some side: mostly nearly face on, now and then far from it."""
    daring = dice.choice([0.3, 0.3, 1.0, 1.0, 2.2])
    height = width / aspect / (1 - min(abs(dice.gauss(0, 0.17 * daring)), 0.55)) * dice.uniform(0.88, 1.05)
    corners = geometry.corners_of((-width / 2, -height / 2, width, height))
    corners[:, 1] *= 1 + corners[:, 0] / width * dice.spread(0.14 * daring)
    slope, lean = dice.gauss(0, 0.1 * daring), dice.gauss(0, 0.06 * daring)
    return (corners @ np.array([[1, slope], [lean - slope * dice.random(), 1]]) + centre).astype(np.float32)
