"""Checked access to the JSON objects of a record, with errors that say where."""

import difflib
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn, TypeVar

from companion.core.cards import AnyCard, Card, Deck, SymbolCard, fold
from companion.errors import CompanionError

Json = dict[str, Any]
_Value = TypeVar("_Value")
_KINDS: dict[type, str] = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


class Malformed(CompanionError):
    """A record that cannot be understood, whatever the rules say."""


def nearest(word: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    spellings = {fold(word): word for word in known}
    near = difflib.get_close_matches(fold(word[:200]), spellings, n=1, cutoff=likeness)
    return spellings[near[0]] if near else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A question that offers the nearest known word, or nothing if none is near."""
    near = nearest(word, known)
    return f'Did you mean "{near}"?' if near else ""


@dataclass(frozen=True)
class Fields:
    data: Json
    deck: Deck
    players: tuple[str, ...] = ()
    place: str = ""

    def refuse(self, cause: str, remedy: str) -> NoReturn:
        raise Malformed(f"{self.place}: {cause}" if self.place else cause, remedy)

    def has(self, key: str) -> bool:
        return self.data.get(key) is not None

    def only(self, *keys: str) -> None:
        """Refuse a misspelling of these keys, which would otherwise be a silently different move."""
        unknown = sorted(self.data.keys() - set(keys))
        for key in keys if unknown else ():
            if key not in self.data and (misspelt := nearest(key, unknown)):
                self.refuse(f"{reprlib.repr(misspelt)} is not a known field.", f'Did you mean "{key}"?')

    def get(self, key: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        if self.has(key):
            return self.checked(self.data[key], kind, f'"{key}"')
        if default is None:
            self.refuse(f'"{key}" is missing.', f"Add it, as {_KINDS[kind]}.")
        return default

    def checked(self, value: object, kind: type[_Value], what: str) -> _Value:
        if kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            hint = ", without quotation marks" if isinstance(value, str) and kind in (int, bool) else ""
            self.refuse(f"{what} is {reprlib.repr(value)}.", f"It must be {_KINDS[kind]}{hint}.")
        return value

    def objects(self, key: str, word: str) -> list["Fields"]:
        return [
            replace(self, data=self.checked(item, dict, f"{word} {number}"), place=f"{word} {number}")
            for number, item in enumerate(self.get(key, list, []), 1)
        ]

    def seat(self, name: object) -> int:
        wanted = fold(self.checked(name, str, "A player's name"))
        seats = [fold(player) for player in self.players]
        if wanted not in seats:
            self.refuse(f"{reprlib.repr(name)} is not in this game.", f"The players are {', '.join(self.players)}.")
        return seats.index(wanted)

    def by_seat(self, key: str) -> Iterator[tuple[int, object]]:
        """The items of an object whose keys are players."""
        taken = set()
        for name, value in self.get(key, dict).items():
            if (seat := self.seat(name)) in taken:
                self.refuse(f'{self.players[seat]} is in "{key}" twice.', "Keep one of the two.")
            taken.add(seat)
            yield seat, value

    def card(self, card_id: object, kind: type[AnyCard]) -> AnyCard:
        text = self.checked(card_id, str, "A card's id")
        card = self.deck.get(text)
        if card is None:
            self.refuse(
                f"The deck {self.deck.name} has no card {reprlib.repr(text)}.",
                "Check the id, or name the deck that the game was played with (--deck).",
            )
        if not isinstance(card, kind):
            self.refuse(f"{card.name} ({card.id}) is {_a(type(card))}, not {_a(kind)}.", "Check the id.")
        return card


def _a(kind: type[Card]) -> str:
    word = "symbol" if kind is SymbolCard else kind.__name__.lower()
    return f"{'an' if word[0] in 'aeiou' else 'a'} {word} card"
