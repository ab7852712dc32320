"""Trains a network on generated examples, from nothing or from earlier weights."""

import dataclasses
import sys
import time
from pathlib import Path

from lpr_agent.inference import shipped_network
from lpr_agent.training.pool import SamplePool, Source

DETECTOR, READER = "plate_detector", "plate_reader"
VEHICLE_DETECTOR, MATCHER = "vehicle_detector", "wheel_matcher"


@dataclasses.dataclass(frozen=True)
class Recipe:
    network: str
    out: Path
    minutes: float
    batch_size: int
    learning_rate: float
    real_share: float  # of the examples, those that show a real plate or wheel
    data: tuple[Path, ...] = ()
    fonts: tuple[Path, ...] = ()
    slogan_fonts: tuple[Path, ...] = ()
    backdrops: tuple[Path, ...] = ()
    start: Path | None = None
    workers: int = 1
    pool_gigabytes: float = 1.0
    variety: int = 240  # typefaces that each worker invents
    bfloat16: bool = False
    seed: int = 0

    @property
    def weights(self) -> Path:
        return self.out / f"{self.network}.npz"


def train(recipe: Recipe, source: Source) -> None:
    """Leaves the weights in `recipe.weights`, and brings them up to date at every report."""
    deadline = time.monotonic() + 60 * recipe.minutes
    recipe.out.mkdir(parents=True, exist_ok=True)
    with SamplePool(source, recipe.workers, recipe.pool_gigabytes, recipe.seed) as pool:
        import keras  # only now: the pool's workers are forked, and must not inherit a backend's threads

        from lpr_agent.training import fitting
        from lpr_agent.training.blueprints import BLUEPRINTS
        from lpr_agent.training.wheels.networks import start_from_plates

        keras.utils.set_random_seed(recipe.seed)
        keras.config.set_dtype_policy("mixed_bfloat16" if recipe.bfloat16 else "float32")
        blueprint = BLUEPRINTS[recipe.network]
        parts = blueprint.build()
        if recipe.start:
            fitting.load_weights(parts, recipe.start)
        elif recipe.network == VEHICLE_DETECTOR:
            start_from_plates(parts, shipped_network(DETECTOR).with_suffix(".npz"))
        trainer = blueprint.trainer(*parts)

        def report(steps: int, value: float) -> None:
            fitting.save_weights(parts, recipe.weights)
            left = max(deadline - time.monotonic(), 0)
            seen = f"{steps * recipe.batch_size:,} examples seen of {pool.made:,} made"
            print(f"{recipe.network}: loss {value:.3f}, {seen}, {left:.0f} s left", file=sys.stderr, flush=True)

        fitting.fit(trainer, blueprint.loss, pool, recipe.batch_size, recipe.learning_rate, deadline, report)
        keras.config.set_dtype_policy("float32")
