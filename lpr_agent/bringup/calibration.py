"""Works out the parameters of `view` from frames of a straight lane of known width."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lpr_agent.bringup.lane_edges import LaneView, find_lane
from lpr_agent.bringup.palette import palette
from lpr_agent.bringup.recordings import Commanded, Shot
from lpr_agent.errors import LprError, UsageError
from lpr_agent.notices import warn
from lpr_agent.settings import flatten
from lpr_agent.vision.camera import CameraSettings
from lpr_agent.vision.frames import check_large_enough
from lpr_agent.vision.ground import ViewSettings
from lpr_agent.vision.lens import Lens

_MOST_FRAMES = 48
_SAME_PITCH, _SAME_HEIGHT = 0.015, 0.04  # rad, and as a share
_SIGHT_LANES = 5.5
_COARSEST_ROW = 0.3  # of a lane's width: the most ground that one row of pixels may span


@dataclass(frozen=True, eq=False)
class Frame:
    rgb: np.ndarray
    lens: Lens
    lane: LaneView | None


@dataclass(frozen=True)
class Calibration:
    view: dict[str, Any]  # as in a parameter file
    frames: list[Frame]
    used: list[Frame]  # those that agree on the mounting

    @property
    def settings(self) -> ViewSettings:
        return ViewSettings().updated(dict(flatten(self.view)))


def calibrate(
    events: Iterable[Shot | Commanded], lane_width: float, lens: Lens | None, field_of_view: float | None
) -> Calibration:
    """`field_of_view` serves where there is no calibration. A frame that cannot be decoded is passed over."""
    frames, problems = [], []
    for shot in _spread_over(events):
        try:
            check_large_enough(rgb := shot.decode())
        except LprError as error:
            problems.append(error)
            continue
        given = lens or shot.calibration
        if not given and not field_of_view:
            raise UsageError("no camera_info comes with these frames: give --fov or --camera-info")
        own = CameraSettings(field_of_view or 0.0).lens_for(rgb, given)
        frames.append(Frame(rgb, own, find_lane(rgb, own)))
    if problems and not frames:
        raise problems[0]
    for problem in dict.fromkeys(map(str, problems)):
        warn(f"passed over a frame: {problem}")
    used = _agreeing([frame for frame in frames if frame.lane])
    views = [frame.lane for frame in used if frame.lane]
    pitch, height = np.median([(view.angles[0], view.height(lane_width)) for view in views], axis=0).tolist()
    sight = min(_SIGHT_LANES * lane_width, math.sqrt(_COARSEST_ROW * lane_width * used[0].lens.focal[1] * height), 10)
    camera = {"field_of_view": 2 * math.atan(used[0].lens.spread), "height": height, "pitch": pitch}
    view = {
        "lane_width": lane_width,
        "sight": round(max(sight, 0.3), 2),
        "camera": {name: round(value, 4) + 0 for name, value in camera.items()},
        **palette(views),
    }
    return Calibration(view, frames, used)


def _spread_over(events: Iterable[Shot | Commanded]) -> list[Shot]:
    """Evenly spaced frames of a recording of any length, without holding the rest."""
    kept: list[Shot] = []
    stride = 1
    for index, shot in enumerate(event for event in events if isinstance(event, Shot)):
        if index % stride == 0:
            kept.append(shot)
        if len(kept) > _MOST_FRAMES:
            kept, stride = kept[::2], 2 * stride
    return kept


def _agreeing(frames: list[Frame]) -> list[Frame]:
    """The best-supported group that gives one mounting. A bend gives another in every frame."""
    views = [frame.lane for frame in frames if frame.lane]
    if not views:
        raise LprError("no frame shows a straight lane: stand the robot in one, with both lines in view")
    pitches, heights = np.array([(view.angles[0], math.log(view.height(1.0))) for view in views]).T
    alike = (np.abs(pitches - pitches[:, None]) < _SAME_PITCH) & (np.abs(heights - heights[:, None]) < _SAME_HEIGHT)
    best = alike[(alike @ [view.support for view in views]).argmax()]
    if best.sum() < min(2, len(views)) or best.sum() < len(views) / 6:
        raise LprError("the frames disagree on the camera's pitch and height: take them all on a straight")
    return [frame for frame, agrees in zip(frames, best, strict=True) if agrees]
