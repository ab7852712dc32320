"""lpr-agent read: the plates in images, folders, video files, cameras and streams."""

import argparse
import dataclasses
import re
from collections.abc import Callable

import cv2

from lpr_agent.alpr import Alpr, AlprSettings
from lpr_agent.alpr.pipeline import plate_records
from lpr_agent.cli.alpr_options import add_alpr_options, alpr_settings
from lpr_agent.cli.arguments import output_folder
from lpr_agent.errors import LprError, UsageError
from lpr_agent.panels import PanelPipeline, PanelReader, ReadingSettings
from lpr_agent.reading import outputs
from lpr_agent.reading.annotation import Copies, annotated
from lpr_agent.reading.inputs import CAMERA_RESOLUTION, Input, Inputs, Kind
from lpr_agent.reading.outputs import Record
from lpr_agent.reading.stills import ImageReader, image_records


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
    parser.add_argument(
        "--annotate", type=output_folder, metavar="DIR", help="save marked copies, and each passage's best crop"
    )
    parser.add_argument(
        "--resolution",
        type=_resolution,
        default=CAMERA_RESOLUTION,
        metavar="WxH",
        help="to ask of a camera, which gives the nearest that it has ({}x{})".format(*CAMERA_RESOLUTION),
    )
    add_alpr_options(parser)
    parser.epilog = "In a stream's address, ${NAME} stands for an environment variable, such as one with its password."


def run(arguments: argparse.Namespace) -> int:
    settings = alpr_settings(arguments)
    cv2.setNumThreads(settings.threads)
    alpr = Alpr(settings) if arguments.reader == "photo" else None
    read = _photo_reader(alpr, arguments.cropped) if alpr else _panel_reader(settings, arguments)
    sources = Inputs(arguments.inputs)
    copies = Copies(arguments.annotate) if arguments.annotate else None
    write = (arguments.form or outputs.Table)().write
    failed = False
    try:
        for source in sources:
            try:
                if source.kind is Kind.UNUSABLE:
                    raise LprError(source.problem)
                if source.kind is Kind.IMAGE:
                    _read_image(source, read, write, copies)
                elif alpr and not arguments.cropped:
                    from lpr_agent.reading.passages import read_video  # photos need no FFmpeg

                    read_video(dataclasses.replace(source, resolution=arguments.resolution), alpr, write, copies)
                else:
                    raise LprError("--reader panel and --cropped take images, not video")
            except LprError as error:
                write({"file": source.name, "error": str(error)})
                failed = True
    finally:
        sources.name_passed_over()
    return int(failed or bool(copies and copies.failed))


def _resolution(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"([1-9][0-9]{1,3}) ?[xX] ?([1-9][0-9]{1,3})", text)):
        raise argparse.ArgumentTypeError(f"give a width and a height in pixels, such as 1280x720, not {text!r}")
    return int(size[1]), int(size[2])


def _read_image(source: Input, read: ImageReader, write: Callable[[Record], None], copies: Copies | None) -> None:
    for image, record in image_records(source, read):
        tail = f"-page{record['page']}" if "page" in record else ""
        if copies and (copy := copies.save(annotated(image, record), source.name, tail)):
            record["copy"] = copy
        write(record)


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
