"""The Siamese wheel matcher: each wheel's crop becomes a signature, and two vehicles are scored by theirs."""

import functools
import hashlib
from pathlib import Path

import cv2
import numpy as np

from lpr_agent.inference import Network
from lpr_agent.vehicles import shapes

_SPAN = (0.06, 0.88)  # of the tyre's radius; beyond it lie the arch and the ground


@functools.cache
def _rays() -> tuple[np.ndarray, np.ndarray]:
    """Twice as fine as is wanted, so that shrinking skips no pixels."""
    radii = np.linspace(*_SPAN, 2 * shapes.RINGS)[:, None] * shapes.WHEEL_SIDE / 2
    places = radii * np.exp(2j * np.pi * np.arange(2 * shapes.RAYS) / (2 * shapes.RAYS))
    middle = (shapes.WHEEL_SIDE - 1) / 2
    return (middle + places.real).astype(np.float32), (middle + places.imag).astype(np.float32)


def unrolled(crop: np.ndarray) -> np.ndarray:
    """Rings from the hub outwards, in which a turn of the wheel is only a shift."""
    fine = cv2.remap(crop, *_rays(), cv2.INTER_LINEAR)
    return cv2.resize(fine, (shapes.RAYS, shapes.RINGS), interpolation=cv2.INTER_AREA)


class WheelMatcher:
    def __init__(self, path: Path) -> None:
        self._network = Network(path, threads=1)
        self.name = hashlib.sha256(path.read_bytes()).hexdigest()[:12]  # two networks' signatures cannot be compared

    def signature(self, crop: np.ndarray) -> np.ndarray:
        """The same for a crop and its mirror image, so that it does not matter which way a vehicle faces."""
        both = self._network(unrolled(crop)) + self._network(unrolled(crop[:, ::-1].copy()))
        return both / np.linalg.norm(both)


def wheel_scores(signatures: np.ndarray, others: np.ndarray, crossed: bool | np.ndarray = False) -> np.ndarray:
    """Rear against rear and front against front, from 0 to 1, for one vehicle (2 x 64) and any number of others.

    Where `crossed`, it is not known which wheels are the front ones, and the better of the two pairings counts.
    """
    cosines = (others.reshape(-1, shapes.SIGNATURE) @ signatures.T).reshape(*others.shape[:-2], 4)
    scores = 1 / (1 + np.exp(shapes.STEEPNESS * (shapes.EVEN_COSINE - cosines)))
    straight, swapped = scores[..., [0, 3]], scores[..., [1, 2]]
    return np.where((crossed & (swapped.sum(axis=-1) > straight.sum(axis=-1)))[..., None], swapped, straight)
