"""What home printers, scissors, crayons, cloths and windows do to a simulated photo of printed cards."""

import math
import random

import cv2
import numpy as np

from companion.decks import face
from companion.frames import Frame

PRINTS = "well printed", "in grey", "pale and banded", "short of an ink", "miscut", "coloured in"
SURROUNDINGS = "plain", "flowers", "hard shadow", "sunbeam"


def home_print(picture: Frame, fault: str, chance: random.Random) -> Frame:
    height, width = picture.shape[:2]
    per_mm = width / face.WIDTH
    if fault in ("in grey", "coloured in"):
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if fault == "pale and banded":
        bands = 1 - 0.3 * (np.arange(height) / per_mm % chance.uniform(6, 14) < 1.2)
        return (255 - (255 - picture) * (chance.uniform(0.4, 0.7) * bands[:, None, None])).astype(np.uint8)
    if fault == "short of an ink":
        picture = picture.copy()
        picture[..., chance.choice([0, 1, 2, 2])] = picture.max(axis=2) if chance.random() < 0.5 else 255
    if fault == "miscut":
        astray = cv2.getRotationMatrix2D((width / 2, height / 2), chance.uniform(-1.5, 1.5), 1)
        astray[:, 2] += [chance.uniform(-2.5, 2.5) * per_mm for _ in "xy"]
        return cv2.warpAffine(picture, astray, (width, height), borderValue=(255, 255, 255))
    if fault == "coloured in":
        wax = np.full_like(picture, 255)
        for _ in range(chance.randint(2, 5)):
            x, y, reach = chance.uniform(10, 53), chance.uniform(12, 40), chance.uniform(5, 13)
            path = [(x + chance.uniform(-reach, reach), y + chance.uniform(-reach, reach)) for _ in range(14)]
            ink = [chance.uniform(70, 255) for _ in "bgr"]
            cv2.polylines(wax, [(np.array(path) * per_mm).astype(np.int32)], False, ink, round(1.8 * per_mm))
        return cv2.multiply(picture, wax, scale=1 / 255)
    return picture


def flowered_cloth(chance: random.Random) -> Frame:
    """A metre square, at one pixel a millimetre."""
    cloth = np.full((1000, 1000, 3), [chance.uniform(150, 245) for _ in "bgr"], np.uint8)
    for _ in range(300):
        x, y, radius, ink = chance.randrange(1000), chance.randrange(1000), chance.uniform(5, 14), chance.randbytes(3)
        cv2.line(cloth, (x, y), (x + chance.randint(-40, 40), y + 40), (30, 80, 30), 2, cv2.LINE_AA)
        for turn in np.arange(5) * math.tau / 5:
            petal = round(x + radius * math.cos(turn)), round(y + radius * math.sin(turn))
            cv2.circle(cloth, petal, round(0.7 * radius), list(ink), cv2.FILLED, cv2.LINE_AA)
    return cloth


def hard_light(photo: Frame, gain: float, chance: random.Random) -> Frame:
    """Bars of shadow, or of sun, with sharp edges."""
    height, width = photo.shape[:2]
    light = np.full((height, width), min(1, 1.4 / gain), np.float32)
    for _ in range(3):
        middle = chance.uniform(0, width), chance.uniform(0, height)
        bar = cv2.boxPoints((middle, (chance.uniform(0.03, 0.16) * width, 2 * width), chance.uniform(0, 180)))
        cv2.fillConvexPoly(light, bar.astype(np.int32), min(gain, 1.4))
    return (photo * cv2.blur(light, (3, 3))[..., None]).clip(0, 255).astype(np.uint8)
