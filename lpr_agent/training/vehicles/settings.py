"""The choices that training and evaluation share."""

import dataclasses

from lpr_agent.settings import Settings, parameter
from lpr_agent.vehicles.framing import FRAMINGS


@dataclasses.dataclass(frozen=True)
class TypeTrainingSettings(Settings):
    error_rate: float = parameter(0.007, "The share of answers that may be wrong.", 0.0, 1.0)
    min_rejected: float = parameter(
        0.005, "The least share of known vehicles to reject, which is what keeps unknown ones out.", 0.0, 0.9
    )
    framing: str = parameter(
        "auto", "Look at the front around the plate, or at the whole image.", choices=("auto", *FRAMINGS)
    )
    folds: int = parameter(5, "Folds of each cross-validation.", 2, 20)
    seed: int = parameter(0, "For the folds and the classifiers.", 0, 2**32 - 1)
