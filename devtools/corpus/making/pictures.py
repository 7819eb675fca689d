"""Films, photos and taught decks."""

import shutil
from functools import cache, partial
from random import Random
from unittest.mock import patch

import av
import cv2

from companion import load_deck
from companion.core.cards import SEAT_CARDS, TABLE_CARDS, SymbolCard
from companion.simulation import sprites
from companion.simulation.faces import foreign_label, printed, printed_back
from companion.teaching.deck_teacher import DeckTeacher
from devtools.corpus.making.traces import held_up
from devtools.driving.parent import form_of
from devtools.simulation import boxes
from devtools.simulation.bought import bought_face, shiny
from devtools.simulation.families import family_game, family_pile
from devtools.simulation.photos import Camera
from devtools.simulation.things import Hand, Laid
from devtools.simulation.typing_family import random_match

_FRAMES_A_SECOND = 5
_SHOW, _SYMBOLS = load_deck("horse-show"), load_deck("symbols")
_BOX = boxes.box_of_cards(1)


@cache
def _bought(card, copy=1):
    """A built-in card as a shop might sell it. The table cards are always printed."""
    if card in TABLE_CARDS:
        return printed(card, copy)
    return bought_face(int(card.id[1:]), card.name) if isinstance(card, SymbolCard) else boxes.lettered(card)


def _teach(path, cards, face=_bought):
    teacher = DeckTeacher(path.name)
    teacher.add([(form_of(card), face(card)) for card in cards])
    shutil.copytree(teacher.path.parent, path, ignore=shutil.ignore_patterns(".*"))
    for picture in path.rglob("*.jpg"):  # They are saved finer than a repository need keep them.
        _save_photo(picture, cv2.imread(str(picture)))


def _save_film(path, film, face=printed):
    with patch.object(sprites, "printed", face), av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", _FRAMES_A_SECOND, {"crf": "31", "preset": "faster"})
        stream.width, stream.height = film.camera.size
        for timed in film.frames(_FRAMES_A_SECOND):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(timed.frame, "bgr24")))
        file.mux(stream.encode())


def _game(game, seed, habits, moves, players):
    return family_game(game, seed, ("restless-arm", *habits.split()), moves=moves, players=players, stack=6, pause=1.6)


def _game_film(path, *game, face=printed):
    _save_film(path, _game(*game).film, face)


def _pile_film(path, seed, habits, face=printed):
    _save_film(path, family_pile(seed, habits.split()).film, face)


_BOUGHT_SHOW = "horse-show", 4, "all-at-once assist-fanned", 2, 2


def _bought_show_cards():
    verdicts = _game(*_BOUGHT_SHOW).match.state.verdicts
    played = [card for verdict in verdicts for summed in verdict.sums for card in summed.entry.cards]
    return list(dict.fromkeys([*(verdict.event for verdict in verdicts), *played, *_SHOW.cards[:4]]))


def _save_photo(path, picture):
    cv2.imwrite(str(path), picture, (cv2.IMWRITE_JPEG_QUALITY, 82))


def _event_photo(path, seed, *, assist_at=(70, 0), hand=False, **camera):
    """Three entries with an assist each, which lies `assist_at` millimetres from its horse."""
    rng = Random(seed)
    horses, assists, events = ([card for card in _SHOW if card.id[0] == kind] for kind in "HAE")
    things = [Laid(printed(rng.choice([event for event in events if event.type])), 0, 0, rng.uniform(-20, 20))]
    entries = zip(SEAT_CARDS, ((-1, 1), (-1, -1), (1, -1)), rng.sample(horses, 3), rng.sample(assists, 3), strict=False)
    for seat, (side, near), horse, assist in entries:
        x, y, angle = 215 * side, 115 * near, 90 - 90 * near
        things += [
            Laid(printed(seat), 300 * side, 140 * near, angle),
            Laid(printed(assist), x - side * assist_at[0], y + near * assist_at[1], angle + rng.uniform(-15, 15)),
            Laid(printed(horse), x, y, angle + rng.uniform(-8, 8)),
        ]
    things += [Laid(foreign_label("BEANS12345"), 220, 130, 12, (40, 40)), Laid(printed_back(horses[0]), 120, 130)]
    things += [Hand(-190, 235)] * hand
    _save_photo(path, Camera(**{"table_width": 820, "seed": seed} | camera).photograph(things))


