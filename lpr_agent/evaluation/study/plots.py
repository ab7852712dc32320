"""The study's plots."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.evaluation.study.curves import FPPI
from lpr_agent.evaluation.study.results import CLASSIFIERS, GAIN, Line, Result
from lpr_agent.evaluation.study.trials import GENERIC, SPECIFIC

_FLOOR = 0.01  # a log axis has no 0, so lower miss rates are drawn here
_COLUMNS = 4
_STYLES = {GENERIC: "--", SPECIFIC: "-"}
_VERDICTS = {"helps": "#0072b2", "hurts": "#d55e00", "unclear": "0.55"}
_COLOURS = dict(zip([*CLASSIFIERS, ""], ("#0072b2", "#cc79a7", "#e69f00", "#009e73", "#d55e00", "black"), strict=True))


def plots(results: Sequence[Result]) -> Iterator[tuple[str, bytes]]:
    """File names and PNG files."""
    for result in results:
        yield f"{result.trial.condition}.png", _png(_curves(result))
    yield "gains.png", _png(_gains(results))


def _png(figure: Figure) -> bytes:
    figure.savefig(content := io.BytesIO(), format="png", dpi=90)
    return content.getvalue()


def _curves(result: Result) -> Figure:
    """A panel for each descriptor."""
    panels: dict[str, list[Line]] = {}
    for line in result.lines:
        title = DESCRIPTORS[line.row.descriptor].title if line.row and line.row.classifier else line.title
        if GAIN in line.figures:
            panels.setdefault(title.replace("above", "classical"), []).append(line)
    rows = -(-len(panels) // _COLUMNS)
    figure = Figure((13, 1 + 2.7 * rows), layout="constrained")
    for number, (title, lines) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, min(len(panels), _COLUMNS), number)
        _draw_curves(axes, lines)
        axes.set_title(title)
    figure.suptitle(f"{result.heading}\nDashed: generic training. Solid: specific training.")
    figure.supxlabel("False positives per image")
    figure.supylabel(f"Miss rate (drawn no lower than {_FLOOR:.0%})")
    return figure


def _draw_curves(axes: Axes, lines: Sequence[Line]) -> None:
    for line in lines:
        classifier = line.row.classifier if line.row else ""
        for side, curve in line.curves.items():
            label = CLASSIFIERS.get(classifier) if side == SPECIFIC else None
            rates = np.maximum(curve, _FLOOR)
            axes.loglog(FPPI, rates, _STYLES[side], color=_COLOURS[classifier], label=label, linewidth=1.2)
    axes.axvline(1, color="0.6", linewidth=0.8)
    axes.set(xlim=(FPPI[0], FPPI[-1]), ylim=(0.85 * _FLOOR, 1.1))
    axes.set_yticks([0.01, 0.03, 0.1, 0.3, 1], ["1%", "3%", "10%", "30%", "100%"])
    axes.grid(color="0.92")
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize="x-small", loc="lower left")


def _gains(results: Sequence[Result]) -> Figure:
    """Each row's gain at 1 FPPI with its interval, and a panel for each condition."""
    figure = Figure((2 + 4.5 * len(results), 1.4 + 0.2 * len(results[0].lines)), layout="constrained")
    panels = figure.subplots(1, len(results), sharex=True, sharey=True, squeeze=False)[0]
    for axes, result in zip(panels, results, strict=True):
        lines = [line for line in result.lines if GAIN in line.figures]
        value, low, high = 100 * np.transpose([line.figures[GAIN] for line in lines])
        colours, places = [_VERDICTS[line.verdict] for line in lines], np.arange(len(lines))
        axes.hlines(places, low, high, colours)
        axes.scatter(value, places, 18, colours)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_yticks(places, [line.title for line in lines], fontsize="small")
        axes.set(title=result.trial.title.capitalize(), ylim=(len(lines), -1))
        axes.grid(color="0.92")
        axes.set_axisbelow(True)
    figure.supxlabel("Points of miss rate at 1 FPPI that specific training saves (95% intervals)", fontsize="medium")
    return figure
