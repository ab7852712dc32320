"""The ALPR's networks wrapped for training, and their losses. Only keras.ops is used, so any backend will do."""

import keras
import numpy as np
from keras import layers, ops

from lpr_agent.alpr import shapes
from lpr_agent.detection import grid
from lpr_agent.training.alpr.detector_samples import SIDE
from lpr_agent.training.detection_loss import cell_table, head_loss
from lpr_agent.training.networks import Recolour, Tensor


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
    spare = (0, side // grid.STEM_STRIDE // 4)
    quarter = layers.ZeroPadding2D((spare, spare))(layers.AveragePooling2D(2)(half))
    sheet = layers.Concatenate(axis=2)([full, layers.Concatenate(axis=1)([half, quarter])])
    cells = [layers.Reshape((-1, grid.CLASS_CHANNELS), dtype="float32")(head(sheet)) for head in (coarse, fine)]
    return keras.Model(image, layers.Concatenate(axis=1, dtype="float32")(cells))


def _cell_table(stride: int, widths: tuple[float, float], side: int = SIDE) -> np.ndarray:
    """Of a head's sheet, whose spare corner is not in use."""
    count = side // stride
    sheet = np.zeros((count, count * 3 // 2, 6), np.float32)
    sheet[..., 2] = 1
    for factor, top, left in ((1, 0, 0), (2, 0, count), (4, count // 2, count)):
        size = count // factor
        level = cell_table(size, size, stride * factor, (widths[0] * factor, widths[1] * factor))
        sheet[top : top + size, left : left + size] = level
    return sheet.reshape(-1, 6)


def detector_loss(targets: Tensor, cells: Tensor, side: int = SIDE) -> Tensor:
    coarse = _cell_table(grid.COARSE_STRIDE, shapes.COARSE_WIDTHS, side)
    fine = _cell_table(grid.FINE_STRIDE, shapes.FINE_WIDTHS, side)
    split = len(coarse)
    return head_loss(targets, cells[:, :split], coarse, 3.0) + head_loss(targets, cells[:, split:], fine, 1.0)
