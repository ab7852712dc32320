"""What a race is asked to be."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

OUR_AGENT = "lpr_agent"


@dataclass(frozen=True)
class RaceOptions:
    seed: int = 1
    course: str = "classic"
    traffic: str = "fast"
    robot: str = "r1"
    params: Path | None = None
    realtime: bool = False
    gui: bool = False
    conditions: str = "day"
    agent: str | None = None  # someone else's command, in place of our nodes
    video: bool = False
    record: bool = False
    real_time_factor: float | None = None  # simulated seconds to each real one, which makes the world run free

    def arguments(self) -> list[str]:
        """The words after `lpr-agent` that ask for this race."""
        words = ["race", "--seed", str(self.seed)]
        for field in dataclasses.fields(self)[1:]:
            if (value := getattr(self, field.name)) != field.default:
                words += [f"--{field.name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return words
