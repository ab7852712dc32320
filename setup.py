import sys
from importlib.util import find_spec
from pathlib import Path

from setuptools import find_packages, setup

PACKAGE = "lpr_agent"
NODES = [
    "agent",
    "alpr_detector",
    "camera_effects",
    "detection_publisher",
    "hazard_detector",
    "lane_driver",
    "mission",
    "patrol_log",
    "plate_extractor",
    "plate_reader",
    "referee",
    "safety_gate",
    "street",
    "tf_broadcaster",
    "traffic",
    "vehicle_identifier",
    "watchdog",
]
# colcon puts scripts in lib/lpr_agent, for `ros2 run`. A wheel's go on the PATH, so it gets `lpr-agent node` alone.
IS_WHEEL = bool({"bdist_wheel", "dist_info", "editable_wheel"} & set(sys.argv))
# pip builds in isolation and so asks for the wheel. colcon sees Ubuntu's python3-opencv, which has no such metadata.
OPENCV = [] if find_spec("cv2") else ["opencv-python-headless<5"]


def shared(*folders: str) -> list[tuple[str, list[str]]]:
    """Every file under the folders, bound for the same place under share/."""
    files = sorted(path for folder in folders for path in Path(folder).rglob("*.*") if path.suffix != ".pyc")
    return [(f"share/{PACKAGE}/{path.parent}", [str(path)]) for path in files if path.is_file()]


setup(
    name=PACKAGE,
    version="0.1.0",
    description="A camera-only parking-patrol robot for ROS 2, with the Gazebo competition that proves it",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=[PACKAGE, f"{PACKAGE}.*"]),
    package_data={"": ["*.j2", "*.sql", "*.yaml"], f"{PACKAGE}.training.alpr": ["fonts/*/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        *shared("config", "launch", "models", "worlds"),
    ],
    install_requires=[
        "av>=18",
        "jinja2",
        "jsonschema",
        "numpy",
        "onnxruntime",
        "pi-heif",
        "pillow",
        "pyyaml",
        "rich",
        "shapely",
        *OPENCV,
    ],
    extras_require={
        "bags": ["rosbags"],
        "dask": ["distributed"],
        "recording": ["mcap"],
        "study": ["joblib>=1.3", "matplotlib", "scikit-image", "scikit-learn"],
        "train": [
            "keras",
            "tensorflow-cpu; platform_machine == 'x86_64'",
            "tensorflow; platform_machine != 'x86_64'",
            "tf2onnx",
        ],
        "vehicles": ["matplotlib", "scikit-learn", "threadpoolctl"],
        "test": ["hypothesis", "pytest"],
    },
    entry_points={
        "console_scripts": [
            f"lpr-agent = {PACKAGE}.cli.main:main",
            *(f"{node} = {PACKAGE}.nodes.{node}:main" for node in NODES if not IS_WHEEL),
        ]
    },
)
