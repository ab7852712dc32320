"""Writes the parameter reference: `python -m lpr_agent.racing.reference > docs/parameters.md`."""

import json

from lpr_agent.graph import EVERY_NODE
from lpr_agent.settings import Parameter

_INTRODUCTION = """# Parameters

Give a ROS parameter file to `--params`, or to a launch file's `params_file`. An unknown name or a value out of range
is refused before anything starts. Under `/**`, a value goes to every node that has that parameter: do that for
`view`, `limits` and `body`, which must agree between nodes.

```yaml
/**:
  ros__parameters:
    limits: {max_speed: 1.0}
lane_driver:
  ros__parameters:
    steering: {kp: 20}
```

¹ marks a parameter that `ros2 param set` can change while its node runs. A value is checked as at the start, and a bad
one is refused with the reason. Each node has its own copy.

An HSV range is the lowest H, S and V and then the highest. Hue runs to 180, and wraps if its lowest is the greater. Six
zeros match nothing.

`python -m lpr_agent.racing.reference` writes this page from the code.
"""


def reference() -> str:
    sections = [_INTRODUCTION]
    owners: dict[tuple[str, Parameter], str] = {}
    for spec in EVERY_NODE:
        rows, shared = [], {}
        for name, parameter, _ in spec.defaults().parameters():
            group = name.partition(".")[0]
            if "." in name and owners.setdefault((name, parameter), spec.name) != spec.name:
                shared[group] = f"`{group}` as for `{owners[name, parameter]}`"
            else:
                cells = (
                    f"`{name}`" + " ¹" * parameter.live,
                    f"`{json.dumps(parameter.default)}`",
                    _range(parameter),
                    parameter.description,
                )
                rows.append(f"| {' | '.join(cells)} |\n")
        also = f"Also {', '.join(shared.values())}.\n\n" if shared else ""
        sections.append(
            f"## {spec.name}\n\n{also}| Name | Default | Range | Meaning |\n|---|---|---|---|\n{''.join(rows)}"
        )
    return "\n".join(sections)


def _range(parameter: Parameter) -> str:
    return ", ".join(parameter.choices) if parameter.low is None else f"{parameter.low:g} to {parameter.high:.10g}"


if __name__ == "__main__":
    print(reference(), end="")
