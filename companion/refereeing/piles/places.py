"""The piles' places are stored with a game. After resuming, a card that shows at one is on that pile."""

import math
from collections.abc import Sequence
from dataclasses import replace

from companion.core.cards import SEAT_CARDS
from companion.core.match import PilePlace
from companion.refereeing.piles.readings import Kind, Pile, Reading
from companion.refereeing.watch import Watch
from companion.tracking.landings import Landing
from companion.tracking.scales import ON_TOP


class Places:
    def __init__(self, stored: Sequence[PilePlace], watch: Watch) -> None:
        self._stored, self._unfound, self._watch = stored, list(stored), watch

    def with_pile_at(self, landing: Landing, start: Kind) -> Kind | None:
        """The reading that a game starts from with one more pile, if this is the first card at its stored place."""
        seen, reach = landing.status.sighting, ON_TOP * landing.status.sighting.width
        is_camera_unmoved = any(math.dist(self._seat_at(place), place.seat_at) < reach for place in self._stored)
        for place in self._unfound:
            if is_camera_unmoved and math.dist(seen.center, place.at) < reach:
                self._unfound.remove(place)
                tops = [play for play in start.unseen if not place.is_shared or play is start.plays[-1]]
                is_another_copy = len({place.copy, seen.copy} - {0}) > 1
                here = (play for play in tops if place.is_shared or play.seat == place.owner)
                twin = next((play for play in here if is_another_copy and play.clue.card == landing.card), None)
                plays, unseen = (tuple(play for play in old if play is not twin) for old in (start.plays, tops))
                found = replace(start, plays=plays, unseen=unseen)
                return found.with_pile(None, Pile(landing, place.owner, place.is_shared))
        return None

    def to_store(self, reading: Reading, *, is_shuffled: bool = False) -> tuple[PilePlace, ...]:
        piles = [pile for pile in reading.piles if not pile.is_unproven]
        places = [place for place in self._unfound if all(pile.owner != place.owner for pile in piles)]
        for top, owner, is_shared, *_ in piles:
            place = PilePlace(
                _in_picture(top), (0, 0), owner, is_shared, -1 if is_shuffled and top.status.cleared else top.track.copy
            )
            places.append(place._replace(seat_at=self._seat_at(place)))
        return tuple(places)

    def _seat_at(self, place: PilePlace) -> tuple[int, int]:
        seat_cards = (landing for landing in self._watch.tracker.landings if landing.card == SEAT_CARDS[place.owner])
        return next(map(_in_picture, seat_cards), place.seat_at)


def _in_picture(landing: Landing) -> tuple[int, int]:
    x, y = landing.status.sighting.center
    return round(x), round(y)
