"""The nodes that drive and score in one process, which starts sooner and takes less memory than one each."""

import functools
import resource
import sys

from lpr_agent.graph import AGENT, remapping_arguments
from lpr_agent.nodes.base import spin


def main() -> int:
    # Sharing a thread, the ALPR would delay the steering. Sharing a process, the watchdog would die with the gate.
    specs = [spec for spec in AGENT if spec.name not in ("alpr_detector", "watchdog")]
    makers = [functools.partial(spec.create, cli_args=["--ros-args", *remapping_arguments()]) for spec in specs]
    status = spin(*makers, on_ready=lambda: print("ready", flush=True))
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")
    return status


if __name__ == "__main__":
    sys.exit(main())
