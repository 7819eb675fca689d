"""The best reading of an event from what the camera saw, with whatever is in doubt."""

import math
from dataclasses import dataclass, field

from companion.core.cards import Assist, Card, Event, Horse
from companion.core.fragments import LaidCard
from companion.games.horse_show.lineup import Lineup
from companion.tracking.landings import Landing


@dataclass(frozen=True)
class OwnerDoubt:
    card: Card
    seats: tuple[int, ...]


@dataclass(frozen=True)
class PlayDoubt:
    """A card that may or may not be part of this player's entry."""

    landing: Landing
    seat: int


@dataclass(frozen=True)
class HorseDoubt:
    """Any of these may be this player's horse."""

    landings: tuple[Landing, ...]
    seat: int


@dataclass(frozen=True)
class UnreadDoubt:
    landing: Landing
    seat: int


@dataclass(frozen=True)
class EventDoubt:
    events: tuple[Event, ...]


Doubt = OwnerDoubt | PlayDoubt | HorseDoubt | UnreadDoubt | EventDoubt


def card_in_doubt(doubt: Doubt) -> LaidCard:
    """What a doubt says, without the landings that it rests on."""
    match doubt:
        case EventDoubt(events):
            return LaidCard("doubted", events)
        case OwnerDoubt(card, seats):
            return LaidCard("doubted", (card,), seats)
        case HorseDoubt(landings, seat):
            horses = sorted((landing.card for landing in landings if landing.card), key=lambda card: card.name)
            return LaidCard("doubted", tuple(horses), (seat,))
        case PlayDoubt(landing, seat):
            assert landing.card
            return LaidCard.of("doubted", landing.card, seat)
        case UnreadDoubt(landing, seat):
            candidates = (card for card in landing.status.sighting.candidates if isinstance(card, Horse | Assist))
            return LaidCard("unread", tuple(candidates), (seat,))


@dataclass
class Assessment:
    lineup: Lineup = field(default_factory=Lineup)
    doubts: list[Doubt] = field(default_factory=list)
    settles_at: float = -math.inf
    """The time from which it may be announced, if nothing changes before."""
    seats: dict[Landing, int] = field(default_factory=dict)
    """The landings that it rests on, each with its player's seat."""
    beliefs: dict[Landing, float] = field(default_factory=dict)
    """How sure it is of each of those."""
    unsure: set[Card | None] = field(default_factory=set)
    """Cards that are not to be named yet, because they may be in a hand or another player's."""

    @property
    def doubted(self) -> dict[Landing, int]:
        """The cards that may belong to an entry without being in it, each with its player's seat."""
        single = {doubt.landing: doubt.seat for doubt in self.doubts if isinstance(doubt, PlayDoubt | UnreadDoubt)}
        rivals = (doubt for doubt in self.doubts if isinstance(doubt, HorseDoubt))
        return single | {landing: doubt.seat for doubt in rivals for landing in doubt.landings}
