"""lpr-agent train: trains one of the networks, each with its own sub-parser."""

import argparse
import importlib.util
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lpr_agent.cli import train_alpr
from lpr_agent.errors import LprError, UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    networks = parser.add_subparsers(dest="network", required=True, metavar="NETWORK")
    characters = _add_network(networks, "characters", "the course panels' character reader", _train_characters)
    characters.add_argument("--panels", type=_at_least(1), default=120_000, help="panels to generate (%(default)s)")
    characters.add_argument("--epochs", type=_at_least(1), default=4, help="passes over them (%(default)s)")
    for name, summary in ((train_alpr.DETECTOR, "the ALPR's detector"), (train_alpr.READER, "the ALPR's reader")):
        train_alpr.add_options(_add_network(networks, name, summary, train_alpr.train))


def run(arguments: argparse.Namespace) -> int:
    """Calls the network's trainer with the path, less its suffix, of the files to write."""
    stem = arguments.out / arguments.network
    taken = [path for suffix in (".keras", ".onnx", ".json", ".npz") if (path := stem.with_suffix(suffix)).exists()]
    if taken and not arguments.force:
        raise UsageError(f"{taken[0]} exists: choose another --out, or pass --force to replace it")
    if importlib.util.find_spec("keras") is None:
        raise LprError("training needs Keras: pip install 'lpr_agent[train]'")
    arguments.out.mkdir(parents=True, exist_ok=True)
    if not os.access(arguments.out, os.W_OK):  # say so now, not after the training
        raise LprError(f"cannot write to {arguments.out}")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # a fifth faster, and off by default on some processors
    arguments.trainer(stem, arguments)
    return 0


def _add_network(
    networks: argparse._SubParsersAction, name: str, summary: str, trainer: Callable[[Path, argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = networks.add_parser(name, help=summary, description=f"Train {summary}.")
    parser.add_argument("--out", type=Path, default=Path("runs/networks"), metavar="DIR", help="folder (%(default)s)")
    parser.add_argument("--force", action="store_true", help="replace a network that is already in the folder")
    parser.add_argument("--seed", type=_at_least(0), default=0, help="for the data and the weights (%(default)s)")
    parser.set_defaults(trainer=trainer)
    return parser


def _at_least(lowest: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < lowest:
            raise argparse.ArgumentTypeError(f"must be {lowest} or more, not {text}")
        return int(text)

    return integer


def _train_characters(stem: Path, arguments: argparse.Namespace) -> None:
    from lpr_agent.training.characters import train  # Keras takes seconds to import

    train(stem, arguments.panels, arguments.epochs, arguments.seed, partial(print, flush=True))
