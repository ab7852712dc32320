"""Plots accuracy against rejection."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

Line = tuple[Sequence[float], Sequence[float | None]]  # shares rejected, and what goes with each

_LEAST_SPAN = 0.1  # of rejection


def rejection_plot(
    lines: Mapping[str, Line], chosen: tuple[float, float | None], title: str, unknown: Line | None = None
) -> bytes:
    """A PNG. The first line is the cascade's. `unknown` adds a panel with the share of unknown vehicles rejected."""
    figure = Figure((11 if unknown else 6.5, 4.2), layout="constrained")
    panels = figure.subplots(1, 2 if unknown else 1, squeeze=False)[0]
    accuracy = panels[0]
    for index, (name, line) in enumerate(lines.items()):
        accuracy.plot(*line, label=name, linewidth=1 if index else 2.5, zorder=2 if index else 3)
    accuracy.plot(*chosen, "ko", label="chosen thresholds", zorder=4, clip_on=False)
    errors_end = max(
        (x for line in lines.values() for x, y in zip(*line, strict=True) if y is not None and y < 1), default=0
    )
    accuracy.set(title=title, xlabel="Rejected", ylabel="Right, of those accepted")
    accuracy.set_xlim(0, min(1, max(_LEAST_SPAN, 1.5 * errors_end, 1.5 * chosen[0])))
    low = min(accuracy.get_ylim()[0], 0.99)
    accuracy.set_ylim(low, 1 + 0.04 * (1 - low))
    accuracy.legend(loc="lower right")
    if unknown:
        panels[1].plot(*unknown, linewidth=2.5)
        panels[1].set(title="Classes left out of training", xlabel="Known, rejected", ylabel="Unknown, rejected")
        panels[1].set(xlim=accuracy.get_xlim(), ylim=(0, 1.02))
    for panel in panels:
        panel.grid(alpha=0.3)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=90)
    return file.getvalue()
