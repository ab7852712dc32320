"""Trained weights in; the ONNX network and its sidecar out."""

import dataclasses
import itertools
import json
import shutil
import tempfile
from pathlib import Path

import keras
import numpy as np

from lpr_agent.dice import Dice
from lpr_agent.training import fitting
from lpr_agent.training.blueprints import BLUEPRINTS
from lpr_agent.training.export import export_network
from lpr_agent.training.pool import Source
from lpr_agent.training.recipe import MATCHER, Recipe
from lpr_agent.training.wheels.tuning import tune_rules
from lpr_agent.vehicles.detector import VehicleDetector

_TOLERANCE = 0.02


def package(recipe: Recipe, weights: Path, source: Source, examples: int = 400) -> list[Path]:
    """Writes the files that an Inspector loads into `recipe.out`, once all of them are made, and returns them."""
    parts = BLUEPRINTS[recipe.network].build()
    fitting.load_weights(parts, weights)
    images = np.array([image for image, _ in itertools.islice(source(recipe.seed), 4)], np.float32)
    with tempfile.TemporaryDirectory() as scratch:
        stem = Path(scratch) / recipe.network
        made = [stem.with_suffix(".onnx")]
        if recipe.network == MATCHER:
            export_network(parts[0], stem, images[0], {}, _TOLERANCE)
        else:
            image = keras.Input((None, None, 3))
            export_network(keras.Model(image, parts[1](parts[0](image))), stem, images, {}, _TOLERANCE)
            rules = tune_rules(VehicleDetector(made[0]), Dice(recipe.seed), examples)
            made.append(stem.with_suffix(".json"))
            made[1].write_text(json.dumps({"rules": dataclasses.asdict(rules)}, indent=2) + "\n", encoding="utf-8")
        return [Path(shutil.copy(path, recipe.out)) for path in made]