def _pile_photo(path, seed, *, face=printed, step=85, **camera):
    """Ten symbol cards with a pair of twins, in two rows. They overlap when `step` is less than a card's width."""
    rng = Random(seed)
    cards = rng.sample(_SYMBOLS.cards[:24], 9)
    faces = [*map(face, cards), face(cards[0], 2)]
    things = [
        Laid(picture, (place % 5 - 2) * step, place // 5 * 120 - 60, rng.uniform(-14, 14))
        for place, picture in enumerate(faces)
    ]
    _save_photo(path, Camera(**{"table_width": 620, "seed": seed} | camera).photograph(things))


def _spread(path, cards, layout, **scene):
    _save_photo(path, boxes.photograph([layout(card) for card in cards], per_mm=4.5, columns=3, **scene)[0])


def _bought_event_photo(path):
    faces = [_bought(card) for card in (*_bought_show_cards()[1:9], _SHOW.get("H30"))]
    _save_photo(path, boxes.photograph(faces, per_mm=2.6, tilt=20)[0])


_SOME_OF_EACH_KIND = [*_BOX[1:4], _BOX[33], _BOX[45], _BOX[58]]
RECIPES = {
    "decks/bought-show": lambda path: _teach(path, _bought_show_cards()),
    "decks/bought-symbols": partial(_teach, cards=_SYMBOLS.cards[:22]),
    "decks/listed": partial(_teach, cards=[_BOX[0], _BOX[32], _BOX[44]], face=boxes.listed),
    "decks/lettered": partial(_teach, cards=[_BOX[0], _BOX[32], _BOX[44]], face=boxes.lettered),
    "decks/with-symbols": partial(_teach, cards=boxes.symbol_cards(1, 9)[:2], face=boxes.with_symbols),
    "spreads/listed.jpg": partial(_spread, cards=_SOME_OF_EACH_KIND, layout=boxes.listed, cloth="dark"),
    "spreads/lettered.jpg": partial(_spread, cards=_SOME_OF_EACH_KIND, layout=boxes.lettered, cloth="light", tilt=18),
    "spreads/with-symbols.jpg": partial(
        _spread, cards=boxes.symbol_cards(1, 9)[1:7], layout=boxes.with_symbols, glare=0.4
    ),
    "photos/event-open.jpg": partial(_event_photo, seed=1, tilt=10),
    "photos/event-tilted.jpg": partial(_event_photo, seed=2, size=(1920, 1080), tilt=48, cloth="dark", noise=1.5),
    "photos/event-small.jpg": partial(_event_photo, seed=3, size=(640, 480), cloth="light"),
    "photos/event-mirrored.jpg": partial(_event_photo, seed=4, mirrored=True, glare=0.5, cloth="patterned"),
    "photos/event-tucked.jpg": partial(_event_photo, seed=5, assist_at=(4, -36), tilt=15),
    "photos/event-fanned.jpg": partial(_event_photo, seed=6, assist_at=(26, 8), tilt=25, cloth="dark"),
    "photos/event-slivers.jpg": partial(_event_photo, seed=7, assist_at=(0, 11), cloth="light"),
    "photos/event-hand.jpg": partial(_event_photo, seed=8, hand=True, brightness=0.6),
    "photos/pile-open.jpg": partial(_pile_photo, seed=1, tilt=20),
    "photos/pile-overlapping.jpg": partial(_pile_photo, seed=2, step=36, cloth="dark"),
    "photos/bought-open.jpg": partial(_pile_photo, seed=3, face=_bought, tilt=25, cloth="dark"),
    "photos/bought-overlapping.jpg": partial(_pile_photo, seed=4, face=_bought, step=42),
    "photos/bought-shiny.jpg": partial(
        _pile_photo, seed=5, face=lambda card, copy=1: shiny(_bought(card), int(card.id[1:])), cloth="patterned"
    ),
    "photos/show-bought.jpg": _bought_event_photo,
    "films/horse-show-covered.mp4": lambda path: _game_film(
        path, "horse-show", 1, "assist-tucked assist-on-top fans cup all-at-once wobble", 3, 3
    ),
    "films/horse-show-tilted.mp4": lambda path: _game_film(path, "horse-show", 2, "low-camera bumps thrown curl", 2, 2),
    "films/horse-show-bought.mp4": lambda path: _game_film(path, *_BOUGHT_SHOW, face=_bought),
    "films/horse-show-shown.mp4": lambda path: _save_film(path, held_up(random_match("horse-show", 2, 5), 1)[0]),
    "films/moonlight.mp4": lambda path: _game_film(path, "moonlight", 1, "no-tap-key mirrored flicker", 4, 2),
    "films/leonardo.mp4": lambda path: _game_film(path, "leonardo", 1, "fans light-changes checked-cloth", 6, 3),
    "films/pile-dealt.mp4": partial(_pile_film, seed=1, habits="dealt shown-again"),
    "films/pile-bought.mp4": partial(_pile_film, seed=2, habits="spread restless-arm", face=_bought),
}
