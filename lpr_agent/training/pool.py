"""Examples made by worker processes into shared memory, where the trainer may draw each more than once."""

import itertools
import mmap
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator
from typing import Self

import cv2
import numpy as np

from lpr_agent.errors import LprError

Sample = tuple[np.ndarray, np.ndarray]  # a network's input, and its target
Source = Callable[[int], Iterator[Sample]]  # from a seed


def _shared(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    return np.frombuffer(mmap.mmap(-1, int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)


class SamplePool:
    """Each worker fills a ring of its own. Enter it before the backend starts its threads, since it forks."""

    def __init__(self, source: Source, workers: int, gigabytes: float, seed: int) -> None:
        image, target = next(source(seed))
        self._ring = max(int(gigabytes * 1e9 / image.nbytes / workers), 1)
        self._images = _shared((workers, self._ring, *image.shape), image.dtype)
        self._targets = _shared((workers, self._ring, *target.shape), target.dtype)
        self._made = _shared((workers,), np.dtype(np.int64))
        self._random = np.random.default_rng(seed)
        fork = multiprocessing.get_context("fork").Process
        self._workers = [fork(target=self._fill, args=(source, index, seed), daemon=True) for index in range(workers)]

    def __enter__(self) -> Self:
        for worker in self._workers:
            worker.start()
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.kill()
            worker.join()

    @property
    def made(self) -> int:
        return int(self._made.sum())

    def _fill(self, source: Source, index: int, seed: int) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        os.nice(5)  # on a small machine the trainer needs the cores more
        cv2.setNumThreads(0)
        parent = os.getppid()
        for slot, sample in zip(itertools.cycle(range(self._ring)), source(1000 * seed + index)):
            self._images[index, slot], self._targets[index, slot] = sample
            self._made[index] += 1
            if os.getppid() != parent:
                return

    def batch(self, size: int) -> Sample:
        while True:
            if not all(worker.is_alive() for worker in self._workers):
                raise LprError("a process that makes training examples died")
            if self._made.min() >= min(size, self._ring):
                break
            time.sleep(0.05)
        workers = self._random.integers(len(self._workers), size=size)
        slots = self._random.integers(np.minimum(self._made, self._ring)[workers])
        return self._images[workers, slots], self._targets[workers, slots]
