"""The small convolutional network that says, of each cell of a picture, which point of a printed card shows there.

`python -m devtools.finder` trains it.
"""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.geometry import Array

WEIGHTS = Path(__file__).with_name("finder.onnx")
CELL = 4
"""Pixels."""
AXIS_UNIT = 32
"""Pixels to one unit of the half-axes that the network gives."""
_STRIDE = 16
_CARD, _MIRRORED, _SLIVER = range(3)
"""The first outputs, which are log-odds. The place on the card, its half-axes and their error follow."""
_SOME = -1.2
"""The log-odds of about a quarter."""
_LOGARITHM = np.log((np.arange(256, dtype=np.float32) + 16) / 128) * 2


def as_input(picture: Frame) -> Array:
    """In logarithms a shadow only adds a constant, which the first filters can ignore."""
    return cv2.LUT(picture, _LOGARITHM)


class Votes(NamedTuple):
    """One entry for each cell that shows a card. Points and directions are complex numbers, in pixels."""

    place: Array
    on_card: Array
    """From -1 to 1 across and down the face."""
    across: Array
    down: Array
    """With `across`, the card's half-axes."""
    error: Array
    """How far out the network expects all this to be, in half-axes."""
    sliver: Array
    """The share of the cell that is on a card of which very little shows."""

    def only(self, which: Array) -> "Votes":
        return Votes(*(part[which] for part in self))


class Seen(NamedTuple):
    """What the network makes of one picture."""

    votes: Votes
    chances: Array
    """For each cell, the probability that it shows a card."""
    mirrored_cells: int
    """How many may show a card in a mirror, of which the network can say no more."""


class Network:
    """It keeps its buffers between pictures, so it serves one thread."""

    def __init__(self) -> None:
        # From bytes, since OpenCV cannot open every path on Windows.
        self._net = cv2.dnn.readNetFromONNX(np.fromfile(WEIGHTS, np.uint8))

    def see(self, picture: Frame) -> Seen:
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -height % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_REPLICATE)
        self._net.setInput(as_input(np.vstack(cv2.split(padded))).reshape(1, 3, *padded.shape[:2]))
        outputs = self._net.forward()[0, :, : height // CELL, : width // CELL]
        rows, columns = np.nonzero((outputs[_CARD] > 0) | (outputs[_SLIVER] > _SOME))
        said = outputs[:, rows, columns]
        on_card, across, down = (said[row] + 1j * said[row + 1] for row in (3, 5, 7))
        place = (CELL * (columns + 1j * rows) + (CELL - 1) * (0.5 + 0.5j)).astype(np.complex64)
        votes = Votes(place, on_card, across * AXIS_UNIT, down * AXIS_UNIT, np.exp(said[9]), _sigmoid(said[_SLIVER]))
        return Seen(votes, _sigmoid(outputs[_CARD]), int(np.count_nonzero(outputs[_MIRRORED] > _SOME)))


def _sigmoid(log_odds: Array) -> Array:
    return np.asarray(0.5 + np.tanh(log_odds / 2) / 2)
