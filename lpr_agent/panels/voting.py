"""Turns the reads of many frames into one verdict a bay.

Frames taken from one place repeat one another's mistakes, so they are averaged into a single view. Only views of
different sharpness add evidence, and each counts half as much as the next sharper one.
"""

import dataclasses
from collections import deque

import numpy as np

from lpr_agent.panels.reading import PanelRead, best_text
from lpr_agent.settings import Settings, parameter

FLOOR = 1e-5  # no view can rule a character out altogether
RECENT_READS = 3  # a frame may hold other panels too


@dataclasses.dataclass(frozen=True)
class VotingSettings(Settings):
    min_sharpness: float = parameter(0.41, "Blurrier views add evidence, but settle nothing by themselves", 0, 1)
    min_confidence: float = parameter(0.995, "A plate less certain than this is withheld, at min_sharpness", 0.5, 1)
    clear_sharpness: float = parameter(0.46, "From here up, blur no longer turns one character into another", 0, 1)
    clear_confidence: float = parameter(0.97, "A plate less certain than this is withheld, in a clear view", 0.5, 1)
    min_text_confidence: float = parameter(0.1, "Reads whose text is less certain than this are dropped", 0, 1)
    min_bay_confidence: float = parameter(0.95, "Reads whose bay is less certain than this are dropped", 0.5, 1)
    lone_bay_confidence: float = parameter(0.99, "A clear view this sure of its bay needs no other", 0.5, 1)
    lone_text_confidence: float = parameter(0.98, "A clear view this sure of its text outweighs all before it", 0.5, 1)
    same_view: float = parameter(0.04, "Reads whose sharpness differs by less than this share are one view", 0.005, 1)


@dataclasses.dataclass(frozen=True)
class Verdict:
    bay: int
    text: str
    confidence: float


@dataclasses.dataclass(eq=False)
class _View:
    sharpness: float
    total: np.ndarray  # the sum of its reads' probabilities
    reads: int = 1


@dataclasses.dataclass
class _Ballot:
    """What has been seen of one bay."""

    views: list[_View] = dataclasses.field(default_factory=list)
    texts: dict[str, int] = dataclasses.field(default_factory=dict)

    def add(self, read: PanelRead, same_view: float) -> None:
        self.texts[read.text] = self.texts.get(read.text, 0) + 1
        nearest = min(self.views, key=lambda view: abs(view.sharpness - read.sharpness), default=None)
        if nearest is not None and abs(nearest.sharpness - read.sharpness) <= same_view * read.sharpness:
            nearest.total = nearest.total + read.probabilities
            nearest.reads += 1
        else:
            self.views.append(_View(read.sharpness, read.probabilities))
            self.views.sort(key=lambda view: -view.sharpness)

    def pooled(self) -> np.ndarray:
        """Each character's probabilities, given every view."""
        means = np.array([view.total / view.reads for view in self.views])
        unreadable = np.maximum(1 - means.sum(axis=2, keepdims=True), 0)
        weights = 0.5 ** np.arange(len(means))
        odds = np.exp(np.tensordot(weights, np.log(np.concatenate([means, unreadable], axis=2) + FLOOR), axes=1))
        odds = np.maximum(odds - FLOOR ** weights.sum(), 0)  # so that a lone view comes out as it went in
        return (odds / odds.sum(axis=1, keepdims=True))[:, :-1]

    def support(self, text: str) -> int:
        """The number of reads that could be of that plate."""
        return sum(count for other, count in self.texts.items() if _alike(text, other))


class PlateVoter:
    def __init__(self, settings: VotingSettings | None = None) -> None:
        self.settings = settings or VotingSettings()
        self.verdicts: dict[int, Verdict] = {}
        self._ballots: dict[int, _Ballot] = {}
        self._recent_bays: deque[int] = deque(maxlen=RECENT_READS)

    def reset(self) -> None:
        self.verdicts.clear()
        self._ballots.clear()
        self._recent_bays.clear()

    def forget(self, bay: int) -> None:
        self.verdicts.pop(bay, None)
        self._ballots.pop(bay, None)

    def update(self, read: PanelRead) -> Verdict | None:
        """The bay's verdict if this read has settled or changed its text, else None."""
        if read.bay is None or read.bay_confidence < self.settings.min_bay_confidence:
            return None
        # The label is legible from much farther than the plate, so the approach has usually confirmed it.
        bay_confirmed = read.bay in self._recent_bays or self._bay_beyond_doubt(read)
        self._recent_bays.append(read.bay)
        if read.text_confidence < self.settings.min_text_confidence or self._belongs_elsewhere(read.bay, read):
            return None
        if read.bay not in self.verdicts and self._beyond_doubt(read):
            self._ballots.pop(read.bay, None)  # earlier misreads must not keep a plain view from ever settling it
        ballot = self._ballots.setdefault(read.bay, _Ballot())
        ballot.add(read, self.settings.same_view)
        verdict = Verdict(read.bay, *best_text(ballot.pooled()))
        standing = self.verdicts.get(read.bay)
        # Doubt withholds a first verdict, but is no reason to keep one that has become the less likely.
        corrects = standing is not None and ballot.texts.get(verdict.text, 0) >= 2
        if not corrects and verdict.confidence < self._needed_confidence(ballot.views[0].sharpness):
            return None
        # One read may carry another car's plate under a misread bay, so it can never overturn a verdict alone.
        if ballot.support(verdict.text) < 2 and not (standing is None and bay_confirmed):
            return None
        self.verdicts[read.bay] = verdict
        return None if standing is not None and standing.text == verdict.text else verdict

    def _needed_confidence(self, sharpness: float) -> float:
        """The network is calibrated over all views: too sure of some blurry ones, and too modest about clear ones."""
        settings = self.settings
        span = (settings.min_sharpness, max(settings.clear_sharpness, settings.min_sharpness))
        doubts = np.log([1 - settings.min_confidence + FLOOR, 1 - settings.clear_confidence + FLOOR])
        return 1 - float(np.exp(np.interp(sharpness, span, doubts))) if sharpness >= span[0] else np.inf

    def _bay_beyond_doubt(self, read: PanelRead) -> bool:
        settings = self.settings
        return read.sharpness >= settings.clear_sharpness and read.bay_confidence >= settings.lone_bay_confidence

    def _beyond_doubt(self, read: PanelRead) -> bool:
        return self._bay_beyond_doubt(read) and read.text_confidence >= self.settings.lone_text_confidence

    def _belongs_elsewhere(self, bay: int, read: PanelRead) -> bool:
        """Whether this is another bay's plate. A misread bay is likelier than twins, unless beyond doubt."""
        if not any(verdict.text == read.text and verdict.bay != bay for verdict in self.verdicts.values()):
            return False
        contradicts = bay in self.verdicts and not _alike(self.verdicts[bay].text, read.text)
        return contradicts or not self._bay_beyond_doubt(read)


def _alike(first: str, second: str) -> bool:
    """Whether the texts share half their characters, as two random plates do once in 37 times."""
    return sum(a == b for a, b in zip(first, second, strict=True)) >= 2
