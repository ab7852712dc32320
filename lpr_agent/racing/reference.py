"""Writes the parameter reference: `python -m lpr_agent.racing.reference > docs/parameters.md`."""

import json

from lpr_agent.graph import EVERY_NODE
from lpr_agent.settings import Parameter

_INTRODUCTION = """# Parameters

Give a ROS parameter file to `--params`, or to a launch file's `params_file`;
[`config/params.yaml`](../config/params.yaml) is one to start from. Under `/**`, a value goes to every node that has
that parameter. Put `view`, `limits` and `body` there, because they must agree between nodes.

```yaml
/**:
  ros__parameters:
    limits: {max_speed: 1.0}
lane_driver:
  ros__parameters:
    steering: {kp: 20}
```

The file may be shared with other nodes and other robots. Its sections reach nodes as follows.

| Section | Reaches |
|---|---|
| `/**`, `/a/**`, `/*/safety_gate` | The nodes that match. `*` is one part of a name, and `**` is any number |
| `/a/safety_gate` | That node under `namespace:=a`, and no other. The simulator's nodes have no namespace |
| `safety_gate` | That node in the launch's namespace, as in Nav2. `ros2 run` takes it for `/safety_gate` |

Where sections overlap, one that names the node wins over a wildcard, and then the one that names more of its namespace.
Under `ros2 run` the later section wins, so put wildcards first.

A value out of range, an unknown parameter of one of our nodes, and a near miss of one of our names are refused before
anything starts. Whatever else the file holds is passed over, and one line says so. Our nodes also take
plain names such as `timeout` and `enabled` from `/**`, so put another node's under its own name. `ros2 run` checks
values, but ignores unknown names. The launch argument `use_sim_time` overrides the file's.

¹ marks a parameter that `ros2 param set` can change while its node runs. A value is checked as at the start, and a bad
one is refused with the reason. Each node has its own copy, and `ros2 param describe` shows its range.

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
        if rows:
            table = f"| Name | Default | Range | Meaning |\n|---|---|---|---|\n{''.join(rows)}"
            sections.append(f"## {spec.name}\n\n{also}{table}")
    return "\n".join(sections)


def _range(parameter: Parameter) -> str:
    return ", ".join(parameter.choices) if parameter.low is None else f"{parameter.low:g} to {parameter.high:.10g}"


if __name__ == "__main__":
    print(reference(), end="")
