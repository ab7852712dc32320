"""lpr-agent train, for the networks that learn from generated examples against the clock."""

import argparse
import importlib
import os
from pathlib import Path
from typing import Any

from lpr_agent.cli.arguments import within
from lpr_agent.errors import LprError, UsageError
from lpr_agent.inference import shipped_network
from lpr_agent.training import recipe as recipes
from lpr_agent.training.recipe import DETECTOR, MATCHER, READER, VEHICLE_DETECTOR, Recipe
from lpr_agent.training.sources import sample_source

SUMMARIES = {
    DETECTOR: "the ALPR's detector",
    READER: "the ALPR's reader",
    VEHICLE_DETECTOR: "the detector of vehicles and wheels",
    MATCHER: "the Siamese network that matches wheels",
}
# Batch size, then the learning rate and the share of real examples from nothing, and the same two when fine-tuning.
_DEFAULTS = {
    DETECTOR: (16, (2e-3, 0.5), (2e-4, 0.7)),
    READER: (64, (1e-3, 0.02), (1e-4, 0.25)),
    VEHICLE_DETECTOR: (24, (1.5e-3, 0.15), (3e-4, 0.4)),
    MATCHER: (24, (3e-3, 0.0), (5e-4, 0.0)),
}


def add_options(parser: argparse.ArgumentParser, network: str) -> None:
    parser.set_defaults(data=[], real_share=None, fonts=[], slogan_fonts=[], backdrops=[])
    folder: dict[str, Any] = {"action": "append", "type": Path, "metavar": "DIR"}
    if network != MATCHER:
        parser.add_argument("data", nargs="*", type=Path, metavar="DIR", help="folders with a labels.csv")
        parser.add_argument("--real-share", type=within(float, 0, 1), metavar="0..1", help="of examples from them")
    if network == VEHICLE_DETECTOR:
        parser.add_argument("--backdrops", help="photos to stand generated vehicles before", **folder)
    elif network != MATCHER:
        parser.add_argument("--fonts", help="more fonts for plates", **folder)
        parser.add_argument("--slogan-fonts", help="for slogans only", **folder)
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--fine-tune", action="store_true", help="start from the shipped weights")
    start.add_argument("--start", type=Path, metavar="FILE", help="start from the .npz of an earlier run")
    parser.add_argument(
        "--minutes", type=within(float, 0, 1e5), default=15.0, help="to train for (%(default)s); 0 only exports"
    )
    parser.add_argument("--batch-size", type=within(int, 2, 65536), metavar="N")
    parser.add_argument("--learning-rate", type=within(float, 1e-8, 1), metavar="RATE", help="at its peak")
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
        backdrops=tuple(arguments.backdrops),
        start=start,
        workers=arguments.workers,
        pool_gigabytes=arguments.pool,
        bfloat16=arguments.bfloat16,
        seed=arguments.seed,
    )
    source = sample_source(recipe)
    if recipe.minutes:
        recipes.train(recipe, source)
    family, command = ("alpr", "read") if network in (DETECTOR, READER) else ("wheels", "vehicle match")
    try:
        package = importlib.import_module(f"lpr_agent.training.{family}.packaging").package  # Keras takes seconds
        package(recipe, recipe.weights if recipe.minutes else start, source)
    except ImportError as error:
        raise LprError(
            f"exporting needs {error.name}: install it, then pass --start {recipe.weights} --minutes 0"
        ) from None
    print(f"done: use it with `lpr-agent {command} --networks {recipe.out}`")
