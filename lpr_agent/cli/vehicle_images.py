"""What the jobs of `lpr-agent vehicle` share: each image's record, or why it has none."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import load_image
from lpr_agent.reading import inputs
from lpr_agent.reading.inputs import Input, Kind
from lpr_agent.reading.outputs import Record

Examiner = Callable[[np.ndarray, str], Record]  # of an image and its name


def for_each_image(words: Iterable[str], examine: Examiner, write: Callable[[Record], None]) -> int:
    """Returns the exit status."""
    failed = False
    for word in words:
        sources = list(inputs.expand([word]))
        for source in [each for each in sources if each.kind is Kind.IMAGE] or sources:  # a folder's videos are strays
            try:
                write(_record(source, examine))
            except LprError as error:
                write({"file": source.name, "error": str(error)})
                failed = True
    return int(failed)


def _record(source: Input, examine: Examiner) -> Record:
    if source.kind is not Kind.IMAGE:
        raise LprError(
            "the folder holds no images" if source.kind is Kind.EMPTY_FOLDER else "expected an image, not video"
        )
    image = load_image(Path(source.address))
    started = time.process_time()
    found = examine(image, source.name)
    return {"file": source.name, "cpu_ms": round(1000 * (time.process_time() - started), 1), **found}
