"""The pictures on which the artwork reader is measured: real photos where they are at hand, and simulated tables."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from companion.core.cards import Card
from companion.frames import Frame
from companion.simulation.camera import Cloth
from companion.sources.photos import load_photo
from devtools.benchmarks import real_pictures
from devtools.simulation.bought import bought_face, pattern_face, pip_face, shiny, with_serial
from devtools.simulation.photos import Camera
from devtools.simulation.things import Hand, Laid

UNKNOWN = "unknown"
_CLOTHS: tuple[Cloth, ...] = ("wood", "dark", "patterned", "light")

LabelledPicture = tuple[Frame, list[str]]
"""A picture, and the name of each card in it."""


@dataclass(frozen=True)
class Conditions:
    title: str
    face: Callable[[int], Frame] = bought_face
    card_width: int = 110
    """In pixels, at the middle of the picture."""
    covered: bool = False
    glare: float = 0.3
    from_photos: bool = False
    copy: Callable[[Frame, int], Frame] = lambda face, seed: face
    """The copy of a taught face that lies on the table."""
    deck_size: int = 60
    untaught: int = 2
    """Of the ten cards on a table."""


def _flat(number: int) -> Frame:
    return bought_face(number, flat=True)


def _with_serial(number: int) -> Frame:
    return with_serial(bought_face(number), 0)


def _renamed(number: int) -> Frame:
    """Four cards to a picture, each with its own name and numbers."""
    return bought_face(number // 4, f"{('Star', 'Maple', 'Comet', 'Biscuit')[number % 4]}", numbers=_digits(number))


def _renumbered(number: int) -> Frame:
    """Four cards to a picture and a name, which differ in one digit."""
    first, *others = _digits(number // 4)
    return bought_face(number // 4, numbers=[(first + number) % 9 + 1, *others])


def _pattern(number: int) -> Frame:
    return pattern_face(number * 7 % 81)


def _shaken(face: Frame, seed: int) -> Frame:
    """As a hand-held camera shows it: smeared by up to 3 mm, and with its colours paler or stronger."""
    random = np.random.default_rng(seed)
    smeared = cv2.blur(face, random.permutation([1, random.integers(1, 18)]).tolist()).astype(np.float32)
    grey = smeared.mean(axis=2, keepdims=True)
    coloured = (grey + random.uniform(0.6, 1.2) * (smeared - grey)).clip(0, 255)
    return np.asarray(255 * random.uniform(0.6, 1) * (coloured / 255) ** random.uniform(0.8, 1.3), np.uint8)


def _digits(seed: int) -> list[int]:
    return np.random.default_rng(seed).integers(1, 10, 4).tolist()


SIMULATED = (
    Conditions("110 px wide"),
    Conditions("90 px wide", card_width=90),
    Conditions("65 px wide", card_width=65),
    Conditions("Up to half covered", covered=True),
    Conditions("Strong glare", glare=0.8),
    Conditions("Taught from photos", from_photos=True),
    Conditions("Plain shapes, 90 px", _flat, card_width=90),
    Conditions("Only name and numbers differ", _renamed),
    Conditions("Only one digit differs", _renumbered),
    Conditions("Sleeves and foil", copy=shiny),
    Conditions("Each copy has its own code", _with_serial, copy=with_serial),
    Conditions("Pip cards", pip_face, deck_size=24),
    Conditions("Pip cards, up to half covered", pip_face, covered=True, deck_size=24),
    Conditions("Only shading, colour, number or shape differs", _pattern, deck_size=30),
    Conditions("The same, shaken and dim", _pattern, deck_size=30, copy=_shaken, from_photos=True),
    Conditions("The same, mostly untaught", _pattern, deck_size=30, copy=_shaken, from_photos=True, untaught=8),
)


def real_set(folder: Path) -> tuple[list[Card], Iterator[LabelledPicture]]:
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    return _cards_in(folder / "deck.csv"), (
        (load_photo(folder / "photos" / name), names) for name, names in truth.items()
    )


def with_other_symbols(
    folder: Path, seed: int, card_width: int, part: slice = slice(None)
) -> tuple[list[Card], Iterator[LabelledPicture]]:
    """Simulated photos of real Bella Sara faces, each beside copies with one symbol fewer and one more."""
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))["faces"]
    counts = {name: face["count"] for name, face in sorted(truth.items())[part] if face["count"]}

    def pictures() -> Iterator[LabelledPicture]:
        for number, (name, count) in enumerate(counts.items()):
            face, random = (
                cv2.resize(load_photo(folder / "faces" / name), (570, 880)),
                np.random.default_rng([seed, number]),
            )
            fewer, more, top = face.copy(), face.copy(), slice(12, 48)
            last, first, free = (slice(495 - 31 * place, 526 - 31 * place) for place in (0, count - 1, count))
            fewer[top, first], more[top, free] = np.median(face[top, 250:400], axis=(0, 1)), face[top, last]
            faces = [face, fewer, more][: 2 if count == 4 else 3]
            camera = Camera(
                table_width=1280 * 57 / card_width,
                tilt=random.uniform(0, 20),
                blur=random.uniform(0.6, 1.2),
                glare=0.3,
                cloth=_CLOTHS[number % 4],
                seed=seed + number,
            )
            laid = [Laid(copy, 110 * at - 110, 0, random.uniform(0, 360), (57, 88)) for at, copy in enumerate(faces)]
            yield camera.photograph(laid), [name, *[UNKNOWN] * (len(faces) - 1)]

    return [Card(name, name, image=folder / "faces" / name) for name in counts], pictures()


def dealt_film() -> tuple[list[Card], Iterator[LabelledPicture]]:
    """A frame from each half second in which all five cards lie on the table."""
    return _film("dealt", range(158, 196, 7))


def still_film() -> tuple[list[Card], Iterator[LabelledPicture]]:
    return _film("still", range(15, 900, 30))


def _film(name: str, frames: range) -> tuple[list[Card], Iterator[LabelledPicture]]:
    folder = real_pictures.FILMS / name
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    names = truth["pile"] + [UNKNOWN] * len(truth.get("untaught_and_half_covered", ()))

    def pictures() -> Iterator[LabelledPicture]:
        with av.open(str(folder / "pile.mp4")) as film:
            for number, frame in enumerate(film.decode(video=0)):
                if number in frames:
                    yield frame.to_ndarray(format="bgr24"), names

    return _cards_in(folder / "pile.csv"), pictures()


def _cards_in(deck: Path) -> list[Card]:
    with deck.open(encoding="utf-8", newline="") as file:
        return [Card(row["id"], row["name"], image=deck.parent / row["image"]) for row in csv.DictReader(file)]


def simulated_deck(conditions: Conditions, folder: Path, seed: int, count: int | None = None) -> list[Card]:
    """Every fourth face is left untaught. A card's id is the number of its face."""
    random = np.random.default_rng(seed)
    cards, count = [], count or conditions.deck_size
    for number in [number for number in range(seed * 1000, seed * 1000 + 2 * count) if number % 4][:count]:
        picture = conditions.face(number)
        if conditions.from_photos:
            camera = Camera((960, 720), 210, tilt=random.uniform(0, 20), cloth=_CLOTHS[number % 3], seed=number)
            picture = camera.photograph([Laid(picture, *random.uniform(-15, 15, 2), random.uniform(-30, 30))])
        cv2.imwrite(str(image := folder / f"{number}.jpg"), picture)
        cards.append(Card(str(number), str(number), image=image))
    return cards


