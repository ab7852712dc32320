"""Trains the character network from scratch on generated crops."""

import math
from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np

from lpr_agent.panels import crops
from lpr_agent.training.characters_data import generate
from lpr_agent.training.export import export_network

BATCH = 128
INPUT_SHAPE = (crops.CROP_HEIGHT, crops.CROP_WIDTH, 3)


def build_network() -> keras.Model:
    """A standardised crop in, a logit for each character and for "unreadable" out."""
    features = crop = keras.Input(INPUT_SHAPE, name="crop")
    for filters, kernel, stride in ((32, 4, 2), (48, 3, 1), (64, 3, 2), (64, 3, 1)):
        features = keras.layers.Conv2D(filters, kernel, stride, "same", use_bias=False)(features)
        features = keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.95)(features))
    features = keras.layers.Dense(128, use_bias=False)(keras.layers.Flatten()(features))
    features = keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.95)(features))
    return keras.Model(crop, keras.layers.Dense(crops.UNREADABLE + 1, name="logits")(features), name="characters")


def train(stem: Path, panels: int, epochs: int, seed: int, report: Callable[[str], None]) -> None:
    """Generates the data, trains, calibrates, and writes the network's three files."""
    keras.utils.set_random_seed(seed)
    rng = np.random.default_rng(seed)
    report(f"generating {panels} panels")
    images, labels = generate(panels, rng)
    check_images, check_labels = generate(max(panels // 30, 20), rng)
    check_inputs = crops.standardise(check_images)

    steps = math.ceil(len(labels) / BATCH)
    warm_up = steps * epochs // 30
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, steps * epochs - warm_up, warmup_target=4e-3, warmup_steps=warm_up
    )
    trainee = build_network()
    trainee.compile(
        keras.optimizers.AdamW(rate, weight_decay=0.03), keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    )
    report(f"training on {len(labels)} crops")
    for epoch in range(epochs):
        batches = np.resize(rng.permutation(len(labels)), (steps, BATCH))
        losses = [trainee.train_on_batch(crops.standardise(images[batch]), labels[batch]) for batch in batches]
        report(f"epoch {epoch + 1} of {epochs}: loss {np.mean(losses):.4f}")

    network = build_network()  # a copy without the optimiser's state, which would triple the file
    network.set_weights(trainee.get_weights())
    logits = network.predict(check_inputs, batch_size=BATCH, verbose=0)
    accuracy = float((logits.argmax(axis=1) == check_labels).mean())
    sidecar = {
        "alphabet": crops.ALPHABET,
        "input_shape": INPUT_SHAPE,
        "temperature": fit_temperature(logits, check_labels),
        "training": {"panels": panels, "epochs": epochs, "seed": seed, "held_out_accuracy": round(accuracy, 4)},
    }
    export_network(network, stem, check_inputs[:256], sidecar)
    report(f"{accuracy:.1%} of {len(check_labels)} held-out crops are right; wrote {stem}.keras, .onnx and .json")


def fit_temperature(logits: np.ndarray, labels: np.ndarray) -> float:
    """The divisor of the logits under which the labels are likeliest."""

    def loss(temperature: float) -> float:
        scaled = logits / temperature
        return float((np.logaddexp.reduce(scaled, axis=1) - scaled[np.arange(len(labels)), labels]).mean())

    return round(float(min(np.geomspace(0.5, 4, 61), key=loss)), 3)
