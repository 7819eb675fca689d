"""Vector drawing on PDF pages, in millimetres from the top left corner. Colours are "#rrggbb"."""

import io
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

import pypdfium2
from PIL import Image
from reportlab.lib.colors import HexColor
from reportlab.lib.units import inch, mm
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from companion.decks import face
from companion.decks.face import Area
from companion.printing import lettering
from companion.printing.lettering import Font

INK = "#" + bytes(face.INK).hex()
WHITE = "#ffffff"

Shape = str
"""SVG path data, with the absolute commands M, L, C, Q and Z only. Repeated commands may be left out."""

# Neither pdfium nor reportlab's font embedding may be used by two threads at once.
_ONE_AT_A_TIME = threading.Lock()
_ROUND = 1
_CIRCLE_HANDLE = 0.5523


class Pen:
    def __init__(self, width: float, height: float, title: str = "") -> None:
        self.width, self.height = width, height
        self.lacking: list[str] = []
        """Every character written so far that the font does not have."""
        self._canvas = Canvas(io.BytesIO(), pagesize=(width * mm, height * mm), invariant=True, pageCompression=0)
        self._canvas.setTitle(title)
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self._start_page()

    def turn_page(self) -> None:
        self._canvas.showPage()
        self._start_page()

    def pdf(self) -> bytes:
        with _ONE_AT_A_TIME:
            return bytes(self._canvas.getpdfdata())

    def picture(self, dpi: int) -> Image.Image:
        """The first page in pixels."""
        columns, rows = (max(1, round(side * mm / inch * dpi)) for side in (self.width, self.height))
        data = self.pdf()
        with _ONE_AT_A_TIME:
            document = pypdfium2.PdfDocument(data)
            page = document[0]
            # `page.render` rounds its size up; this gives exactly the nearest whole pixels.
            bitmap = pypdfium2.PdfBitmap.new_native(columns, rows, pypdfium2.raw.FPDFBitmap_BGR)
            pypdfium2.raw.FPDFBitmap_FillRect(bitmap, 0, 0, columns, rows, 0xFFFFFFFF)
            pypdfium2.raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, columns, rows, 0, 0)
            picture: Image.Image = bitmap.to_pil().copy()
            bitmap.close()
            document.close()
        return picture

    @contextmanager
    def at(self, x: float, y: float, scale: float = 1, turn: float = 0, mirrored: bool = False) -> Iterator[None]:
        """Moves the origin to (x, y); `turn` is in degrees, clockwise."""
        with self._saved():
            self._canvas.translate(x, y)
            self._canvas.scale(-scale if mirrored else scale, scale)
            self._canvas.rotate(turn)
            yield

    @contextmanager
    def inside(self, shape: Shape) -> Iterator[None]:
        with self._saved():
            self._canvas.clipPath(_path(shape), stroke=0, fill=0, fillMode=FILL_NON_ZERO)
            yield

    def fill(self, shape: Shape, colour: str, opacity: float = 1) -> None:
        self._canvas.setFillColor(_colour(colour), opacity)
        self._canvas.drawPath(_path(shape), stroke=0, fill=1, fillMode=FILL_NON_ZERO)

    def stroke(self, shape: Shape, colour: str, width: float, opacity: float = 1) -> None:
        self._canvas.setStrokeColor(_colour(colour), opacity)
        self._canvas.setLineWidth(width)
        self._canvas.drawPath(_path(shape), stroke=1, fill=0)

    def outlined(self, shape: Shape, colour: str, width: float, line: str = INK) -> None:
        """Fills with a line around the outside only, so that overlapping parts of one shape merge."""
        self.stroke(shape, line, 2 * width)
        self.fill(shape, colour)

    def fade(self, shape: Shape, top: float, bottom: float, colours: Sequence[str]) -> None:
        """Fills with colours that blend evenly from `top` to `bottom`."""
        with self.inside(shape):
            self._canvas.setFillAlpha(1)
            self._canvas.linearGradient(0, top, 0, bottom, [_colour(colour) for colour in colours])

    def write(
        self,
        text: str,
        area: Area,
        size: float,
        colour: str = INK,
        font: Font = Font.HEAVY,
        align: Literal["left", "centre", "right"] = "centre",
    ) -> None:
        """Writes in the middle of the area's height, breaking lines and shrinking as far as it takes to fit."""
        lines, size = lettering.fit(self.printable(text, font), font, size, area.width, area.height)
        step = size * lettering.LEADING
        first = area.top + (area.height - step * (len(lines) - 1) + size * lettering.CAP_HEIGHT) / 2
        share = {"left": 0, "centre": 0.5, "right": 1}[align]
        with self._saved():
            self._canvas.scale(1, -1)
            self._canvas.setFillColor(_colour(colour), 1)
            self._canvas.setFont(font.value, size)
            for row, line in enumerate(lines):
                spare = area.width - lettering.width_of(line, font, size)
                self._canvas.drawString(area.left + share * spare, -first - row * step, line)

    def printable(self, text: str, font: Font) -> str:
        text, lacking = lettering.printable(text, font)
        self.lacking += lacking
        return text

    def _start_page(self) -> None:
        self._canvas.transform(mm, 0, 0, -mm, 0, self.height * mm)
        self._canvas.setLineCap(_ROUND)
        self._canvas.setLineJoin(_ROUND)

    @contextmanager
    def _saved(self) -> Iterator[None]:
        self._canvas.saveState()
        yield
        self._canvas.restoreState()


