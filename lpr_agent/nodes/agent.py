"""The nodes that drive and score in one process, which starts sooner and takes less memory than one each."""

import functools
import resource
import sys

from lpr_agent.graph import AGENT, remappings
from lpr_agent.nodes.base import spin


def main() -> int:
    # A node's own arguments come before the command line's, so they are left out where that remaps the same name.
    given = {word.partition(":=")[0] for word in sys.argv}
    topics = [
        word for name, target in remappings().items() if name not in given for word in ("-r", f"{name}:={target}")
    ]
    makers = {spec.name: functools.partial(spec.create, cli_args=["--ros-args", *topics]) for spec in AGENT}
    del makers["alpr_detector"], makers["watchdog"]  # the one scores nothing, and the other must outlive the gate
    readers = [makers.pop(name) for name in ("plate_extractor", "plate_reader")]
    status = spin(*makers.values(), apart=readers, on_ready=lambda: print("ready", flush=True))
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")
    return status


if __name__ == "__main__":
    sys.exit(main())
