"""Several whole views of each of many generated vehicles, to measure with and to learn body types from."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence

import numpy as np

from lpr_agent.dice import Dice
from lpr_agent.fleet.designs import BODIES, Design, invent_design
from lpr_agent.fleet.hubcaps import invent_hubcap
from lpr_agent.training.camera import photograph
from lpr_agent.training.wheels import scenes
from lpr_agent.training.wheels.backdrops import backdrop
from lpr_agent.training.wheels.scenes import Model, Shown

_SIZE = (640, 360)
_VEHICLES_A_HUBCAP = 4  # so that designs recur


@dataclasses.dataclass(frozen=True)
class Portrait:
    image: np.ndarray
    vehicle: int
    design: Design
    shown: Shown


def portraits(
    dice: Dice, vehicles: int, views: int, pictures: Sequence[np.ndarray] = (), abreast: bool = False
) -> Iterator[Portrait]:
    """Each view has its own place, light, neighbours, camera faults and turn of the wheels."""
    catalogue = [invent_hubcap(dice) for _ in range(max(vehicles // _VEHICLES_A_HUBCAP, 8))]
    neighbours = [Model.of(dice, invent_design(dice, catalogue)) for _ in range(8)]
    for vehicle in range(vehicles):
        design = invent_design(dice, catalogue, list(BODIES)[vehicle % len(BODIES)])
        for _ in range(views):
            models = [Model.of(dice, design), *dice.sample(neighbours, dice.randint(0, 2))]
            view = scenes.passing_viewpoint(dice, 0.7) if abreast else scenes.roadside_viewpoint(dice, design)
            box = scenes.shown(models[0], view).box
            width = min(dice.uniform(340, 560), 0.85 * _SIZE[1] * box[2] / box[3])
            centre = np.divide(_SIZE, 2) + np.array([dice.spread(30), dice.spread(20)])
            view = scenes.framed_on(view, box, width, 1.0, centre)
            image, shown = scenes.draw_scene(dice, _SIZE, view, models, functools.partial(backdrop, dice, pictures))
            yield Portrait(photograph(dice, image, 1.2, 0.5), vehicle, design, shown[0])
