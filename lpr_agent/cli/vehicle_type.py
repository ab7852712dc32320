"""lpr-agent vehicle type."""

import argparse
import time
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from lpr_agent.cli.vehicle_options import plate_finder
from lpr_agent.errors import LprError
from lpr_agent.images import load_image
from lpr_agent.reading import inputs
from lpr_agent.reading.inputs import Input, Kind
from lpr_agent.reading.outputs import JsonLines, Record, printable, warned_of_error
from lpr_agent.vehicles import TypeModel, load_model, main_plate
from lpr_agent.vehicles.framing import PlateFinder


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="IMAGE", help="an image of one vehicle, or a folder of them")
    parser.add_argument("--model", type=Path, required=True, metavar="FILE", help="from `lpr-agent train vehicles`")
    parser.add_argument("--json", action="store_true", help="write JSON Lines")
    parser.set_defaults(job=_tell_types)


def _tell_types(arguments: argparse.Namespace) -> int:
    model = load_model(arguments.model)
    find_plates = plate_finder() if model.needs_plate else None
    write = (JsonLines() if arguments.json else _Table(model.classes)).write
    failed = False
    for word in arguments.inputs:
        sources = list(inputs.expand([word]))
        for source in [each for each in sources if each.kind is Kind.IMAGE] or sources:  # a folder's videos are strays
            try:
                write(_tell(source, model, find_plates))
            except LprError as error:
                write({"file": source.name, "error": str(error)})
                failed = True
    return int(failed)


def _tell(source: Input, model: TypeModel, find_plates: PlateFinder | None) -> Record:
    if source.kind is not Kind.IMAGE:
        raise LprError(
            "the folder holds no images" if source.kind is Kind.EMPTY_FOLDER else "expected an image, not video"
        )
    image = load_image(Path(source.address))
    started = time.process_time()
    plate = main_plate(image, find_plates) if find_plates else None
    answer = model.classify(image, plate)
    return {
        "file": source.name,
        "cpu_ms": round(1000 * (time.process_time() - started), 1),
        "type": answer.name,
        "guess": answer.guess,
        "consensus": round(answer.consensus, 4),
        "stage": answer.stage,
        "plate_corners": None if plate is None else plate.astype(float).round(1).tolist(),
    }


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
