"""lpr-agent train plate_detector, and lpr-agent train plate_reader."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from lpr_agent.errors import LprError, UsageError
from lpr_agent.inference import shipped_network
from lpr_agent.training.alpr import recipe as recipes
from lpr_agent.training.alpr.recipe import DETECTOR, READER, Recipe

# Batch size, then the learning rate and the share of real plates from nothing, and the same two when fine-tuning.
_DEFAULTS = {DETECTOR: (16, (2e-3, 0.5), (2e-4, 0.7)), READER: (64, (1e-3, 0.02), (1e-4, 0.25))}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="*", type=Path, metavar="DIR", help="folders with a labels.csv")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--fine-tune", action="store_true", help="start from the shipped weights")
    start.add_argument("--start", type=Path, metavar="FILE", help="start from the .npz of an earlier run")
    parser.add_argument(
        "--minutes", type=within(float, 0, 1e5), default=15.0, help="to train for (%(default)s); 0 only exports"
    )
    parser.add_argument("--batch-size", type=within(int, 2, 65536), metavar="N")
    parser.add_argument("--learning-rate", type=within(float, 1e-8, 1), metavar="RATE", help="at its peak")
    parser.add_argument("--real-share", type=within(float, 0, 1), metavar="0..1", help="of examples with real plates")
    parser.add_argument("--fonts", action="append", type=Path, default=[], metavar="DIR", help="more fonts for plates")
    parser.add_argument(
        "--slogan-fonts", action="append", type=Path, default=[], metavar="DIR", help="for slogans only"
    )
    workers = max((os.cpu_count() or 1) // 2, 1)
    parser.add_argument("--workers", type=within(int, 1, 512), default=workers, metavar="N", help="that make examples")
    parser.add_argument(
        "--pool", type=within(float, 0.01, 1e4), default=1.0, metavar="GB", help="of examples in memory (%(default)s)"
    )
    parser.add_argument("--bfloat16", action="store_true", help="mixed precision, for a GPU")


def train(stem: Path, arguments: argparse.Namespace) -> None:
    network = arguments.network
    start = shipped_network(network).with_suffix(".npz") if arguments.fine_tune else arguments.start
    if start and not start.is_file():
        raise LprError(f"no weights at {start}")
    if not start and not arguments.minutes:
        raise UsageError("--minutes 0 only exports, so it needs --start or --fine-tune")
    batch_size, anew, tuning = _DEFAULTS[network]
    learning_rate, real_share = tuning if start else anew
    recipe = Recipe(
        network,
        stem.parent,
        arguments.minutes,
        arguments.batch_size or batch_size,
        arguments.learning_rate or learning_rate,
        real_share if arguments.real_share is None else arguments.real_share,
        data=tuple(arguments.data),
        fonts=tuple(arguments.fonts),
        slogan_fonts=tuple(arguments.slogan_fonts),
        start=start,
        workers=arguments.workers,
        pool_gigabytes=arguments.pool,
        bfloat16=arguments.bfloat16,
        seed=arguments.seed,
    )
    source = recipes.sample_source(recipe)
    if recipe.minutes:
        recipes.train(recipe, source)
    try:
        from lpr_agent.training.alpr.packaging import package  # Keras takes seconds to import

        package(recipe, recipe.weights if recipe.minutes else start, source)
    except ImportError as error:
        raise LprError(
            f"exporting needs {error.name}: install it, then pass --start {recipe.weights} --minutes 0"
        ) from None
    print(f"done: use it with `lpr-agent read --networks {recipe.out}`")


def within(kind: type, low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:g} to {high:g}, not {text}")
        return kind(text)

    return number
