"""A simulated webcam over a table: perspective, lamp, glare, blur, noise and JPEG."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.frames import Frame
from companion.sightings import Point
from companion.vision.geometry import project

Cloth = Literal["dark", "light", "wood", "patterned"]

_DISTANCE = 0.9
"""From the lens to the table's middle, in lengths of the picture's longer side: a lens that takes in 58°."""
_NEAREST = 0.08
"""As a share of that distance. An arm may pass behind the camera, where projection means nothing."""
_CLOTH_TILE = 600
"""Millimetres, at one pixel each."""
FULL_LIGHT = 100
"""The light map is kept in bytes, for speed; this value leaves a pixel as it is."""
_NOISE_SLACK = 64


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int] = (1280, 720)
    table_width: float = 900
    """Millimetres across the middle of the picture."""
    tilt: float = 0
    """Degrees from straight down; the top of the picture is the far side."""
    turn: float = 0
    """Degrees by which the table appears turned clockwise."""
    roll: float = 0
    """Degrees by which the finished picture is turned clockwise, as by a phone that lies on its side."""
    distortion: float = 0
    """How much the lens bends straight lines. At 0.2 the picture's corners are drawn in by 9%."""
    shift: tuple[float, float] = (0, 0)
    """Pixels by which the picture is moved, as after a bump."""
    mirrored: bool = False
    blur: float = 0.8
    """The lens's standard deviation in pixels."""
    noise: float = 3
    """Standard deviation in grey levels."""
    jpeg: int | None = 70
    brightness: float = 1
    uneven: float = 0.3
    """The share of the light that is lost at the side away from the lamp."""
    warmth: float = 0.1
    """The share of blue that the lamp lacks."""
    glare: float = 0
    """How near to white the middle of a shiny patch gets, from 0 to 1."""
    glare_at: Point | None = None
    """The patch's place on the table; by default the seed chooses."""
    cloth: Cloth = "wood"
    seed: int = 0
    """Chooses the cloth's grain, the lamp's side and the noise."""

    def project(self, x: float, y: float) -> Point:
        """The pixel at which a place on the table shows."""
        u, v = self.pixels(np.array([x, y, 0]))
        return float(u), float(v)

    def pixels(self, points: NDArray[Any]) -> NDArray[np.float64]:
        """Projects an array whose last axis is x, y and the height above the table."""
        seen = points @ self._projection[:, :3].T + self._projection[:, 3]
        offsets = seen[..., :2] / np.maximum(seen[..., 2:], _NEAREST)
        if self.distortion:
            offsets /= np.sqrt(1 + self._bend * (offsets**2).sum(axis=-1, keepdims=True))
        return np.asarray(offsets + self._centre)

    @cached_property
    def eye(self) -> tuple[float, float, float]:
        """Where the lens is."""
        x, y, z = np.linalg.solve(self._projection[:, :3], -self._projection[:, 3])
        return float(x), float(y), float(z)

    def record(self, picture: Frame, noise_seed: int) -> Frame:
        """Adds the sensor's noise, in place, and then the loss of compression."""
        if self.noise:
            top, left = np.random.default_rng([self.seed, noise_seed]).integers(_NOISE_SLACK, size=2)
            window = np.s_[top : top + self.size[1], left : left + self.size[0]]
            brighter, darker = _noise(self.size, self.noise)
            cv2.subtract(cv2.add(picture, brighter[window], picture), darker[window], picture)
        if self.jpeg is None:
            return picture
        _, packed = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, self.jpeg))
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))

    @cached_property
    def _projection(self) -> NDArray[np.float64]:
        """The pinhole camera's 3 × 4 matrix, to pixels from the picture's centre."""
        scale, tilt = self.size[0] / self.table_width, math.radians(self.tilt)
        distance = _DISTANCE * max(self.size) / scale
        cos, sin = math.cos(tilt), math.sin(tilt)
        tilted = np.array([[1, 0, 0], [0, cos, -sin], [0, -sin / distance, -cos / distance]])
        sensor = np.diag([-scale if self.mirrored else scale, scale, 1]) @ _rotation(self.roll)
        return np.column_stack([sensor @ tilted @ _rotation(self.turn), (0, 0, 1)])

    @cached_property
    def _centre(self) -> NDArray[np.float64]:
        return np.asarray((np.array(self.size) - 1) / 2 + self.shift)

    @property
    def _bend(self) -> float:
        return self.distortion / (math.hypot(*self.size) / 2) ** 2

    @cached_property
    def view(self) -> NDArray[np.float64]:
        """The homography from the table to the picture."""
        to_corner = np.array([[1, 0, self._centre[0]], [0, 1, self._centre[1]], [0, 0, 1]])
        return np.asarray(to_corner @ self._projection[:, [0, 1, 3]])


