"""lpr-agent eval: measures a reader on a labelled folder, each kind with its own sub-parser."""

import argparse
import json
from pathlib import Path

import cv2

from lpr_agent.cli import eval_alpr, eval_vehicles, eval_wheels, vehicle_options
from lpr_agent.evaluation import panels
from lpr_agent.panels import PanelPipeline, PanelReader, ReadingSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    frames = _add_panel_kind(kinds, "panels", "camera frames of the course; labels: file,text[,bay,panel_width_px]")
    frames.add_argument("--min-width", type=float, default=60, metavar="PX", help="skip narrower panels (%(default)s)")
    _add_panel_kind(kinds, "strips", "crops of the course's plates; labels: file,text").set_defaults(min_width=0)
    eval_alpr.add_plates_options(
        _add_kind(kinds, "plates", "photos or crops of real plates; labels: file,x,y,w,h,text")
    )
    eval_alpr.add_benchmark_options(
        _add_kind(kinds, "alpr", "the ALPR benchmark's sets", "the folder that holds the sets")
    )
    eval_vehicles.add_options(
        _add_kind(kinds, "vehicles", "vehicles sorted by type, by cross-validation", vehicle_options.FOLDER_HELP)
    )
    eval_wheels.add_options(_add_kind(kinds, "wheels", "side views of vehicles; labels: file,x1,y1,x2,y2,parts_x1,..."))


def run(arguments: argparse.Namespace) -> int:
    cv2.setNumThreads(1)  # times are quoted for one core
    arguments.evaluator(arguments)
    return 0


def _add_kind(
    kinds: argparse._SubParsersAction, name: str, summary: str, folder: str = "a folder with a labels.csv"
) -> argparse.ArgumentParser:
    """The caller sets `evaluator`, a function of the arguments, as a default."""
    parser = kinds.add_parser(name, help=summary, description=f"Measure on {summary}.")
    parser.add_argument("folder", type=Path, metavar="DIR", help=folder)
    parser.add_argument("--json", action="store_true", help="print JSON Lines")
    return parser


def _add_panel_kind(kinds: argparse._SubParsersAction, name: str, summary: str) -> argparse.ArgumentParser:
    parser = _add_kind(kinds, name, summary)
    parser.add_argument("--network", default="", metavar="FILE", help="an ONNX file in place of the shipped network")
    parser.set_defaults(evaluator=_evaluate_panels)
    return parser


def _evaluate_panels(arguments: argparse.Namespace) -> None:
    pipeline = PanelPipeline(reader=PanelReader(ReadingSettings(network=arguments.network)))
    outcomes = panels.evaluate(arguments.folder, pipeline, arguments.kind == "strips", arguments.min_width)
    summary = panels.summarise(outcomes)
    if arguments.json:
        print(json.dumps(summary))
        return
    for miss in summary["misses"]:
        read = miss["read"]
        answer = f"{_plate(read['text'], read['bay'])} ({read['confidence']:.3f})" if read else "nothing"
        print(f"{miss['file']}: labelled {_plate(miss['text'], miss['bay'])}, read {answer}")
    print("{right} of {images} right ({accuracy:.1%}), {wrong} wrong, {withheld} withheld".format_map(summary))
    print(f"median {summary['median_cpu_ms']} ms of CPU an image")


def _plate(text: str, bay: int | None) -> str:
    return text if bay is None else f"{text} in bay {bay}"
