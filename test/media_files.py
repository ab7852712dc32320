"""Files as phones and recorders write them, and a way to read them."""

import io
import json
import struct

import av
import numpy as np

from lpr_agent.cli.main import main


def read(capsys, *words):
    """The exit status, the records and standard error."""
    status = main(["read", "--json", *map(str, words)])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()], err


def texts(records):
    return [plate["text"] for record in records for plate in record.get("plates", ())]


def film(path, frames, codec="h264", form=None, sound_s=0, turn=None, pixels="yuv420p", options=None, **muxing):
    """At 10 frames a second. `turn` is how a player is to show it: degrees anticlockwise, and whether mirrored."""
    with av.open(path if isinstance(path, io.BytesIO) else str(path), "w", form, container_options=muxing) as file:
        stream = file.add_stream(codec, 10, options or {})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        stream.codec_context.pix_fmt = pixels
        if turn:
            stream.set_display_rotation(*turn)
        if sound_s:
            sound = file.add_stream("aac", 8000, layout="mono")
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            file.mux(sound.encode(silence) + sound.encode())
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame), "rgb24")))
        file.mux(stream.encode())
    return path


def heic(rgb):
    """One HEVC frame in the least that makes a HEIF file, since pi-heif only reads them."""

    def box(kind, *parts):
        return struct.pack(">I", 8 + sum(map(len, parts))) + kind + b"".join(parts)

    clip = film(io.BytesIO(), [rgb], "hevc", "mp4", options={"x265-params": "log-level=none", "tune": "zerolatency"})
    with av.open(io.BytesIO(clip.getvalue())) as file:
        setup, picture = file.streams.video[0].codec_context.extradata, bytes(next(file.demux()))
    start, plain = box(b"ftyp", b"heic", bytes(4), b"mif1heic"), bytes(4)
    properties = box(b"ipco", box(b"hvcC", setup), box(b"ispe", plain, struct.pack(">II", *rgb.shape[1::-1])))

    def meta(offset):
        return box(
            b"meta",
            plain,
            box(b"hdlr", plain, bytes(4), b"pict", bytes(13)),
            box(b"pitm", plain, b"\0\1"),
            box(b"iloc", plain, struct.pack(">BBHHHHII", 0x44, 0, 1, 1, 0, 1, offset, len(picture))),
            box(b"iinf", plain, b"\0\1", box(b"infe", b"\2\0\0\0", b"\0\1\0\0hvc1\0")),
            box(b"iprp", properties, box(b"ipma", plain, struct.pack(">IHBBB", 1, 1, 2, 0x81, 2))),
        )

    return start + meta(len(start) + len(meta(0)) + 8) + box(b"mdat", picture)
