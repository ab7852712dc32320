"""lpr-agent vehicle type."""

import argparse

import numpy as np
from rich.cells import cell_len, set_cell_size

from lpr_agent.cli.vehicle_images import for_each_image
from lpr_agent.cli.vehicle_options import plate_finder
from lpr_agent.reading.outputs import JsonLines, Record, printable, warned_of_error
from lpr_agent.vehicles import main_plate
from lpr_agent.vehicles.inspection import type_model


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="IMAGE", help="an image of one vehicle, or a folder of them")
    parser.add_argument("--model", required=True, metavar="FILE", help="from `lpr-agent train vehicles`, or `street`")
    parser.add_argument("--json", action="store_true", help="write JSON Lines")
    parser.set_defaults(job=_tell_types)


def _tell_types(arguments: argparse.Namespace) -> int:
    model = type_model(arguments.model)
    find_plates = plate_finder() if model.needs_plate else None

    def examine(image: np.ndarray, _: str) -> Record:
        plate = main_plate(image, find_plates) if find_plates else None
        answer = model.classify(image, plate)
        return {
            "type": answer.name,
            "guess": answer.guess,
            "consensus": round(answer.consensus, 4),
            "stage": answer.stage,
            "plate_corners": None if plate is None else plate.astype(float).round(1).tolist(),
        }

    return for_each_image(arguments.inputs, examine, (JsonLines() if arguments.json else _Table(model.classes)).write)


class _Table:
    def __init__(self, classes: tuple[str, ...]) -> None:
        answers = [self._answer(None, guess) for guess in (*classes, None)]
        self._width = max(map(cell_len, answers))
        self._started = False

    def write(self, record: Record) -> None:
        if warned_of_error(record):
            return
        if not self._started:
            self._row("TYPE", "CONSENSUS", "FILE")
            self._started = True
        self._row(self._answer(record["type"], record["guess"]), f"{record['consensus']:.2f}", record["file"])

    def _row(self, answer: str, consensus: str, file: str) -> None:
        print(f"{set_cell_size(answer, self._width)}  {consensus:>9}  {printable(file)}", flush=True)

    @staticmethod
    def _answer(name: str | None, guess: str | None) -> str:
        return printable(name or (f"(not sure: {guess}?)" if guess else "(not sure: no plate)"))
