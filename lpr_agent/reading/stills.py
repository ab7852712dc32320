"""One image file's pictures, as records."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from lpr_agent.images import load_pages
from lpr_agent.reading.inputs import Input
from lpr_agent.reading.outputs import Record

ImageReader = Callable[[np.ndarray], Record]


def image_records(source: Input, read: ImageReader) -> Iterator[tuple[np.ndarray, Record]]:
    """Each page of the file, with what was found in it."""
    for page, image in load_pages(Path(source.address)):
        started = time.process_time()
        found = read(image)
        cpu_ms = round(1000 * (time.process_time() - started), 1)
        yield image, {"file": source.name, **({"page": page} if page else {}), "cpu_ms": cpu_ms, **found}
