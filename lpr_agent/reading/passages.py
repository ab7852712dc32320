"""One video's passing plates, as records."""

import contextlib
import time
from collections.abc import Callable

from lpr_agent.alpr import Alpr, Passage, PlateTracker
from lpr_agent.alpr.pipeline import plate_records
from lpr_agent.reading.annotation import Copies, Film, annotated
from lpr_agent.reading.inputs import Input
from lpr_agent.reading.outputs import Record, warn
from lpr_agent.reading.video import Video


def read_video(source: Input, alpr: Alpr, write: Callable[[Record], None], copies: Copies | None = None) -> None:
    """Writes a record for each passage and, if the video is read to its end, one that sums it up."""
    video, tracker = Video(source, warn), PlateTracker(alpr)
    film = Film(copies, source.name, video.rate) if copies and not video.live else None
    if video.live:
        warn(f"{source.name}: reading live until Ctrl-C, so any input after it is not read")
    totals = {"frames": 0, "passages": 0, "cpu_ms": 0.0}

    def report(passages: list[Passage]) -> None:
        for passage in passages:
            record = {"file": source.name, **passage.record()}
            if copies:
                record["crop"] = copies.save(passage.crop, source.name, f"-{passage.plate.text}")
            totals["passages"] += 1
            write(record)

    try:
        with contextlib.closing(video.frames()) as frames:
            for image, time_s in frames:
                if image is None:
                    report(tracker.wait(time_s))
                    continue
                started = time.process_time()
                ended = tracker.update(image, time_s)
                totals["cpu_ms"] += 1000 * (time.process_time() - started)
                totals["frames"] += 1
                report(ended)
                if film:
                    film.add(annotated(image, plate_records(tracker.visible)))
    finally:  # Ctrl-C or a cut-off file loses none of the plates seen so far
        if film:
            film.close()
        report(tracker.finish())
    write({"file": source.name, **totals, "cpu_ms": round(totals["cpu_ms"], 1), "plates": []})
