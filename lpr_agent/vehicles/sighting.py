"""One pass of one vehicle or of an empty bay, and its JSON."""

import base64
import dataclasses
import math
import re
from typing import Any

import numpy as np

from lpr_agent.vehicles import shapes
from lpr_agent.vehicles.matching import Look

PICTURES = ("vehicle", "wheels", "plate")
MAX_PICTURE_BYTES = 5_000_000
_MAX_TEXT = 200


@dataclasses.dataclass(frozen=True)
class Sighting:
    key: str  # unique, so that a sighting that arrives twice is logged once
    stamp: float
    look: Look
    bay: str | None = None
    plate: str | None = None
    plate_sure: bool = False  # that it reads so or, with no plate, that none could be read at either end
    colour: str | None = None
    pictures: dict[str, bytes] = dataclasses.field(default_factory=dict)  # JPEG, by the names in PICTURES
    cpu_ms: float = 0.0  # that making it took, beyond finding vehicles in each frame

    def record(self) -> dict[str, Any]:
        look = self.look
        wheels = {
            "matcher": look.matcher,
            "signatures": look.signatures.astype(float).round(4).tolist(),
            "paint": look.paint.astype(float).round(3).tolist(),
            "oriented": look.oriented,
            "clear": look.clear,
        }
        return {
            **{name: getattr(self, name) for name in ("key", "stamp", "bay", "plate", "plate_sure", "colour")},
            "type": look.type,
            "cpu_ms": round(self.cpu_ms, 1),
            "wheels": wheels if look.matcher else None,
            "pictures": {name: base64.b64encode(jpeg).decode() for name, jpeg in self.pictures.items()},
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Sighting":
        """Only `key` and `stamp` must be there. Raises KeyError, TypeError or ValueError for anything malformed."""
        key, stamp = _key_and_stamp(record)
        bay, plate, colour, kind = (_text(record.get(name)) for name in ("bay", "plate", "colour", "type"))
        pictures = {
            name: base64.b64decode(text, validate=True)
            for name, text in dict(record.get("pictures") or {}).items()
            if name in PICTURES
        }
        if colour and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
            raise ValueError("a colour is #rrggbb")
        if any(len(jpeg) > MAX_PICTURE_BYTES for jpeg in pictures.values()):
            raise ValueError(f"a picture is over the limit of {MAX_PICTURE_BYTES:,} bytes")
        look = _look(kind, record["wheels"]) if record.get("wheels") else Look(kind)
        return cls(key, stamp, look, bay, plate, record.get("plate_sure") is True, colour, pictures)


@dataclasses.dataclass(frozen=True)
class EmptyBay:
    key: str  # as a sighting's
    stamp: float
    bay: str

    def record(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "EmptyBay":
        """Raises as `Sighting.from_record` does."""
        if not (bay := _text(record["bay"])):
            raise ValueError("an empty bay needs its name")
        return cls(*_key_and_stamp(record), bay)


def _key_and_stamp(record: dict[str, Any]) -> tuple[str, float]:
    key, stamp = _text(record["key"]), float(record["stamp"])
    if not key or not math.isfinite(stamp):
        raise ValueError("a pass needs a key and a finite stamp")
    return key, stamp


def _text(value: Any) -> str | None:
    """The error never quotes it, since it may be a plate and errors go to the ROS log."""
    if value is None:
        return None
    encoded = str(value).encode(errors="replace")
    if type(value) not in (str, int) or len(encoded) > _MAX_TEXT or encoded.decode() != str(value):
        raise ValueError(f"expected Unicode text of up to {_MAX_TEXT} bytes, not this {type(value).__name__}")
    return str(value).strip() or None


def _look(kind: str | None, wheels: dict[str, Any]) -> Look:
    signatures = np.array(wheels["signatures"], np.float32).reshape(2, shapes.SIGNATURE)
    paint = np.array(wheels["paint"], np.float32).reshape(3)
    if not (np.allclose(np.linalg.norm(signatures, axis=1), 1, atol=0.01) and np.isfinite(paint).all()):
        raise ValueError("signatures must have a length of 1, and paint must be finite")
    matcher = _text(wheels["matcher"]) or ""
    return Look(kind, signatures, paint, matcher, wheels["oriented"] is True, wheels["clear"] is True)
