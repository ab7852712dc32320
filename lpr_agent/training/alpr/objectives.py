"""The networks wrapped for training, and their losses. Only keras.ops is used, so any backend will do."""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from lpr_agent.alpr import shapes
from lpr_agent.training.alpr.detector_samples import SIDE, Truth
from lpr_agent.training.alpr.networks import HEAD_CHANNELS, Tensor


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


def reader_trainer(reader: keras.Model) -> keras.Model:
    image = keras.Input(reader.input_shape[1:])
    return keras.Model(image, reader(Recolour()(image)))


def reader_loss(targets: Tensor, cells: Tensor) -> Tensor:
    """CTC on each row by itself; the lower row of a one-row plate must be blank."""
    classes = ops.cast(ops.reshape(targets, (-1, shapes.LONGEST_ROW)), "int32")
    logits = ops.reshape(cells, (-1, shapes.READER_STEPS, len(shapes.ALPHABET) + 1))
    lengths = ops.sum(ops.cast(classes != shapes.BLANK, "int32"), axis=1)
    steps = ops.zeros_like(lengths) + shapes.READER_STEPS
    rows = ops.ctc_loss(classes, logits, lengths, steps, mask_index=shapes.BLANK)
    return ops.sum(ops.reshape(rows, (-1, shapes.READER_ROWS)), axis=1)


def detector_trainer(stem: keras.Model, coarse: keras.Model, fine: keras.Model, side: int = SIDE) -> keras.Model:
    """Both heads see the stem's features at full, half and quarter scale, side by side on one sheet.

    One sheet means one set of batch statistics for all the scales, as there will be at run time.
    """
    image = keras.Input((side, side, 3))
    full = stem(Recolour()(image))
    half = layers.AveragePooling2D(2)(full)
    spare = (0, side // shapes.STEM_STRIDE // 4)
    quarter = layers.ZeroPadding2D((spare, spare))(layers.AveragePooling2D(2)(half))
    sheet = layers.Concatenate(axis=2)([full, layers.Concatenate(axis=1)([half, quarter])])
    cells = [layers.Reshape((-1, HEAD_CHANNELS), dtype="float32")(head(sheet)) for head in (coarse, fine)]
    return keras.Model(image, layers.Concatenate(axis=1, dtype="float32")(cells))


def _cell_table(stride: int, widths: tuple[float, float], side: int = SIDE) -> np.ndarray:
    """For each cell of a head's sheet: x, y, stride, the least and most width it should find, and 1 if it is in use."""
    count = side // stride
    sheet = np.zeros((count, count * 3 // 2, 6), np.float32)
    sheet[..., 2] = 1
    for factor, top, left in ((1, 0, 0), (2, 0, count), (4, count // 2, count)):
        size = count // factor
        level = sheet[top : top + size, left : left + size]
        level[..., 1], level[..., 0] = (np.indices((size, size)) + 0.5) * stride * factor
        level[..., 2:] = stride * factor, widths[0] * factor, widths[1] * factor, 1
    return sheet.reshape(-1, 6)


def detector_loss(targets: Tensor, cells: Tensor, side: int = SIDE) -> Tensor:
    coarse = _cell_table(shapes.COARSE_STRIDE, shapes.COARSE_WIDTHS, side)
    fine = _cell_table(shapes.FINE_STRIDE, shapes.FINE_WIDTHS, side)
    split = len(coarse)
    return _head_loss(targets, cells[:, :split], coarse, 3.0) + _head_loss(targets, cells[:, split:], fine, 1.0)


def _head_loss(targets: Tensor, cells: Tensor, table: np.ndarray, corner_weight: float) -> Tensor:
    """A cell in a plate's middle must fire, one elsewhere on the plate may, and both must give its corners."""
    centres, strides, least, most, in_use = (ops.convert_to_tensor(part) for part in np.split(table, [2, 3, 4, 5], 1))
    corners, truth = ops.reshape(targets[..., :8], (-1, targets.shape[1], 4, 2)), targets[:, None, :, 8]
    low, high = ops.min(corners, axis=2), ops.max(corners, axis=2)
    sizes = (high - low)[:, None]
    distances = ops.abs(centres[None, :, None] - (low + high)[:, None] / 2)  # image, cell, plate, axis

    def reach(share: float, least_cells: float) -> Tensor:
        return ops.max(distances / ops.maximum(share * sizes, least_cells * strides[None, :, None]), axis=-1)

    def flag(condition: Tensor) -> Tensor:
        return ops.cast(condition, "float32")

    nearness = reach(0.5, 0.9) + 1e3 * flag(truth == int(Truth.ABSENT))
    owner = ops.argmin(nearness, axis=-1)
    on_plate = ops.one_hot(owner, targets.shape[1], dtype="float32") * flag(nearness < 1) * in_use
    taught = on_plate * flag(truth != int(Truth.CUT_OFF)) * flag(sizes[..., 0] >= least) * flag(sizes[..., 0] <= most)
    middle = taught * flag(reach(0.23, 0.55) < 1)
    positive = ops.sum(middle / ops.sqrt(ops.maximum(ops.sum(middle, axis=1, keepdims=True), 1.0)), axis=-1)
    negative = in_use[:, 0] - ops.sum(on_plate, axis=-1)
    logits = cells[..., 0]
    missed = positive * ops.square(ops.sigmoid(-logits)) * ops.softplus(-logits)
    imagined = negative * ops.square(ops.sigmoid(logits)) * ops.softplus(logits)
    score_loss = ops.sum(2 * missed + imagined) / (ops.sum(positive) + 1)

    shares = taught + 2 * middle
    weights = ops.sum(shares / ops.maximum(ops.sum(shares, axis=1, keepdims=True), 1.0), axis=-1)
    errors = _corner_errors(ops.take_along_axis(targets, owner[..., None], axis=1), cells, centres, strides)
    return score_loss + corner_weight * ops.sum(weights * errors) / (ops.sum(weights) + 1)


def _corner_errors(wanted: Tensor, cells: Tensor, centres: Tensor, strides: Tensor) -> Tensor:
    """In shares of the plate's size. Where only a box is known, only the box round the corners is judged."""
    by_corner = (-1, cells.shape[1], 4, 2)
    offsets = ops.reshape(cells[..., 2:], by_corner) + np.array(shapes.USUAL_CORNERS, np.float32)
    found = centres[:, None] + (strides * ops.exp(ops.clip(cells[..., 1:2], -3, 4)))[..., None] * offsets
    true = ops.reshape(wanted[..., :8], by_corner)
    low, high = ops.min(true, axis=2), ops.max(true, axis=2)
    size = ops.maximum(high - low, 6.0)
    exact = ops.mean(ops.abs(found - true), axis=2)
    boxed = (ops.abs(ops.min(found, axis=2) - low) + ops.abs(ops.max(found, axis=2) - high)) / 4
    errors = ops.where(wanted[..., 8:] == int(Truth.CORNERS), exact, boxed) / size
    return 2 * errors[..., 0] + errors[..., 1]
