"""Draws one piece as a camera sees it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.frames import Frame
from companion.simulation.camera import FULL_LIGHT, Camera, lighting
from companion.simulation.faces import printed_back
from companion.simulation.motion import Pose
from companion.simulation.pieces import CardPiece, FlatPiece, SolidPiece
from companion.simulation.printers import printed_by
from companion.simulation.scene import Placed
from companion.simulation.sightlines import shows_face, silhouettes
from companion.vision.geometry import area, homography, rectangle

_SIZE_STEP = 1.2
_LONGEST_STREAK = 30
"""Pixels of motion blur."""
_KEPT_TEXTURES = 400
_SUBPIXEL_BITS = 4
_CURL_BORDER = 24
_PAPER = np.full((4, 4, 3), 242, np.uint8)
_SHADOW_LIGHT = 195
"""Out of 255."""
_SHADOW_SLANT = 0.25, 0.15, -1
"""Millimetres by which a shadow is shifted for each millimetre of height."""
_SHADOW_CELL = 8
"""A shadow is drawn in cells of this many pixels and enlarged, which softens its edge."""

Window = tuple[slice, slice]


class Sprite(NamedTuple):
    """A part of a picture, ready to be laid over it."""

    window: Window
    colour: Frame
    """Already multiplied by its opacity."""
    clear: Frame
    """How much shows through."""

    def draw(self, picture: Frame) -> None:
        under = picture[self.window]
        cv2.add(cv2.multiply(under, self.clear, scale=1 / 255), self.colour, under)


class Painter:
    """Draws pieces for one camera, in its light."""

    def __init__(self, camera: Camera, shine: float, *, plain_backs: bool) -> None:
        self.camera = camera
        self._shine, self._plain_backs = shine, plain_backs
        self._light, self._glare = lighting(camera)
        self._textures: dict[tuple[int, int, int], tuple[Frame, Frame]] = {}
        self._resting: dict[FlatPiece, tuple[Pose, Sprite | None]] = {}

    def lit(self, colours: Frame, window: Window = np.s_[:, :], opacity: Frame | None = None) -> Frame:
        colours = cv2.multiply(colours, self._light[window], scale=1 / FULL_LIGHT)
        if not self.camera.glare:
            return colours
        glare = self._glare[window]
        return cv2.add(colours, glare if opacity is None else cv2.multiply(glare, opacity, scale=1 / 255))

    def draw(self, picture: Frame, pieces: Sequence[Placed]) -> None:
        for placed, outlines in zip(pieces, silhouettes(self.camera, pieces), strict=True):
            if isinstance(placed.piece, SolidPiece):
                self._draw_solid(picture, placed.piece, outlines)
            elif isinstance(placed.piece, FlatPiece):
                self._draw_flat(picture, placed.piece, placed, outlines[0])

    def _draw_flat(self, picture: Frame, piece: FlatPiece, placed: Placed, corners: NDArray[Any]) -> None:
        if not placed.at_rest:
            sprite = self._sprite(piece, placed, corners)
        elif piece in self._resting and self._resting[piece][0] == placed.pose:
            sprite = self._resting[piece][1]
        else:
            sprite = self._sprite(piece, placed, corners)
            self._resting[piece] = placed.pose, sprite
        if sprite:
            sprite.draw(picture)

    def draw_shadows(self, picture: Frame, raised: list[Placed]) -> None:
        width, height = self.camera.size
        shade = np.zeros((height // _SHADOW_CELL, width // _SHADOW_CELL), np.uint8)
        for outlines in silhouettes(self.camera, raised, _SHADOW_SLANT):
            for outline in (outlines * (2**_SUBPIXEL_BITS / _SHADOW_CELL)).astype(np.int32):
                cv2.fillConvexPoly(shade, outline, 255 - _SHADOW_LIGHT, cv2.LINE_8, _SUBPIXEL_BITS)
        light = cv2.cvtColor(255 - cv2.blur(shade, (3, 3)), cv2.COLOR_GRAY2BGR)
        _, _, patches, _ = cv2.connectedComponentsWithStats(cv2.dilate(shade, np.ones((3, 3), np.uint8)))
        for left, top, columns, rows, _ in patches[1:].tolist():
            cells = np.s_[top : top + rows, left : left + columns]
            under = picture[tuple(slice(s.start * _SHADOW_CELL, s.stop * _SHADOW_CELL) for s in cells)]
            cv2.multiply(under, cv2.resize(light[cells], under.shape[1::-1]), under, scale=1 / 255)

    def _draw_solid(self, picture: Frame, piece: SolidPiece, outlines: NDArray[Any]) -> None:
        """Each part has a darker rim, so that it looks round."""
        column, row = np.clip(outlines[1, 0], 0, np.array(self.camera.size) - 1).astype(int)
        light = self._light[row, column] / FULL_LIGHT
        outlines = (outlines * 2**_SUBPIXEL_BITS).astype(np.int32)
        for outline, part in zip(outlines, piece.parts, strict=True):
            colour = light * part.colour
            cv2.fillConvexPoly(picture, outline, colour.tolist(), shift=_SUBPIXEL_BITS)
            cv2.polylines(picture, [outline], True, (colour * 0.88).tolist(), 1, cv2.LINE_AA, _SUBPIXEL_BITS)

    def _sprite(self, piece: FlatPiece, placed: Placed, corners: NDArray[Any]) -> Sprite | None:
        """None when it is out of view."""
        camera, (_, pose, at_rest, opened_at) = self.camera, placed
        streak = (1, 1)
        if opened_at:
            moved = np.abs(camera.pixels(np.array(piece.corners(opened_at))) - corners).mean(axis=0)
            streak = 1 + min(int(moved[0]), _LONGEST_STREAK), 1 + min(int(moved[1]), _LONGEST_STREAK)
        margin, (xs, ys) = 3 + max(streak) // 2 + 2 * piece.curl * at_rest, corners.T.tolist()
        left, right = max(0, int(min(xs) - margin)), min(camera.size[0], int(max(xs) + margin))
        top, bottom = max(0, int(min(ys) - margin)), min(camera.size[1], int(max(ys) + margin))
        if right <= left or bottom <= top or area(corners) < 1:
            return None
        fine = 2 if at_rest else 1  # What stays is drawn larger and averaged down, as it is drawn only once.
        texture = self._texture(piece, corners, fine)
        if at_rest and self._shine:
            texture = _with_shine(texture, pose, self._shine)
        if at_rest and piece.curl:
            texture = _with_curl(texture, piece, pose, camera)
        height, width = texture.shape[:2]
        pad = _CURL_BORDER if at_rest and piece.curl else 0
        edges = rectangle((width - 2 * pad, height - 2 * pad)) + pad
        in_patch = (corners - (left, top) + 0.5) * fine - 0.5
        patch = cv2.warpPerspective(
            texture, homography(edges, in_patch), ((right - left) * fine, (bottom - top) * fine)
        )
        if at_rest:
            patch = cv2.resize(patch, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
            patch = cv2.GaussianBlur(patch, (0, 0), camera.blur) if camera.blur else patch
        elif max(streak) > 1:
            patch = cv2.blur(patch, streak)
        window = np.s_[top:bottom, left:right]
        opacity = cv2.cvtColor(cv2.extractChannel(patch, 3), cv2.COLOR_GRAY2BGR)
        return Sprite(
            window, self.lit(cv2.cvtColor(patch, cv2.COLOR_BGRA2BGR), window, opacity), cv2.bitwise_not(opacity)
        )

    def _texture(self, piece: FlatPiece, corners: NDArray[Any], fine: int) -> Frame:
        """The side that shows, at about the size at which it is drawn, with an alpha channel."""
        picture, (top_left, top_right, _, bottom_left) = self._picture(piece, corners), corners.tolist()
        # Sizes go in steps of a ratio, so that few are ever needed and each can be kept.
        width, height = (
            round(_SIZE_STEP ** math.ceil(math.log(min(max(math.dist(top_left, end) * fine, 8), 600), _SIZE_STEP)))
            for end in (top_right, bottom_left)
        )
        key = id(picture), width, height
        if key not in self._textures:
            if len(self._textures) > _KEPT_TEXTURES:
                self._textures.clear()
            scaled = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
            self._textures[key] = picture, cv2.cvtColor(scaled, cv2.COLOR_BGR2BGRA)  # The picture keeps its id.
        return self._textures[key][1]

    def _picture(self, piece: FlatPiece, corners: NDArray[Any]) -> Frame:
        if not isinstance(piece, CardPiece):
            return _PAPER if piece.picture is None else piece.picture
        if shows_face(corners, self.camera):
            return printed_by(piece.printer, piece.card, piece.copy)
        return _PAPER if self._plain_backs else printed_back(piece.card)


def _with_shine(texture: Frame, pose: Pose, strength: float) -> Frame:
    """A sleeve reflects the lamp as a pale band, whose place depends on where the card lies."""
    v, u = np.linspace(0, 1, texture.shape[0])[:, None], np.linspace(0, 1, texture.shape[1])
    slant = math.radians(pose.angle + 35)
    across = (u - 0.5) * math.sin(slant) + (v - 0.5) * math.cos(slant) - 0.8 * math.sin(pose.x / 47 + pose.y / 31)
    white = (strength * np.exp(-((across / 0.2) ** 2)))[..., None].astype(np.float32)
    return np.asarray(texture + (255 - texture) * white, np.uint8)


def _with_curl(texture: Frame, piece: FlatPiece, pose: Pose, camera: Camera) -> Frame:
    """The middle of a curled card is lower than its corners, so it seems shifted towards the camera.

    The result has a clear border of `_CURL_BORDER` pixels.
    """
    height, width = texture.shape[:2]
    x, y, z = camera.eye
    towards = Pose(0, 0, -pose.angle).place(np.array([x - pose.x, y - pose.y]))[:2] / z
    along = np.linspace(-1, 1, height, dtype=np.float32)[:, None]
    shaded = texture.copy()
    shaded[..., :3] = texture[..., :3] * (1 - 0.015 * piece.curl * (1 + along[..., None]))
    v, u = np.mgrid[-_CURL_BORDER : height + _CURL_BORDER, -_CURL_BORDER : width + _CURL_BORDER].astype(np.float32)
    sag = piece.curl * np.maximum(0, 1 - (2 * v / height - 1) ** 2)
    right, down = (towards * (width, height) / piece.size).tolist()
    return cv2.remap(shaded, u - sag * right, v - sag * down, cv2.INTER_LINEAR)
