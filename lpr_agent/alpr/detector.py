"""Finds plates' corners: a first pass, a pyramidal search for small plates, and a closer look at each candidate."""

import cv2
import numpy as np

from lpr_agent.alpr import pyramid
from lpr_agent.alpr.settings import AlprSettings
from lpr_agent.detection import geometry, grid
from lpr_agent.detection.candidates import Candidates, Detection, without_nested
from lpr_agent.inference import Network

_WORTH_A_LOOK = 0.3  # the score at which a cell becomes a candidate
_LIKELY, _SURE = 0.6, 0.8
_LOOK_SIZE = (128, 96)
_LOOK_PLATE = np.array([80.0, 52.0])  # the most width and height that a plate takes up in its closer look


class PlateDetector:
    def __init__(self, settings: AlprSettings) -> None:
        self._settings = settings
        suffix = "_int8" if settings.precision == "int8" else ""
        self._stem, self._coarse, self._fine = (
            Network(settings.network(name), settings.threads)
            for name in ("plate_stem", f"plate_coarse{suffix}", f"plate_fine{suffix}")  # an int8 stem is slower
        )

    def detect(self, image: np.ndarray) -> list[Detection]:
        """The plates in an RGB image, surest first."""
        return self.confirm(image, self.search(image))

    def search(self, image: np.ndarray) -> Candidates:
        settings, first = self._settings, pyramid.first_pass_scale(image, self._settings.first_pass_side)
        scales = (
            pyramid.finer_scales(image, settings.pyramidal_search_sensitivity, first)
            if settings.pyramidal_search_enabled
            else []
        )
        levels = pyramid.Pyramid(
            image, self._stem, scales[-1] if scales and settings.pyramid_scales == "features" else None
        )
        found = self._candidates(self._coarse, levels.level(first), grid.COARSE_STRIDE)
        for scale in scales:
            if not self._needs_refinement(found, max(image.shape)):
                break
            found += self._candidates(self._fine, levels.level(scale), grid.FINE_STRIDE)
        if settings.pyramidal_search_enabled and not (found.scores > _LIKELY).any():  # a plate may fill the frame
            found += self._candidates(self._coarse, levels.level(first / 2), grid.COARSE_STRIDE)
        return found

    def _needs_refinement(self, found: Candidates, side: int) -> bool:
        """Only a close-up, with a sure large plate and no hint of a smaller one, is not worth searching further."""
        large = found.widths > self._settings.pyramidal_search_sensitivity * side
        return bool((~large).any() or not (found.scores > _SURE).any())

    @staticmethod
    def _candidates(head: Network, level: pyramid.Level, stride: int) -> Candidates:
        return Candidates.decode(head(level.features), level.pixel * stride, _WORTH_A_LOOK)

    def confirm(self, image: np.ndarray, found: Candidates) -> list[Detection]:
        """Suppresses overlaps among all the levels' candidates, and keeps those that pass a closer look."""
        plates: list[Detection] = []
        for candidate in found.suppressed(self._settings.max_plates):
            if any(geometry.iou(candidate.box, plate.box) > 0.3 for plate in plates):
                continue
            seen = self.look_closer(image, candidate.corners)
            if seen and geometry.iou(seen.box, candidate.box) < 0.6:  # the view was badly framed
                seen = self.look_closer(image, seen.corners)
            if seen and (score := 0.7 * seen.score + 0.3 * candidate.score) >= self._settings.detection_threshold:
                plates.append(Detection(seen.corners, score))
        return without_nested(plates)

    def look_closer(self, image: np.ndarray, corners: np.ndarray) -> Detection | None:
        """Runs the first pass on a small, level view of one place, cut from the image at its full resolution."""
        zoom = (_LOOK_PLATE / np.maximum(geometry.size_of(corners), 4.0)).min()
        along = corners[1] + corners[2] - corners[0] - corners[3]
        angle = np.clip(np.arctan2(along[1], along[0]), -0.8, 0.8)
        to_image = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) / zoom
        middle, centre = np.divide(_LOOK_SIZE, 2), corners.mean(axis=0)
        window = (geometry.corners_of((0, 0, *_LOOK_SIZE)) - middle) @ to_image + centre
        cells = self._coarse(self._stem(geometry.rectify(image, window, _LOOK_SIZE, smooth=False)))
        for seen in Candidates.decode(cells, np.full(2, grid.COARSE_STRIDE), _WORTH_A_LOOK).suppressed(3):
            placed = Detection(((seen.corners - middle) @ to_image + centre).astype(np.float32), seen.score)
            if geometry.containment(placed.box, geometry.box_of(corners)) > 0.3 and cv2.isContourConvex(placed.corners):
                return placed
        return None
