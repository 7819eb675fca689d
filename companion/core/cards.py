"""The cards of all four games, and the deck that holds them."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Final, Literal, TypeVar


def fold(text: str) -> str:
    """The form in which names are compared: case, spacing and the way accents are stored do not count."""
    return unicodedata.normalize("NFC", " ".join(text.split()).casefold())


class EventType(StrEnum):
    JUMPER = "jumper"
    HUNTER = "hunter"
    DRESSAGE = "dressage"
    EQUITATION = "equitation"


_EVENT_TYPES = tuple(EventType)


@dataclass(frozen=True)
class Card:
    id: str
    name: str
    code: str = field(default="", kw_only=True)
    """Overrides the code that comes from the id and name."""
    image: Path | None = field(default=None, kw_only=True)
    """The picture by which a card without a code is recognised."""
    drawing: Path | None = field(default=None, kw_only=True)
    """A picture to print in the face's window, in place of ours."""


@dataclass(frozen=True)
class Horse(Card):
    main_event: EventType
    values: tuple[int, ...]
    """One for each event type, in the order of `EventType`."""
    tb: int
    tags: tuple[str, ...] = ()

    def value(self, event_type: EventType) -> int:
        return self.values[_EVENT_TYPES.index(event_type)]

    @cached_property
    def words(self) -> frozenset[str]:
        """Everything by which a modifier can mean this horse."""
        return frozenset(fold(word) for word in (self.name, self.main_event, *self.tags))


@dataclass(frozen=True)
class Assist(Card):
    type: EventType
    points: int


@dataclass(frozen=True)
class Modifier:
    word: str
    points: int

    def fits(self, horse: Horse) -> bool:
        return fold(self.word) in horse.words


@dataclass(frozen=True)
class Event(Card):
    type: EventType | None
    """None is a dealer's choice."""
    home: int = 0
    modifiers: tuple[Modifier, ...] = ()


@dataclass(frozen=True)
class SymbolCard(Card):
    symbol: str
    """In lower case, spelt alike on all of a deck's cards; empty for a card without symbols."""
    count: int
    message: str = ""

    def matches(self, other: "SymbolCard") -> bool:
        return bool(self.symbol and other.symbol) and (self.symbol == other.symbol or self.count == other.count)

    @property
    def symbols(self) -> str:
        """In words: "3 hearts"."""
        return counted_symbols(self.count, self.symbol) if self.symbol else "no symbols"


@dataclass(frozen=True)
class SeatCard(Card):
    seat: int
    """Counted from 0, like every seat in the program."""


@dataclass(frozen=True)
class ChoiceCard(Card):
    type: EventType


# Printed codes come from these ids and names, so neither may ever change.
SEAT_CARDS = tuple(SeatCard(f"seat-{seat + 1}", f"Seat {seat + 1}", seat) for seat in range(6))
CHOICE_CARDS = tuple(ChoiceCard(f"choose-{kind}", f"Choose {kind}", kind) for kind in EventType)
PASS = Card("pass", "Pass")
DRAW = Card("draw", "Draw")
TABLE_CARDS: tuple[Card, ...] = (*SEAT_CARDS, *CHOICE_CARDS, PASS, DRAW)

DeckKind = Literal["horse-show", "symbols", "table"]
SHOW_DECK: Final = "horse-show"
"""The kind of deck that has horses, assists and events, and the name of the built-in one."""
AnyCard = TypeVar("AnyCard", bound=Card)


@dataclass(frozen=True)
class Deck:
    name: str
    kind: DeckKind
    cards: tuple[Card, ...]
    origin: str = field(default="", compare=False)
    """The name or full path by which it can be loaded again."""

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def get(self, card_id: str) -> Card | None:
        return self._by_id.get(fold(card_id))

    def all(self, kind: type[AnyCard]) -> list[AnyCard]:
        return [card for card in self.cards if isinstance(card, kind)]

    @cached_property
    def _by_id(self) -> dict[str, Card]:
        return {fold(card.id): card for card in self.cards}


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 ribbon", "2 ribbons", "3 butterflies"."""
    return f"{number} {noun if number == 1 else plural(noun)}"


def counted_symbols(number: int, symbol: str) -> str:
    """`counted` for a deck's own word, which may be in any language: "3 hearts", but "3 fuchs"."""
    return f"{number} {symbol if number == 1 else symbol_plural(symbol)}"


def symbol_plural(symbol: str) -> str:
    return plural(symbol) if is_english(symbol) else symbol


def is_english(symbol: str) -> bool:
    """Whether it ends in a singular noun whose plural we know, as "shooting star" does."""
    noun = symbol.rpartition(" ")[2]
    return noun in _SYMBOL_NOUNS or noun in IRREGULAR_PLURALS


def plural(noun: str) -> str:
    if noun in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[noun]
    if noun.endswith(("s", "x", "ch", "sh")):
        return noun + "es"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + "s"


_SYMBOL_NOUNS = frozenset(
    """
    acorn anchor apple arrow ball balloon bear bee bell berry bird boot bow bridle brush butterfly cactus candle carrot
    castle cat cherry circle cloud clover club coin comet compass cross crown crystal cup daisy diamond dog dolphin dot
    dragon dragonfly drop egg fairy feather flag flame flower fox gem hat heart horse horseshoe jewel key kite ladybird
    ladybug lily moon mountain mushroom note owl paw pearl planet pony rabbit rainbow raindrop ribbon ring rose rosette
    saddle shell shield snowflake spade spiral square star strawberry sun swan swirl tree triangle trophy tulip unicorn
    wand wave wing
    """.split()  # noqa: SIM905
)
IRREGULAR_PLURALS = {
    **{noun: noun[:-1] + "ves" for noun in ("leaf", "hoof", "wolf", "elf", "calf", "scarf")},
    **{noun: noun + "es" for noun in ("tomato", "potato", "volcano", "hero", "lens", "atlas", "canvas", "iris")},
    **{noun: noun + "s" for noun in ("cookie", "pixie", "brownie", "genie", "magpie", "kiwi", "emu", "tutu")},
    **{noun: noun for noun in ("fish", "starfish", "sheep", "deer", "cosmos", "scissors")},
    "foot": "feet",
    "knife": "knives",
    "mouse": "mice",
}
