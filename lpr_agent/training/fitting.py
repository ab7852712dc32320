"""Training against the clock, and weights on disk."""

import math
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import keras
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.training.pool import Sample, SamplePool

_WARM_UP = 0.03  # of the time
_REPORT_EVERY_S = 20.0


def save_weights(networks: Sequence[keras.Model], path: Path) -> None:
    """Kernels in half precision, which halves the file and changes no read; batch statistics need the full range."""
    weights = [weight for network in networks for weight in network.get_weights()]
    draft = path.with_suffix(".part.npz")
    np.savez_compressed(draft, *(weight.astype(np.float16 if weight.ndim > 1 else np.float32) for weight in weights))
    draft.replace(path)


def load_weights(networks: Sequence[keras.Model], path: Path) -> None:
    try:
        with np.load(path) as stored:
            variables = [variable for network in networks for variable in network.weights]
            for variable, name in zip(variables, stored.files, strict=True):
                variable.assign(stored[name].astype(np.float32))
    except (EOFError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise LprError(f"{path} does not hold this network's weights") from error


class _Clock(keras.callbacks.Callback):
    """Warms the learning rate up, holds it, then lowers it in a straight line to reach nothing when the time is up."""

    def __init__(self, deadline: float, peak: float, report: Callable[[int, float], None]) -> None:
        super().__init__()
        self._deadline, self._peak, self._report = deadline, peak, report
        self._started = self._reported = math.inf

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        now = time.monotonic()
        if epoch == 0:  # compiling is over
            self._started = self._reported = now
        if not math.isfinite(logs["loss"]):
            raise LprError("training diverged: try a lower learning rate")
        done = (now - self._started) / max(self._deadline - self._started, 1e-9)
        self.model.optimizer.learning_rate = self._peak * max(min(0.05 + done / _WARM_UP, 1.0, 1.25 * (1 - done)), 0.0)
        self.model.stop_training = now >= self._deadline
        if self.model.stop_training or now - self._reported > _REPORT_EVERY_S:
            self._reported = now
            self._report(int(self.model.optimizer.iterations.numpy()), logs["loss"])


def _batches(pool: SamplePool, size: int) -> Iterator[Sample]:
    with ThreadPoolExecutor(2) as gatherers:
        waiting = [gatherers.submit(pool.batch, size) for _ in range(3)]
        while True:
            waiting.append(gatherers.submit(pool.batch, size))
            yield waiting.pop(0).result()


def adamw(learning_rate: Any) -> keras.Optimizer:
    optimizer = keras.optimizers.AdamW(learning_rate, weight_decay=0.05, beta_2=0.98, global_clipnorm=5.0)
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return optimizer


def fit(
    trainer: keras.Model,
    loss: Callable[..., Any],
    pool: SamplePool,
    batch_size: int,
    learning_rate: float,
    deadline: float,
    report: Callable[[int, float], None],
) -> None:
    """Trains until `deadline` on the monotonic clock, calling `report(steps, loss)` now and then."""
    trainer.compile(adamw(0.05 * learning_rate), loss)
    clock = _Clock(deadline, learning_rate, report)
    steps = max(batch_size // 4, 2)  # between looks at the clock; a large batch means a fast machine
    trainer.fit(
        _batches(pool, batch_size), steps_per_epoch=steps, epochs=10**9, callbacks=[clock], verbose=0, shuffle=False
    )
