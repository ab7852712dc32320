"""Draws a calibration for a person to check."""

import cv2
import numpy as np

from lpr_agent.bringup.calibration import Calibration, Frame
from lpr_agent.driving.top_view import TopView
from lpr_agent.geometry import Pose
from lpr_agent.vision.drawing import CYAN, MAGENTA, Sketch
from lpr_agent.vision.ground import GroundView, ViewSettings

_TILE = 360
_ROWS = 3
# By Surface: unknown, road, stop bar, line, verge, parked car.
_SURFACES = np.array([(0, 0, 0), (110, 110, 110), (255, 0, 0), (255, 255, 255), (30, 140, 70), (60, 60, 255)], np.uint8)


def draw_calibration(calibration: Calibration) -> np.ndarray:
    """On the left, frames that it used. On the right, frames that it did not."""
    columns = []
    rows, others = min(_ROWS, len(calibration.frames)), [f for f in calibration.frames if f not in calibration.used]
    for frames in filter(None, (calibration.used, others)):
        picks = np.linspace(0, len(frames) - 1, rows).round().astype(int)
        tiles = [_tile(frames[i], calibration.settings, frames[i] in calibration.used) for i in picks]
        columns.append(np.vstack([cv2.resize(tile, tiles[0].shape[1::-1]) for tile in tiles]))
    return np.hstack(columns)


def _tile(frame: Frame, settings: ViewSettings, with_lane: bool) -> np.ndarray:
    """The frame with the lane as the parameters would have it, beside the ground as the driver will label it."""
    top = TopView(GroundView(settings, frame.lens))
    sketch, width = Sketch(frame.rgb, top.view.camera), settings.lane_width
    if with_lane and (lane := frame.lane):
        row = lane.lens.size[1] - 1.0
        rays = lane.lens.rays(np.mean(lane.edges[:, 0] * row + lane.edges[:, 1]), np.float64(row))  # type: ignore[arg-type]
        middle = top.view.camera.ground(*map(float, frame.lens.pixels(*rays)))
        x, y = (0.0, 0.0) if middle is None else middle.tolist()
        start = Pose(x, y, -lane.angles[1])
        ahead = np.linspace(0, settings.sight - start.x, 40)
        for side in (-0.5, 0.5):
            sketch.line(start.to_world(np.column_stack([ahead, np.full(40, side * width)])), MAGENTA)
        for distance in np.arange(width / 2, ahead[-1], width):
            sketch.line(start.to_world(np.linspace((distance, -width / 2), (distance, width / 2), 12)), CYAN)
    above = np.ascontiguousarray(_SURFACES[top.surfaces(frame.rgb)].transpose(1, 0, 2)[::-1, ::-1])
    margin = above.shape[1] // 5
    pictures = ((sketch.image, cv2.INTER_AREA), (above[:, margin:-margin], cv2.INTER_NEAREST))
    return np.hstack(
        [cv2.resize(image, (_TILE * image.shape[1] // len(image), _TILE), interpolation=how) for image, how in pictures]
    )
