"""All that the tracker is told about a card: how players treat it. What it means in a game is the referee's affair."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.core.cards import Card


@dataclass(frozen=True)
class Handling:
    is_unique: bool = False
    """It has no twin, so wherever it shows it is the same card."""
    is_fixture: bool = False
    """It lies at one place all game and is never held, so it shows best where the table and the camera are."""
    gets_covered: bool = False
    """Other cards are played onto it."""
    is_piled: bool = False
    """Such cards are laid squarely on one another, and not fanned out."""
    is_tucked: bool = False
    """It may be slid out of sight, under a card that `hides_tucked`."""
    hides_tucked: bool = False


HandlingOf = Callable[[Card | None], Handling]
"""It is given None for a card that was not read."""
