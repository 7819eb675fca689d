"""Vector drawing on PDF pages, in millimetres from the top left corner. Colours are "#rrggbb"."""

import io
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

import pypdfium2
from PIL import Image
from reportlab import rl_config
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.units import inch, mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from companion.decks import face
from companion.decks.face import Area
from companion.errors import CompanionError
from companion.printing import lettering
from companion.printing.lettering import Font, Run
from companion.printing.shapes import Place, Shape, commands

Align = Literal["left", "centre", "right"]

INK = "#" + bytes(face.INK).hex()
WHITE, BLACK = "#ffffff", "#000000"
_NEUTRAL_INK = "#404040"
"""Takes the place of `INK` on a low-ink page: a printer makes this grey from black alone."""

SUBJECT, TINT, BACKDROP = 0.65, 0.2, 0.0
"""The shares of their ink that a low-ink page gives to what is pictured, to coloured panels, and to scenery."""

# Neither pdfium nor reportlab's font embedding may be used by two threads at once.
_ONE_AT_A_TIME = threading.Lock()
_ROUND, _UNSEEN = 1, 3
"""PDF's numbers for round line ends, and for text that is not painted."""
_OPERATORS = {"M": "m", "L": "l", "C": "c", "Q": "c", "Z": "h"}

# Plain compression is smaller, and far quicker, than wrapping it in ASCII as well.
rl_config.useA85 = 0


