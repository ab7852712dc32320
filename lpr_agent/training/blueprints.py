"""What each network is made of, and how it is trained. Importing this starts Keras."""

import dataclasses
from collections.abc import Callable

import keras

from lpr_agent.training import networks
from lpr_agent.training.alpr import networks as alpr_networks
from lpr_agent.training.alpr import objectives
from lpr_agent.training.networks import Tensor
from lpr_agent.training.recipe import DETECTOR, MATCHER, READER, VEHICLE_DETECTOR
from lpr_agent.training.wheels import networks as wheels


@dataclasses.dataclass(frozen=True)
class Blueprint:
    build: Callable[[], list[keras.Model]]  # the parts, whose weights are stored
    trainer: Callable[..., keras.Model]  # of the parts
    loss: Callable[[Tensor, Tensor], Tensor]


BLUEPRINTS = {
    DETECTOR: Blueprint(networks.plate_detector, objectives.detector_trainer, objectives.detector_loss),
    READER: Blueprint(lambda: [alpr_networks.reader()], objectives.reader_trainer, objectives.reader_loss),
    VEHICLE_DETECTOR: Blueprint(wheels.detector, wheels.detector_trainer, wheels.detector_loss),
    MATCHER: Blueprint(lambda: [wheels.matcher()], wheels.matcher_trainer, wheels.matcher_loss),
}
