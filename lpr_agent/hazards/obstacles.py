"""Remembers what stands on the road, since a camera loses sight of it just before the robot reaches it."""

import numpy as np

from lpr_agent.geometry import Pose, as_complex
from lpr_agent.vision.ground import Fan, GroundView, Surface

_SURE = 3  # sightings at one place. Fewer may be noise, or something on its way past
_BLINK_S = 0.3
_SAME_PLACE_CELLS = 3
_JUST_BEYOND = np.arange(3)[:, None]  # rows, since the seam between two surfaces has no label


class ObstacleMemory:
    """An obstacle stays until its ground is seen to be clear, or the robot is out of sight of it."""

    def __init__(self) -> None:
        self._places: np.ndarray = np.empty((0, 2))  # in the odometry frame
        self._sightings: np.ndarray = np.empty(0, int)
        self._last_seen: np.ndarray = np.empty(0)

    def update(self, time: float, pose: Pose, seen: np.ndarray, view: GroundView, fan: Fan) -> np.ndarray:
        """Takes this frame's obstacles, in the robot's frame. Returns those that it lacks, in the odometry frame."""
        if not len(seen) and not len(self._places):
            return self._places
        known = pose.to_local(self._places)
        columns, rows = (cells.round().astype(int) for cells in view.fan_cells(*known.T))
        in_bearing = (columns >= 0) & (columns < len(fan.clear_rows))
        columns = columns.clip(0, len(fan.clear_rows) - 1)
        # With its foot under the frame, a thing may still reach into it, and is then followed there.
        reaches_in = in_bearing & (rows < 0) & (fan.clear_rows[columns] == 0)
        shows_at = np.where(reaches_in[:, None], view.places(0 * rows, columns), known)
        same = np.abs(as_complex(seen)[:, None] - as_complex(shows_at)) < _SAME_PLACE_CELLS * view.settings.cell
        # What is cut off by the frame has no place of its own, so it adds nothing to the count.
        sightings = (same * self._sightings).max(axis=1, initial=0) + (seen[:, 0] > view.x[0])

        ground = fan.surfaces[(rows + _JUST_BEYOND).clip(0, len(view.x) - 1), columns]
        is_car = fan.behind_car[columns] & (rows >= fan.clear_rows[columns])
        clear = in_bearing & (rows >= -1) & ((ground != Surface.UNKNOWN.value).any(axis=0) | is_car)
        sure, age = self._sightings >= _SURE, time - self._last_seen
        kept = ~same.any(axis=0) & ~clear & (sure | (np.abs(age) < _BLINK_S))
        kept &= np.hypot(*known.T) < view.settings.sight
        hidden: np.ndarray = self._places[kept & sure]
        self._places = np.concatenate([self._places[kept], pose.to_world(seen)])
        self._sightings = np.concatenate([self._sightings[kept], sightings])
        self._last_seen = np.concatenate([self._last_seen[kept], np.full(len(seen), time)])
        return hidden
