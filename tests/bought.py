"""Drawn stand-ins for bought cards: no code, one frame for all, and a picture of their own."""

import cv2
import numpy as np

WIDTH, HEIGHT = 378, 528
_INK = (45, 35, 40)
_CREAM = (215, 238, 246)
_SYLLABLES = ("ba", "cor", "del", "fi", "gan", "hol", "is", "ju", "ka", "lo", "mir", "nu", "pep", "ro", "sil", "tam")


def bought_face(seed, label="", *, numbers=None, flat=False):
    """A face, blue first. The seed gives the picture, and the name and four numbers unless those are given.

    A flat picture is a few plain shapes, with little for keypoints to hold on to.
    """
    random = np.random.default_rng([seed, 1])
    name = "".join(random.choice(_SYLLABLES, 3)).title()
    values = random.integers(1, 10, 4)
    face = np.full((HEIGHT, WIDTH, 3), 245, np.uint8)
    cv2.rectangle(face, (14, 14), (WIDTH - 15, HEIGHT - 15), (110, 70, 40), -1)
    for x in range(30, WIDTH - 20, 29):
        cv2.circle(face, (x, HEIGHT - 32), 7, (90, 200, 235), 2, cv2.LINE_AA)
    cv2.rectangle(face, (28, 28), (WIDTH - 29, 78), _CREAM, -1)
    _write(face, label or name, (WIDTH // 2, 53), 1.1, 300)
    face[90:370, 28:-28] = _picture(np.random.default_rng([seed, 2]), WIDTH - 56, 280, flat)
    cv2.rectangle(face, (28, 382), (WIDTH - 29, 478), _CREAM, -1)
    for column, (word, value) in enumerate(zip(("JUMP", "HUNT", "DRESS", "EQUIT"), numbers or values, strict=True)):
        _write(face, word, (69 + 80 * column, 400), 0.55, 70)
        _write(face, str(value), (69 + 80 * column, 445), 1.5, 70)
    return face


def _write(face, text, centre, scale, room):
    font = cv2.FONT_HERSHEY_DUPLEX
    scale *= min(1, room / cv2.getTextSize(text, font, scale, 2)[0][0])
    (width, height), _ = cv2.getTextSize(text, font, scale, 2)
    cv2.putText(face, text, (centre[0] - width // 2, centre[1] + height // 2), font, scale, _INK, 2, cv2.LINE_AA)


def _picture(random, width, height, flat):
    def colour():
        return random.integers(15, 245, 3).tolist()

    picture = np.full((height, width, 3), colour(), np.uint8)
    if not flat:
        picture = cv2.resize(
            random.integers(50, 230, (4, 4, 3), np.uint8), (width, height), None, 0, 0, cv2.INTER_CUBIC
        )
    for size in np.geomspace(95, 35, 5) if flat else np.geomspace(80, 9, 46):
        centre = random.uniform((0, 0), (width, height))
        if random.random() < 0.45:
            axes = size * random.uniform(0.7, 2, 2)
            cv2.ellipse(picture, (centre.tolist(), axes.tolist(), random.uniform(0, 180)), colour(), -1, cv2.LINE_AA)
        else:
            angles = np.sort(random.uniform(0, 2 * np.pi, random.integers(4, 8)))
            reach = size * random.uniform(0.5, 1.3, (len(angles), 1))
            points = centre + reach * np.stack([np.cos(angles), np.sin(angles)], axis=1)
            cv2.fillPoly(picture, [points.astype(np.int32)], colour(), cv2.LINE_AA)
    return picture