def box(area: Area, radius: float = 0) -> Shape:
    left, top, right, bottom = area.left, area.top, area.left + area.width, area.top + area.height
    if not radius:
        return polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
    return (
        f"M {left + radius} {top} L {right - radius} {top} Q {right} {top} {right} {top + radius} "
        f"L {right} {bottom - radius} Q {right} {bottom} {right - radius} {bottom} "
        f"L {left + radius} {bottom} Q {left} {bottom} {left} {bottom - radius} "
        f"L {left} {top + radius} Q {left} {top} {left + radius} {top} Z "
    )


def oval(x: float, y: float, across: float, down: float | None = None) -> Shape:
    """Around (x, y), by its radii; with one radius, a circle."""
    down = across if down is None else down
    dx, dy = across * _CIRCLE_HANDLE, down * _CIRCLE_HANDLE
    left, top, right, bottom = x - across, y - down, x + across, y + down
    return (
        f"M {right} {y} C {right} {y + dy} {x + dx} {bottom} {x} {bottom} {x - dx} {bottom} {left} {y + dy} {left} {y} "
        f"{left} {y - dy} {x - dx} {top} {x} {top} {x + dx} {top} {right} {y - dy} {right} {y} Z "
    )


def polygon(points: Sequence[tuple[float, float]]) -> Shape:
    return "M " + " L ".join(f"{x} {y}" for x, y in points) + " Z "


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other` stirred in."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()


_colour = lru_cache(maxsize=1024)(HexColor)


@lru_cache(maxsize=512)
def _path(shape: Shape) -> PDFPathObject:
    """Spells a shape in PDF's operators. reportlab's path methods would spend most of a card's time on the numbers."""
    code: list[str] = []
    here = [0.0, 0.0]
    for command, text in re.findall(r"([MLCQZ])([^MLCQZ]*)", shape):
        if command == "Z":
            code.append("h")
            continue
        count, operator = {"M": (2, "m"), "L": (2, "l"), "C": (6, "c"), "Q": (4, "c")}[command]
        numbers = [float(number) for number in text.split()]
        for start in range(0, len(numbers), count):
            step = numbers[start : start + count]
            if command == "Q":
                step = [(end[axis] + 2 * step[axis]) / 3 for end in (here, step[2:]) for axis in (0, 1)] + step[2:]
            code.append(("%.3f " * count if command != "Q" else "%.3f " * 6) % tuple(step) + operator)
            here = step[-2:]
    return PDFPathObject(code=[" ".join(code)])
