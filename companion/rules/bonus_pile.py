"""Counting the symbols in a bonus pile."""

from collections import Counter
from dataclasses import dataclass

from companion.rules.cards import SymbolCard, counted
from companion.rules.fields import Json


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
