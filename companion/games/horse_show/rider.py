"""The computer rider. It rides tin copies of the deck's cards, so none of its own is ever on the table.

Its choices are made from its seed, its own cards and the event card. Nothing here is ever given another player's card.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, Self

from companion.core.cards import AnyCard, Assist, Card, Deck, Event, EventType, Horse, fold
from companion.core.fields import Fields, Json
from companion.core.game import RIDER_LEVELS, joined
from companion.games.horse_show.judging import Entry, judge

_TIN = "tin:"
"""No id in a deck has a colon."""
_HAND, _FEWEST_HORSES = 5, 3


class Character(NamedTuple):
    """How the rider of one level plays and talks."""

    name: str
    absent_minded: float
    """The share of events in which it enters any horse of its hand, and not the best."""
    picks_its_hand: bool
    """Otherwise its horses for a show come by chance."""
    on_winning: tuple[str, ...]
    on_losing: tuple[str, ...]


_EASY = Character(
    "Wobbles",
    0.58,
    False,
    ("Did I win? How did that happen?", "I had my eyes shut the whole way!", "Hooray, I stayed on!"),
    ("Oops, I was facing the tail.", "We stopped to smell the flowers.", "I think a bolt fell off."),
)
_FAIR = Character(
    "Gizmo",
    0,
    False,
    ("Beep beep, a ribbon!", "That ran like clockwork.", "Extra oil for you tonight, horse!"),
    ("Well ridden!", "My gears are still spinning.", "I'll catch you in the next one."),
)
_HARD = Character(
    "Captain Cog",
    0,
    True,
    ("Just as I calculated.", "Another one for my tack room.", "Precision, my friends, precision."),
    ("That does not compute!", "I salute you. Splendid riding.", "I must check my springs."),
)
CHARACTERS = dict(zip(RIDER_LEVELS, (_EASY, _FAIR, _HARD), strict=True))


def tin_copy(card: AnyCard) -> AnyCard:
    """A horse keeps its original's name as a tag, so that the same event cards favour it."""
    copy = replace(card, id=_TIN + card.id, name=f"Tin {card.name}", code="")
    return replace(copy, tags=(*copy.tags, card.name)) if isinstance(copy, Horse) else copy


def original_id(card_id: str) -> str:
    """Of the card that a tin one copies. Any other id stays as it is."""
    return card_id.removeprefix(_TIN)


def is_tin(card: Card) -> bool:
    return card.id.startswith(_TIN)


def read_card(fields: Fields, card_id: object) -> Card:
    """A card of the deck, or a tin copy of one."""
    if isinstance(card_id, str) and card_id.startswith(_TIN):
        return tin_copy(fields.card(original_id(card_id), Card))
    return fields.card(card_id, Card)


@dataclass(frozen=True)
class Rider:
    level: str
    seed: int
    stable: tuple[Card, ...]

    @classmethod
    def dealt(cls, level: str, deck: Deck, players: int, seed: int) -> Self:
        """Its share is drawn evenly from the strong and the weak of each event type, the same at every level."""
        rng = Random(seed)
        horses = sorted(deck.all(Horse), key=lambda horse: (horse.main_event, sum(horse.values)))
        assists = sorted(deck.all(Assist), key=lambda assist: (assist.type, assist.points))
        runs = [
            cards[first : first + players] for cards in (horses, assists) for first in range(0, len(cards), players)
        ]
        share = (rng.choice(run) for run in runs if rng.randrange(players) < len(run) or run == horses)
        return cls(level, seed, tuple(map(tin_copy, share)))

    @classmethod
    def read(cls, fields: Fields) -> Self:
        level = fold(fields.get("level", str))
        if level not in CHARACTERS:
            fields.refuse(f"There is no rider {level[:40]!r}.", f"Choose {joined(RIDER_LEVELS, 'or')}.")
        stable = tuple(read_card(fields, card_id) for card_id in fields.get("stable", list))
        if not all(is_tin(card) and isinstance(card, Horse | Assist) for card in stable):
            fields.refuse("The rider's stable holds a card that is not its own.", f'Give ids such as "{_TIN}H01".')
        return cls(level, fields.get("seed", int), tuple(dict.fromkeys(stable)))

    def written(self) -> Json:
        return {"level": self.level, "seed": self.seed, "stable": [card.id for card in self.stable]}

    @property
    def character(self) -> Character:
        return CHARACTERS[self.level]

    def hand(self, show: int, retired: Iterable[Card]) -> list[Card]:
        """Its five cards for a show."""
        rng, gone = Random(f"{self.seed} show {show}"), set(retired)
        cards = [card for card in rng.sample(self.stable, len(self.stable)) if card not in gone]
        horses = [card for card in cards if isinstance(card, Horse)]
        assists = sorted((card for card in cards if isinstance(card, Assist)), key=lambda assist: -assist.points)
        if not self.character.picks_its_hand:
            assists = assists[: rng.randint(1, _HAND - _FEWEST_HORSES)]
            return [*horses[: _HAND - len(assists)], *assists]
        best_assist = assists[:1]
        picked: list[Horse] = []
        while horses and len(picked) + len(best_assist) < _HAND:
            picked.append(max(horses, key=lambda horse: _readiness([*picked, horse])))
            horses.remove(picked[-1])
        return [*picked, *best_assist]

    def choose_type(self, hand: Sequence[Card], event: Event) -> EventType:
        """For a dealer's choice that it hosts."""
        return max(
            EventType, key=lambda kind: [own.total for own in judge(event, kind, _entries(0, hand, kind)).top][:1]
        )

    def enter(self, seat: int, hand: Sequence[Card], event: Event, event_type: EventType, number: int) -> Entry | None:
        """For the event of that number. With no horse left, it sits out."""
        rng, entries = Random(f"{self.seed} event {number}"), _entries(seat, hand, event_type)
        if entries and rng.random() < self.character.absent_minded:
            return rng.choice(entries)
        return judge(event, event_type, entries).best[0].entry if entries else None


def _entries(seat: int, hand: Sequence[Card], event_type: EventType) -> list[Entry]:
    assists = tuple(card for card in hand if isinstance(card, Assist) and card.type == event_type)
    return [Entry(seat, card, assists) for card in hand if isinstance(card, Horse)]


def _readiness(horses: Sequence[Horse]) -> list[int]:
    """Any type may come up: the sum of the best values for each type, and then of the second best, and so on."""
    by_type = (sorted(values, reverse=True) for values in zip(*(horse.values for horse in horses), strict=True))
    return [sum(values) for values in zip(*by_type, strict=True)]
