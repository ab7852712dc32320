"""lpr-agent read: the plates in images, folders, video files, cameras and streams."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from lpr_agent.alpr import Alpr, AlprSettings
from lpr_agent.alpr.pipeline import plate_records
from lpr_agent.cli.alpr_options import add_alpr_options, alpr_settings
from lpr_agent.errors import LprError, UsageError
from lpr_agent.images import load_image
from lpr_agent.panels import PanelPipeline, PanelReader, ReadingSettings
from lpr_agent.reading import inputs, outputs
from lpr_agent.reading.annotation import Copies, annotated
from lpr_agent.reading.inputs import Input, Kind
from lpr_agent.reading.outputs import Record
from lpr_agent.reading.passages import read_video

ImageReader = Callable[[np.ndarray], Record]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="an image, folder, video, camera number or rtsp:// address"
    )
    parser.add_argument(
        "--reader",
        choices=("photo", "panel"),
        default="photo",
        help="real plates (the default), or the course's panels",
    )
    parser.add_argument("--cropped", action="store_true", help="each image is a plate and nothing more")
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", dest="form", action="store_const", const=outputs.JsonLines, help="write JSON Lines")
    forms.add_argument("--csv", dest="form", action="store_const", const=outputs.Csv, help="write CSV")
    parser.add_argument("--annotate", type=Path, metavar="DIR", help="save marked copies, and each passage's best crop")
    add_alpr_options(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = alpr_settings(arguments)
    cv2.setNumThreads(settings.threads)
    alpr = Alpr(settings) if arguments.reader == "photo" else None
    read = _photo_reader(alpr, arguments.cropped) if alpr else _panel_reader(settings, arguments)
    sources = list(inputs.expand(arguments.inputs))  # before any copies appear among them
    copies = Copies(arguments.annotate) if arguments.annotate else None
    write = (arguments.form or outputs.Table)().write
    failed = False
    for source in sources:
        try:
            if source.kind is Kind.EMPTY_FOLDER:
                raise LprError("the folder holds no images or videos")
            if source.kind is Kind.IMAGE:
                write(_read_image(source, read, copies))
            elif alpr and not arguments.cropped:
                read_video(source, alpr, write, copies)
            else:
                raise LprError("--reader panel and --cropped take images, not video")
        except LprError as error:
            write({"file": source.name, "error": str(error)})
            failed = True
    return int(failed)


def _read_image(source: Input, read: ImageReader, copies: Copies | None) -> Record:
    image = load_image(Path(source.address))
    started = time.process_time()
    found = read(image)
    record = {"file": source.name, "cpu_ms": round(1000 * (time.process_time() - started), 1), **found}
    if copies:
        record["copy"] = copies.save(annotated(image, found), source.name)
    return record


def _photo_reader(alpr: Alpr, cropped: bool) -> ImageReader:
    return lambda image: plate_records([alpr.read_crop(image)] if cropped else alpr.read(image))


def _panel_reader(settings: AlprSettings, arguments: argparse.Namespace) -> ImageReader:
    if settings.patterns or settings.networks or settings.classical_detector:
        raise UsageError("--pattern, --networks and --classical-detector are for --reader photo")
    given = {} if arguments.min_confidence is None else {"min_confidence": settings.min_confidence}
    pipeline = PanelPipeline(reader=PanelReader(ReadingSettings(threads=settings.threads).updated(given)))
    return lambda image: {
        "plates": [
            {"text": plate.text, "confidence": round(plate.confidence, 4), "box": list(plate.box), "bay": plate.bay}
            for plate in pipeline.read(image, arguments.cropped)
        ]
    }
