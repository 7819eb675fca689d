"""The stock decoders: zxing-cpp, and pyzbar as second reader where its library loads."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from companion.decks import face
from companion.frames import Frame
from companion.sightings import Box, Point, Quad
from companion.vision.geometry import Array, Corners, enlarged, homography, project, rectangle, zoom
from companion.vision.masks import dilated, opened
from companion.vision.pictures import Crop, cut_out, grey_of

_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_ALL_BUT_PDF417 = zxingcpp.BarcodeFormats(
    [getattr(zxingcpp.BarcodeFormat, name) for name in ("AllLinear", "Aztec", "DataMatrix", "MaxiCode", "QRCode")]
)
_PANEL_PIXELS, _MODULE_PIXELS, _SLACK = 120, 4, 1.2
"""A panel is cut out with some slack, in case its pose is rough."""
_SMALL_COPY, _QUIET_ZONE = 210, 17
"""Pixels: at least along the small copy, and across the margin that is added to each patch of detail in it."""
_BOLD = 28
"""Grey levels, more than the grain of wood has."""
_IN_PLACE = np.eye(3)


class Decoded(NamedTuple):
    text: str
    corners: Corners
    """In the frame."""

    @property
    def middle(self) -> Point:
        x, y = self.corners.mean(axis=0).tolist()
        return x, y

    def is_same(self, other: "Decoded") -> bool:
        return self.text == other.text and math.dist(self.middle, other.middle) < math.dist(*self.corners[:2]) / 2

    @property
    def poses(self) -> list[Array]:
        """Of a card of ours that bore it: as printed, and in a mirror."""
        return [homography(_on_square(face.CODE), self.corners[order]) for order in ([0, 1, 2, 3], [0, 3, 2, 1])]


def decode(picture: Frame, to_frame: Array = _IN_PLACE, *, every_format: bool = True) -> list[Decoded]:
    """Codes of every format take several times as long as plain QR codes."""
    try:
        found = (
            zxingcpp.read_barcodes(picture) if every_format else zxingcpp.read_barcodes(picture, _QR, try_invert=False)
        )
    except ValueError:
        # zxing-cpp raises this for some blurred PDF417 codes, and with it loses every other code in the picture.
        found = zxingcpp.read_barcodes(picture, _ALL_BUT_PDF417)
    return [Decoded(code.text, project(to_frame, _corners(code.position))) for code in found]


def decode_beside(frame: Frame, box: Box, cards: Sequence[Quad], *, every_format: bool) -> list[Decoded]:
    """The codes in a box. Beside cards, only a small copy and the places with fine detail are tried, to save time."""
    whole = Crop.reduced(frame, box, 1, grey=True)
    if not cards or not every_format:
        return decode(whole.pixels, whole.matrix, every_format=every_format)
    small = Crop.reduced(frame, box, max(whole.pixels.shape) / _SMALL_COPY, grey=True)
    edges = cv2.morphologyEx(small.pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _BOLD
    edges &= small.outside(enlarged(np.array(card), 1.15) for card in cards) > 0
    patches = cv2.connectedComponentsWithStats(dilated(opened(edges, 5), _QUIET_ZONE).view(np.uint8))[2][1:, :4]
    if (patches[:, 2] * patches[:, 3]).sum() > edges.size / 2:
        return decode(whole.pixels, whole.matrix)
    found = decode(small.pixels, small.matrix)
    for left, top, width, height in (patches * round(small.reduction)).tolist():
        codes = decode(whole.pixels[top : top + height, left : left + width], whole.matrix @ zoom(1, left, top))
        found += [code for code in codes if not any(map(code.is_same, found))]
    return found


def decode_panel(frame: Frame, pose: Array) -> Decoded | None:
    """Straightens a card's panel, which both decoders need when it is tilted or in a crowd, and decodes it."""
    corners, size = enlarged(project(pose, _on_square(face.PANEL)), _SLACK), (_PANEL_PIXELS, _PANEL_PIXELS)
    panel = grey_of(cut_out(frame, corners, size))
    panel = cv2.addWeighted(panel, 2, cv2.GaussianBlur(panel, (0, 0), _MODULE_PIXELS), -1, 0)
    if found := decode(panel, homography(rectangle(size), corners), every_format=False):
        return found[0]
    text = zbar(panel) if (zbar := _zbar()) else None
    return Decoded(text, project(pose, _on_square(face.CODE))) if text else None


def _corners(at: zxingcpp.Position) -> Corners:
    corners = at.top_left, at.top_right, at.bottom_right, at.bottom_left
    return np.array([(corner.x, corner.y) for corner in corners], np.float32) - 0.5


def _on_square(area: face.Area) -> Corners:
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (area.width, area.height) + (area.left, area.top)
    return np.asarray(2 * corners / (face.WIDTH, face.HEIGHT) - 1, np.float32)


@cache
def _zbar() -> Callable[[Array], str | None] | None:
    try:
        from pyzbar import pyzbar
    except (ImportError, OSError):
        return None

    def decode(grey: Array) -> str | None:
        # Only zbar's other decoders print warnings.
        found = pyzbar.decode(grey, symbols=[pyzbar.ZBarSymbol.QRCODE])
        return found[0].data.decode(errors="replace") if found else None

    return decode
