"""Saves a Keras network with its ONNX twin and its sidecar, and refuses if the two disagree."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import keras
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.inference import open_session


def export_network(
    model: keras.Model, stem: Path, samples: np.ndarray, sidecar: Mapping[str, Any], tolerance: float = 1e-3
) -> float:
    """Writes stem.keras, .onnx and .json, or nothing. Returns the twins' largest difference on the samples."""
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / stem.name
        model(samples[:1])  # Keras exports only a model that has been called
        model.save(f"{draft}.keras")
        model.export(f"{draft}.onnx", format="onnx", verbose=False)
        difference = largest_difference(model, Path(f"{draft}.onnx"), samples)
        if not difference <= tolerance:
            raise LprError(f"the ONNX export of {stem.name} differs from Keras by {difference:.2g}: nothing was saved")
        Path(f"{draft}.json").write_text(json.dumps(sidecar, indent=2) + "\n", encoding="utf-8")
        stem.parent.mkdir(parents=True, exist_ok=True)
        for suffix in (".keras", ".onnx", ".json"):
            shutil.copyfile(f"{draft}{suffix}", f"{stem}{suffix}")
    return difference


def largest_difference(model: keras.Model, onnx_path: Path, samples: np.ndarray) -> float:
    """Over every output of a one-input network. NaN if either gives one."""
    session = open_session(onnx_path)
    exported = session.run(None, {session.get_inputs()[0].name: samples})
    original = [keras.ops.convert_to_numpy(output) for output in keras.tree.flatten(model(samples, training=False))]
    return float(np.max([np.abs(ours - theirs).max() for ours, theirs in zip(original, exported, strict=True)]))
