"""Gives the processes that send a simulation's frames enough of Fast DDS's shared memory for them.

The memory is the sender's. No other process gets it, so that a whole race fits in Docker's 64 MB.
"""

import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

from lpr_agent.errors import LprError
from lpr_agent.resources import share_dir

PROFILE_VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"
_NEEDED_MB = 48  # two senders' segments, and every node's default one


def shipped_profile() -> Path:
    return share_dir() / "config" / "fastdds.xml"


def check_shared_memory() -> None:
    free_mb = shutil.disk_usage("/dev/shm").free / 1e6
    if free_mb < _NEEDED_MB and "fastrtps" in (os.environ.get("RMW_IMPLEMENTATION") or "fastrtps"):
        raise LprError(
            f"the camera's frames need {_NEEDED_MB} MB in /dev/shm, which has {free_mb:.0f} MB free: give Docker "
            "--shm-size=512m, or end every ROS program and delete the files /dev/shm/fastrtps_* that they left"
        )


def write_sender_profile(path: Path) -> None:
    """The shell's own profile, if it names one, with our shared memory added."""
    ours = _parsed(shipped_profile())
    root = _parsed(Path(os.environ[PROFILE_VARIABLE])) if os.environ.get(PROFILE_VARIABLE) else ours
    descriptors, participant = ours
    transport = descriptors.findtext(".//transport_id")
    if transport not in (name.text for name in root.iter("transport_id")):
        profiles = root if root.tag == "profiles" else _child(root, "profiles")
        profiles.insert(0, descriptors)
        defaults = profiles.findall("participant[@is_default_profile='true']")
        for default in defaults:
            ElementTree.SubElement(_child(_child(default, "rtps"), "userTransports"), "transport_id").text = transport
        profiles.extend([] if defaults else [participant])
    path.write_bytes(ElementTree.tostring(root))


def _parsed(path: Path) -> ElementTree.Element:
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, OSError) as error:
        raise LprError(f"{PROFILE_VARIABLE} names {path}, which cannot be read: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # Fast DDS goes by bare tags, whatever the XML namespace
    return root


def _child(parent: ElementTree.Element, tag: str) -> ElementTree.Element:
    found = parent.find(tag)
    return ElementTree.SubElement(parent, tag) if found is None else found
