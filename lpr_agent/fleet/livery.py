"""Paints a vehicle's side, and the strip that runs from its tail over its roof to its nose."""

import random

import cv2
import numpy as np

from lpr_agent.fleet.designs import BODIES, Design

SIDE_SCALE, STRIP_SCALE = 120.0, 60.0  # pixels a metre
_BLACK, _CARGO, _TAIL_LAMP, _HEAD_LAMP = (16, 16, 18), (222, 222, 216), (170, 20, 20), (228, 230, 220)
_SHIFT = 3  # bits of a pixel


class _Sheet:
    """A picture that is painted in metres, with the second axis pointing up."""

    def __init__(self, size: tuple[float, float], scale: float, colour: tuple[float, ...]) -> None:
        self._scale, self._top = scale, size[1]
        self.picture = np.empty((int(size[1] * scale) + 1, int(size[0] * scale) + 1, len(colour)), np.uint8)
        cv2.rectangle(self.picture, (0, 0), self.picture.shape[1::-1], colour, -1)

    def shape(self, points: np.ndarray | list, colour: tuple[float, ...]) -> None:
        pixels = (np.multiply(points, (1, -1)) + np.array([0, self._top])) * self._scale - 0.5
        cv2.fillPoly(self.picture, [np.rint(pixels * 2**_SHIFT).astype(np.int32)], colour, cv2.LINE_AA, _SHIFT)

    def patch(self, x: tuple[float, float], y: tuple[float, float], colour: tuple[float, ...], lean: float = 0) -> None:
        self.shape([(x[0], y[0]), (x[1], y[0]), (x[1] + lean, y[1]), (x[0] + lean, y[1])], colour)

    def oval(self, centre: tuple[float, float], radii: tuple[float, float], colour: tuple[float, ...]) -> None:
        angles = np.linspace(0, 2 * np.pi, 28)
        self.shape(np.column_stack([np.cos(angles), np.sin(angles)]) * radii + centre, colour)


def _shade(colour: tuple[float, ...], gain: float) -> tuple[float, ...]:
    return tuple(gain * value for value in colour)


def paint_side(design: Design) -> np.ndarray:
    """With the nose to the right, the roof at the top and the ground at the bottom."""
    trim, kind = random.Random(design.trim), BODIES[design.body]
    length, height, belt, sill = design.length, design.height, design.belt, design.clearance
    sheet = _Sheet((length, height), SIDE_SCALE, design.paint)
    if cargo := kind.get("cargo", 0) * length:
        sheet.patch((0, cargo), (0, height), trim.choice([_CARGO, design.paint]))
        sheet.patch((0, cargo + 0.1), (0, design.wheel + 0.1), _shade(_BLACK, 2))
        sheet.patch((cargo, cargo + 0.1), (0, height), _BLACK)
    _curve_panels(sheet.picture, trim, design)
    if trim.random() < 0.4:
        sheet.patch((0, length), (0, sill + trim.uniform(0.06, 0.2)), _shade(_BLACK, trim.uniform(1.5, 4)))
    back, front = (share * length for share in kind["glass"])
    seams = np.linspace(max(back, design.axles[0] + 0.25), front - 0.1, kind["doors"] + 1)
    for seam in seams:
        sheet.patch((seam, seam + 0.004), (sill + 0.08, belt), _shade(design.paint, 0.5), trim.uniform(-0.08, 0.02))
    for seam in seams[:-1]:
        sheet.oval((seam + 0.2, belt - 0.13), (0.09, 0.018), _shade(design.paint, trim.choice([0.4, 0.7, 1.3])))
    _glaze(sheet, trim, design, (back, front), seams[:-1])
    sheet.oval((front - 0.3, belt + 0.06), (0.09, 0.06), trim.choice([_BLACK, _shade(design.paint, 0.85)]))
    tail, nose = design.outline[1, 1], design.outline[-2, 1]
    sheet.oval((0, tail + 0.15), (trim.uniform(0.12, 0.45), trim.uniform(0.06, 0.13)), _TAIL_LAMP)
    sheet.oval((length - 0.1, nose + 0.08), (trim.uniform(0.2, 0.45), trim.uniform(0.04, 0.09)), _HEAD_LAMP)
    gap, flare = design.wheel * trim.uniform(0.53, 0.62), trim.uniform(0.02, 0.08)
    lip = trim.choice([_shade(_BLACK, 2.5), _shade(design.paint, 0.8), _shade(design.paint, 1.12)])
    for axle in design.axles:
        for radius, colour in ((gap + flare, lip), (gap, _shade(_BLACK, 0.6))):
            sheet.oval((axle, design.wheel / 2 + sill / 8), (radius, radius), colour)
    return sheet.picture


