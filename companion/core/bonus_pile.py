"""Counting the symbols in a bonus pile."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from companion.core.cards import Deck, SymbolCard, counted
from companion.core.fields import Json
from companion.core.game import leaders

_MOST_ON_A_BOUGHT_CARD = 4


@dataclass(frozen=True)
class BonusPile:
    cards: tuple[SymbolCard, ...] = ()

    def plus(self, card: SymbolCard) -> "BonusPile":
        return BonusPile((*self.cards, card))

    @property
    def symbols(self) -> int:
        return sum(card.count for card in self.cards)

    @property
    def by_symbol(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for card in self.cards:
            totals[card.symbol] += card.count
        return dict((+totals).most_common())

    def report(self) -> Json:
        return {"cards": len(self.cards), "symbols": self.symbols}

    def __str__(self) -> str:
        return f"{counted(self.symbols, 'symbol')} on {counted(len(self.cards), 'card')}"


def most_symbols(deck: Deck) -> int:
    """The most that a card which was not read may be worth. It may be one that the deck lacks."""
    return max([_MOST_ON_A_BOUGHT_CARD, *(card.count for card in deck.all(SymbolCard))])


def sure_leaders(least: Sequence[int], most: Sequence[int]) -> tuple[int, ...]:
    """The seats with the top score, given the least and the most that each may have. Empty if that is not certain."""
    top = leaders(least)
    rivals = [seat for seat in range(len(least)) if seat not in top]
    may_be_split = len(top) > 1 and any(most[seat] > least[seat] for seat in top)
    return () if may_be_split or any(most[seat] >= max(least) for seat in rivals) else top
