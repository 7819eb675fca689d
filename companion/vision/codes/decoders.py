"""The stock decoders: zxing-cpp, and pyzbar as second reader where its library loads."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from companion.decks import face
from companion.frames import Frame
from companion.vision.face_pose import MODULE, FacePose, crop_around, pose_from
from companion.vision.geometry import Array
from companion.vision.pictures import warp

_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_ALL_BUT_PDF417 = zxingcpp.BarcodeFormats(
    [getattr(zxingcpp.BarcodeFormat, name) for name in ("AllLinear", "Aztec", "DataMatrix", "MaxiCode", "QRCode")]
)
_CROP_MODULE = 4
"""Pixels a module in a straightened panel."""


class Decoded(NamedTuple):
    text: str
    pose: FacePose
    """The pose of a card of ours that bore it."""


def decode_all(picture: Frame) -> list[str]:
    """Codes of every format."""
    try:
        found = zxingcpp.read_barcodes(picture)
    except ValueError:
        # zxing-cpp raises this for some blurred PDF417 codes, and with it loses every other code in the picture.
        found = zxingcpp.read_barcodes(picture, _ALL_BUT_PDF417)
    return [code.text for code in found]


def decode_qr(grey: Array) -> list[Decoded]:
    return [_decoded(code) for code in zxingcpp.read_barcodes(grey, _QR, try_invert=False)]


def _decoded(code: zxingcpp.Barcode) -> Decoded:
    at = code.position
    corners = [(point.x - 0.5, point.y - 0.5) for point in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
    return Decoded(code.text, pose_from(face.CODE, np.array(corners)))


def decode_panel(picture: Frame, pose: FacePose) -> str | None:
    """Straighten a card's panel, which both decoders need when it is tilted or in a crowd, and decode it."""
    crop = crop_around(picture, pose, face.PANEL, margin=0, pixels=_CROP_MODULE)
    step = MODULE / _CROP_MODULE
    side = round(face.PANEL.width / step)
    to_face = np.array([[step, 0, face.PANEL.left + step / 2], [0, step, face.PANEL.top + step / 2], [0, 0, 1]])
    panel = warp(crop.pixels, np.linalg.inv(crop.matrix) @ pose @ to_face, (side, side), cv2.INTER_CUBIC)
    panel = cv2.addWeighted(panel, 2, cv2.GaussianBlur(panel, (0, 0), _CROP_MODULE), -1, 0)
    panel = np.pad(panel, 2 * _CROP_MODULE, constant_values=255)
    if found := decode_qr(panel):
        return found[0].text
    return zbar(panel) if (zbar := _zbar()) else None


def decode_modules(modules: Array) -> str | None:
    """Decode a code whose modules have been made out one by one."""
    drawn = np.pad(np.where(modules > 0.5, 255, 0).astype(np.uint8), 4, constant_values=255)
    found = zxingcpp.read_barcodes(drawn.repeat(2, axis=0).repeat(2, axis=1), _QR, is_pure=True)
    return found[0].text if found else None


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
