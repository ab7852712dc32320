"""Parameters that say how a camera and a base speak. Every node that has one must have the same value."""

from dataclasses import dataclass

from lpr_agent.settings import Settings, parameter


@dataclass(frozen=True)
class CameraWiring(Settings):
    image_transport: str = parameter(
        "raw", "`compressed` reads `image_raw/compressed` in place of `image_raw`", choices=("raw", "compressed")
    )
    image_reliability: str = parameter(
        "best_available",
        "A `best_effort` subscription hears any camera. A `reliable` one hears only reliable cameras, and loses less. "
        "`best_available` is reliable whenever the camera is",
        choices=("best_available", "best_effort", "reliable"),
    )


@dataclass(frozen=True)
class BaseWiring(Settings):
    enable_stamped_cmd_vel: bool = parameter(False, "Whether `cmd_vel` is a `TwistStamped` rather than a `Twist`")
