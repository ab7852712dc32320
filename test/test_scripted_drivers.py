"""The referee fails a run, in Gazebo, for exactly what the driver did."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("gz.transport")
pytestmark = pytest.mark.gazebo


@pytest.mark.parametrize(
    ("script", "score", "lap", "faults"),
    [
        ("leave_the_road", -2, False, ["off_road"]),
        ("hit_a_pedestrian", -10, False, ["crosswalk", "hit_pedestrian"]),
        ("hit_the_truck", -5, False, ["hit_vehicle"]),
        ("cross_in_front_of_a_pedestrian", 0, False, ["crosswalk"]),
        ("skip_the_lap", 52, False, []),
        ("report_a_wrong_plate", 51, True, []),
    ],
)
def test_a_misbehaving_driver(tmp_path, script, score, lap, faults):
    command = [sys.executable, Path(__file__).with_name("scripted.py"), script, tmp_path]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300).stdout)
    assert (result["score"], result["lap"], [fault["kind"] for fault in result["faults"]]) == (score, lap, faults)
    assert (result["clean"], result["ended"]) == (False, "stopped")