def _curve_panels(picture: np.ndarray, trim: random.Random, design: Design) -> None:
    """The side is flat, so its shoulder and creases are painted in."""
    heights = np.linspace(design.height, 0, len(picture))
    knots = design.belt * np.array([0.15, trim.uniform(0.3, 0.45), 0.5, trim.uniform(0.7, 0.84), 0.87, 1.0, 1.5])
    gains = np.add([0.68, 0.85, 0.86, 0.95, 1.06, 1.0, 1.03], [trim.uniform(-0.07, 0.07) for _ in knots])
    sheen = np.interp(heights, knots, [0, 3, 0, 2, trim.uniform(5, 30), 8, 12])
    for row, gain, lift in zip(picture, np.interp(heights, knots, gains), sheen, strict=True):
        cv2.convertScaleAbs(row, row, gain, lift)


def _glaze(sheet: _Sheet, trim: random.Random, design: Design, span: tuple[float, float], pillars: np.ndarray) -> None:
    x = np.linspace(*span, 40)
    margin = trim.uniform(0.07, 0.12)
    roof = np.min([np.interp(x + shift, *design.outline[1:-1].T) for shift in (-margin, margin)], axis=0) - margin
    sill = design.belt + trim.uniform(0, 0.07) * (span[1] - x) / (span[1] - span[0])
    fits = roof > sill
    glass = _shade((0.85, 1.0, 1.1), trim.uniform(20, 85))
    sheet.shape(np.vstack([np.column_stack([x, roof])[fits], np.column_stack([x, sill])[fits][::-1]]), glass)
    for pillar in pillars[pillars > span[0] + 0.3]:
        top = float(np.interp(pillar - 0.08, x, roof))
        if top > design.belt + 0.1:
            sheet.patch((pillar - 0.03, pillar + 0.06), (design.belt, top), trim.choice([_BLACK, design.paint]), -0.08)


def strip_distances(design: Design) -> np.ndarray:
    """How far along the strip each point of the outline is."""
    return np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(design.outline, axis=0), axis=1))])


def paint_strip(design: Design) -> np.ndarray:
    """Unrolled, with the tail's foot at the left."""
    trim, along, width = random.Random(design.trim + 1), strip_distances(design), design.width
    sheet, end = _Sheet((along[-1], width), STRIP_SCALE, design.paint), along[-1]
    cargo = BODIES[design.body].get("cargo", 0) * design.length
    for start, stop, (x, z), (_, next_z) in zip(along, along[1:], design.outline, design.outline[1:], strict=False):
        is_steep = abs(next_z - z) > 0.3 * (stop - start)
        if is_steep and stop - start > 0.2 and min(z, next_z) > design.belt - 0.05 and x > cargo:
            sheet.patch((start, stop), (0.12, width - 0.12), (44, 54, 62))
    tail, nose = along[1] + 0.15, along[-2] - 0.06
    for middle in (0.22, width - 0.22):
        sheet.oval((tail, middle), (0.08, 0.22), _TAIL_LAMP)
        sheet.oval((nose, middle), (0.07, 0.2), _HEAD_LAMP)
    sheet.patch((nose - 0.06, nose + 0.07), (0.5, width - 0.5), _shade(_BLACK, 1.5))
    bumper = trim.choice([_shade(_BLACK, 2.5), _shade(design.paint, 0.75)])
    sheet.patch((0, 0.14), (0, width), bumper)
    sheet.patch((end - 0.14, end), (0, width), bumper)
    return sheet.picture
