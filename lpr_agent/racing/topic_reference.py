"""Writes the reference of topics: `python -m lpr_agent.racing.topic_reference > docs/topics.md`.

It starts every node and asks it for its topics and services, so the page cannot drift from the code.
"""

import tempfile
from collections import defaultdict
from pathlib import Path

from lpr_agent.graph import AGENT, EVERY_NODE, LAUNCH_ONLY
from lpr_agent.racing.local_nodes import isolated_nodes
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.setup import PATROL_ROBOT, prepare_patrol

_INTRODUCTION = """# Topics and services

Names are relative to the nodes' namespace, except `/diagnostics`. JSON travels in a `std_msgs/String`. `lane_odom` is
[a frame](ros.md#frames) that starts at the robot and drifts slowly. The launch files add
[TF, the robot's description and `alpr/detections`](ros.md#nodes). `python -m lpr_agent.racing.topic_reference`
writes this page from the running nodes.
"""
_WATCHED = "while someone subscribes"
_MEANINGS = {
    "image_raw": "The camera, in [any usual encoding](robot.md#cameras)",
    "image_raw/compressed": "The same as JPEG or PNG, read in its place with `image_transport: compressed`",
    "camera_info": "The camera's calibration, beside `image_raw` wherever that is remapped to. Optional",
    "cmd_vel_raw": "The wanted motion, with the frame's stamp",
    "cmd_vel": "The motion. A `TwistStamped` with `enable_stamped_cmd_vel`",
    "lane/odometry": "The robot in `lane_odom`, from its commands and the lines",
    "lane/path": "The way ahead, in `lane_odom`. Empty when there is none",
    "lane/give_way": "Empty, or one pose: the junction where the route joins traffic, heading as the traffic does",
    "lane/state": "JSON: `stamp`, `state`, `offset`, `heading_error`, the PID's terms in `steering`, and `progress`: "
    "junctions passed (`leg`), `last_turn`, metres `travelled` and radians `turned` since, `room_to_turn`",
    "stop_distance/crosswalk": "How far the robot may drive before a crosswalk; infinite when it is clear. "
    "The gate reads it [by REP 117](swapping.md#stop-distances)",
    "stop_distance/vehicle": "The same for a vehicle, or anything else that stands on the road",
    "gate/state": "JSON: `stamp` of the newest frame that every input has answered, `speed`, and the `reason` for "
    "holding back",
    "emergency_stop": "True stops the robot dead. Only the service, with false, releases it",
    "enable": "True lets the robot move, unless an emergency stop holds. False brakes it to a stand",
    "panels/rectified": "Each panel, head on",
    "panels/plates": "JSON: `stamp`, `bay`, `text`, `confidence`, once the frames agree",
    "panels/best": "The sharpest panel so far of the bay in `frame_id`",
    "route": "JSON, latched: `first_leg`, and the next `legs`: `length`, `bend`, `line`, `arms`, `turn`, `gives_way`, "
    "and optionally `plates`, the distances down the road at which to slow and read. No legs is a stop",
    "license_plate": "[Reports](racing.md#rules)",
    **dict.fromkeys(("alpr/plates", "alpr/passages", "alpr/passages/image"), "See [the ALPR](alpr.md)"),
    **dict.fromkeys(
        ("lane/image", "hazards/image", "panels/image", "alpr/image", "vehicles/image"),
        f"An annotated frame, {_WATCHED}",
    ),
    "side/image_raw": "The patrol's [side camera](patrol.md#on-a-physical-robot)",
    "side/camera_info": "The simulated side camera's calibration",
    "side/image_raw/compressed": "The same, read in its place with `image_transport: compressed`",
    "vehicles/sightings": "JSON: [one for each vehicle passed](patrol.md#topics). The last 100 are latched",
    "vehicles/empty_bays": "JSON: [one for each empty bay passed](patrol.md#topics). The last 100 are latched",
    "patrol/findings": "JSON: [each finding and each doubt](patrol.md#topics). The last 100 are latched",
    "hazards/markers": f"What the hazard detector sees, {_WATCHED}",
    "timing": f"JSON: `node`, `stamp`, `cpu_ms`, {_WATCHED}",
    "/diagnostics": "Each node's [rate, latency and reason for a stop](safety.md#diagnostics)",
    "arena/score": "JSON, latched: the result so far",
}
_BUILT_IN = ("parameter", "clock", "rosout", "get_type_description")


def topic_reference() -> str:
    rows: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    with tempfile.TemporaryDirectory(prefix="lpr_agent_") as scratch:
        options = RaceOptions(course="street", robot=PATROL_ROBOT)
        with isolated_nodes(prepare_patrol(options, 1, Path(scratch) / "patrol.sqlite")[1]) as nodes:
            for spec in (spec for spec in EVERY_NODE if spec not in LAUNCH_ONLY):
                node = nodes.add(spec.create)
                ends = [(0, end.topic_name, end.msg_type) for end in node.publishers]
                ends += [(1, end.topic_name, end.msg_type) for end in node.subscriptions]
                ends += [(1, end.service_name, end.srv_type) for end in node.services]
                for side, name, kind in ends:
                    package, family, _ = kind.__module__.split(".")
                    rows[name, f"`{package}/{kind.__name__}`{' service' * (family == 'srv')}"][side].append(spec.name)
    lines = ["| Name | Type | From | To | Content |", "|---|---|---|---|---|"]
    for (name, kind), sides in sorted(rows.items()):
        name = name if name in _MEANINGS else name[1:]
        if name in _MEANINGS or not (name.startswith("arena/") or any(word in name for word in _BUILT_IN)):
            lines.append(f"| `{name}` | {kind} | {' | '.join(map(_listed, sides))} | {_MEANINGS[name]} |")
    return "\n".join([_INTRODUCTION, *lines, ""])


def _listed(nodes: list[str]) -> str:
    return "the agent" if len(nodes) >= len(AGENT) else ", ".join(f"`{name}`" for name in dict.fromkeys(nodes))


if __name__ == "__main__":
    print(topic_reference(), end="")
