"""Keeps a simulation's traffic on this machine, and apart from any other run's."""

import os
import random
import socket
import uuid

from lpr_agent.errors import LprError

_DOMAINS = range(1, 101)  # higher ones use ports that Linux hands out to other programs
_claims: list[socket.socket] = []


def claim_domain() -> int:
    """A ROS domain that no other run has. The kernel frees the claim however this process ends."""
    own = os.environ.get("ROS_DOMAIN_ID")  # the user's other nodes, perhaps a real robot's, are there
    for domain in random.sample(_DOMAINS, len(_DOMAINS)):
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0lpr_agent_domain_{domain}")
        except OSError:
            claim.close()
            continue
        _claims.append(claim)
        if str(domain) != own:
            return domain
    raise LprError("every ROS domain is taken by another race")


def isolated_environment(domain: int) -> dict[str, str]:
    return {
        "GZ_IP": "127.0.0.1",
        "GZ_PARTITION": f"lpr_agent_{uuid.uuid4().hex}",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_STATIC_PEERS": "",
        "ROS_DOMAIN_ID": str(domain),
        "OPENBLAS_NUM_THREADS": "1",  # its idle threads spin, and the matrices here are tiny
    }
