"""One race as a job that can run on any machine: it carries its input files, and brings its output files back."""

import dataclasses
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from lpr_agent.arena.course_file import course_path
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.own_files import MANIFEST
from lpr_agent.racing.processes import Processes

cancelled = threading.Event()


@dataclass(frozen=True)
class Inputs:
    """Read once, so that editing a file does not change a bench that is under way."""

    course_name: str
    course: bytes
    params: bytes | None

    @classmethod
    def of(cls, options: RaceOptions) -> "Inputs":
        path = course_path(options.course)
        return cls(path.name, path.read_bytes(), options.params.read_bytes() if options.params else None)


@dataclass(frozen=True)
class Outcome:
    files: dict[str, bytes]  # by path within the race's folder
    error: str | None


def run_job(options: RaceOptions, inputs: Inputs, destination: str) -> Outcome:
    """A process of its own gives each race its own ROS domain and Gazebo partition."""
    with tempfile.TemporaryDirectory(prefix="lpr_agent_") as name:
        scratch = Path(name)
        out, course, params = scratch / "out", scratch / "course" / inputs.course_name, scratch / "params.yaml"
        course.parent.mkdir()
        course.write_bytes(inputs.course)
        params.write_bytes(inputs.params or b"")
        words = dataclasses.replace(options, course=str(course), params=params).arguments()
        with Processes(scratch) as processes:
            processes.start("race", [sys.executable, "-m", "lpr_agent", *words, "--json", "--out", str(out)])
            while processes.status("race") is None and not cancelled.wait(0.05):
                pass
        error = None
        if processes.status("race") != 0:
            lines = processes.log("race").read_text(errors="replace").strip().splitlines()
            error = lines[-1] if lines else f"the race ended with status {processes.status('race')}"
            error = error.removeprefix("lpr-agent: ").replace(str(out), destination)
        files = {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}
        files.pop(MANIFEST, None)  # the bench lists them as its own
        if "params.yaml" in files:
            files["params.yaml"] = files["params.yaml"].replace(bytes(course.resolve()), options.course.encode())
        return Outcome(files, error)
