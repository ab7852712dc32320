"""The ALPR's options, which `read` and `eval` share."""

import argparse
from typing import Any

from lpr_agent.alpr import AlprSettings
from lpr_agent.alpr.decoding import Patterns
from lpr_agent.errors import LprError, UsageError

_FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "pyramidal_search_enabled": (
        "--no-pyramid",
        {"action": "store_false", "help": "the first pass alone: quicker, but misses small plates"},
    ),
    "pyramidal_search_sensitivity": ("--sensitivity", {"type": float, "metavar": "0..1"}),
    "min_confidence": ("--min-confidence", {"type": float, "metavar": "0..1"}),
    "patterns": ("--pattern", {"action": "append", "metavar": "PATTERN"}),
    "precision": ("--precision", {"metavar": "int8|float32"}),
    "networks": ("--networks", {"metavar": "DIR"}),
    "classical_detector": ("--classical-detector", {"metavar": "FILE"}),
    "threads": ("--threads", {"type": int, "metavar": "N"}),
}


def add_alpr_options(parser: argparse.ArgumentParser) -> None:
    specs = {name: spec for name, spec, _ in AlprSettings().parameters()}
    for name, (flag, options) in _FLAGS.items():
        default = f" ({specs[name].default})" if specs[name].default else ""
        parser.add_argument(flag, dest=name, default=None, **{"help": specs[name].description + default, **options})


def alpr_settings(arguments: argparse.Namespace) -> AlprSettings:
    given = {name: value for name in _FLAGS if (value := getattr(arguments, name)) is not None}
    try:
        settings = AlprSettings().updated(given)
        Patterns(settings.patterns)
    except LprError as error:
        raise UsageError(str(error)) from None
    return settings
