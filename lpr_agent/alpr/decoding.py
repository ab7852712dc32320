"""From the reader's CTC output to the texts it may mean, and the user's patterns for choosing among them."""

import itertools
import string
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lpr_agent.alpr import shapes
from lpr_agent.errors import LprError

Rows = tuple[str, ...]
Hypotheses = dict[Rows, float]  # each with its probability; they add up to at most 1

_BEAM = 12
_NEGLIGIBLE = 0.003
_CLASSES = {"@": string.ascii_uppercase, "#": string.digits, "?": shapes.ALPHABET}
_TWINS = {"O": "0", "0": "O", "I": "1", "1": "I"}  # drawn alike in many plate fonts
_OFF_PATTERN = 0.01  # how likely a plate is to follow none of the patterns


def fold(text: str) -> str:
    """The form in which texts are compared: many plates draw O and 0 alike, so nothing can tell them apart."""
    return text.replace("O", "0")


def decode_row(probabilities: np.ndarray) -> list[tuple[str, float]]:
    """CTC prefix beam search over steps x classes, likeliest first."""
    beams = {"": [1.0, 0.0]}  # the probability of the text ending in a blank, and in its last character
    for blank, *others in probabilities.tolist():
        letters = [pair for pair in zip(shapes.ALPHABET, others, strict=True) if pair[1] > _NEGLIGIBLE]
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, (closed, running) in beams.items():
            grown[text][0] += (closed + running) * blank
            for letter, probability in letters:
                repeated = text.endswith(letter)
                grown[text + letter][1] += (closed if repeated else closed + running) * probability
                if repeated:
                    grown[text][1] += running * probability
        beams = dict(sorted(grown.items(), key=lambda beam: -sum(beam[1]))[:_BEAM])
    return [(text, sum(ends)) for text, ends in beams.items()]


def decode(logits: np.ndarray) -> Hypotheses:
    """A text's probability covers both rows, so half of a two-row plate is never a likely answer."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    upper, lower = (decode_row(row) for row in odds / odds.sum(axis=-1, keepdims=True))
    return {
        (top, bottom) if bottom else (top,): p * q
        for (top, p), (bottom, q) in itertools.product(upper, lower)
        if top and p * q > 1e-5
    }


def likeliest(hypotheses: Hypotheses) -> tuple[Rows, float]:
    """The best text, with the probability of all its spellings in O and 0."""
    totals: dict[str, float] = defaultdict(float)
    for rows, probability in hypotheses.items():
        totals[fold("".join(rows))] += probability
    best = max(hypotheses, key=lambda rows: (totals[fold("".join(rows))], hypotheses[rows]), default=())
    return best, min(totals[fold("".join(best))], 1.0)


class Patterns:
    """Formats such as "@@-###-@@". Spaces, dashes and dots are left out, as they are from reads."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = []
        for pattern in patterns:
            slots = [symbol for symbol in pattern.upper() if symbol not in " -./"]
            if not slots or any(symbol not in _CLASSES and symbol not in shapes.ALPHABET for symbol in slots):
                raise LprError(
                    f"pattern {pattern!r} must be made of @ (a letter), # (a digit), ? (either), A-Z and 0-9"
                )
            self._patterns.append([_CLASSES.get(symbol, symbol) for symbol in slots])

    def applied(self, hypotheses: Hypotheses) -> Hypotheses:
        """Moves probability to the texts that fit. A plate that plainly fits none is still read as it is."""
        if not self._patterns or not hypotheses:
            return hypotheses
        weighted: Hypotheses = defaultdict(float)
        for rows, probability in hypotheses.items():
            fitting = self._respelt(rows)
            weighted[fitting or rows] += probability * (1 if fitting else _OFF_PATTERN)
        scale = sum(hypotheses.values()) / sum(weighted.values())
        return {rows: weight * scale for rows, weight in weighted.items()}

    def _respelt(self, rows: Rows) -> Rows | None:
        """The rows with the fewest twins swapped that makes them fit a pattern."""
        text = "".join(rows)
        spellings = []
        for slots in (slots for slots in self._patterns if len(slots) == len(text)):
            spelling = "".join(c if c in slot else _TWINS.get(c, c) for c, slot in zip(text, slots, strict=True))
            if all(c in slot for c, slot in zip(spelling, slots, strict=True)):
                spellings.append(spelling)
        if not spellings:
            return None
        best = min(spellings, key=lambda spelling: sum(map(str.__ne__, spelling, text)))
        return tuple(filter(None, (best[: len(rows[0])], best[len(rows[0]) :])))
