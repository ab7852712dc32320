"""From detections to the study's table."""

import csv
import dataclasses
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.evaluation.study.curves import FPPI, Scorer, estimate
from lpr_agent.evaluation.study.trials import GENERIC, SIDES, SPECIFIC, Trial

CNN = "cnn"
CLASSIFIERS = {"svm": "SVM", "cascade": "Cascade", "knn": "k-NN", "mlp": "MLP", "lr": "LR"}
GAIN = "gain"  # the generic miss rate less the specific
_AT_ONE, _AT_A_TENTH = (int(np.abs(FPPI - value).argmin()) for value in (1, 0.1))

Found = list[list[list[float]]]  # for each test frame: x, y, width, height and score of each detection
Estimate = tuple[float, float, float]  # with its 95% interval


@dataclasses.dataclass(frozen=True)
class Row:
    descriptor: str  # or CNN, which has no classifier
    classifier: str = ""

    @property
    def name(self) -> str:
        return f"{self.descriptor}-{self.classifier}".rstrip("-")

    @property
    def title(self) -> str:
        return f"{DESCRIPTORS[self.descriptor].title}, {CLASSIFIERS[self.classifier]}" if self.classifier else "CNN"


def pairings(descriptors: Sequence[str], classifiers: Sequence[str]) -> list[Row]:
    """The cascade goes with Haar-like features alone."""
    rows = [
        Row(descriptor, classifier)
        for descriptor in DESCRIPTORS
        for classifier in CLASSIFIERS
        if descriptor in descriptors and classifier in classifiers and (classifier != "cascade" or descriptor == "haar")
    ]
    return rows + [Row(CNN)] * (CNN in descriptors)


@dataclasses.dataclass(frozen=True)
class Line:
    """Of the table. `figures` are at 1 FPPI, and `strict` at 0.1; they and the curves are by side."""

    title: str
    figures: dict[str, Estimate]
    strict: dict[str, Estimate]
    curves: dict[str, list[float]]
    row: Row | None = None

    @property
    def verdict(self) -> str:
        if GAIN not in self.figures:
            return ""
        _, low, high = self.figures[GAIN]
        return "helps" if low > 0 else "hurts" if high < 0 else "unclear"


@dataclasses.dataclass(frozen=True)
class Result:
    trial: Trial
    plates: int
    vehicles: int
    lines: list[Line]

    @property
    def heading(self) -> str:
        sizes = " and ".join(str(len(fold.specific)) for fold in self.trial.folds)
        tested = f"{self.plates} plates of {self.vehicles} vehicles in {len(self.trial.test)} images"
        return f"{self.trial.title.capitalize()}: trained on {sizes} images a side, tested on {tested}"

    def records(self) -> list[dict[str, Any]]:
        """A flat one for each line."""
        return [
            {"condition": self.trial.title, "detector": line.title, "verdict": line.verdict}
            | {
                f"{key}{point}{end}": value
                for point, figures in (("", line.figures), ("_at_0.1", line.strict))
                for key, triple in figures.items()
                for end, value in zip(("", "_low", "_high"), triple, strict=True)
            }
            for line in self.lines
        ]


def summarise(trial: Trial, found: Mapping[Row, Sequence[Found]], by_shipped: Found, seed: int) -> Result:
    """A line for each row, one for the classical rows' mean, and one for the shipped detector as a reference."""
    scorer = Scorer(trial.test, trial.search.min_width, seed)
    rates = {row: np.array([scorer.miss_rates(side) for side in sides]) for row, sides in found.items()}
    lines = [_line(row.title, dict(zip(SIDES, each, strict=True)), row) for row, each in rates.items()]
    if len(classical := [each for row, each in rates.items() if row.classifier]) > 1:
        mean = dict(zip(SIDES, np.mean(classical, axis=0), strict=True))
        lines.insert(len(classical), _line(f"Mean of the {len(classical)} above", mean))
    lines.append(_line("Shipped CNN", {SPECIFIC: scorer.miss_rates(by_shipped)}))
    return Result(trial, scorer.plates, scorer.vehicles, lines)


def _line(title: str, rates: dict[str, np.ndarray], row: Row | None = None) -> Line:
    every = rates | ({GAIN: rates[GENERIC] - rates[SPECIFIC]} if GENERIC in rates else {})
    figures, strict = ({key: estimate(each[:, at]) for key, each in every.items()} for at in (_AT_ONE, _AT_A_TENTH))
    return Line(title, figures, strict, {side: each[0].tolist() for side, each in rates.items()}, row)


HEADINGS = ("Detector", "Generic misses %", "Specific misses %", "Gain", "Specific training")


def cells(line: Line) -> list[str]:
    def figure(key: str, form: str) -> str:
        if key not in line.figures:
            return ""
        value, low, high = (round(100 * each) for each in line.figures[key])
        return f"{value:{form}} ({low} to {high})"

    return [line.title, figure(GENERIC, "d"), figure(SPECIFIC, "d"), figure(GAIN, "+d"), line.verdict]


def as_markdown(results: Sequence[Result]) -> str:
    text = "Miss rates at 1 false positive an image, with 95% intervals from resampling the test vehicles.\n"
    for result in results:
        table = [HEADINGS, ["---"] * len(HEADINGS), *map(cells, result.lines)]
        text += f"\n## {result.heading}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in table)
    return text


def as_csv(results: Sequence[Result]) -> str:
    records, text = [record for result in results for record in result.records()], io.StringIO()
    writer = csv.DictWriter(text, list(records[0]))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()
