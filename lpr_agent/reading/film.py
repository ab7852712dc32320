"""Writes MP4 files."""

import contextlib
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

from lpr_agent.ffmpeg import VideoReformatter, av

_MILLISECOND = Fraction(1, 1000)
_H264 = {"preset": "veryfast", "crf": "24"}


class Film:
    """Every frame is fitted to the first one's size. A failure leaves no file, since no player could open it."""

    def __init__(self, path: Path, rate: float, codec: str = "h264", options: Mapping[str, str] = _H264) -> None:
        self._path, self._last_ms = path, -1
        self._failure: OSError | None = None
        self._file = av.open(f"file:{path}", "w", "mp4")
        stream = self._file.add_stream(codec, Fraction(rate).limit_denominator(1001), dict(options))
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.time_base = _MILLISECOND
        self._stream, self._reformatter = stream, VideoReformatter()

    def add(self, rgb: np.ndarray, time_s: float) -> None:
        if len(rgb) % 2 or rgb.shape[1] % 2:  # the colour planes are of half the size
            rgb = cv2.copyMakeBorder(rgb, 0, len(rgb) % 2, 0, rgb.shape[1] % 2, cv2.BORDER_REPLICATE)
        encoder = self._stream.codec_context
        if self._last_ms < 0:
            encoder.height, encoder.width = rgb.shape[:2]
        self._last_ms = max(round(1000 * time_s), self._last_ms + 1)
        with self._writing():
            frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
            frame = self._reformatter.reformat(frame, encoder.width, encoder.height, "yuv420p", threads=1)
            frame.pts, frame.time_base = self._last_ms, _MILLISECOND
            self._file.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._writing():
            if self._last_ms >= 0:
                self._file.mux(self._stream.encode())
            self._file.close()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        if self._failure:
            raise self._failure
        try:
            yield
        except av.FFmpegError as error:
            with contextlib.suppress(av.FFmpegError):
                self._file.close()
            self._path.unlink(missing_ok=True)
            self._failure = OSError(error.errno, error.strerror, str(self._path))
            raise self._failure from None
