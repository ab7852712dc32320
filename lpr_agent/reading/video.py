"""Frames from video files, cameras and network streams."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Generator
from pathlib import Path

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import check_size
from lpr_agent.reading.inputs import STREAM_SCHEMES, Input, Kind

Frame = tuple[np.ndarray | None, float]  # RGB, or nothing while a live source is silent, and seconds from the start

_TIMEOUT_MS = 10_000
_RETRY_S = (0.25, 8.0)  # the first wait after a drop, and the longest


class Video:
    """A file gives every frame. A live source gives its newest, and is reopened for as long as it takes if it drops."""

    def __init__(self, source: Input, notify: Callable[[str], None]) -> None:
        self._source, self._notify = source, notify
        self._capture = _open(source)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 0 < rate <= 1000 else 25.0
        self._length = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        recording = source.address.lower().startswith("http") and self._length > 0
        self.live = source.kind is not Kind.VIDEO and not recording
        self._newest: np.ndarray | None = None
        self._arrived = threading.Condition()
        self._closed = threading.Event()

    def frames(self) -> Generator[Frame, None, None]:
        return self._live_frames() if self.live else self._recorded_frames()

    def _recorded_frames(self) -> Generator[Frame, None, None]:
        count, time_s = 0, -1 / self.rate
        try:
            while (frame := self._capture.read()[1]) is not None:
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                count, time_s = count + 1, stamp if stamp > time_s else time_s + 1 / self.rate
                yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), time_s
        finally:
            self._capture.release()
        # A container's length is often an estimate, so only a clear shortfall in both frames and time counts.
        if not count or max(count, time_s * self.rate) < 0.9 * self._length - self.rate:
            raise LprError(f"the video is damaged or cut off after {count} frames")

    def _live_frames(self) -> Generator[Frame, None, None]:
        receiver = threading.Thread(target=self._receive, daemon=True)
        receiver.start()
        started = time.monotonic()
        try:
            while True:
                with self._arrived:
                    self._arrived.wait_for(lambda: self._newest is not None, timeout=1.0)
                    newest, self._newest = self._newest, None
                yield None if newest is None else cv2.cvtColor(newest, cv2.COLOR_BGR2RGB), time.monotonic() - started
        finally:
            self._closed.set()
            receiver.join(1.0)

    def _receive(self) -> None:
        wait = _RETRY_S[0]
        while not self._closed.is_set():
            if (frame := self._capture.read()[1]) is not None:
                wait = _RETRY_S[0]
                with self._arrived:
                    self._newest = frame
                    self._arrived.notify()
                continue
            self._capture.release()
            self._notify(f"{self._source.name}: no frames; trying again in {wait:g} s")
            if not self._closed.wait(wait):
                wait = min(2 * wait, _RETRY_S[1])
                with contextlib.suppress(LprError):
                    self._capture = _open(self._source)
        self._capture.release()


def _open(source: Input) -> cv2.VideoCapture:
    # FFmpeg's and OpenCV's own messages quote the address, password and all.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # older OpenCV has it at the top level
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _TIMEOUT_MS]
    if source.kind is Kind.CAMERA:
        capture = cv2.VideoCapture(int(source.address.removeprefix("/dev/video")))
        problem = "cannot open the camera: check that it is connected and not in use"
    elif source.kind is Kind.STREAM:
        if source.address.partition("://")[0].lower() not in STREAM_SCHEMES:
            raise LprError(f"a stream's address must start with one of {', '.join(STREAM_SCHEMES)}")
        capture = cv2.VideoCapture(source.address, cv2.CAP_FFMPEG, timeouts)
        problem = "cannot open the stream: check its address, user and password"
    else:
        path = Path(source.address)
        if not path.is_file():
            raise LprError("No such file or directory")
        capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        problem = "not a video: the file is empty, cut off or of another kind"
    if not capture.isOpened():
        raise LprError(problem)
    check_size(int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT)))
    return capture