class Pen:
    """Draws one PDF, page by page, and notes any text that could not be read on it."""

    def __init__(self, width: float, height: float, title: str = "", low_ink: bool = False) -> None:
        self.width, self.height, self.low_ink = width, height, low_ink
        self._strength = 1.0
        self._too_long: list[str] = []
        self._missing: list[str] = []
        self._canvas = Canvas(io.BytesIO(), pagesize=(width * mm, height * mm), invariant=True)
        self._canvas.setTitle(title.encode(errors="replace").decode())
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self._start_page()

    def turn_page(self) -> None:
        self._canvas.showPage()
        self._start_page()

    def ask_for_two_sides(self) -> None:
        """Some print dialogs then choose the right setting by themselves."""
        self._canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge")

    def stamp(self, name: str, area: Area, draw: Callable[[], None]) -> None:
        """Draws something that the PDF stores once under this name, however often it appears. It must be opaque."""
        if not self._canvas.hasForm(name):
            self._canvas.beginForm(name, area.left, area.top, area.left + area.width, area.top + area.height)
            draw()
            self._canvas.endForm()
        self._canvas.doForm(name)

    def pdf(self) -> bytes:
        """For printing, so it is refused if any of its text could not be read."""
        self.check_text()
        return self._pdf()

    def _pdf(self) -> bytes:
        with _ONE_AT_A_TIME:
            return bytes(self._canvas.getpdfdata())

    def picture(self, dpi: int) -> Image.Image:
        """The first page in pixels."""
        columns, rows = (max(1, round(side * mm / inch * dpi)) for side in (self.width, self.height))
        self._canvas.setPageCompression(0)  # It would only be undone again.
        data = self._pdf()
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
        cos, sin = Place(0, 0, scale, turn).point(1, 0)
        side = -1 if mirrored else 1
        with self._saved():
            self._canvas.transform(side * cos, sin, -side * sin, cos, x, y)
            yield

    @contextmanager
    def inside(self, shape: Shape) -> Iterator[None]:
        with self._saved():
            self._canvas.clipPath(pdf_path(shape), stroke=0, fill=0, fillMode=FILL_NON_ZERO)
            yield

    @contextmanager
    def sparing(self, strength: float) -> Iterator[None]:
        """On a low-ink page, colours get only this share of their ink. Lines and text in `INK` or black stay dark."""
        before, self._strength = self._strength, strength
        yield
        self._strength = before

    def fill(self, shape: Shape, colour: str, opacity: float = 1) -> None:
        self._set_fill(colour, opacity)
        self._canvas.drawPath(pdf_path(shape), stroke=0, fill=1, fillMode=FILL_NON_ZERO)

    def stroke(self, shape: Shape, colour: str, width: float, opacity: float = 1) -> None:
        self._canvas.setStrokeColor(self._colour(colour), opacity)
        self._canvas.setLineWidth(width)
        self._canvas.drawPath(pdf_path(shape), stroke=1, fill=0)

    def outlined(self, shape: Shape, colour: str, width: float, line: str = INK) -> None:
        """Fills with a line around the outside only, so that overlapping parts of one shape merge."""
        self.stroke(shape, line, 2 * width)
        self.fill(shape, colour)

    def fade(self, shape: Shape, top: float, bottom: float, colours: Sequence[str]) -> None:
        """Fills with colours that blend evenly from `top` to `bottom`."""
        with self.inside(shape):
            self._canvas.setFillAlpha(1)
            self._canvas.linearGradient(0, top, 0, bottom, [self._colour(colour) for colour in colours])

    def paste(self, picture: Image.Image, area: Area) -> None:
        """The whole picture, as large as it fits, in the middle of the area."""
        if self.low_ink:
            picture = Image.blend(Image.new("RGB", picture.size, WHITE), picture, self._strength)
        with self.at(area.left, area.top + area.height):
            self._canvas.scale(1, -1)
            self._canvas.setFillAlpha(1)
            self._canvas.drawImage(ImageReader(picture), 0, 0, area.width, area.height, preserveAspectRatio=True)

    def write(
        self,
        text: str,
        area: Area,
        size: float,
        colour: str = INK,
        font: Font = Font.HEAVY,
        align: Align = "centre",
    ) -> None:
        """Writes in the middle of the area's height, breaking lines and shrinking as far as it takes to fit."""
        lines, size = lettering.fit(lettering.tidied(text), font, size, area.width, area.height)
        if size < lettering.LEGIBLE:
            self._too_long.append(f"“{' '.join(lines)[:30]}…” only fits in type too small to read. Shorten it.")
        step = size * lettering.LEADING
        first = area.top + (area.height - step * (len(lines) - 1) + size * lettering.CAP_HEIGHT) / 2
        share = {"left": 0, "centre": 0.5, "right": 1}[align]
        for row, line in enumerate(lines):
            left = area.left + share * (area.width - lettering.width_of(line, font, size))
            for run in lettering.runs(line, font):
                self._draw_run(run, left, first + row * step, size, colour, font)
                left += run.width * size

    def _draw_run(self, run: Run, x: float, y: float, size: float, colour: str, font: Font) -> None:
        if run.missing:
            self._missing.append(run.text)
        if run.outline:
            with self.at(x, y, size):
                self.fill(run.outline, colour)
        with self.at(x, y):
            self._canvas.scale(1, -1)
            self._set_fill(colour)
            for number, png in enumerate(run.emoji):
                side = size * run.width / len(run.emoji)
                picture = ImageReader(Image.open(io.BytesIO(png)).convert("RGBA"))
                foot = (size * lettering.CAP_HEIGHT - side) / 2
                self._canvas.drawImage(picture, number * side, foot, side, side, mask="auto")
            self._canvas.setFont(font.value, size)
            if run.outline or run.emoji:
                self._spell_unseen(run, size, font)
            else:
                self._canvas.drawString(0, 0, run.text)

    def _spell_unseen(self, run: Run, size: float, font: Font) -> None:
        """Lays unpainted letters over an outline to say what it spells, for searching and reading aloud."""
        step = lettering.width_of("n", font, size)
        self._canvas.scale(max(run.width, 0.01) * size / (step * len(run.text)), 1)
        for number, letter in enumerate(run.text):
            self._canvas.addLiteral(f"/Span <</ActualText <FEFF{letter.encode('utf-16-be', 'replace').hex()}>>> BDC")
            self._canvas.drawString(number * step, 0, "n", mode=_UNSEEN)
            self._canvas.addLiteral("EMC")

    def check_text(self) -> None:
        """Refuses what has been written so far, if it has a letter that no font has or type that is too small."""
        if faults := list(dict.fromkeys(lettering.missing_fonts(self._missing) + self._too_long)):
            raise CompanionError("\n".join(["Nothing is printed, since it could not be read.", *faults[:8]]))

    def _colour(self, colour: str) -> Color:
        if self.low_ink and colour != BLACK:
            colour = _NEUTRAL_INK if colour == INK else mix(WHITE, colour, self._strength)
        return _parsed(colour)

    def _set_fill(self, colour: str, opacity: float = 1) -> None:
        chosen = self._colour(colour)
        if self.low_ink and chosen.red == chosen.green == chosen.blue:
            # A grey that is given as red, green and blue may be mixed from all four inks.
            self._canvas.setFillGray(chosen.red, opacity)
        else:
            self._canvas.setFillColor(chosen, opacity)

    def _start_page(self) -> None:
        self._canvas.transform(mm, 0, 0, -mm, 0, self.height * mm)
        self._canvas.setLineCap(_ROUND)
        self._canvas.setLineJoin(_ROUND)

    @contextmanager
    def _saved(self) -> Iterator[None]:
        self._canvas.saveState()
        yield
        self._canvas.restoreState()


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other` stirred in."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()


_parsed = lru_cache(maxsize=1024)(HexColor)


@lru_cache(maxsize=512)
def pdf_path(shape: Shape) -> PDFPathObject:
    """Spells a shape in PDF's operators. reportlab's own SvgPath is slower: see devtools/benchmarks/printing.py."""
    code: list[str] = []
    here = (0.0, 0.0)
    for command, points in commands(shape):
        if command == "Q":
            (x, y), end = points
            points = [((near[0] + 2 * x) / 3, (near[1] + 2 * y) / 3) for near in (here, end)] + [end]
        code += [f"{x:.3f} {y:.3f}" for x, y in points] + [_OPERATORS[command]]
        here = points[-1] if points else here
    return PDFPathObject(code=[" ".join(code)])
