"""lpr-agent train: trains one of the networks, or the vehicle type model, each with its own sub-parser."""

import argparse
import importlib.util
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lpr_agent.cli import train_network, train_vehicles
from lpr_agent.cli.arguments import within
from lpr_agent.errors import LprError, UsageError

Trainer = Callable[[Path, argparse.Namespace], None]

# What a network's export writes under other names than its own.
_EXPORTS = {
    "plate_detector": ("plate_stem*.onnx", "plate_coarse*.onnx", "plate_fine*.onnx"),
    "plate_reader": ("plate_reader_int8.onnx",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    networks = parser.add_subparsers(dest="network", required=True, metavar="NETWORK")
    characters = _add_network(networks, "characters", "the course panels' character reader", _train_characters)
    characters.add_argument(
        "--panels", type=within(int, 1, 10**7), default=160_000, help="panels to generate (%(default)s)"
    )
    characters.add_argument("--epochs", type=within(int, 1, 1000), default=4, help="passes over them (%(default)s)")
    for name, summary in train_network.SUMMARIES.items():
        train_network.add_options(_add_network(networks, name, summary, train_network.train), name)
    vehicles = _add_model(networks, "vehicles", "a classifier of vehicle types", train_vehicles.train)
    vehicles.set_defaults(suffixes=(".npz", ".png"), needs_keras=False)
    train_vehicles.add_options(vehicles)


def run(arguments: argparse.Namespace) -> int:
    """Calls the network's trainer with the path, less its suffix, of the files to write."""
    stem = arguments.out / arguments.network
    taken = [path for suffix in arguments.suffixes if (path := stem.with_suffix(suffix)).exists()]
    taken += [path for name in _EXPORTS.get(arguments.network, ()) for path in sorted(arguments.out.glob(name))]
    if taken and not arguments.force:
        raise UsageError(f"{taken[0]} exists: choose another --out, or pass --force to replace it")
    if arguments.needs_keras and importlib.util.find_spec("keras") is None:
        raise LprError("training needs Keras: pip install 'lpr_agent[train]'")
    arguments.out.mkdir(parents=True, exist_ok=True)
    if not os.access(arguments.out, os.W_OK):  # say so now, not after the training
        raise LprError(f"cannot write to {arguments.out}")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # a fifth faster, and off by default on some processors
    arguments.trainer(stem, arguments)
    return 0


def _add_model(
    models: argparse._SubParsersAction, name: str, summary: str, trainer: Trainer
) -> argparse.ArgumentParser:
    """The caller sets `suffixes`, of the files that the trainer writes, and `needs_keras` as defaults."""
    parser = models.add_parser(name, help=summary, description=f"Train {summary}.")
    parser.add_argument("--out", type=Path, default=Path("runs/networks"), metavar="DIR", help="folder (%(default)s)")
    parser.add_argument("--force", action="store_true", help="replace a model that is already in the folder")
    parser.set_defaults(trainer=trainer)
    return parser


def _add_network(
    models: argparse._SubParsersAction, name: str, summary: str, trainer: Trainer
) -> argparse.ArgumentParser:
    parser = _add_model(models, name, summary, trainer)
    parser.add_argument(
        "--seed", type=within(int, 0, 2**32 - 1), default=0, help="for the data and the weights (%(default)s)"
    )
    parser.set_defaults(suffixes=(".keras", ".onnx", ".json", ".npz"), needs_keras=True)
    return parser


def _train_characters(stem: Path, arguments: argparse.Namespace) -> None:
    from lpr_agent.training.characters import train  # Keras takes seconds to import

    train(stem, arguments.panels, arguments.epochs, arguments.seed, partial(print, flush=True))
