"""Films a race through the robot's camera, with every node's annotations."""

import functools
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from std_msgs.msg import Header

from lpr_agent.nodes import messages
from lpr_agent.nodes.base import LATCHED, SettingsNode
from lpr_agent.nodes.images import subscribe_to_images
from lpr_agent.reading.film import Film
from lpr_agent.settings import Settings
from lpr_agent.vision.drawing import Sketch

_CAMERA = "image_raw"
_ANNOTATED = ("lane/image", "hazards/image", "panels/image")
_FRAMES_HELD = 2  # how long a frame waits for its annotations


class VideoWriter(SettingsNode[Settings]):
    def __init__(self, path: Path, **options: Any) -> None:
        super().__init__("video_writer", Settings(), **options)
        self._film = Film(path, rate=15)
        self._held: dict[int, dict[str, Any]] = {}
        self._written = -1
        self._score: dict[str, Any] | None = None
        messages.subscribe_to_json(self, "arena/score", functools.partial(setattr, self, "_score"), LATCHED)
        for topic in (_CAMERA, *_ANNOTATED):
            subscribe_to_images(self, topic, functools.partial(self._on_image, topic), depth=3)

    def finish(self) -> None:
        while self._held:
            self._write_oldest()
        self._film.close()

    def _on_image(self, topic: str, rgb: np.ndarray, header: Header) -> None:
        if (stamp := round(1000 * messages.seconds(header.stamp))) > self._written:
            self._held.setdefault(stamp, {}).update({topic: rgb, "score": self._score})
        if len(self._held) > _FRAMES_HELD:
            self._write_oldest()

    def _write_oldest(self) -> None:
        stamp = min(self._held)
        parts = self._held.pop(stamp)
        if (raw := parts.get(_CAMERA)) is None:
            return
        sketch = Sketch(raw)
        for annotated in (parts[topic] for topic in _ANNOTATED if topic in parts):
            unchanged = cv2.inRange(cv2.absdiff(annotated, raw), (0, 0, 0), (0, 0, 0))
            cv2.copyTo(annotated, ~unchanged, sketch.image)
        if score := self._score if not self._held else parts["score"]:
            plates = "  ".join(f"{plate['bay']}:{plate['reported'] or '....':.4}" for plate in score["plates"])
            sketch.caption([f"{score['time_s']:.1f} s   {score['score']} of {score['max_score']}", plates], row=620)
        self._written = stamp
        self._film.add(sketch.image, stamp / 1000)
