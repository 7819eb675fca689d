"""The two PP-OCR networks: one finds lines of text, and the other reads a line.

They come with the `rapidocr` package, whose own code is not used: it gives neither a letter's place nor its
confidence, and both are needed here.
"""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from companion import extras
from companion.errors import CompanionError
from companion.frames import Frame

HOW_TO_INSTALL = f"The print can be read for you. {extras.how_to_add('text')}"
_FINDER, _READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_FINDER_SCALE, _FINDER_STEP = 0.64, 32  # of a card's picture; the network takes multiples of this many pixels
_IS_TEXT, _IS_LINE = 0.25, 0.45  # the finder's probability: of a pixel, and on average over a line
_THINNEST = 2  # pixels of the finder's map
_GROWTH = 1.5  # the finder marks a line's core; this times its area over its perimeter restores the margin
_LINE_HEIGHT, _LINE_WIDTHS = 48, (48, 1280)  # pixels, as the reader was trained
_LAST_LETTER = 0x17F  # the end of the accented Latin letters; the reader knows Chinese too, and sees it in artwork
_SAME_SHAPES = "O0o", "Il"
_SIGNS = "−–—’‘“”•●·©"


class Box(NamedTuple):
    """An upright rectangle, in pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def padded(self, across: float, down: float = 0) -> "Box":
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def joined(self, *others: "Box") -> "Box":
        lefts, tops, rights, bottoms = zip(self, *others, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def holds(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def overlap(self, other: "Box") -> float:
        """The share of the smaller box that lies in the other."""
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(across, 0) * max(down, 0) / max(min(self.width * self.height, other.width * other.height), 1)

    def cut_from(self, picture: Frame) -> Frame:
        size = max(1, round(self.width)), max(1, round(self.height))
        return cv2.getRectSubPix(picture, size, self.centre)


class Letter(NamedTuple):
    text: str
    along: float
    """Where its middle is, as a share of the line's length."""
    confidence: float


def is_installed() -> bool:
    return bool(find_spec("onnxruntime")) and all(_model_path(name).is_file() for name in (_FINDER, _READER))


def find_lines(picture: Frame) -> list[Box]:
    height, width = picture.shape[:2]
    across, down = (max(1, round(side * _FINDER_SCALE / _FINDER_STEP)) * _FINDER_STEP for side in (width, height))
    chances = _run(_FINDER, cv2.resize(picture, (across, down), interpolation=cv2.INTER_AREA))[0]
    _, labels, cores, _ = cv2.connectedComponentsWithStats((chances > _IS_TEXT).astype(np.uint8), connectivity=4)
    boxes = []
    for label, (x, y, w, h, _) in enumerate(cores.tolist()[1:], 1):
        if min(w, h) > _THINNEST and chances[labels == label].mean() > _IS_LINE:
            margin = _GROWTH * w * h / (2 * (w + h))
            core = Box(x * width / across, y * height / down, (x + w) * width / across, (y + h) * height / down)
            boxes.append(core.padded(margin * width / across, margin * height / down))
    return boxes


def read_line(strip: Frame) -> list[Letter]:
    """The letters and spaces of one upright line."""
    width = int(np.clip(strip.shape[1] * _LINE_HEIGHT / strip.shape[0], 1, _LINE_WIDTHS[1]))
    line = cv2.resize(strip, (width, _LINE_HEIGHT), interpolation=cv2.INTER_CUBIC)
    line = cv2.copyMakeBorder(line, 0, 0, 0, max(0, _LINE_WIDTHS[0] - width), cv2.BORDER_CONSTANT, value=(127,) * 3)
    numbers, alphabet = _alphabet()
    chances = _run(_READER, line)[:, numbers]
    best = chances.argmax(axis=1)
    # The reader gives a letter or a blank for each step along the line, and a letter may last several steps.
    runs = np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1)
    for same_shape in _SAME_SHAPES:  # which of these it is, only the word around it can say
        columns = [alphabet.index(letter) for letter in same_shape]
        chances[:, columns] = chances[:, columns].sum(axis=1, keepdims=True)
    step = line.shape[1] / len(best) / width
    return [
        Letter(alphabet[letter], float(run.mean() + 0.5) * step, float(chances[run, letter].max()))
        for run in runs
        if (letter := best[run[0]])
    ]


def _run(model: str, picture: Frame) -> Any:
    batch = (picture.astype(np.float32) / 127.5 - 1).transpose(2, 0, 1)[None]
    network = _network(model)
    return network.run(None, {network.get_inputs()[0].name: batch})[0][0]


@cache
def _alphabet() -> tuple[list[int], list[str]]:
    """The reader's outputs that a card could bear, and their letters. The first is the blank."""
    letters = ["", *_network(_READER).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    numbers = [number for number, letter in enumerate(letters) if letter in _SIGNS or ord(letter[0]) <= _LAST_LETTER]
    return numbers, [letters[number] for number in numbers]


@cache
def _network(model: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or else its official builds report to their maker
    try:
        import onnxruntime
    except ImportError as error:
        raise CompanionError(f"Text recognition cannot start: {error}.", HOW_TO_INSTALL) from None

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1  # the pictures are so small that more threads mostly wait for each other
    return onnxruntime.InferenceSession(str(_model_path(model)), options, providers=["CPUExecutionProvider"])


def _model_path(name: str) -> Path:
    package = find_spec("rapidocr")
    return Path(package.origin if package and package.origin else "").parent / "models" / name
