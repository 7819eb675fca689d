"""Small training pictures of heaps of cards, each with what the network should say of every cell."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from companion.decks import face
from devtools.finder.faces import MARGIN, mipmap, other_faces, our_faces
from devtools.finder.textures import clouds, colour, texture

SIDE, CELL = 160, 4
_HALF = np.array([face.WIDTH, face.HEIGHT]) / 2
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
_CENTRES = np.dstack([*np.meshgrid(*[np.arange(CELL / 2, SIDE, CELL)] * 2), np.ones((SIDE // CELL,) * 2)])
_SLIVER, _LEAST_POSED = 0.25, 0.06
"""Shares of a face. Below the first it is a sliver, and below the second its pose is not asked for."""
_GREY = np.array([[0.114, 0.587, 0.299]] * 3)
_SHIFT = 4


class Example(NamedTuple):
    picture: np.ndarray
    shows: np.ndarray
    """The share of each cell that is on one of our cards, on one that is seen in a mirror, and on a sliver of one."""
    pose: np.ndarray
    """For each cell, its place on that card from -1 to 1, and the card's two half-axes in pixels."""
    weight: np.ndarray
    """Of each cell's pose. A card that shows little counts nearly as much as one in the open."""


class Scenes:
    def __init__(self, seed, variety=1.0):
        self._random = random = np.random.default_rng(seed)
        self._ours = our_faces(random, round(4000 * variety))
        self._others = other_faces(random, round(500 * variety))
        self._others += [mipmap(texture(random, (189, 264))) for _ in range(round(60 * variety))]
        self._cloths = [texture(random, (320, 320)) for _ in range(round(900 * variety))]
        self._noise = random.standard_normal((2 * SIDE, 2 * SIDE, 3), np.float32)

    def draw(self):
        random = self._random
        kind = random.choice(["usual", "mirrored", "out of range", "no cards"], p=[0.82, 0.04, 0.05, 0.09])
        width = random.triangular(24, 46, 84)
        if kind == "out of range":
            width = random.choice([random.uniform(8, 16), random.uniform(115, 260)], p=[0.2, 0.8])
        elif kind == "no cards":
            width *= random.choice([1, 2, 4])
        view = _view(random, width / face.WIDTH)
        picture, owners, poses = self._cloth(), np.zeros((SIDE, SIDE), np.uint8), []
        printer, shade = _printer(random), random.uniform(0.5, 1.1)
        for place in _heaps(random, SIDE / width * face.WIDTH):
            ours = kind != "no cards" and random.random() < 0.86
            faces = self._ours if ours else self._others
            poses += [view @ place] * ours
            ink = printer if random.random() < 0.85 else _printer(random)
            outline = _lay(picture, faces[random.integers(len(faces))], view @ place, ink, shade, random)
            cv2.fillConvexPoly(owners, outline, len(poses) * ours, shift=_SHIFT)
        for _ in range(random.choice([0, 0, 0, 1, 1, 2])):
            self._cover(picture, owners, width / face.WIDTH)
        picture = self._photographed(picture)
        shows, pose, weight = _labels(owners * np.uint8(kind != "out of range"), poses)
        if kind == "mirrored":
            return Example(picture[:, ::-1], shows[:, ::-1, :1] * np.float32([0, 1, 0]), pose, 0 * weight)
        return Example(picture, shows, pose, weight)

    def _cloth(self):
        random = self._random
        turn = random.choice([random.uniform(0, 360), random.normal(0, 4), random.normal(90, 4)])
        matrix = cv2.getRotationMatrix2D((0, 0), turn, math.exp(random.uniform(-0.4, 0.7)))
        matrix[:, 2] = random.uniform(-80, 80, 2) + SIDE / 2 - matrix[:, :2] @ (160, 160)
        cloth = self._cloths[random.integers(len(self._cloths))]
        cloth = cv2.warpAffine(cloth, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
        low, high = (random.uniform(150, 235), 255) if random.random() < 0.15 else (0, random.uniform(130, 270))
        return cv2.transform(cloth, np.c_[np.eye(3)[random.permutation(3)] * (high - low) / 255, [low] * 3])

    def _cover(self, picture, owners, scale):
        """A hand, a sleeve or a thing."""
        random = self._random
        mask = np.zeros((SIDE, SIDE), np.uint8)
        palm, turn = random.uniform(-20, SIDE + 20, 2), random.uniform(0, 2 * math.pi)
        limbs = [(math.pi, random.uniform(0, 200), random.uniform(30, 80))]
        limbs += [(random.normal(0, 0.5), random.uniform(60, 115), 15) for _ in range(random.integers(6))]
        for angle, length, thickness in limbs[random.integers(2) :]:
            tip = palm + scale * length * np.array([math.cos(turn + angle), math.sin(turn + angle)])
            cv2.line(mask, palm.astype(int).tolist(), tip.astype(int).tolist(), 255, max(1, round(thickness * scale)))
        skin = np.array([0.62, 0.76, 1]) * random.uniform(70, 250) + random.normal(0, 8, 3)
        fill = np.full_like(picture, skin.clip(0, 255)) if random.random() < 0.7 else self._cloth()
        soft = cv2.cvtColor(cv2.blur(mask, (7, 7)), cv2.COLOR_GRAY2BGR)
        shadow = np.roll(soft, random.integers(-6, 7, 2), (0, 1))
        cv2.multiply(picture, cv2.convertScaleAbs(shadow, alpha=-random.uniform(0, 0.5), beta=255), picture, 1 / 255)
        cv2.copyTo(cv2.multiply(fill, cv2.convertScaleAbs(soft, alpha=0.5, beta=127), scale=1 / 255), mask, picture)
        owners[mask > 0] = 0

    def _photographed(self, picture):
        random, size = self._random, (SIDE, SIDE)
        light = np.exp(random.uniform(0, 0.25) * clouds(random, size, 3, 3) + random.normal(-0.2, 0.28))
        if random.random() < 0.35:  # A hard shadow or a sunbeam.
            patch = np.ones(size, np.float32)
            gain = random.uniform(0.3, 0.75) if random.random() < 0.65 else random.uniform(1.4, 3)
            for _ in range(random.integers(1, 3)):
                box = random.uniform(0, SIDE, 2).tolist(), (random.uniform(6, 90), 300), random.uniform(0, 180)
                cv2.fillConvexPoly(patch, cv2.boxPoints(box).astype(np.int32), gain)
            light *= cv2.blur(patch, (int(random.choice([1, 2, 3, 9])),) * 2)
        cast = np.exp(
            random.normal(0, 0.06, 3) + random.choice([0, 0.1, 0.35]) * random.normal(0.5) * np.r_[-1, -0.3, 0.3]
        )
        lit = cv2.multiply(picture, cv2.merge([light * np.float32(gain) for gain in cast]), dtype=cv2.CV_32F)
        if random.random() < 0.3:
            glare = (clouds(random, size, *random.integers(3, 8, 2)) * 0.35).clip(0, random.uniform(0.3, 0.8))
            lit += (255 - lit) * cv2.merge([glare] * 3)
        np.minimum(lit, 255, out=lit)
        if random.random() < 0.1:
            streak = np.zeros((7, 7), np.float32)
            reach = random.integers(-3, 4, 2)
            cv2.line(streak, (3 - reach).tolist(), (3 + reach // 2).tolist(), 1)
            lit = cv2.filter2D(lit, -1, streak / streak.sum())
        elif random.random() < 0.65:
            lit = cv2.GaussianBlur(lit, (7, 7), random.triangular(0.3, 0.5, 1.5))
        if random.random() < 0.15:
            amount = random.uniform(0.3, 1.5)
            lit = cv2.addWeighted(lit, 1 + amount, cv2.blur(lit, (3, 3)), -amount, 0)
        top, left = random.integers(SIDE, size=2)
        noise = self._noise[top : top + SIDE, left : left + SIDE]
        picture = cv2.addWeighted(lit, 1, noise, random.exponential(2.5), 0, dtype=cv2.CV_8U)
        curve = 255 * np.linspace(0, 1, 256) ** math.exp(random.normal(0, 0.2))
        picture = cv2.LUT(picture, curve.astype(np.uint8))
        if random.random() < 0.35:
            packed = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 95))))[1]
            picture = cv2.imdecode(packed, cv2.IMREAD_COLOR)
        return picture