def _rotation(degrees: float) -> NDArray[np.float64]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def bare_table(camera: Camera) -> Frame:
    """Before it is lit."""
    return _bare_table(replace(camera, brightness=1, warmth=0))


@lru_cache(maxsize=2)
def _bare_table(camera: Camera) -> Frame:
    tile = _weave(camera.cloth, camera.seed)
    if not camera.distortion:
        return cv2.warpPerspective(tile, camera.view, camera.size, borderMode=cv2.BORDER_REFLECT)
    offsets = (np.dstack(np.meshgrid(*map(np.arange, camera.size))) - camera._centre).astype(np.float32)
    offsets /= np.sqrt(1 - camera._bend * (offsets**2).sum(axis=-1, keepdims=True))
    places = project(np.linalg.inv(camera._projection[:, [0, 1, 3]]), offsets)
    return cv2.remap(tile, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


@lru_cache(maxsize=2)
def _weave(cloth: Cloth, seed: int) -> Frame:
    random = np.random.default_rng(seed)

    def grain(columns: int, rows: int) -> NDArray[Any]:
        coarse = random.standard_normal((rows, columns), np.float32)
        return cv2.resize(coarse, (_CLOTH_TILE, _CLOTH_TILE), interpolation=cv2.INTER_CUBIC)[..., None]

    if cloth == "wood":
        colours = (70, 112, 158) * (1 + 0.07 * grain(5, 110) + 0.04 * grain(20, 300))
    elif cloth == "patterned":
        stripe = np.arange(_CLOTH_TILE) // random.choice([12, 20, 30, 50]) % 2
        gingham = np.array([(235, 238, 240), (130, 130, 205), (50, 45, 160)])
        colours = gingham[stripe[:, None] + stripe] * (1 + 0.02 * grain(300, 300))
    else:
        plain = (42, 56, 30) if cloth == "dark" else (222, 230, 234)
        colours = plain + 2 * grain(300, 300) + 2 * grain(8, 8)
    return np.asarray(np.clip(colours, 0, 255), np.uint8)


@lru_cache(maxsize=2)
def lighting(camera: Camera) -> tuple[Frame, Frame]:
    """What each pixel is multiplied by, and the glare that is then added."""
    width, height = camera.size
    random = np.random.default_rng(camera.seed)
    y, x = np.meshgrid(np.linspace(0, height, 90), np.linspace(0, width, 160), indexing="ij")
    side = random.uniform(0, 2 * math.pi)
    away = x * math.cos(side) + y * math.sin(side)
    lamp = camera.brightness * (1 - camera.uneven * (away - away.min()) / np.ptp(away))
    spot = camera.project(*camera.glare_at) if camera.glare_at else random.uniform(0.2, 0.8, 2) * camera.size
    shine = camera.glare * np.exp(-((x - spot[0]) ** 2 + (y - spot[1]) ** 2) / (2 * (0.06 * width) ** 2))
    light = (lamp * (1 - shine))[..., None] * (1 - camera.warmth, 1 - camera.warmth / 3, 1)

    def enlarged(coarse: NDArray[Any]) -> Frame:
        return np.asarray(cv2.resize(np.clip(coarse.round(), 0, 255).astype(np.uint8), camera.size))

    return enlarged(light * FULL_LIGHT), enlarged(np.dstack([shine * 255] * 3))


@lru_cache(maxsize=2)
def _noise(size: tuple[int, int], deviation: float) -> tuple[Frame, Frame]:
    """One oversized field, split by sign. Each frame takes another window of it, as drawing afresh is slow."""
    shape = size[1] + _NOISE_SLACK, size[0] + _NOISE_SLACK
    grey = np.rint(np.random.default_rng(0).standard_normal(shape, np.float32) * deviation)
    brighter, darker = (
        cv2.cvtColor(np.clip(part, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR) for part in (grey, -grey)
    )
    return brighter, darker
