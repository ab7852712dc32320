"""Trained weights in; ONNX networks, their int8 twins and the reader's calibration out."""

import itertools
import json
import logging
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import keras
import numpy as np
import onnx
from onnxruntime import quantization

from lpr_agent.alpr import decoding, shapes
from lpr_agent.alpr.reader import TextReader, log_odds
from lpr_agent.alpr.settings import AlprSettings
from lpr_agent.dice import Dice
from lpr_agent.training import fitting
from lpr_agent.training.alpr.plate_art import draw_plate
from lpr_agent.training.alpr.reader_samples import snapshot
from lpr_agent.training.alpr.stock import held_out_stock
from lpr_agent.training.blueprints import BLUEPRINTS
from lpr_agent.training.export import export_network
from lpr_agent.training.pool import Source
from lpr_agent.training.recipe import DETECTOR, Recipe

_TOLERANCE = 0.02  # between Keras and ONNX, on logits that reach into the tens
_UNCALIBRATED = {"slope": 1.0, "offset": 0.0}


def package(recipe: Recipe, weights: Path, source: Source, examples: int = 128) -> list[Path]:
    """Writes the files that the ALPR loads into `recipe.out`, once all of them are made, and returns them."""
    parts = BLUEPRINTS[recipe.network].build()
    fitting.load_weights(parts, weights)
    images = np.array([image for image, _ in itertools.islice(source(recipe.seed), examples)], np.float32)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch)
        if recipe.network == DETECTOR:
            export_detector(parts, draft, images[:4])
            features = np.asarray(parts[0].predict(images, verbose=0))
            for head in parts[1:]:
                _quantise(draft / f"plate_{head.name}.onnx", features, ["Conv", "Relu", "Add"], "Conv")
            made = sorted(draft.glob("*.onnx"))
        else:
            size = [shapes.READER_WIDTH, shapes.READER_HEIGHT]
            sidecar = {"alphabet": shapes.ALPHABET, "input_size": size, "calibration": _UNCALIBRATED}
            export_network(parts[0], draft / "plate_reader", images[:4], sidecar, _TOLERANCE)
            _quantise(draft / "plate_reader.onnx", images, ["Conv", "Relu"], None)
            sidecar["calibration"] = _calibrate(draft, 12 * examples)
            (draft / "plate_reader.json").write_text(json.dumps(sidecar, indent=2) + "\n", encoding="utf-8")
            made = [draft / "plate_reader_int8.onnx", draft / "plate_reader.json"]
        return [Path(shutil.copy(path, recipe.out)) for path in made]


def export_detector(parts: Sequence[keras.Model], folder: Path, images: np.ndarray) -> None:
    """The stem and the heads in float32, each checked against Keras on the images."""
    features = keras.ops.convert_to_numpy(parts[0](images))
    for part, samples in zip(parts, (images, features, features), strict=True):
        export_network(part, folder / f"plate_{part.name}", samples, {}, _TOLERANCE)


class _Feed(quantization.CalibrationDataReader):
    def __init__(self, feeds: Iterator[dict[str, np.ndarray]]) -> None:
        self._feeds = feeds

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._feeds, None)


def _quantise(path: Path, examples: np.ndarray, operators: list[str], spare_last: str | None) -> None:
    """A head's last layer stays in float: 8 bits that span its scores would be too coarse for its corners."""
    graph = onnx.load(path).graph
    logging.disable(logging.WARNING)  # advice to pre-process, which the exporter has done
    quantization.quantize_static(
        path,
        path.with_stem(f"{path.stem}_int8"),
        _Feed({graph.input[0].name: example[None]} for example in examples),
        op_types_to_quantize=operators,
        nodes_to_exclude=[node.name for node in graph.node if node.op_type == spare_last][-1:],
        per_channel=True,
        reduce_range=True,  # without VNNI, x86 overflows on full-range weights
        activation_type=quantization.QuantType.QUInt8,
        extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.05},
    )
    logging.disable(logging.NOTSET)


def _calibrate(folder: Path, count: int) -> dict[str, float]:
    """Platt scaling, on plates in fonts that the reader has never seen."""
    reader, dice = TextReader(AlprSettings(networks=str(folder))), Dice(0)
    stock = held_out_stock(dice)
    inputs, right = np.ones((count, 2)), np.zeros(count)
    for index in range(count):
        art = draw_plate(dice, stock)
        reading = reader.read(*snapshot(dice, stock, art))
        inputs[index, 0] = log_odds(reading.confidence)
        right[index] = decoding.fold("".join(reading.rows)) == decoding.fold("".join(art.rows))
    line = np.zeros(2)
    for _ in range(25):  # Newton's method, with a ridge for when every read is right or every read wrong
        expected = 1 / (1 + np.exp(-inputs @ line))
        curvature = (inputs.T * expected * (1 - expected)) @ inputs + np.eye(2)
        line += np.linalg.solve(curvature, inputs.T @ (right - expected) - line)
    return {"slope": round(float(line[0]), 4), "offset": round(float(line[1]), 4)}
