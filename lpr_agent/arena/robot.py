"""The simulated robots: the outline by which the referee judges each, its timing and its camera."""

from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from lpr_agent.resources import share_dir
from lpr_agent.vision.lens import Lens

Points = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Robot:
    """Points are seen from above, in the robot's frame."""

    body: Points
    wheels: Points
    frame_period_ms: int  # Gazebo rounds the camera's rate down to whole milliseconds
    physics_step_ms: int
    lens: Lens | None = None  # if it is not ideal: Gazebo renders a wider view, and `camera_effects` bends that
    side_period_ms: int | None = None  # of its side camera, if it has one


def _mirrored(*left: tuple[float, float]) -> Points:
    return (*left, *((x, -y) for x, y in reversed(left)))


ROBOTS = {
    "r1": Robot(
        body=_mirrored((0.0875, 0.0325), (0.065, 0.0325), (0.065, 0.06), (0.0625, 0.085), (-0.0825, 0.085)),
        wheels=_mirrored((0.03, 0.0725), (-0.05, 0.0725)),
        frame_period_ms=66,
        physics_step_ms=6,
    ),
    "turtle": Robot(
        body=_mirrored((0.038, 0.069), (0.033, 0.089), (-0.033, 0.089), (-0.1, 0.069)),
        wheels=_mirrored((0.0, 0.08)),  # the caster does not count, so neither wheel may touch a line
        frame_period_ms=100,
        physics_step_ms=5,
        lens=Lens((640, 480), (381.0, 381.0), (324.0, 236.5), "plumb_bob", (-0.2, 0.04, 0, 0, 0)),
    ),
}
ROBOTS["warden"] = replace(ROBOTS["turtle"], lens=None, side_period_ms=200)


def robot_model(name: str) -> Path:
    return share_dir() / "models" / name / "model.sdf"


def rendered_lens(robot: str, sensor: str = "camera") -> Lens:
    """The ideal lens through which Gazebo draws for one of the robot's cameras."""
    (camera,) = ElementTree.parse(robot_model(robot)).iterfind(f".//sensor[@name='{sensor}']/camera")
    width, height, field = (camera.findtext(tag, "") for tag in ("image/width", "image/height", "horizontal_fov"))
    return Lens.ideal(int(width), int(height), float(field))
