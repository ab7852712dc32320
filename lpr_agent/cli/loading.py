"""Imports the parts that need ROS, Gazebo or an extra only when a command reaches them, and says what is missing."""

import importlib
from typing import Any

from lpr_agent.errors import LprError

_ROS = "use ./run, which installs it; for `node` and `replay`, a sourced ROS 2 Jazzy install also does"
_FULL_ROS = "install it on ROS 2 Jazzy with rosdep; ./run cannot provide it"
_REMEDIES = {
    **dict.fromkeys(("rclpy", "rcl_interfaces", "builtin_interfaces", "std_srvs"), _ROS),
    **dict.fromkeys(("tf2_ros", "vision_msgs"), _FULL_ROS),
    "gz": "use ./run, which installs Gazebo's Python bindings, or `ros2 launch` on a ROS 2 install",
    "onnxruntime": "pip install onnxruntime, and in a ROS workspace run colcon in that same virtual environment",
}
_PIP_NAMES = {
    "cv2": "opencv-python-headless",
    "PIL": "pillow",
    "pi_heif": "pi-heif",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


def missing_module(error: ModuleNotFoundError, purpose: str) -> LprError:
    module = (error.name or "").partition(".")[0]
    usual = _ROS if module.endswith("_msgs") else f"pip install {_PIP_NAMES.get(module, module)}"
    return LprError(f"{purpose} needs the Python module {module}: {_REMEDIES.get(module, usual)}")


def load(module: str, purpose: str) -> Any:
    try:
        return importlib.import_module(f"lpr_agent.{module}")
    except ModuleNotFoundError as error:
        raise missing_module(error, purpose) from None
