import re
import xml.etree.ElementTree as ElementTree

import cv2
import numpy as np
import pytest
import yaml

from lpr_agent.cli.main import main
from lpr_agent.resources import share_dir

SHIPPED = share_dir() / "worlds" / "classic"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    assert main(["world", "--out", str(folder)]) == 0
    return folder


def test_the_shipped_world_is_what_the_builder_makes(built):
    """If not: ./run world --out worlds/classic"""
    names = sorted(path.relative_to(built) for path in built.rglob("*.*"))
    assert names == sorted(path.relative_to(SHIPPED) for path in SHIPPED.rglob("*.*"))
    for name in names:
        if name.suffix == ".png":  # library versions round differently
            assert cv2.absdiff(cv2.imread(str(built / name)), cv2.imread(str(SHIPPED / name))).mean() < 0.5, name
        elif name.suffix == ".obj":
            ours, theirs = (
                re.findall(r"^v (.*)", (folder / name).read_text(), re.MULTILINE) for folder in (built, SHIPPED)
            )
            assert np.loadtxt(ours) == pytest.approx(np.loadtxt(theirs), abs=2e-4), name
        else:
            assert (built / name).read_text() == (SHIPPED / name).read_text(), name


def test_the_world_needs_no_file_but_its_own(built):
    text = (built / "world.sdf").read_text()
    assert "://" not in text
    assert all((built / name).is_file() for name in re.findall(r">(assets/[^<]+)<", text))


def test_every_topic_that_the_world_names_for_ros_is_bridged(built):
    world = ElementTree.parse(built / "world.sdf")
    topics = {element.text for tag in ("topic", "odom_topic") for element in world.iter(tag)}
    bridged = {entry["gz_topic_name"] for entry in yaml.safe_load((share_dir() / "config" / "bridge.yaml").read_text())}
    assert len(topics) == 9
    assert topics <= bridged


def test_panels_have_the_competitions_three_brightnesses(built):
    greys = [cv2.imread(str(built / "assets" / f"panel_{bay}.png"))[10, 10, 0] for bay in range(1, 9)]
    assert greys == [102, 102, 122, 201, 201, 102, 122, 102]


def test_the_robot_has_the_competitions_mass_and_torque(built):
    robot = ElementTree.parse(built / "world.sdf").find(".//model[@name='robot']")
    assert sum(float(mass.text) for mass in robot.iter("mass")) == pytest.approx(0.23 + 4 * 0.03)
    assert [effort.text for effort in robot.iter("effort")] == ["0.0785"] * 4
