"""Variety that is the same each time a card is drawn, so that twins and reprints look alike."""

from collections.abc import Mapping
from random import Random
from typing import TypeVar

from companion.core.cards import Card, fold

_Choice = TypeVar("_Choice")


def chance_for(card: Card) -> Random:
    return Random(f"{fold(card.id)}\n{fold(card.name)}")


def named_or_any(choices: Mapping[str, _Choice], name: str, chance: Random) -> _Choice:
    """The first choice whose word is part of the name, or else any."""
    named = [choice for word, choice in choices.items() if word in fold(name)]
    return named[0] if named else chance.choice(list(choices.values()))
