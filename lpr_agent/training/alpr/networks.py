"""The plate reader's network."""

import keras
from keras import layers, ops

from lpr_agent.alpr import shapes
from lpr_agent.training.networks import Tensor, convolve, stage, standardised


def _attend(x: Tensor, heads: int = 4) -> Tensor:
    """A transformer block, through which a doubtful character learns from the plate's layout."""
    steps, width = x.shape[1:]
    mixed = layers.Dense(3 * width)(layers.LayerNormalization()(x))
    mixed = ops.transpose(ops.reshape(mixed, (-1, steps, 3 * heads, width // heads)), (0, 2, 1, 3))
    query, key, value = ops.split(mixed, 3, axis=1)
    attention = ops.softmax(ops.matmul(query, ops.transpose(key, (0, 1, 3, 2))) * (width // heads) ** -0.5)
    gathered = ops.reshape(ops.transpose(ops.matmul(attention, value), (0, 2, 1, 3)), (-1, steps, width))
    x = x + layers.Dense(width, kernel_initializer="zeros")(gathered)
    hidden = layers.Dense(2 * width, activation="relu")(layers.LayerNormalization()(x))
    return x + layers.Dense(width, kernel_initializer="zeros")(hidden)


def reader() -> keras.Model:
    """A rectified plate in, CTC logits for an upper and a lower row out. A single row counts as the upper."""
    image = keras.Input((shapes.READER_HEIGHT, shapes.READER_WIDTH, 3))
    x = layers.ReLU()(convolve(standardised(image), 32, 2, size=4))
    x = layers.ReLU()(convolve(x, 32))
    x = stage(x, 96, 2, 1)
    x = stage(x, 144, (2, 1), 1)
    x = stage(x, 176, (2, 1), 0)
    columns = layers.Dense(192)(layers.Reshape((shapes.READER_STEPS, -1))(layers.Permute((2, 1, 3))(x)))
    columns = columns + layers.DepthwiseConv1D(7, padding="same")(columns)  # tells attention what lies next to what
    for _ in range(2):
        columns = _attend(columns)
    classes = len(shapes.ALPHABET) + 1
    logits = layers.Dense(shapes.READER_ROWS * classes, dtype="float32")(layers.LayerNormalization()(columns))
    logits = ops.reshape(logits, (-1, shapes.READER_STEPS, shapes.READER_ROWS, classes))
    return keras.Model(image, ops.transpose(logits, (0, 2, 1, 3)), name="reader")
