"""Frames from video files, cameras and network streams."""

import contextlib
import threading
import time
from collections.abc import Callable, Generator, Iterator

import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.ffmpeg import UprightRgb, av
from lpr_agent.reading.containers import open_video
from lpr_agent.reading.inputs import Input, Kind

Frame = tuple[np.ndarray | None, float]  # RGB, or nothing while a live source is silent, and seconds from the start

_RETRY_S = (0.25, 8.0)  # the first wait after a drop, and the longest
_UNSTAMPED = av.format.Flags.no_timestamps
_LENGTH_GUESSED = _UNSTAMPED | av.format.Flags.ts_discont


class Video:
    """A file gives every frame. A live source gives its newest, and is reopened for as long as it takes if it drops."""

    def __init__(self, source: Input, notify: Callable[[str], None]) -> None:
        self._source, self._notify = source, notify
        self._container, self._stream = open_video(source)
        self._flags = av.format.Flags(self._container.format.flags)
        rates = (None if self._flags & _UNSTAMPED else self._stream.average_rate, self._stream.guessed_rate)
        self.rate = next((float(rate) for rate in rates if rate and 0 < rate <= 1000), 25.0)
        recording = source.address.lower().startswith("http") and self._container.duration
        self.live = source.kind is not Kind.VIDEO and not recording
        self._reached_s, self._undecoded = 0.0, 0
        self._newest: np.ndarray | None = None
        self._arrived = threading.Condition()
        self._closed = threading.Event()

    def frames(self) -> Generator[Frame, None, None]:
        return self._live_frames() if self.live else self._recorded_frames()

    def _decoded(self) -> Iterator[av.VideoFrame]:
        """Goes on past a damaged packet, as a player does."""
        for packet in self._container.demux():
            if packet.dts is not None and packet.stream.type != "data":  # a timecode's one packet spans the file
                end = (max(packet.dts, packet.pts or 0) + (packet.duration or 0)) * packet.time_base
                self._reached_s = max(self._reached_s, float(end))
            if packet.stream is self._stream:
                try:
                    frames = self._stream.decode(packet)
                except av.FFmpegError:
                    self._undecoded += 1
                else:
                    yield from frames

    def _recorded_frames(self) -> Generator[Frame, None, None]:
        count, time_s, start_s, as_rgb = 0, -1 / self.rate, None, UprightRgb()
        self._stream.codec_context.thread_type = "AUTO"  # decodes ahead, which would only delay a live source
        with self._container:
            try:
                for frame in self._decoded():
                    start_s = frame.time if start_s is None else start_s
                    stamp = time_s if frame.time is None else frame.time - start_s
                    count, time_s = count + 1, stamp if stamp > time_s else time_s + 1 / self.rate
                    yield as_rgb(frame), time_s
                whole = count and not self._ended_early()
            except av.FFmpegError:
                whole = False
        if not whole:
            raise LprError(f"the video is damaged or cut off after {count} frames")
        if self._undecoded:
            self._notify(f"{self._source.name}: passed over {self._undecoded} damaged frames")

    def _ended_early(self) -> bool:
        """The length in a header is that of the longest track, which may be the sound."""
        if self._flags & _LENGTH_GUESSED:
            return False
        length_s = (self._container.duration or 0) / av.time_base
        if self._container.format.name == "avi":  # FFmpeg shortens its length to fit a cut file
            length_s = self._stream.frames * float(self._stream.time_base or 0)
        return self._reached_s < 0.98 * length_s - max(1.0, 2 / self.rate)

    def _live_frames(self) -> Generator[Frame, None, None]:
        receiver = threading.Thread(target=self._receive, daemon=True)
        receiver.start()
        started = time.monotonic()
        try:
            while True:
                with self._arrived:
                    self._arrived.wait_for(lambda: self._newest is not None, timeout=1.0)
                    newest, self._newest = self._newest, None
                yield newest, time.monotonic() - started
        finally:
            self._closed.set()
            receiver.join(1.0)

    def _receive(self) -> None:
        wait, connected = _RETRY_S[0], True
        while True:
            if connected:
                with self._container:
                    wait = _RETRY_S[0] if self._pass_on_frames() else wait
            if not self._closed.is_set():
                self._notify(f"{self._source.name}: no frames; trying again in {wait:g} s")
            if self._closed.wait(wait):
                return
            wait, connected = min(2 * wait, _RETRY_S[1]), False
            with contextlib.suppress(LprError):
                (self._container, self._stream), connected = open_video(self._source), True

    def _pass_on_frames(self) -> bool:
        """Until the connection ends. Returns whether it gave any. A camera's own buffers must not outlive it."""
        gave = False
        with contextlib.suppress(av.FFmpegError):
            for image in map(UprightRgb(), self._decoded()):
                with self._arrived:
                    self._newest, gave = image, True
                    self._arrived.notify()
                if self._closed.is_set():
                    break
        return gave
