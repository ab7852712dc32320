"""The Keras networks. They are plain 3 x 3 convolutions, which a CPU runs nearest to its peak rate."""

from typing import Any

import keras
from keras import layers, ops

from lpr_agent.alpr import shapes

Tensor = Any

STEM_CHANNELS = 32
HEAD_CHANNELS = 10  # a score, a log size, and four corner offsets in units of that size


def _convolve(x: Tensor, channels: int, strides: Any = 1, size: int = 3) -> Tensor:
    x = layers.Conv2D(channels, size, strides, "same", use_bias=False)(x)
    return layers.BatchNormalization(momentum=0.95)(x)


def _stage(x: Tensor, channels: int, strides: Any, blocks: int) -> Tensor:
    """A strided convolution, then residual blocks."""
    x = layers.ReLU()(_convolve(x, channels, strides))
    for _ in range(blocks):
        inner = layers.ReLU()(_convolve(x, channels))
        x = layers.ReLU()(x + _convolve(inner, channels))
    return x


def _cells(x: Tensor) -> Tensor:
    rarely_a_plate = keras.initializers.Constant([-4.0] + [0.0] * (HEAD_CHANNELS - 1))
    small = keras.initializers.RandomNormal(stddev=0.01)
    return layers.Conv2D(HEAD_CHANNELS, 1, kernel_initializer=small, bias_initializer=rarely_a_plate, dtype="float32")(
        x
    )


def stem() -> keras.Model:
    """Pixels from 0 to 255 in, features at a quarter of the resolution out."""
    image = keras.Input((None, None, 3))
    features = _convolve(image - 128.0, STEM_CHANNELS, shapes.STEM_STRIDE, size=6)
    return keras.Model(image, layers.ReLU()(features), name="stem")


def coarse_head() -> keras.Model:
    """The first pass: deep, and wide-eyed enough for a plate that fills the frame."""
    features = keras.Input((None, None, STEM_CHANNELS))
    x = _stage(features, 48, 2, 1)
    return keras.Model(features, _cells(_stage(x, 96, 2, 3)), name="coarse")


def fine_head() -> keras.Model:
    """The further levels: a quarter of the work for each pixel, and only for small plates."""
    features = keras.Input((None, None, STEM_CHANNELS))
    return keras.Model(features, _cells(_stage(features, 32, 2, 2)), name="fine")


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
    centred = image - ops.mean(image, axis=(1, 2), keepdims=True)
    x = centred / ops.sqrt(ops.mean(ops.square(centred), axis=(1, 2, 3), keepdims=True) + 4.0)
    x = layers.ReLU()(_convolve(x, 32, 2, size=4))
    x = layers.ReLU()(_convolve(x, 32))
    x = _stage(x, 96, 2, 1)
    x = _stage(x, 144, (2, 1), 1)
    x = _stage(x, 176, (2, 1), 0)
    columns = layers.Dense(192)(layers.Reshape((shapes.READER_STEPS, -1))(layers.Permute((2, 1, 3))(x)))
    columns = columns + layers.DepthwiseConv1D(7, padding="same")(columns)  # tells attention what lies next to what
    for _ in range(2):
        columns = _attend(columns)
    classes = len(shapes.ALPHABET) + 1
    logits = layers.Dense(shapes.READER_ROWS * classes, dtype="float32")(layers.LayerNormalization()(columns))
    logits = ops.reshape(logits, (-1, shapes.READER_STEPS, shapes.READER_ROWS, classes))
    return keras.Model(image, ops.transpose(logits, (0, 2, 1, 3)), name="reader")
