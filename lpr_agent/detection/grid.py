"""The cells that a detector's network gives, as training and inference agree on them."""

from collections.abc import Iterable

# Pixels from one cell to the next, before any scaling of the features.
STEM_STRIDE = 4
COARSE_STRIDE = 16
FINE_STRIDE = 8

CLASS_CHANNELS = 10  # for each kind of thing: a score, a log size, and four corner offsets in units of that size

# A cell's corners are its centre + stride * exp(log size) * (this + its offsets).
USUAL_CORNERS = ((-1.0, -0.35), (1.0, -0.35), (1.0, 0.35), (-1.0, 0.35))


def whole_cells(size: Iterable[float]) -> tuple[int, int]:
    """The nearest width and height in pixels that the coarse head covers exactly, so that no layer pads unevenly."""
    width, height = (COARSE_STRIDE * max(round(side / COARSE_STRIDE), 1) for side in size)
    return width, height
