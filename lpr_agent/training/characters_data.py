"""Generates labelled character crops by drawing panels, photographing them and cutting them as the reader does."""

from functools import cache

import cv2
import numpy as np

from lpr_agent.dice import Dice
from lpr_agent.panels import crops, layout
from lpr_agent.panels.texture import PLATE_GREY, draw_panel, random_plate
from lpr_agent.panels.warp import PANEL_CORNERS, rectify, to_frame
from lpr_agent.training.characters_camera import expose, log_uniform, project, random_corners

SMALL_SIZE = (150, 225)  # finer than a rectified panel, and 32 times cheaper than the texture
PLATE_ROWS = slice(166, 191)
SLOGAN_AREA = (slice(160, 166), slice(14, 136))
EMBLEM_AREA = (slice(171, 180), slice(63, 87))
BAY_SLOT = 5
# Left, top, right and bottom of the ink in the small texture: the plate's five slots, then the bay's digit.
INK_BOXES = [*((15 + 25 * slot, 168, 34 + 25 * slot, 184) for slot in range(5)), (88, 94, 137, 130)]

Example = tuple[np.ndarray, int]


def generate(panels: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """About four crops for each panel, as uint8, and their classes."""
    images = np.empty((6 * panels, crops.CROP_HEIGHT, crops.CROP_WIDTH, 3), np.uint8)
    labels: list[int] = []
    dice = Dice(int(rng.integers(2**32)))
    for _ in range(panels):
        for image, label in _examples(rng, dice):
            images[len(labels)] = image
            labels.append(label)
    return images[: len(labels)], np.array(labels, np.int32)


def _examples(rng: np.random.Generator, dice: Dice) -> list[Example]:
    bay, text = int(rng.integers(10)), random_plate(rng)
    texture = _varied_texture(rng, bay, text)
    classes = {slot: crops.ALPHABET.index(character) for slot, character in zip(layout.TEXT_SLOTS, text, strict=True)}
    if rng.random() < 0.3:  # the large digit is soon learnt
        classes[BAY_SLOT] = crops.ALPHABET.index(str(bay))
    if rng.random() < 0.03:
        classes[2] = crops.UNREADABLE
    error = _corner_error(rng)
    mishap = rng.random()
    if mishap < 0.12:
        classes = _occlude(rng, texture, classes)
    elif mishap < 0.15:
        error = np.array([rng.uniform(7, 9), 0] if rng.random() < 0.5 else [rng.uniform(-9, 9), rng.uniform(6, 24)])
        error *= rng.choice([-1, 1])
        classes = dict.fromkeys(layout.TEXT_SLOTS, crops.UNREADABLE)
    elif mishap < 0.17:
        texture = _clutter(rng, SMALL_SIZE)
        classes = dict.fromkeys(classes, crops.UNREADABLE)
    corners = random_corners(rng, log_uniform(rng, 30, 80) if rng.random() < 0.6 else log_uniform(rng, 45, 170))
    panel = rectify(expose(rng, dice, project(rng, texture, corners)), to_frame(PANEL_CORNERS + error, corners))
    cut = [*(panel[crops.PLATE_ROWS, columns] for columns in crops.SLOT_COLUMNS), crops.bay_crop(panel)]
    return [(cut[slot], label) for slot, label in classes.items()]


def _corner_error(rng: np.random.Generator) -> np.ndarray:
    """How far extraction misplaces each corner, in rectified pixels."""
    spread = 1.7 if rng.random() < 0.25 else 0.7
    left, right = rng.normal(0, spread, 2)
    across = np.array([left, right, right, left]) + rng.normal(0, 0.4 * spread, 4)
    down = rng.normal(0, 0.5 * spread) + rng.normal(0, spread, 4) * [2, 2, 0.6, 0.6]
    return np.clip(np.column_stack([across, down]), [-4, -6], [4, 6])


@cache
def _small_texture(bay: int, text: str) -> np.ndarray:
    return cv2.resize(draw_panel(bay, text), SMALL_SIZE, interpolation=cv2.INTER_AREA)


def _varied_texture(rng: np.random.Generator, bay: int, text: str) -> np.ndarray:
    """The panel, assembled from cached parts. Its decoration varies, since other courses have other art."""
    texture = _small_texture(bay, "AA00").copy()
    for slot, character in zip(layout.TEXT_SLOTS, text, strict=True):
        donor = _small_texture(0, f"{character * 2}00" if character.isalpha() else f"AA{character * 2}")
        area = (PLATE_ROWS, slice(12 + 25 * slot, 37 + 25 * slot))
        texture[area] = donor[area]
    if rng.random() < 0.6:
        for area, colour in ((SLOGAN_AREA, (70, 130, 215)), (EMBLEM_AREA, rng.uniform(70, 150, 3))):
            rows, columns = texture[area].shape[:2]
            cover = cv2.resize(rng.random((3, columns // 2)), (columns, rows))[..., None] * rng.uniform(0.2, 1.4)
            texture[area] = PLATE_GREY + np.minimum(cover, 1) * np.subtract(colour, PLATE_GREY)
    if rng.random() < 0.3:  # filtering in linear light thins dark strokes
        texture = cv2.LUT(texture, (255 * np.linspace(0, 1, 256) ** log_uniform(rng, 0.6, 1.4)).astype(np.uint8))
    return texture


def _occlude(rng: np.random.Generator, texture: np.ndarray, classes: dict[int, int]) -> dict[int, int]:
    """Hides part of the texture. Returns the classes of the characters that are plainly whole or plainly not."""
    width, height = SMALL_SIZE
    left = int(rng.integers(-40, width - 5))
    right = max(left, 0) + int(log_uniform(rng, 5, 100))
    top = int(rng.choice([0, int(rng.integers(90, 180))]))
    before = texture.copy()
    area = texture[top:height, max(left, 0) : right]
    kind = rng.random()
    if kind < 0.15 and left > 0:  # beyond the frame's edge, where the warp repeats the last pixel
        area[:] = area[:, :1].copy()
    elif kind < 0.3:
        area[:] = area[:, -1:].copy()
    else:
        area[:] = _clutter(rng, area.shape[1::-1])
    change = cv2.absdiff(before, texture).max(axis=2)
    kept = {}
    for slot, label in classes.items():
        ink_left, ink_top, ink_right, ink_bottom = INK_BOXES[slot]
        across = max(min(right, ink_right) - max(left, ink_left), 0) / (ink_right - ink_left)
        hidden = across * np.clip((ink_bottom - top) / (ink_bottom - ink_top), 0, 1)
        shows = change[ink_top:ink_bottom, ink_left:ink_right].mean() > 12  # grey over grey cannot be seen
        if hidden == 0 or (hidden > 0.15 and shows):
            kept[slot] = crops.UNREADABLE if hidden else label
    return kept


def _clutter(rng: np.random.Generator, size: tuple[int, ...]) -> np.ndarray:
    """Patches of grey or of colour, from flat to busy."""
    cells = (int(log_uniform(rng, 1, 40)), int(log_uniform(rng, 1, 30)))
    shade = rng.uniform(0, 255) + rng.normal(0, log_uniform(rng, 2, 70), (*cells, 1))
    tint = (rng.normal(0, 1, 3) + rng.normal(0, 0.5, (*cells, 3))) * log_uniform(rng, 1, 80)
    patches = np.clip(shade + tint, 0, 255).astype(np.uint8)
    return cv2.resize(patches, size, interpolation=cv2.INTER_NEAREST if rng.random() < 0.5 else cv2.INTER_LINEAR)
