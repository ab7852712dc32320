"""The wheel matcher's network, both networks wrapped for training, and their losses."""

from pathlib import Path

import keras
import numpy as np
from keras import layers, ops

from lpr_agent.detection import grid
from lpr_agent.training import fitting, networks
from lpr_agent.training.detection_loss import cell_table, head_loss
from lpr_agent.training.networks import Recolour, Tensor
from lpr_agent.training.wheels.detector_samples import SIZE
from lpr_agent.vehicles import shapes

# For each class: the least and most width that it is taught at, and the weight of its corners.
_LESSONS = (((14.0, 400.0), 2.0), ((11.0, 120.0), 4.0), ((11.0, 120.0), 0.0))
_HARMONICS = 17
_SLACK = 0.04  # of cosine, by which training asks more of a pair than a match does


def detector() -> list[keras.Model]:
    return [networks.stem(), networks.coarse_head(shapes.CLASSES)]


def start_from_plates(parts: list[keras.Model], weights: Path) -> None:
    """Takes all but the last layer from the plate detector, which has learnt what photos look like."""
    stem, coarse, _ = plates = networks.plate_detector()
    fitting.load_weights(plates, weights)
    parts[0].set_weights(stem.get_weights())
    parts[1].set_weights(coarse.get_weights()[:-2] + parts[1].get_weights()[-2:])


def detector_trainer(stem: keras.Model, head: keras.Model) -> keras.Model:
    image = keras.Input((*SIZE[::-1], 3))
    cells = head(stem(Recolour()(image)))
    return keras.Model(image, layers.Reshape((-1, shapes.CLASSES, grid.CLASS_CHANNELS), dtype="float32")(cells))


def detector_loss(targets: Tensor, cells: Tensor) -> Tensor:
    columns, rows = (side // grid.COARSE_STRIDE for side in SIZE)
    tables = [cell_table(rows, columns, grid.COARSE_STRIDE, widths).reshape(-1, 6) for widths, _ in _LESSONS]
    return sum(
        head_loss(targets[:, kind], cells[:, :, kind], tables[kind], weight)
        for kind, (_, weight) in enumerate(_LESSONS)
    )


def _round_the_wheel(x: Tensor, channels: int, strides: tuple[int, int], rings: int = 3) -> Tensor:
    """A convolution for which the last angle is next to the first."""
    closed = layers.Concatenate(axis=2)([x[:, :, -1:], x, x[:, :, :1]])
    padded = layers.ZeroPadding2D((1, 0))(closed) if rings == 3 else closed
    convolved = layers.Conv2D(channels, (rings, 3), strides, use_bias=False)(padded)
    return layers.ReLU()(layers.BatchNormalization(momentum=0.95)(convolved))


def matcher() -> keras.Model:
    """One branch of the Siamese network: an unrolled wheel in, its signature out.

    Five convolutions, and then the strength of each harmonic round the wheel, which a turn of the wheel leaves alone.
    """
    image = keras.Input((shapes.RINGS, shapes.RAYS, 3))
    x = networks.standardised(image)
    for channels, strides in ((12, (1, 1)), (24, (2, 2)), (24, (1, 1)), (32, (2, 1))):
        x = _round_the_wheel(x, channels, strides)
    x = layers.Permute((2, 1))(_round_the_wheel(x, 48, (1, 1), shapes.RINGS // 4)[:, 0])
    phases = 2 * np.pi * np.outer(np.arange(x.shape[-1]) / x.shape[-1], np.arange(_HARMONICS))
    cosines, sines = (
        layers.Dense(_HARMONICS, use_bias=False, kernel_initializer=keras.initializers.Constant(wave), trainable=False)(
            x
        )
        for wave in (np.cos(phases), np.sin(phases))
    )
    strengths = layers.Flatten()(ops.sqrt(ops.square(cosines) + ops.square(sines) + 1.0))
    hidden = layers.Dense(192, use_bias=False)(layers.BatchNormalization(momentum=0.95)(strengths))
    hidden = layers.ReLU()(layers.BatchNormalization(momentum=0.95)(hidden))
    signature = layers.Dense(shapes.SIGNATURE, dtype="float32")(hidden)
    return keras.Model(image, layers.UnitNormalization(dtype="float32")(signature), name="matcher")


def matcher_trainer(branch: keras.Model) -> keras.Model:
    views = keras.Input((4, *branch.input_shape[1:]))
    signatures = branch(Recolour()(ops.reshape(views, (-1, *branch.input_shape[1:]))))
    return keras.Model(views, ops.reshape(signatures, (-1, 4, shapes.SIGNATURE)))


def matcher_loss(hubcaps: Tensor, signatures: Tensor) -> Tensor:
    """Every pair in the batch is judged by its score. A view's few near misses count as much as its one match."""
    hubcaps, signatures = ops.reshape(hubcaps, (-1, 1)), ops.reshape(signatures, (-1, shapes.SIGNATURE))
    beyond = ops.matmul(signatures, ops.transpose(signatures)) - shapes.EVEN_COSINE
    same = ops.cast(hubcaps == ops.transpose(hubcaps), "float32")
    missed = ops.sum(same * ops.softplus(shapes.STEEPNESS * (_SLACK - beyond)), axis=1)
    imagined = ops.sum((1 - same) * ops.softplus(shapes.STEEPNESS * (_SLACK + beyond)), axis=1)
    return ops.mean(missed + 0.3 * imagined)
