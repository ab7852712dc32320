"""lpr-agent train vehicles."""

import argparse
import shlex
from pathlib import Path

import numpy as np

from lpr_agent.cli import vehicle_options
from lpr_agent.cli.vehicle_options import percent
from lpr_agent.racing.folders import write_whole
from lpr_agent.reading.outputs import printable, warn
from lpr_agent.training.vehicles.thresholds import cautious_error
from lpr_agent.vehicles.type_file import model_bytes
from lpr_agent.vehicles.type_model import TypeModel

_VIEWS = {"plate": "the front around the plate", "whole": "the whole image"}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help=vehicle_options.FOLDER_HELP)
    vehicle_options.add_training_options(parser)


def train(stem: Path, arguments: argparse.Namespace) -> None:
    settings = vehicle_options.training_settings(arguments)
    photos = vehicle_options.training_photos(arguments)
    from lpr_agent.training.vehicles.plot import rejection_plot  # these two need the optional libraries
    from lpr_agent.training.vehicles.recipe import Trainer

    print(
        f"Learning {len(photos.classes)} classes from {len(photos.files)} images, by {_VIEWS[photos.framing]}",
        flush=True,
    )
    with vehicle_options.fitting_progress() as on_fit:
        trainer = Trainer(photos.features(), photos.labels, photos.groups, settings, on_fit)
        rows = np.arange(len(photos.files))
        calibration, fitted = trainer.calibrate(rows), trainer.fit(rows)
    model_file, plot_file = stem.with_suffix(".npz"), stem.with_suffix(".png")
    write_whole(
        model_file, model_bytes(TypeModel(photos.classes, photos.framing, fitted.cascade, calibration.thresholds))
    )

    curve, step = calibration.held_out, calibration.step
    rejected, accuracy = curve.rejected[step], curve.accuracy[step]
    lines = {"cascade": (curve.rejected.tolist(), curve.accuracy.tolist())}
    write_whole(plot_file, rejection_plot(lines, (rejected, accuracy), f"{curve.images} held-out images"))
    print("Consensus thresholds: {:.2f} for the first ensemble, {:.2f} for the second".format(*calibration.thresholds))
    print(
        f"On the held-out images that chose them: {percent(rejected)} rejected, {percent(accuracy)} of the rest right"
    )
    print(printable(f"Plot: {plot_file}"))
    print(printable(f"Use it with: lpr-agent vehicle type --model {shlex.quote(str(model_file))} IMAGE"))
    if (error := cautious_error(curve)[step]) > settings.error_rate:
        warn(
            f"these images cannot show an error rate of {settings.error_rate:.2%}, so the thresholds are for"
            f" {error:.2%}: add images, or allow more with --error-rate"
        )
    vehicle_options.fail_if_unreadable(photos)
