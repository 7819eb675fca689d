"""Seeded, simulated photos of printed cards that are partly covered, each with the truth about it."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle
from typing import Literal, NamedTuple

import cv2
import numpy as np

from companion.core.cards import SEAT_CARDS, Card
from companion.decks import face
from companion.frames import Frame
from companion.printing.backs import render_back
from companion.printing.faces import render_face
from companion.sightings import Point
from companion.simulation.sightlines import Sightlines
from devtools.simulation.families import family_game
from devtools.simulation.home_prints import PRINTS, SURROUNDINGS, flowered_cloth, hard_light, home_print
from devtools.simulation.reach_scenes import FACE_DPI, Setting, corners_in, random_camera
from devtools.simulation.things import Hand, Laid

Cover = Literal["tucked", "fanned", "askew", "back", "hand"]
"""Squarely under a card with the top showing; under one that is shifted any way, and turned a little or by any angle;
under a face-down card; or under a hand."""

TABLE = Setting((1280, 720), 850, (0, 30))
_PLACES = [(x, y) for x in (-240, 0, 240) for y in (-110, 100)]
_TONES = (140, 170, 220), (90, 125, 175), (60, 85, 125)
_SETTLED = 0.5
"""Seconds after the last card of an event has landed."""
_POINTS = np.mgrid[0.5 : face.WIDTH : 1.5, 0.5 : face.HEIGHT : 1.5].reshape(2, -1).T


class Hidden(NamedTuple):
    card: Card
    corners: list[Point]
    share: float
    """How much of it shows."""


class CoveredPhoto(NamedTuple):
    picture: Frame
    hidden: list[Hidden]
    others: list[Card]
    """The other cards that show."""


@cache
def printed(card: Card, low_ink: bool = False, edition: int = face.EDITIONS[0]) -> Frame:
    picture = render_face(card, dpi=FACE_DPI, low_ink=low_ink, edition=edition)
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)


@cache
def back_of(card: Card) -> Frame:
    return cv2.cvtColor(np.asarray(render_back(card, dpi=FACE_DPI)), cv2.COLOR_RGB2BGR)


def covered_photos(
    cards: Sequence[Card],
    cover: Cover,
    shares: tuple[float, float],
    seeds: range,
    setting: Setting = TABLE,
    low_ink: bool = False,
    top_cards: Sequence[Card] = (),
    home_printed: str = PRINTS[0],
    surroundings: str = SURROUNDINGS[0],
    editions: Sequence[int] = face.EDITIONS[:1],
) -> Iterator[CoveredPhoto]:
    """Six of `cards` a photo, or two under hands. Of each, a share between the two `shares` shows."""
    for seed in seeds:
        chance = random.Random(f"{cover} {shares} {seed}")
        camera = replace(random_camera(setting, chance), mirrored=chance.random() < 0.2)
        places = [(-200, 0), (200, 0)] if cover == "hand" else _PLACES
        things: list[Laid | Hand] = []
        hidden, others = [], []
        if surroundings == "flowers":
            things.append(Laid(flowered_cloth(chance), 0, 0, size=(1000, 1000)))
        if cover in ("back", "hand"):
            things.append(
                Laid(printed(SEAT_CARDS[0], low_ink), chance.choice((-1, 1)) * 365, -10, chance.uniform(-9, 9))
            )
            others.append(SEAT_CARDS[0])
        edition = cycle(editions)
        for (x, y), card in zip(places, chance.sample(cards, len(places)), strict=True):
            picture = home_print(printed(card, low_ink, next(edition)), home_printed, chance)
            under = Laid(picture, x, y, chance.uniform(0, 360))
            top = chance.choice([other for other in top_cards or cards if other != card])
            picture = back_of(top) if cover == "back" else printed(top, low_ink, editions[0])
            over, share = _covering(under, home_print(picture, home_printed, chance), cover, shares, chance)
            things += [under, over]
            hidden.append(Hidden(card, corners_in(camera, under), share))
            others += [] if cover in ("back", "hand") else [top]
        photo = camera.photograph(things)
        if gain := {"hard shadow": 0.45, "sunbeam": 2.4}.get(surroundings):
            photo = hard_light(photo, gain, chance)
        yield CoveredPhoto(photo, hidden, others)


def family_entries(seeds: range) -> Iterator[CoveredPhoto]:
    """Simulated families' events in which a third or more of an entered card shows, but not its code."""
    for seed in seeds:
        game = family_game("horse-show", seed)
        for verdict, landed in zip(game.match.state.verdicts, game.landed, strict=True):
            moment = game.film.moment(landed + _SETTLED)
            entered = {card for each in verdict.sums for card in each.entry.cards}
            exposed = Sightlines().measure(moment)[0]
            hidden = [
                Hidden(each.piece.card, (each.corners + moment.shake).tolist(), each.share)
                for each in exposed
                if each.piece.card in entered and each.placed.at_rest and not each.code_shows and each.share > 1 / 3
            ]
            if hidden and moment.blur == moment.camera.blur:
                yield CoveredPhoto(game.film.frame(landed + _SETTLED), hidden, [each.piece.card for each in exposed])


def _covering(
    under: Laid, picture: Frame, cover: Cover, shares: tuple[float, float], chance: random.Random
) -> tuple[Laid | Hand, float]:
    """Tries places at random until the right share shows."""
    turn = math.radians(under.angle)
    while True:
        across, down, angle = chance.uniform(-60, 60), chance.uniform(-60, 70), chance.uniform(0, 360)
        if cover == "tucked":
            across, down, angle = chance.uniform(-3, 3), chance.uniform(0, 50), chance.uniform(-4, 4)
        if cover == "fanned":
            angle = chance.gauss(0, 15)
        x = under.x + across * math.cos(turn) - down * math.sin(turn)
        y = under.y + across * math.sin(turn) + down * math.cos(turn)
        over: Laid | Hand = Laid(picture, x, y, under.angle + angle)
        if cover == "hand":
            over = Hand(x, y, chance.choice((90, 270)) + chance.uniform(-30, 30), chance.choice(_TONES))
        shows = ~_is_under(over, _on_table(under))
        if shares[0] <= shows.mean() <= shares[1]:
            return over, float(shows.mean())


def _on_table(card: Laid) -> Frame:
    origin, right, _, bottom = np.array(card.corners)
    return np.asarray(origin + _POINTS / (face.WIDTH, face.HEIGHT) @ [right - origin, bottom - origin])


def _is_under(thing: Laid | Hand, points: Frame) -> Frame:
    origin, right, _, bottom = np.array(thing.corners)
    across, down = ((points - origin) @ np.linalg.inv([right - origin, bottom - origin])).T
    inside = (across >= 0) & (across < 1) & (down >= 0) & (down < 1)
    if isinstance(thing, Hand):
        opacity = thing.face[..., 3]
        rows, columns = (down[inside] * opacity.shape[0]).astype(int), (across[inside] * opacity.shape[1]).astype(int)
        inside[inside] = opacity[rows, columns] > 127
    return np.asarray(inside)