def _rigid(turn, x=0.0, y=0.0):
    cos, sin = math.cos(turn), math.sin(turn)
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def _view(random, scale):
    """From the table's millimetres to pixels, through a camera that is tilted in any direction."""
    tilt = math.radians(random.uniform(0, 30) if random.random() < 0.62 else random.uniform(30, 66))
    scale /= math.sqrt(math.cos(tilt))
    recession = scale * math.sin(tilt) / random.uniform(380, 1000)
    tilted = np.array([[scale, 0, 0], [0, scale * math.cos(tilt), 0], [0, recession, 1]])
    return _rigid(random.uniform(0, 2 * math.pi), SIDE / 2, SIDE / 2) @ tilted


def _heaps(random, span):
    """The places of cards on a table that is `span` millimetres wide, from the bottom up."""
    for _ in range(random.integers(1, 3) + min(round(span / 130), 4)):
        place = _rigid(random.uniform(0, 2 * math.pi), *random.uniform(-0.45 * span, 0.45 * span, 2))
        yield place
        habit = random.random()
        for _ in range(random.choice([0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 4])):
            if habit < 0.17:  # Nearly on top of it.
                step = _rigid(random.normal(0, 0.13), *random.normal(0, 0.25, 2) * _HALF)
            elif habit < 0.4:  # Fanned or tucked squarely.
                offset = (
                    random.normal(0, 3, 2)
                    + np.eye(2)[(axis := random.integers(2))] * random.uniform(-2, 2) * _HALF[axis]
                )
                step = _rigid(random.normal(0, 0.06), *offset)
            elif habit < 0.8:
                step = _rigid(random.normal(0, 0.35), *random.normal(0, 0.85, 2) * _HALF)
            else:
                step = _rigid(random.uniform(0, 2 * math.pi), *random.normal(0, 0.9, 2) * _HALF)
            place = place @ step
            yield place


