"""Opens a video file, a camera or a stream."""

import contextlib
from pathlib import Path

from lpr_agent import ffmpeg
from lpr_agent.errors import LprError
from lpr_agent.ffmpeg import InputContainer, av
from lpr_agent.images import MAX_PIXELS, check_size
from lpr_agent.reading.addresses import for_ffmpeg
from lpr_agent.reading.inputs import Input, Kind

_TIMEOUT_S = 10.0
_PROBLEMS = {
    Kind.CAMERA: "cannot open the camera ({}): check that it is connected and not in use",
    Kind.STREAM: "cannot open the stream ({}): check its address, user and password",
}


def open_video(source: Input) -> tuple[InputContainer, av.VideoStream]:
    """FFmpeg's own errors quote the address, password and all, so only their cause is passed on."""
    try:
        container = _container(source)
    except (av.FFmpegError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "the address is not text"
        if source.kind in _PROBLEMS:
            raise LprError(_PROBLEMS[source.kind].format(cause)) from None
        unreadable = isinstance(error, FileNotFoundError | PermissionError)
        raise LprError(cause if unreadable else "not a video: the file is empty, cut off or of another kind") from None
    try:
        if not (stream := ffmpeg.picture_stream(container)):
            raise LprError("not a video: it holds no pictures that FFmpeg can decode")
        check_size(stream.codec_context.width, stream.codec_context.height)
    except LprError:
        container.close()
        raise
    stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}  # a later frame may be of another size
    return container, stream


def _container(source: Input) -> InputContainer:
    if source.kind is Kind.STREAM:
        options = {"rtsp_flags": "prefer_tcp"}  # UDP loses parts of large frames
        address = for_ffmpeg(source.address)
        return av.open(address, "r", container_options=options, timeout=_TIMEOUT_S, **ffmpeg.ANY_TAGS)
    if source.kind is Kind.CAMERA:
        options = {"video_size": "{}x{}".format(*source.resolution)}  # the driver picks the nearest that it has
        with contextlib.suppress(av.FFmpegError):  # uncompressed, USB 2 carries only a few large frames a second
            return av.open(source.address, "r", "v4l2", container_options={**options, "input_format": "mjpeg"})
        return av.open(source.address, "r", "v4l2", container_options=options)
    return ffmpeg.open_file(Path(source.address))
