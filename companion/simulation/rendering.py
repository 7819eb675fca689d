"""A scene as a source of pictures."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from companion.frames import Frame
from companion.simulation.camera import Camera, bare_table
from companion.simulation.scene import CameraFaults, Moment, Placed, Scene
from companion.simulation.sprites import Painter
from companion.sources.source import Kind, TimedFrame

_CASTS_SHADOW = 6
"""Millimetres of height from which a piece has a shadow."""
_FLICKER_BANDS, _FLICKER_HERTZ = 2.5, 1.3
"""Dark bands in the picture at once, and how many pass each second."""
_FLICKER_ROWS = 8
"""Rows of pixels that are darkened alike."""


class SceneFilm(Scene):
    """What lies still is drawn once and kept, so that a frame costs little more than its moving pieces."""

    name = "simulated table"
    kind: Kind = "video"

    def __init__(self, camera: Camera, faults: CameraFaults | None = None) -> None:
        super().__init__(camera, faults)
        self._closed = False
        self._painter: Painter | None = None
        self._cloth: Frame = np.zeros(0, np.uint8)
        self._backdrop = self._cloth
        self._in_backdrop: list[Placed] = []

    @property
    def duration(self) -> float | None:
        return self.now

    @duration.setter
    def duration(self, seconds: float | None) -> None:
        self.now = seconds or 0

    def frame(self, time: float) -> Frame:
        moment = self.moment(time)
        painter = self._update_backdrop(moment)
        picture, moving = self._backdrop.copy(), moment.pieces[moment.resting :]
        painter.draw_shadows(picture, [piece for piece in moving if piece.pose.z > _CASTS_SHADOW])
        painter.draw(picture, moving)
        if moment.blur > moment.camera.blur:
            picture = cv2.GaussianBlur(picture, (0, 0), math.sqrt(moment.blur**2 - moment.camera.blur**2))
        if any(moment.shake):
            shift = np.column_stack([np.eye(2), moment.shake])
            picture = cv2.warpAffine(picture, shift, moment.camera.size, borderMode=cv2.BORDER_REPLICATE)
        if self.faults.flicker:
            _add_flicker(picture, self.faults.flicker, time)
        return moment.camera.record(picture, noise_seed=round(time * 1000))

    def frames(self, per_second: float) -> Iterator[TimedFrame]:
        for number in range(int(self.now * per_second)):
            if self._closed:
                return
            yield TimedFrame(number / per_second, self.frame(number / per_second))

    def close(self) -> None:
        self._closed = True

    def _update_backdrop(self, moment: Moment) -> Painter:
        """The backdrop is the cloth with the resting pieces on it."""
        camera, resting = moment.camera, moment.pieces[: moment.resting]
        if self._painter is None or self._painter.camera is not camera:
            self._painter = Painter(camera, self.faults.shine, plain_backs=camera.seed % 2 == 1)
            cloth = cv2.GaussianBlur(bare_table(camera), (0, 0), camera.blur) if camera.blur else bare_table(camera)
            self._cloth = self._painter.lit(cloth)
            self._backdrop, self._in_backdrop = self._cloth.copy(), []
        elif resting[: len(self._in_backdrop)] != self._in_backdrop:
            self._backdrop, self._in_backdrop = self._cloth.copy(), []
        self._painter.draw(self._backdrop, resting[len(self._in_backdrop) :])
        self._in_backdrop = resting
        return self._painter


def _add_flicker(picture: Frame, depth: float, time: float) -> None:
    height = picture.shape[0]
    for top in range(0, height, _FLICKER_ROWS):
        darkness = 0.5 + 0.5 * math.sin(math.tau * (_FLICKER_BANDS * top / height + _FLICKER_HERTZ * time))
        rows = picture[top : top + _FLICKER_ROWS]
        cv2.convertScaleAbs(rows, rows, 1 - depth * darkness)
