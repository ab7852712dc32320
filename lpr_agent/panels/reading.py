"""Reads a rectified panel, one character at a time, with the character network."""

import dataclasses
import json
from pathlib import Path

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import check_rgb
from lpr_agent.inference import open_session, shipped_network
from lpr_agent.panels import crops, layout
from lpr_agent.panels.alignment import align
from lpr_agent.panels.warp import rectify
from lpr_agent.settings import Settings, parameter

LABEL_LETTER = (slice(48, 80), slice(3, 50))  # the P, which is the same on every panel
STRIP_INK_CONTRAST = 2.0
# Rows of the texture that a strip may show: the plate, its characters alone, or the plate with a wide margin.
STRIP_ROWS = ((layout.PLATE_TOP, layout.PLATE_BOTTOM), (1325, 1495), (1160, 1640))

# For each crop (two letters, two digits, the bay), the classes that it can be.
ALLOWED = np.array(
    [
        [character in allowed for character in crops.ALPHABET] + [True]
        for allowed in (layout.LETTERS, layout.LETTERS, layout.DIGITS, layout.DIGITS, layout.DIGITS)
    ]
)


@dataclasses.dataclass(frozen=True)
class ReadingSettings(Settings):
    network: str = parameter("", "ONNX file of the character network, beside its .json; empty for the shipped one")
    threads: int = parameter(1, "Threads that run the network", 1, 64)
    min_confidence: float = parameter(0.7, "A read that is less likely than this to be right is not legible", 0, 1)


@dataclasses.dataclass(frozen=True, eq=False)
class PanelRead:
    bay: int | None  # None for a bare plate
    text: str
    text_confidence: float  # the chance that all four characters are right
    bay_confidence: float
    probabilities: np.ndarray  # for each character, over crops.ALPHABET; a row falls short of 1 by "unreadable"
    sharpness: float  # grows as the panel nears, and holds still while the view does
    legible: bool

    @property
    def confidence(self) -> float:
        """The chance that the text and the bay are both right."""
        return self.text_confidence * self.bay_confidence


def best_text(probabilities: np.ndarray) -> tuple[str, float]:
    """The likeliest text and its probability."""
    text = "".join(crops.ALPHABET[index] for index in probabilities.argmax(axis=1))
    return text, float(probabilities.max(axis=1).prod())


class PanelReader:
    def __init__(self, settings: ReadingSettings | None = None) -> None:
        self.settings = settings or ReadingSettings()
        path = Path(self.settings.network).expanduser() if self.settings.network else shipped_network("characters")
        self._session = open_session(path, self.settings.threads)
        self._input = self._session.get_inputs()[0].name
        self._temperature = _load_temperature(path.with_suffix(".json"))

    def read(self, panel: np.ndarray) -> PanelRead:
        """Reads a Panel's image. One of another size is resized first."""
        check_rgb(panel)
        if panel.shape[:2] != (layout.PANEL_HEIGHT, layout.PANEL_WIDTH):
            panel = cv2.resize(panel, (layout.PANEL_WIDTH, layout.PANEL_HEIGHT), interpolation=cv2.INTER_AREA)
        probabilities = self._classify([*crops.text_crops(panel), crops.bay_crop(panel)])
        bay, bay_confidence = best_text(probabilities[4:])
        return self._result(probabilities[:4], int(bay), bay_confidence, _sharpness(panel))

    def read_strip(self, strip: np.ndarray) -> PanelRead:
        """Reads an image of the plate alone, of any size and cropped roughly."""
        check_rgb(strip)
        reads = []
        for rows in STRIP_ROWS:
            reads.append(self._result(self._classify(crops.text_crops(_as_panel(strip, rows))), None, 1.0, 0.0))
            if reads[-1].confidence > 0.9:
                break
        return max(reads, key=lambda read: read.confidence)

    def _classify(self, images: list[np.ndarray]) -> np.ndarray:
        (logits,) = self._session.run(None, {self._input: crops.standardise(np.stack(images))})
        logits = np.where(ALLOWED[: len(images)], logits.astype(np.float64) / self._temperature, -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return (odds / odds.sum(axis=1, keepdims=True))[:, : crops.UNREADABLE]

    def _result(self, probabilities: np.ndarray, bay: int | None, bay_confidence: float, sharpness: float) -> PanelRead:
        text, text_confidence = best_text(probabilities)
        legible = text_confidence * bay_confidence >= self.settings.min_confidence
        return PanelRead(bay, text, text_confidence, bay_confidence, probabilities, sharpness, legible)


def _as_panel(strip: np.ndarray, rows: tuple[int, int]) -> np.ndarray:
    """A rectified panel with the strip in its plate's place, given the rows of the texture that the strip shows."""
    height, width = strip.shape[:2]
    top, bottom = 1 + (np.array([0, layout.TEXTURE_HEIGHT]) - rows[0]) * height / (rows[1] - rows[0])
    rough = np.array([(1, top), (width + 1, top), (width + 1, bottom), (1, bottom)])
    paper = np.percentile(strip.reshape(-1, 3), 70, axis=0).tolist()
    padded = cv2.copyMakeBorder(strip, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=paper)
    corners = align(padded, rough, STRIP_INK_CONTRAST, open_left=True, open_right=True)
    # With no paper at its sides, a character that is cut off smears and is not taken for another.
    return rectify(padded[:, 1:-1], (rough if corners is None else corners) - (1, 0))


def _load_temperature(path: Path) -> float:
    """From the network's sidecar, which must describe the crops and the classes used here."""
    try:
        sidecar = json.loads(path.read_text(encoding="utf-8-sig"))
        layout_used = (sidecar["alphabet"], sidecar["input_shape"])
        temperature = float(sidecar["temperature"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise LprError(f"{path} must hold the character network's alphabet, input_shape and temperature") from error
    if layout_used != (crops.ALPHABET, [crops.CROP_HEIGHT, crops.CROP_WIDTH, 3]) or not temperature > 0:
        raise LprError(f"{path} describes another network than `lpr-agent train characters` makes")
    return temperature


def _sharpness(panel: np.ndarray) -> float:
    """The steepness of the label's strokes, relative to their contrast."""
    letter = cv2.GaussianBlur(cv2.cvtColor(panel[LABEL_LETTER].astype(np.float32), cv2.COLOR_RGB2GRAY), (3, 3), 0)
    steps = np.square(np.diff(letter, axis=0)).mean() + np.square(np.diff(letter, axis=1)).mean()
    return float(np.sqrt(steps / (letter.var() + 0.1)))
