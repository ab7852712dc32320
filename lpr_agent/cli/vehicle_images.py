"""What the jobs of `lpr-agent vehicle` share: each image's record, or why it has none."""

from collections.abc import Callable, Iterable

import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.media import Medium
from lpr_agent.reading.inputs import Input, Inputs, Kind
from lpr_agent.reading.outputs import Record
from lpr_agent.reading.stills import image_records

Examiner = Callable[[np.ndarray, str], Record]  # of an image and its name


def for_each_image(words: Iterable[str], examine: Examiner, write: Callable[[Record], None]) -> int:
    """Returns the exit status."""
    sources, failed = Inputs(words, [Medium.IMAGE]), False
    for source in sources:
        try:
            _examine(source, examine, write)
        except LprError as error:
            write({"file": source.name, "error": str(error)})
            failed = True
    sources.name_passed_over()
    return int(failed)


def _examine(source: Input, examine: Examiner, write: Callable[[Record], None]) -> None:
    if source.kind is not Kind.IMAGE:
        raise LprError(source.problem or "expected an image, not video")
    for _, record in image_records(source, lambda image: examine(image, source.name)):
        write(record)
