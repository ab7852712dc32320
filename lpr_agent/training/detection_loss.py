"""The loss of one class of a detector's head. Only keras.ops is used, so any backend will do."""

import numpy as np
from keras import ops

from lpr_agent.detection import grid
from lpr_agent.training.networks import Tensor
from lpr_agent.training.targets import Truth


def cell_table(rows: int, columns: int, stride: int, widths: tuple[float, float]) -> np.ndarray:
    """For each cell: x, y, stride, the least and most width that it should find, and 1 since it is in use."""
    table = np.zeros((rows, columns, 6), np.float32)
    table[..., 1], table[..., 0] = (np.indices((rows, columns)) + 0.5) * stride
    table[..., 2:] = stride, *widths, 1
    return table


def head_loss(targets: Tensor, cells: Tensor, table: np.ndarray, corner_weight: float) -> Tensor:
    """A cell in a thing's middle must fire, one elsewhere on it may, and both must give its corners."""
    centres, strides, least, most, in_use = (ops.convert_to_tensor(part) for part in np.split(table, [2, 3, 4, 5], 1))
    corners, truth = ops.reshape(targets[..., :8], (-1, targets.shape[1], 4, 2)), targets[:, None, :, 8]
    low, high = ops.min(corners, axis=2), ops.max(corners, axis=2)
    sizes = (high - low)[:, None]
    distances = ops.abs(centres[None, :, None] - (low + high)[:, None] / 2)  # image, cell, thing, axis

    def reach(share: float, least_cells: float) -> Tensor:
        return ops.max(distances / ops.maximum(share * sizes, least_cells * strides[None, :, None]), axis=-1)

    def flag(condition: Tensor) -> Tensor:
        return ops.cast(condition, "float32")

    nearness = reach(0.5, 0.9) + 1e3 * flag(truth == int(Truth.ABSENT))
    owner = ops.argmin(nearness, axis=-1)
    on_thing = ops.one_hot(owner, targets.shape[1], dtype="float32") * flag(nearness < 1) * in_use
    taught = on_thing * flag(truth != int(Truth.CUT_OFF)) * flag(sizes[..., 0] >= least) * flag(sizes[..., 0] <= most)
    middle = taught * flag(reach(0.23, 0.55) < 1)
    positive = ops.sum(middle / ops.sqrt(ops.maximum(ops.sum(middle, axis=1, keepdims=True), 1.0)), axis=-1)
    negative = in_use[:, 0] - ops.sum(on_thing, axis=-1)
    logits = cells[..., 0]
    missed = positive * ops.square(ops.sigmoid(-logits)) * ops.softplus(-logits)
    imagined = negative * ops.square(ops.sigmoid(logits)) * ops.softplus(logits)
    score_loss = ops.sum(2 * missed + imagined) / (ops.sum(positive) + 1)

    shares = taught + 2 * middle
    weights = ops.sum(shares / ops.maximum(ops.sum(shares, axis=1, keepdims=True), 1.0), axis=-1)
    errors = _corner_errors(ops.take_along_axis(targets, owner[..., None], axis=1), cells, centres, strides)
    return score_loss + corner_weight * ops.sum(weights * errors) / (ops.sum(weights) + 1)


def _corner_errors(wanted: Tensor, cells: Tensor, centres: Tensor, strides: Tensor) -> Tensor:
    """In shares of the thing's size. Where only a box is known, only the box round the corners is judged."""
    by_corner = (-1, cells.shape[1], 4, 2)
    offsets = ops.reshape(cells[..., 2:], by_corner) + np.array(grid.USUAL_CORNERS, np.float32)
    found = centres[:, None] + (strides * ops.exp(ops.clip(cells[..., 1:2], -3, 4)))[..., None] * offsets
    true = ops.reshape(wanted[..., :8], by_corner)
    low, high = ops.min(true, axis=2), ops.max(true, axis=2)
    size = ops.maximum(high - low, 6.0)
    exact = ops.mean(ops.abs(found - true), axis=2)
    boxed = (ops.abs(ops.min(found, axis=2) - low) + ops.abs(ops.max(found, axis=2) - high)) / 4
    errors = ops.where(wanted[..., 8:] == int(Truth.CORNERS), exact, boxed) / size
    return 2 * errors[..., 0] + errors[..., 1]