def simulated_tables(conditions: Conditions, cards: Sequence[Card], seed: int, count: int) -> Iterator[LabelledPicture]:
    """720p tables, each with ten cards at any angle. Every third is mirrored."""
    for table in range(count):
        random = np.random.default_rng([seed, table])
        camera = Camera(
            table_width=1280 * 63 / conditions.card_width,
            tilt=random.uniform(0, 20),
            mirrored=table % 3 == 2,
            blur=random.uniform(0.6, 1.2),
            glare=conditions.glare,
            cloth=_CLOTHS[table % 4],
            seed=seed + table,
        )
        numbers = [int(cards[pick].id) for pick in random.integers(len(cards), size=10)]
        numbers[-conditions.untaught :] = (number // 4 * 4 for number in numbers[-conditions.untaught :])
        numbers = random.permutation(numbers).tolist()
        faces = [conditions.copy(conditions.face(number), seed + number + table) for number in numbers]
        things = _lay(faces, conditions.covered, random)
        yield camera.photograph(things), [str(number) if number % 4 else UNKNOWN for number in numbers]


def _lay(faces: list[Frame], covered: bool, random: np.random.Generator) -> list[Laid | Hand]:
    things: list[Laid | Hand] = []
    for place, face in enumerate(faces):
        x, y = np.array([(place // 2 - 2) * 125, place % 2 * 150 - 75]) + random.uniform(-7, 7, 2)
        angle = random.uniform(0, 360)
        if covered and place % 2 and isinstance(under := things[-1], Laid):
            # Half a card's width or height aside, in a fan or a column.
            step = (34, -34, 47j, -47j)[random.integers(4)] * np.exp(1j * np.radians(under.angle))
            x, y, angle = under.x + step.real, under.y + step.imag, under.angle + random.uniform(-12, 12)
        elif covered:
            y = (-60, 60)[place // 2 % 2]
        things.append(Laid(face, x, y, angle))
    return things
