"""Random cloths, clutter and drawings. They are varied widely, because no real photo is trained on."""

import string

import cv2
import numpy as np

_LETTERS = list(string.ascii_letters + string.digits + "      +-")


def colour(random):
    """As often dull, pale or dark as bright."""
    return (random.uniform(0, 255) + random.normal(0, random.choice([6, 30, 80]), 3)).clip(0, 255).tolist()


def clouds(random, size, columns, rows):
    return cv2.resize(random.standard_normal((rows, columns), np.float32), size, interpolation=cv2.INTER_CUBIC)


def texture(random, size):
    picture = np.full((size[1], size[0], 3), colour(random), np.uint8)
    for _ in range(random.choice([0, 1, 1, 1, 2, 3])):
        layers = _stripes, _plaid, _motifs, _shapes, _shapes, _lettering, _boxes, _fibres, _fibres, cartoon, scribble
        random.choice(layers)(picture, random)
    if random.random() < 0.3:  # Folds and knots.
        bends = [random.uniform(1, 14) * clouds(random, size, *random.integers(3, 14, 2)) for _ in "xy"]
        rows, columns = np.indices(picture.shape[:2], np.float32)
        picture = cv2.remap(picture, columns + bends[0], rows + bends[1], cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    grain = sum(
        random.exponential(0.035) * clouds(random, size, *np.exp(random.uniform(1, 5.3, 2)).astype(int)) for _ in "123"
    )
    return (picture * (1 + grain[..., None])).clip(0, 255).astype(np.uint8)


def scribble(picture, random):
    """Crayon strokes, through which the print still shows."""
    height, width = picture.shape[:2]
    wax = np.full_like(picture, 255)
    for _ in range(random.integers(1, 7)):
        steps = random.normal(0, random.uniform(0.03, 0.2) * width, (random.integers(3, 25), 2))
        path = random.uniform(0, 1, 2) * (width, height) + (steps if random.random() < 0.6 else steps.cumsum(0) / 2)
        ink = random.uniform(40, 255, 3).tolist()
        cv2.polylines(wax, [path.astype(np.int32)], False, ink, int(random.integers(1, 8)), cv2.LINE_AA)
    cv2.multiply(picture, wax, picture, scale=1 / 255)


def cartoon(picture, random):
    """Flat colours with dark outlines, as on a court card or a cereal box."""
    size, cell = picture.shape[1::-1], random.uniform(6, 40)
    fields = [clouds(random, size, 2 + int(size[0] / cell), 2 + int(size[1] / cell)) > 0 for _ in "123"]
    areas = (fields[0] + 2 * fields[1] + 4 * fields[2]).astype(np.uint8)
    picture[:] = np.array([random.choice([colour(random), [245] * 3]) for _ in range(8)], np.uint8)[areas]
    picture[cv2.morphologyEx(areas, cv2.MORPH_GRADIENT, np.ones((random.integers(2, 4),) * 2, np.uint8)) > 0] = 25


def _fibres(picture, random):
    """Fur, carpet or the bold grain of oak."""
    size, across = picture.shape[1::-1], random.integers(40, 260)
    fibres = sum(clouds(random, size, 2 + int(across / random.uniform(1, 20)), across // level) for level in (1, 3))
    fibres = fibres if random.random() < 0.5 else 1 - 3 * (fibres > random.uniform(0.5, 2))
    picture[:] = (picture * (1 + random.uniform(0.04, 0.22) * fibres[..., None])).clip(0, 255)


def _stripes(picture, random):
    period = random.integers(4, 90)
    picture[np.arange(len(picture)) % period < random.choice([1, 2, 3, period // 2])] = colour(random)


def _plaid(picture, random):
    period, ink = random.integers(4, 80), np.array(colour(random))
    share = random.uniform(0.05, 0.55)
    down, across = (np.arange(length) % period < share * period for length in picture.shape[:2])
    cover = (down[:, None] ^ across if random.random() < 0.3 else (1.0 * down[:, None] + across) / 2)[..., None]
    picture[:] = picture * (1 - cover) + ink * cover


def _motifs(picture, random):
    period, petals = random.integers(8, 60), random.integers(1, 8)
    inks, radius = [colour(random) for _ in range(random.integers(1, 6))], period * random.uniform(0.08, 0.25)
    places = np.mgrid[: picture.shape[1] : period, : picture.shape[0] : period].reshape(2, -1).T
    for place in places + random.normal(0, period * random.choice([0, 0.4]), places.shape):
        ink = inks[random.integers(len(inks))]
        for turn in np.arange(petals) * 2 * np.pi / petals:
            centre = place + radius * np.array([np.cos(turn), np.sin(turn)])
            cv2.circle(picture, centre.astype(int).tolist(), round(radius * 0.7), ink, cv2.FILLED, cv2.LINE_AA)


def _shapes(picture, random):
    """Shapes of every size that hide one another, which is much like the clutter of a real room."""
    height, width = picture.shape[:2]
    for radius in sorted(3 / random.uniform(0.03, 1, int(np.exp(random.uniform(1, 6.5)))), reverse=True):
        centre, kind = random.uniform(0, 1, 2) * (width, height), random.integers(3)
        box = centre.tolist(), (radius * random.uniform(0.3, 2.5, 2)).tolist(), random.uniform(0, 180)
        thickness = int(random.choice([cv2.FILLED, cv2.FILLED, cv2.FILLED, 1, 2]))
        if kind == 0:
            cv2.ellipse(picture, box, colour(random), thickness, cv2.LINE_AA)
        else:
            corners = cv2.boxPoints(box) + (kind - 1) * random.normal(0, radius / 2, (4, 2))
            cv2.drawContours(picture, [corners.astype(np.int32)], 0, colour(random), thickness, cv2.LINE_AA)


def _lettering(picture, random):
    size, ink, font = np.exp(random.uniform(-1.5, 0.3)), colour(random), int(random.integers(5))
    for baseline in np.arange(random.uniform(0, 40), len(picture), size * random.uniform(28, 90)):
        start = int(random.integers(-20, picture.shape[1] // 2)), int(baseline)
        cv2.putText(picture, "".join(random.choice(_LETTERS, 40)), start, font, size, ink, 1 + int(size > 0.7), 16)


def _boxes(picture, random):
    """Keys, tiles and comic strips have dark frames like ours."""
    (across, down), bar = random.integers(8, 70, 2).tolist(), int(random.integers(1, 5))
    frame, fill = (np.array(colour(random)) * random.uniform(0, 0.6)).tolist(), colour(random)
    for top in range(0, len(picture), down):
        for left in range(-int(random.integers(across)), picture.shape[1], across):
            if random.random() < 0.4:
                cv2.rectangle(picture, (left, top, across, down), random.choice([fill, colour(random)]), cv2.FILLED)
            cv2.rectangle(picture, (left, top, across, down), frame, bar)
