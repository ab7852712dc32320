"""A type model as one .npz file: numbers and a JSON header, with nothing in it that could run."""

import dataclasses
import io
import json
import tokenize
import typing
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.vehicles.cascade import Cascade, Thresholds
from lpr_agent.vehicles.features import describe
from lpr_agent.vehicles.framing import FRAMINGS, SIDE
from lpr_agent.vehicles.type_model import TypeModel

FILE_NAME = "vehicles.npz"
FORMAT = "lpr_agent vehicle types"
VERSION = 1  # the framing and the features are part of the format
MAX_BYTES = 1_000_000_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, tokenize.TokenError, EOFError, MemoryError, OSError, RuntimeError)


def model_bytes(model: TypeModel) -> bytes:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "classes": model.classes,
        "framing": model.framing,
        "thresholds": model.thresholds._asdict(),
    }
    arrays: dict[str, Any] = {
        f"{part}.{name}": values
        for part, member in vars(model.cascade).items()
        for name, values in vars(member).items()
    }
    file = io.BytesIO()
    np.savez_compressed(file, header=json.dumps(header), **arrays)
    return file.getvalue()


def load_model(path: Path) -> TypeModel:
    """From the file, or from the folder that training wrote it to."""
    if path.is_dir():
        path /= FILE_NAME
    if not path.is_file():
        raise LprError(f"no vehicle model at {path}: make one with `lpr-agent train vehicles`")
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                if sum(entry.file_size for entry in arrays.zip.infolist()) > MAX_BYTES:
                    raise LprError(f"{path} unpacks to more than the limit of {MAX_BYTES // 10**9} GB")
                return _model(path, arrays)
        except (*_DAMAGE, AttributeError, KeyError, TypeError, ValueError) as error:
            cause = " ".join(str(error).split()) or type(error).__name__
            raise LprError(f"{path} is damaged, or is not a vehicle model: {cause}") from None


def _model(path: Path, arrays: Mapping[str, np.ndarray]) -> TypeModel:
    header = json.loads(arrays["header"].item())
    if header["format"] != FORMAT:
        raise ValueError("its header names another format")
    if header["version"] != VERSION:
        raise LprError(
            f"{path} has format version {header['version']!r}, and this lpr-agent reads {VERSION}: train it again"
        )
    classes, thresholds = header["classes"], Thresholds(**header["thresholds"])
    if not isinstance(classes, list) or not all(isinstance(name, str) for name in classes):
        raise ValueError("its classes are not a list of names")
    if header["framing"] not in FRAMINGS or not all(0 <= value <= 1 for value in thresholds):
        raise ValueError("its framing or a threshold is out of range")
    shared = {
        "classes": len(classes),
        "features": len(describe(np.zeros((SIDE, SIDE), np.uint8))),
        "dimensions": len(arrays["projection.axes"]),
    }
    members = {part: _member(part, kind, arrays, dict(shared)) for part, kind in typing.get_type_hints(Cascade).items()}
    return TypeModel(tuple(classes), header["framing"], Cascade(**members), thresholds)


def _member(part: str, kind: Any, arrays: Mapping[str, np.ndarray], sizes: dict[str, int]) -> Any:
    """Axes of one name must have one size, and indices must lie within the axis that they index."""
    fields = {field.name: field.metadata for field in dataclasses.fields(kind)}
    found = {name: arrays[f"{part}.{name}"] for name in fields}
    for name, values in found.items():
        axes = fields[name]["axes"]
        shape = tuple(sizes.setdefault(axis, size) for axis, size in zip(axes, values.shape, strict=False))
        if values.ndim != len(axes) or values.shape != shape or not values.size:
            raise ValueError(f"{part}.{name} has the wrong shape")
    for name, values in found.items():
        if axis := fields[name]["index_of"]:
            is_sound = values.dtype.kind == "i" and values.min() >= 0 and values.max() < sizes[axis]
        else:
            is_sound = values.dtype.kind == "f" and np.isfinite(values).all()
        if not is_sound:
            raise ValueError(f"{part}.{name} holds impossible values")
    return kind(**found)
