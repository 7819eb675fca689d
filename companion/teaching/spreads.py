"""Finds and straightens every card in a photo: a spread, one card on a table, or a scan."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.frames import Frame
from companion.sightings import Point
from companion.vision import geometry
from companion.vision.artwork.cropping import find_card, straighten, whole_scan
from companion.vision.artwork.scans import is_scan
from companion.vision.artwork.spread import find_spread
from companion.vision.geometry import Corners
from companion.vision.pictures import resized
from companion.vision.symbols.faces import Face, lying_at, read_faces
from companion.vision.symbols.layout import ACTIVATION_CODE, CARD, Pose

_MOST_PER_MM = 8  # pixels; enough to show the card on any screen
_CODE_BLOTS = 7  # one for every two letters, so that from afar the line still looks like the code
_LEAST_SHOWN = 0.96  # of a card's area; the border along one side is the rest


class FoundCard(NamedTuple):
    crop: Frame
    centre: Point
    """In the photo."""
    place: str = ""
    """Such as "row 2, card 3", if there are several."""
    is_cut_off: bool = False
    """Whether more than its border runs out of the photo."""
    face: Face | None = None
    """If it has the layout of a Bella Sara card. The crop is then upright."""


def find_cards(photo: Frame, *, with_symbols: bool = True) -> list[FoundCard]:
    """In rows, as one would read them. A cropped scan is one card."""
    spread, whole = find_spread(photo), geometry.rectangle((photo.shape[1], photo.shape[0]))
    faces = [face for face in read_faces(photo, spread) if face.pose] if with_symbols else []
    if spread.is_scan and not faces:
        return [FoundCard(whole_scan(photo), _centre(whole))]
    faces += [Face(outline) for outline in spread.cards if not lying_at(outline, faces)]
    return [
        FoundCard(
            upright_crop(face.pose) if face.pose else straighten(photo, face.corners),
            _centre(face.corners),
            f"row {row}, card {column}" if len(faces) > 1 else "",
            is_cut_off=geometry.share_inside(face.corners, whole) < _LEAST_SHOWN,
            face=face if face.pose else None,
        )
        for row, in_row in enumerate(_rows(faces), 1)
        for column, face in enumerate(in_row, 1)
    ]


def upright_crop(pose: Pose) -> Frame:
    """With its activation code smeared out, since the picture is shown on the scoreboard and handed on."""
    per_mm = min(_MOST_PER_MM, geometry.sides(pose.corners())[0] / CARD[2])
    crop = pose.view(CARD, per_mm)
    left, top, right, bottom = (round(side * per_mm) for side in ACTIVATION_CODE)
    code = crop[top:bottom, left:right]
    code[:] = resized(resized(code, (_CODE_BLOTS, len(code))), (code.shape[1], len(code)))
    return crop


def the_one_card(picture: Frame) -> Frame:
    """The card in a taught picture, which is a scan or a photo of that card alone."""
    corners = find_card(picture)
    return picture if corners is None or is_scan(picture, corners) else straighten(picture, corners)


def _centre(corners: Corners) -> Point:
    x, y = corners.mean(axis=0).tolist()
    return x, y


def _rows(faces: list[Face]) -> Iterator[list[Face]]:
    left = sorted(faces, key=lambda face: _centre(face.corners)[1])
    while left:
        row = [face for face in left if _centre(face.corners)[1] < left[0].corners[:, 1].max()]
        left = left[len(row) :]
        yield sorted(row, key=lambda face: _centre(face.corners))
