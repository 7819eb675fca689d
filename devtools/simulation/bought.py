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


def with_serial(face, seed):
    """One copy of a card whose every copy bears its own code, in small print."""
    face = face.copy()
    letters = "".join(np.random.default_rng([seed, 3]).choice(list("ABCDEFGHJKLMNPRSTUVWXYZ23456789"), 11))
    cv2.rectangle(face, (84, 340), (WIDTH - 85, 369), _CREAM, -1)
    _write(face, f"{letters[:3]}-{letters[3:7]}-{letters[7:]}", (WIDTH // 2, 355), 0.8, 195)
    return face


def with_symbols(face, count, suit, left=60):
    """A row of red symbols in place of the face's numbers."""
    face = face.copy()
    cv2.rectangle(face, (28, 382), (WIDTH - 29, 478), _CREAM, -1)
    for place in range(count):
        _pip(face, suit, np.array((left + 40 * place, 430)), 17, (40, 30, 200))
    return face


def shiny(face, seed):
    """The face in a hazy sleeve with streaks of lamplight on it. Odd seeds add a foil's rainbow and sparkle."""
    random = np.random.default_rng([seed, 4])
    height, width = face.shape[:2]
    y, x = np.mgrid[:height, :width].astype(np.float32) / width

    def across():
        angle = random.uniform(0, np.pi)
        return (x - random.uniform(0.2, 0.8)) * np.cos(angle) + (y - random.uniform(0.2, 1.2)) * np.sin(angle)

    light = face / np.float32(255)
    if seed % 2:
        rainbow = np.cos(across()[..., None] * random.uniform(4, 9) + np.float32([0, 2.1, 4.2]))
        sparkle = cv2.resize(random.random((56, 40), np.float32) ** 8, (width, height))[..., None]
        light = light * (0.8 + 0.2 * rainbow) + (0.07 + 0.15 * sparkle) * (1 + rainbow)
    glare = random.uniform(0.05, 0.2) + 0.3 * np.exp(-((across() / 0.3) ** 2))
    for _ in range(random.integers(1, 4)):
        streak = ((across() + 0.015 * np.sin(14 * across())) / random.uniform(0.012, 0.05)) ** 2
        glare += random.uniform(0.3, 0.8) * np.exp(-streak - (across() / 0.35) ** 2)
    return np.clip(255 * (light + glare[..., None] * (1 - light)), 0, 255).astype(np.uint8)


def pip_face(number):
    """One of 32 plain playing cards, from the 2 to the 9 of each suit."""
    rank, suit = number // 4 % 8 + 2, (number + number // 4) % 4
    ink = (40, 30, 200) if suit < 2 else _INK
    half = np.full((HEIGHT, WIDTH, 3), 245, np.uint8)
    cv2.putText(half, str(rank), (18, 72), cv2.FONT_HERSHEY_DUPLEX, 2, ink, 5, cv2.LINE_AA)
    _pip(half, suit, (38, 108), 17, ink)
    for x in (189,) if rank < 4 else (112, 266):
        _pip(half, suit, (x, 105), 38, ink)
    face = np.minimum(half, half[::-1, ::-1])
    middle = [(189, 264)] * (rank in (3, 5, 9)) + [(112, 264), (266, 264)] * (rank > 5)
    for centre in middle + [(189, 184)] * (rank > 6) + [(189, 344)] * (rank > 7):
        _pip(face, suit, centre, 38, ink)
    return face


def pattern_face(number):
    """One of 81 plain cards that differ only in the shading, colour, number or shape of their figures."""
    shading, colour, count, shape = (number // 3**place % 3 for place in range(4))
    ink = np.array([(45, 40, 220), (80, 160, 20), (140, 45, 100)][colour])
    turn = np.linspace(0, 2 * np.pi, 80)
    x, y = np.cos(turn), np.sin(turn)
    outline = (
        np.array([(-1, 0), (0, -1), (1, 0), (0, 1)]),
        np.stack([np.sign(x) * np.abs(x) ** 0.55, np.sign(y) * np.abs(y) ** 0.7], 1),
        np.stack([x, 0.7 * np.sign(y) * np.abs(y) ** 0.6 + 0.35 * np.sin(3.6 * x)], 1),
    )[shape]
    face, inside = np.full((HEIGHT, WIDTH, 3), 245, np.uint8), np.zeros((HEIGHT, WIDTH), np.uint8)
    centres = [(WIDTH / 2, HEIGHT / 2 + 145 * (place - count / 2)) for place in range(count + 1)]
    figures = [(centre + outline * (125, 56)).round().astype(np.int32) for centre in centres]
    cv2.fillPoly(inside, figures, 1)
    face[(inside > 0) & (np.arange(WIDTH) % 9 < (0, 2, 9)[shading])] = ink
    return cv2.polylines(face, figures, True, ink.tolist(), 6, cv2.LINE_AA)


def _pip(face, suit, centre, size, ink):
    """A diamond, a heart, a spade or a club."""
    turn = np.linspace(0, 2 * np.pi, 40)
    heart = np.stack([0.9 * np.sin(turn) ** 3, np.cos(np.outer(turn, (1, 2, 3, 4))) @ (-13, 5, 2, 1) / 15 - 0.15], 1)
    leaf, stem = 0.42 * np.stack([np.cos(turn), np.sin(turn)], 1), np.array([(0, -0.2), (0.3, 1), (-0.3, 1)])
    shapes = (
        [np.array([(0, -1), (0.8, 0), (0, 1), (-0.8, 0)])],
        [heart],
        [heart * (1, -0.85) - (0, 0.15), stem],
        [stem, *(leaf + offset for offset in ((0, -0.55), (-0.48, 0.2), (0.48, 0.2)))],
    )
    for shape in shapes[suit]:
        cv2.fillPoly(face, [(centre + size * shape).round().astype(np.int32)], ink, cv2.LINE_AA)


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
