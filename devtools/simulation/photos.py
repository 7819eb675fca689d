"""Still photos of flat things on the simulated table."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.simulation import camera as webcam
from companion.simulation.camera import FULL_LIGHT, bare_table, lighting
from devtools.simulation.things import Hand, Laid


class Camera(webcam.Camera):
    """The demo's camera, which can also photograph any flat picture."""

    def photograph(self, things: Sequence[Laid | Hand], noise_seed: int = 0) -> Frame:
        """Later things lie on top."""
        picture = bare_table(self).copy()
        for thing in things:
            if sprite := _sprite(self, thing):
                under = picture[sprite.rows, sprite.columns]
                under[:] = cv2.add(cv2.multiply(under, sprite.clear, scale=1 / 255), sprite.colour)
        if self.blur:
            picture = cv2.GaussianBlur(picture, (0, 0), self.blur)
        light, shine = lighting(self)
        cv2.multiply(picture, light, picture, scale=1 / FULL_LIGHT)
        if self.glare:
            cv2.add(picture, shine, picture)
        return self.record(picture, noise_seed)


class _Sprite(NamedTuple):
    rows: slice
    columns: slice
    colour: Frame
    """Already multiplied by its opacity."""
    clear: Frame
    """How much shows through."""


@lru_cache(maxsize=96)
def _sprite(camera: Camera, thing: Laid | Hand) -> _Sprite | None:
    """A thing as the camera sees it, or None when it is out of view."""
    on_table = np.array(thing.corners, np.float32)
    # The near end of an arm may pass behind the camera, where projection means nothing.
    seen = np.column_stack([on_table, np.ones(4)]) @ camera.view.T
    corners = seen[:, :2] / np.maximum(seen[:, 2:], 1e-3)
    left, top = np.clip(np.floor(corners.min(axis=0)) - 1, 0, camera.size).astype(int)
    right, bottom = np.clip(np.ceil(corners.max(axis=0)) + 2, 0, camera.size).astype(int)
    if right <= left or bottom <= top:
        return None
    face, fine = thing.face, 1
    if face.shape[2] == 3:
        # Printed detail is finer than a pixel, so it is drawn larger and averaged down. A hand is smooth.
        across = max(math.dist(corners[0], corners[1]), math.dist(corners[2], corners[3]))
        fine = 3 if across < 200 else 2
        while face.shape[1] > 2 * fine * across and min(face.shape[:2]) > 2:
            face = cv2.resize(face, (face.shape[1] // 2, face.shape[0] // 2), interpolation=cv2.INTER_AREA)
        face = cv2.cvtColor(face, cv2.COLOR_BGR2BGRA)
    else:
        face = cv2.cvtColor(face, cv2.COLOR_RGBA2mRGBA)
    height, width = face.shape[:2]
    edges = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
    to_patch = np.array([[fine, 0, (0.5 - left) * fine - 0.5], [0, fine, (0.5 - top) * fine - 0.5], [0, 0, 1]])
    warp = to_patch @ camera.view @ cv2.getPerspectiveTransform(edges, on_table)
    patch = cv2.warpPerspective(face, warp, ((right - left) * fine, (bottom - top) * fine))
    patch = cv2.resize(patch, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
    clear = cv2.cvtColor(255 - patch[..., 3], cv2.COLOR_GRAY2BGR)
    return _Sprite(slice(top, bottom), slice(left, right), cv2.cvtColor(patch, cv2.COLOR_BGRA2BGR), clear)
