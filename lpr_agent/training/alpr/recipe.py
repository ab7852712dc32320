"""Trains the plate detector or the plate reader, from nothing or from earlier weights."""

import dataclasses
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lpr_agent.errors import LprError
from lpr_agent.training.alpr.detector_samples import detector_samples
from lpr_agent.training.alpr.dice import Dice
from lpr_agent.training.alpr.photos import load_photos
from lpr_agent.training.alpr.pool import SamplePool, Source
from lpr_agent.training.alpr.reader_samples import Sample, reader_samples
from lpr_agent.training.alpr.stock import training_stock

DETECTOR, READER = "plate_detector", "plate_reader"


@dataclasses.dataclass(frozen=True)
class Recipe:
    network: str  # DETECTOR or READER
    out: Path
    minutes: float
    batch_size: int
    learning_rate: float
    real_share: float  # of the examples, those that show a real plate
    data: tuple[Path, ...] = ()
    fonts: tuple[Path, ...] = ()
    slogan_fonts: tuple[Path, ...] = ()
    start: Path | None = None
    workers: int = 1
    pool_gigabytes: float = 1.0
    variety: int = 240  # typefaces that each worker invents
    bfloat16: bool = False
    seed: int = 0

    @property
    def weights(self) -> Path:
        return self.out / f"{self.network}.npz"


def sample_source(recipe: Recipe) -> Source:
    photos = load_photos(recipe.data)
    if recipe.network == READER and photos and not any(rows for photo in photos for _, rows in photo.plates):
        raise LprError("the reader learns from the text column of labels.csv, and it is empty")
    samples = detector_samples if recipe.network == DETECTOR else reader_samples

    def source(seed: int) -> Iterator[Sample]:
        dice = Dice(seed)
        stock = training_stock(
            dice, recipe.fonts, recipe.slogan_fonts, [photo.blank for photo in photos], recipe.variety
        )
        return samples(dice, stock, photos, recipe.real_share)

    return source


def build(network: str) -> list[Any]:
    """The Keras models that make up the network."""
    from lpr_agent.training.alpr import networks

    if network == DETECTOR:
        return [networks.stem(), networks.coarse_head(), networks.fine_head()]
    return [networks.reader()]


def train(recipe: Recipe, source: Source) -> None:
    """Leaves the weights in `recipe.weights`, and brings them up to date at every report."""
    deadline = time.monotonic() + 60 * recipe.minutes
    recipe.out.mkdir(parents=True, exist_ok=True)
    with SamplePool(source, recipe.workers, recipe.pool_gigabytes, recipe.seed) as pool:
        import keras  # only now: the pool's workers are forked, and must not inherit a backend's threads

        from lpr_agent.training.alpr import fitting, objectives

        keras.utils.set_random_seed(recipe.seed)
        keras.config.set_dtype_policy("mixed_bfloat16" if recipe.bfloat16 else "float32")
        parts = build(recipe.network)
        if recipe.start:
            fitting.load_weights(parts, recipe.start)
        loss: Callable[..., Any]
        if recipe.network == DETECTOR:
            trainer, loss = objectives.detector_trainer(*parts), objectives.detector_loss
        else:
            trainer, loss = objectives.reader_trainer(*parts), objectives.reader_loss

        def report(steps: int, value: float) -> None:
            fitting.save_weights(parts, recipe.weights)
            left = max(deadline - time.monotonic(), 0)
            seen = f"{steps * recipe.batch_size:,} examples seen of {pool.made:,} made"
            print(f"{recipe.network}: loss {value:.3f}, {seen}, {left:.0f} s left", file=sys.stderr, flush=True)

        fitting.fit(trainer, loss, pool, recipe.batch_size, recipe.learning_rate, deadline, report)
        keras.config.set_dtype_policy("float32")
