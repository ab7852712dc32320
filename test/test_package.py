"""The package installs both ways, and works from outside its checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from lpr_agent.cli.main import COMMANDS
from lpr_agent.graph import EVERY_NODE
from lpr_agent.resources import share_dir

SOURCES = ["config", "launch", "lpr_agent", "models", "resource", "worlds", "package.xml", "setup.cfg", "setup.py"]


@pytest.fixture
def source(tmp_path):
    """A copy, since building litters the source folder."""
    copy = tmp_path / "src" / "lpr_agent"
    copy.mkdir(parents=True)
    for name in SOURCES:
        (shutil.copytree if (share_dir() / name).is_dir() else shutil.copy)(share_dir() / name, copy / name)
    return copy


def check_install(prefix, tmp_path):
    (site,) = prefix.glob("lib/python*/site-packages")
    script = (
        "from lpr_agent.cli.main import main; import lpr_agent.resources as r; print(r.share_dir()); main(['world'])"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert ran.stdout.splitlines()[:2] == [
        str(prefix / "share" / "lpr_agent"),
        "World: runs/classic-world/world.sdf",
    ], ran.stderr
    for name in (
        "launch/robot.launch.py",
        "launch/include/prepare.launch.py",
        "models/r1/robot.urdf",
        "config/presets/physical.yaml",
        "worlds/classic/world.sdf",
        "models/networks/characters.onnx",
    ):
        assert (prefix / "share" / "lpr_agent" / name).is_file()
    for name in ("report/report.html.j2", "vehicles/log/schema.sql", "fleet/bodies.yaml"):
        assert (site / "lpr_agent" / name).is_file()


def test_pip_installs_it(source, tmp_path):
    pytest.importorskip("setuptools")
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--ignore-installed", "--prefix", tmp_path / "prefix"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    check_install(tmp_path / "prefix", tmp_path)
    assert [script.name for script in (tmp_path / "prefix" / "bin").iterdir()] == ["lpr-agent"]


def test_colcon_builds_it_as_a_ros_package(source, tmp_path):
    pytest.importorskip("colcon_ros")
    subprocess.run(["colcon", "build"], cwd=tmp_path, check=True)
    prefix = tmp_path / "install" / "lpr_agent"
    check_install(prefix, tmp_path)
    assert (prefix / "share" / "ament_index" / "resource_index" / "packages" / "lpr_agent").is_file()
    assert "AMENT_PREFIX_PATH" in (prefix / "share" / "lpr_agent" / "hook" / "ament_prefix_path.dsv").read_text()
    assert all(os.access(prefix / "lib" / "lpr_agent" / spec.name, os.X_OK) for spec in EVERY_NODE)


WITHOUT_ROS = """
import sys
class Absent:
    def find_spec(self, name, *_):
        if name.startswith(("rcl", "gz", "builtin_interfaces", "std_srvs")) or name.endswith("_msgs"):
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Absent())
from lpr_agent.cli.main import main
sys.exit(main())
"""


def without_ros(folder, *words):
    command = [sys.executable, "-c", WITHOUT_ROS, *map(str, words)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_without_ros_every_command_gives_its_help(tmp_path, command):
    assert without_ros(tmp_path, command, "-h").stdout.startswith(f"usage: lpr-agent {command}")


@pytest.mark.parametrize(
    "words",
    [
        ["race"],
        ["bench"],
        ["patrol"],
        ["profile"],
        ["node", "mission"],
        ["replay", share_dir() / "test/data/turtle.mcap"],
    ],
    ids=lambda words: words[0],
)
def test_without_ros_a_command_says_what_to_install(tmp_path, words):
    ran = without_ros(tmp_path, *words)
    (line,) = ran.stderr.splitlines()
    assert ran.returncode == 1 and "needs the Python module" in line and "./run" in line
    assert not list(tmp_path.iterdir())
