"""PHOG and Gabor descriptions of a grey patch."""

import functools
from collections.abc import Iterable

import cv2
import numpy as np

from lpr_agent.vehicles.framing import SIDE

_PYRAMID = (1, 2, 4, 8, 16)  # cells along a side, at each level
_BINS = 9
_WAVELENGTHS = (4, 8, 16)  # pixels
_DIRECTIONS = 8
_BANDWIDTH = 0.28  # a filter's standard deviation over its centre frequency: about an octave
_GABOR_CELLS = 12


def phog(patch: np.ndarray) -> np.ndarray:
    """Histograms of unsigned gradient direction, over a pyramid of ever finer cells."""
    light = _compressed(patch)
    strength, angle = cv2.cartToPolar(cv2.Sobel(light, -1, 1, 0, ksize=1), cv2.Sobel(light, -1, 0, 1, ksize=1))
    apart = np.abs((angle * (_BINS / np.pi) % _BINS)[..., None] - np.arange(_BINS, dtype=np.float32))
    votes = np.maximum(1 - np.minimum(apart, _BINS - apart), 0) * strength[..., None]
    finest = _pooled(votes, _PYRAMID[-1])
    return np.concatenate([_normalised(_pooled(finest, cells)) for cells in _PYRAMID])


def gabor(patch: np.ndarray) -> np.ndarray:
    """The mean magnitude of each filter's response in each cell."""
    light = _compressed(patch)
    spectrum = cv2.dft(light - light.mean(), flags=cv2.DFT_COMPLEX_OUTPUT)
    responses = [cv2.magnitude(*cv2.split(cv2.idft(spectrum * band, flags=cv2.DFT_SCALE))) for band in _filter_bank()]
    return _normalised(_pooled(cv2.merge(responses), _GABOR_CELLS))


DESCRIPTORS = {"phog": phog, "gabor": gabor}


def describe(patch: np.ndarray, descriptors: Iterable[str] = DESCRIPTORS) -> np.ndarray:
    return np.concatenate([DESCRIPTORS[name](patch) for name in descriptors])


@functools.cache
def _filter_bank() -> list[np.ndarray]:
    """A Gabor filter's spectrum is a Gaussian about its frequency. Each is doubled for the real and imaginary parts."""
    frequencies = np.fft.fftfreq(SIDE)[None, :] + 1j * np.fft.fftfreq(SIDE)[:, None]
    bands = [
        np.exp(-0.5 * (np.abs(frequencies * wavelength - np.exp(1j * np.pi * turn / _DIRECTIONS)) / _BANDWIDTH) ** 2)
        for wavelength in _WAVELENGTHS
        for turn in range(_DIRECTIONS)
    ]
    return [np.dstack([band, band]).round(9).astype(np.float32) for band in bands]  # denormal numbers are slow


def _compressed(patch: np.ndarray) -> np.ndarray:
    """Gives a black car's edges weight beside its lamps'."""
    return np.sqrt(patch.astype(np.float32))


def _pooled(channels: np.ndarray, cells: int) -> np.ndarray:
    return cv2.resize(channels, (cells, cells), interpolation=cv2.INTER_AREA)


def _normalised(cells: np.ndarray) -> np.ndarray:
    """Evens out contrast from cell to cell, without blowing up the noise in empty ones."""
    lengths = np.linalg.norm(cells, axis=-1, keepdims=True)
    return np.sqrt(cells / (lengths + 0.3 * lengths.mean() + 1e-3)).ravel()
