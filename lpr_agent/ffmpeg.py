"""FFmpeg's containers and frames, through PyAV. It is slow to import, so import this only where a file needs it."""

import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from lpr_agent.errors import LprError

try:
    import av
    from av.container import InputContainer
    from av.stream import Disposition
    from av.video.reformatter import VideoReformatter
except ImportError:  # rosdep has no key for it, so other modules take it from here
    raise LprError("video needs PyAV 18 or later: pip install --upgrade av") from None

# Recorders write their tags in any encoding, which PyAV 18 refuses unless it is told otherwise.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
warnings.filterwarnings("ignore", "The demuxer did not use", module="lpr_agent")  # each option is for some formats

_TEXT_ART = ("ansi", "bintext", "xbin", "idf")  # FFmpeg would film a text file as it scrolls by
_NOT_THEIR_OWN = ("hls", "dash", "concat", "mjpeg", "jpeg_pipe")  # playlists, and documents with JPEGs inside
_STILL_BRANDS = ("avif", "mif1", "heic", "heix")


def open_file(path: Path) -> InputContainer:
    """The name is never taken for an address or a pattern, and a playlist reaches no network."""
    options = {"protocol_whitelist": "file", "pattern_type": "none"}
    return av.open(f"file:{path}", "r", container_options=options, **ANY_TAGS)


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    """The largest, leaving out cover art."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context
        and stream.codec_context.name not in _TEXT_ART
        and Disposition.attached_pic not in stream.disposition
    ]
    return max(streams, key=lambda stream: stream.codec_context.width * stream.codec_context.height, default=None)


def is_still(container: InputContainer) -> bool:
    name = container.format.name
    return name == "image2" or name.endswith("_pipe") or container.metadata.get("major_brand") in _STILL_BRANDS


def holds_video(path: Path) -> bool | None:
    """False for a still picture, and None for a file with no pictures of its own."""
    try:
        with open_file(path) as container:
            stream = picture_stream(container)
            if not stream or not stream.codec_context.width or container.format.name in _NOT_THEIR_OWN:
                return None
            return not is_still(container)
    except av.FFmpegError:
        return None


def load_still(path: Path, most_pixels: int) -> np.ndarray | None:
    """Nothing, unless the file is a still picture that FFmpeg can decode."""
    try:
        with open_file(path) as container:
            if not is_still(container) or not (stream := picture_stream(container)):
                return None
            if Disposition.dependent in stream.disposition:
                raise LprError("the image is stored in tiles, which needs Pillow 11.3 or later")
            stream.codec_context.options = {"max_pixels": str(most_pixels), "err_detect": "explode"}
            return next(map(UprightRgb(), container.decode(stream)), None)
    except av.FFmpegError:
        return None


class UprightRgb:
    """Converts one stream's frames to RGB arrays, turned and mirrored as a player shows them."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()
        self._matrix: np.ndarray | None = None

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        if self._matrix is None:
            stored = frame.side_data.get("DISPLAYMATRIX")
            self._matrix = np.frombuffer(bytes(stored), np.int32).reshape(3, 3)[:2, :2] if stored else np.eye(2)
        image: np.ndarray = self._reformatter.reformat(frame, format="rgb24", threads=1).to_ndarray()
        across, down = self._matrix.diagonal()
        if abs(self._matrix[0, 1]) > abs(across):
            image, across, down = cv2.transpose(image), self._matrix[1, 0], self._matrix[0, 1]
        if across < 0:
            image = cv2.flip(image, 1)
        if down < 0:
            image = cv2.flip(image, 0)
        return np.ascontiguousarray(image)
