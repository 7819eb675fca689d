"""How much of each card a camera can see, worked out from geometry alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.decks import face as layout
from companion.simulation.camera import Camera
from companion.simulation.motion import Vector
from companion.simulation.pieces import CardPiece, FlatPiece, SolidPiece
from companion.simulation.scene import Moment, Placed

NAMED_SHARE = 0.32
"""Of a face that must show for the card to be named without its code: a third, less the error of measuring it."""
CELL = 4
"""Pixels to each cell of the map of what lies on top."""
_SUBPIXEL_BITS = 4
_SUBPIXELS = 2**_SUBPIXEL_BITS


def _weights(area: layout.Area, columns: int, rows: int) -> NDArray[np.float64]:
    """A grid of points on a face, each as a mix of the card's four corners."""
    u, v = np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    u, v = (area.left + u.ravel() * area.width) / layout.WIDTH, (area.top + v.ravel() * area.height) / layout.HEIGHT
    return np.column_stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v])


_FACE_POINTS = _weights(layout.Area(0, 0, layout.WIDTH, layout.HEIGHT), 8, 12)
_POINTS = np.concatenate([_FACE_POINTS, _weights(layout.CODE, 4, 4)])


class Exposed(NamedTuple):
    """A card whose face is turned to the camera."""

    piece: CardPiece
    placed: Placed
    corners: NDArray[np.float64]
    """In pixels, before the camera's shake."""
    share: float
    """Of its face that shows."""
    code_shows: bool


class Sightlines:
    """Measures one moment after another, and remembers what it worked out for the pieces that lie still."""

    def __init__(self) -> None:
        self._camera: Camera | None = None
        self._resting: list[Placed] = []
        self._resting_map: NDArray[Any] = np.zeros(0)
        self._resting_faces: list[tuple[int, NDArray[np.float64]]] = []

    def measure(self, moment: Moment) -> tuple[list[Exposed], NDArray[Any]]:
        """The cards that show at all, and a map that is true where the cloth shows."""
        camera, resting = moment.camera, moment.resting
        done = len(self._resting)
        if camera is not self._camera or moment.pieces[: min(done, resting)] != self._resting:
            self._camera, self._resting_faces, done = camera, [], 0
            self._resting_map = np.zeros((camera.size[1] // CELL, camera.size[0] // CELL), np.uint16)
        self._resting = moment.pieces[:resting]
        self._resting_faces += _paint(self._resting_map, moment, done, resting)
        on_top = self._resting_map.copy()
        faces = self._resting_faces + _paint(on_top, moment, resting, len(moment.pieces))
        if not faces:
            return [], on_top == 0
        rows, columns = on_top.shape
        cells = np.floor(_POINTS @ np.array([corners for _, corners in faces]) / CELL).astype(np.int32)
        x, y = cells[..., 0], cells[..., 1]
        seen = on_top.take(y * columns + x, mode="clip") * ((x >= 0) & (x < columns) & (y >= 0) & (y < rows))
        shows = seen == np.array([[index + 1] for index, _ in faces])
        shares = shows[:, : len(_FACE_POINTS)].mean(axis=1).tolist()
        codes = shows[:, len(_FACE_POINTS) :].all(axis=1).tolist()
        exposed = [
            Exposed(piece, moment.pieces[index], corners, share, code)
            for (index, corners), share, code in zip(faces, shares, codes, strict=True)
            if share and isinstance(piece := moment.pieces[index].piece, CardPiece)
        ]
        return exposed, on_top == 0


def shows_face(corners: NDArray[Any], camera: Camera) -> bool:
    """Whether a card with these corners in the picture is seen from the front."""
    (x0, y0), (x1, y1), _, (x3, y3) = corners.tolist()
    return bool(((x1 - x0) * (y3 - y0) > (y1 - y0) * (x3 - x0)) != camera.mirrored)


def silhouettes(camera: Camera, pieces: Sequence[Placed], slant: Vector | None = None) -> list[NDArray[np.float64]]:
    """For each piece, the convex polygons that make its shape in the picture. A flat piece has one, of its corners.

    With a `slant`, each point is first moved by that much for each millimetre of its height, as for a shadow.
    """

    def pixels(points: NDArray[Any]) -> NDArray[np.float64]:
        return camera.pixels(points + points[..., 2:] * slant if slant else points)

    flat = [piece.corners(pose) for piece, pose, *_ in pieces if isinstance(piece, FlatPiece)]
    corners = iter(pixels(np.array(flat))[:, None] if flat else ())  # All at once, as small arrays are slow.
    return [
        pixels(pose.place(piece.outlines)) if isinstance(piece, SolidPiece) else next(corners)
        for piece, pose, *_ in pieces
    ]


def _paint(on_top: NDArray[Any], moment: Moment, first: int, last: int) -> list[tuple[int, NDArray[np.float64]]]:
    """Marks each piece's cells with its index plus one, and returns the corners of the cards seen from the front."""
    faces = []
    for index, outlines in enumerate(silhouettes(moment.camera, moment.pieces[first:last]), first):
        for outline in (outlines * (_SUBPIXELS / CELL) - _SUBPIXELS / 2).astype(np.int32):
            cv2.fillConvexPoly(on_top, outline, index + 1, cv2.LINE_8, _SUBPIXEL_BITS)
        if isinstance(moment.pieces[index].piece, CardPiece) and shows_face(outlines[0], moment.camera):
            faces.append((index, outlines[0]))
    return faces
