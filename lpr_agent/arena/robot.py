"""The simulated robots, and the outline by which the referee judges each."""

from dataclasses import dataclass
from pathlib import Path

from lpr_agent.resources import share_dir


@dataclass(frozen=True)
class Outline:
    """Seen from above, in the robot's frame."""

    body: tuple[tuple[float, float], ...]
    wheels: tuple[tuple[float, float], ...]


_R1_LEFT = ((0.0875, 0.0325), (0.065, 0.0325), (0.065, 0.06), (0.0625, 0.085), (-0.0825, 0.085))
ROBOTS = {
    "r1": Outline(
        body=(*_R1_LEFT, *((x, -y) for x, y in reversed(_R1_LEFT))),
        wheels=((0.03, 0.0725), (0.03, -0.0725), (-0.05, 0.0725), (-0.05, -0.0725)),
    )
}


def robot_model(name: str) -> Path:
    return share_dir() / "models" / name / "model.sdf"