def _printer(random):
    """A colour matrix: grey, pale, short of one ink, or as it should be."""
    fault, mix = random.random(), np.eye(3)
    if fault < 0.22:
        mix = _GREY
    elif fault < 0.45:
        mix = np.eye(3)[random.permutation(3)] * 0.8 + 0.2 * _GREY
    strength = np.full(3, random.uniform(0.3, 0.8) if random.random() < 0.25 else random.uniform(0.8, 1))
    if random.random() < 0.14:
        strength[random.integers(3)] *= random.uniform(0, 0.5)
    paper = np.array(colour(random)) * 0.06 + random.uniform(215, 240)
    return np.c_[mix * strength[:, None], 255 * (1 - strength)] * paper[:, None] / 255


def _lay(picture, levels, pose, printer, shade, random):
    """Draws a card with the thin shadow of its edge, and gives its outline in fixed point."""
    cut = _SQUARE * _HALF
    if random.random() < 0.35:
        cut = cut + random.uniform(-3, 3, 2) * random.random() + random.normal(0, 0.5, (4, 2))
    if random.random() < 0.15:
        cut = cut - _SQUARE * random.uniform(-2, 2)
    corners = cv2.perspectiveTransform(cut[None], pose)[0] - 0.5
    outline = (corners.clip(-2000, 2000) * 2**_SHIFT).astype(np.int32)
    (left, top), (right, bottom) = np.clip([corners.min(0) - 1, corners.max(0) + 3], 0, SIDE).astype(int)
    if right <= left or bottom <= top:
        return outline
    scale = math.sqrt(cv2.contourArea(corners.astype(np.float32)) / _HALF.prod() / 4)
    level = next((level for level in levels if len(level) > 1.1 * scale * (face.HEIGHT + 2 * MARGIN)), levels[-1])
    step = 2 * (_HALF + MARGIN) / level.shape[1::-1]
    from_level = np.r_[np.c_[np.diag(step), step / 2 - _HALF - MARGIN], [(0, 0, 1)]]
    window = picture[top:bottom, left:right]
    to_window = _rigid(0, -left - 0.5, -top - 0.5) @ pose @ from_level
    card = cv2.warpPerspective(
        cv2.transform(level, printer), to_window, window.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
    )
    mask = np.zeros(window.shape[:2], np.uint8)
    inset = corners + 0.5 * (corners.mean(0) - corners) / (scale * face.WIDTH / 2) - (left, top)
    cv2.fillConvexPoly(mask, (inset.clip(-2000, 2000) * 2**_SHIFT).astype(np.int32), 255, cv2.LINE_AA, _SHIFT)
    opacity = mask * np.float32(1 / 255)
    under = (1 - opacity) * (
        1 - (1 - min(shade, 1)) * cv2.blur(opacity, (3, 3), anchor=(2, 2) if shade < 0.75 else (1, 1))
    )
    shaded = cv2.multiply(window, cv2.merge([under] * 3), dtype=cv2.CV_8U)
    window[:] = cv2.add(shaded, cv2.multiply(card, cv2.merge([mask] * 3), scale=1 / 255))
    return outline


def _labels(owners, poses):
    cells = owners[CELL // 2 :: CELL, CELL // 2 :: CELL]
    forward = np.array([np.eye(3), *poses]) @ np.diag([*_HALF, 1])
    place = (np.linalg.inv(forward)[cells] @ _CENTRES[..., None])[..., 0]
    place /= place[..., 2:]
    axes = (forward[:, :2, :2] - forward[:, :2, 2:] / forward[:, 2:, 2:] * forward[:, 2:, :2]) / forward[:, 2:, 2:]
    share = np.bincount(owners.ravel(), minlength=len(forward)) / (4 * abs(np.linalg.det(axes)))
    weight = np.where(share < _LEAST_POSED, 0, np.clip(share, 0.25, 1) ** -0.8)
    kinds = np.zeros((256, 1, 3), np.float32)
    kinds[1 : len(share), 0, 0], kinds[1 : len(share), 0, 2], weight[0] = 1, share[1:] < _SLIVER, 0
    shows = cv2.resize(cv2.LUT(cv2.merge([owners] * 3), kinds), cells.shape, interpolation=cv2.INTER_AREA)
    pose = np.dstack([place[..., :2], axes.swapaxes(1, 2).reshape(-1, 4)[cells]])
    return shows, pose.astype(np.float32), weight[cells].astype(np.float32)
