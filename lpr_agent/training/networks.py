"""The layers that the networks share. They are plain 3 x 3 convolutions, which a CPU runs nearest to its peak rate."""

from typing import Any

import keras
from keras import layers, ops

from lpr_agent.detection import grid

Tensor = Any

STEM_CHANNELS = 32


def standardised(images: Tensor) -> Tensor:
    """Rid of brightness, colour cast and contrast."""
    centred = images - ops.mean(images, axis=(1, 2), keepdims=True)
    return centred / ops.sqrt(ops.mean(ops.square(centred), axis=(1, 2, 3), keepdims=True) + 4.0)


def convolve(x: Tensor, channels: int, strides: Any = 1, size: int = 3) -> Tensor:
    x = layers.Conv2D(channels, size, strides, "same", use_bias=False)(x)
    return layers.BatchNormalization(momentum=0.95)(x)


def stage(x: Tensor, channels: int, strides: Any, blocks: int) -> Tensor:
    """A strided convolution, then residual blocks."""
    x = layers.ReLU()(convolve(x, channels, strides))
    for _ in range(blocks):
        inner = layers.ReLU()(convolve(x, channels))
        x = layers.ReLU()(x + convolve(inner, channels))
    return x


def _cells(x: Tensor, classes: int = 1) -> Tensor:
    rarely_anything = keras.initializers.Constant(([-4.0] + [0.0] * (grid.CLASS_CHANNELS - 1)) * classes)
    start = {"kernel_initializer": keras.initializers.RandomNormal(stddev=0.01), "bias_initializer": rarely_anything}
    return layers.Conv2D(classes * grid.CLASS_CHANNELS, 1, dtype="float32", **start)(x)


def stem() -> keras.Model:
    """Pixels from 0 to 255 in, features at a quarter of the resolution out."""
    image = keras.Input((None, None, 3))
    features = convolve(image - 128.0, STEM_CHANNELS, grid.STEM_STRIDE, size=6)
    return keras.Model(image, layers.ReLU()(features), name="stem")


def coarse_head(classes: int = 1) -> keras.Model:
    """The first pass: deep, and wide-eyed enough for a thing that fills the frame."""
    features = keras.Input((None, None, STEM_CHANNELS))
    x = stage(features, 48, 2, 1)
    return keras.Model(features, _cells(stage(x, 96, 2, 3), classes), name="coarse")


def fine_head() -> keras.Model:
    """The further levels: a quarter of the work for each pixel, and only for small plates."""
    features = keras.Input((None, None, STEM_CHANNELS))
    return keras.Model(features, _cells(stage(features, 32, 2, 2)), name="fine")


def plate_detector() -> list[keras.Model]:
    return [stem(), coarse_head(), fine_head()]


class Recolour(layers.Layer):
    """Mixes each image's channels afresh, so that an example seen twice is not the same twice."""

    def __init__(self, **options: Any) -> None:
        super().__init__(dtype="float32", **options)
        self.seeds = keras.random.SeedGenerator(0)

    def call(self, images: Tensor) -> Tensor:
        count = ops.shape(images)[0]
        gains = keras.random.uniform((count, 1, 1, 3), 0.9, 1.1, seed=self.seeds)
        colour, gain, lift = ops.split(keras.random.uniform((count, 1, 1, 3), -1, 1, seed=self.seeds), 3, axis=-1)
        grey = ops.mean(images, axis=-1, keepdims=True)
        mixed = grey + (images - grey) * (0.85 + 0.55 * colour)
        return ops.clip(mixed * gains * (1 + 0.15 * gain) + 8 * lift, 0, 255)

    def compute_output_shape(self, shape: Any) -> Any:
        return shape
