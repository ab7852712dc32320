"""A classical detector as one .npz file of plain arrays. Loading one runs no code from it."""

import dataclasses
import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from lpr_agent.alpr.classical.classifiers import KINDS
from lpr_agent.alpr.classical.detector import WindowModel
from lpr_agent.alpr.classical.windows import Search
from lpr_agent.errors import LprError

FORMAT = 1  # raise it with any change to the descriptors, the window or the arrays
MOST_BYTES = 2_000_000_000  # unpacked
ASPECTS, MIN_WIDTHS = (0.5, 12.0), (16.0, 4000.0)

_DAMAGE = (ValueError, KeyError, IndexError, TypeError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error)


def to_bytes(model: WindowModel) -> bytes:
    arrays = dataclasses.asdict(model.search) | dataclasses.asdict(model.classifier)
    arrays.update(format=FORMAT, descriptor=model.descriptor, kind=model.kind, regression=model.regression)
    np.savez_compressed(content := io.BytesIO(), **arrays)
    return content.getvalue()


def load_model(path: Path) -> WindowModel:
    if not path.is_file():
        raise LprError(f"no detector at {path}: give an .npz file from the detectors folder of `lpr-agent study`")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise LprError(f"{path} unpacks to more than the limit of {MOST_BYTES / 1e9:g} GB")
        with np.load(path, allow_pickle=False) as stored:
            if (version := int(stored["format"])) != FORMAT:
                raise LprError(f"{path} is in format {version}, and this version reads {FORMAT}: run the study again")
            return _checked_model(dict(stored))
    except (*_DAMAGE, MemoryError):
        raise LprError(f"{path} is not a detector from `lpr-agent study`, or is damaged") from None


def _checked_model(stored: dict[str, np.ndarray]) -> WindowModel:
    descriptor, kind = str(stored.pop("descriptor")), str(stored.pop("kind"))
    search = Search(float(stored["aspect"]), float(stored["min_width"]))
    in_range = ASPECTS[0] <= search.aspect <= ASPECTS[1] and MIN_WIDTHS[0] <= search.min_width <= MIN_WIDTHS[1]
    if not in_range or not all(np.isfinite(array).all() for array in stored.values()):
        raise ValueError
    classifier = KINDS[kind](**{field.name: stored[field.name] for field in dataclasses.fields(KINDS[kind])})
    model = WindowModel(descriptor, kind, search, classifier, stored["regression"])
    model.find(model.windows(np.zeros((8, 8, 3), np.uint8)), 1)  # arrays that do not fit fail now, not at a frame
    return model
