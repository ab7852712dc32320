"""The character network of the write-up that this project follows, as a yardstick for speed."""

import statistics
import time

import keras
import numpy as np

INPUT_SHAPE = (150, 100, 3)
CHARACTERS = 5  # a plate's four and the bay's digit


def build_writeup_network() -> keras.Model:
    """Untrained, since weights do not change the time. The write-up gives no kernel size or dropout rate."""
    layers = [keras.Input(INPUT_SHAPE)]
    for _ in range(3):
        layers += [keras.layers.Conv2D(32, 3, activation="relu"), keras.layers.MaxPooling2D()]
    layers += [keras.layers.Flatten(), keras.layers.Dropout(0.5)]
    layers += [keras.layers.Dense(units, activation="relu") for units in (128, 64)]
    return keras.Sequential([*layers, keras.layers.Dense(36, activation="softmax")])


def time_writeup_network(repeats: int = 10, one_at_a_time: bool = True) -> float:
    """Median wall milliseconds of Keras's `predict` for five characters: in five calls, or in one batch."""
    network = build_writeup_network()
    images = np.random.default_rng(0).random((CHARACTERS, *INPUT_SHAPE), np.float32)
    batches = np.split(images, CHARACTERS) if one_at_a_time else [images]
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        for batch in batches:
            network.predict(batch, verbose=0)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])  # the first call builds the graph
