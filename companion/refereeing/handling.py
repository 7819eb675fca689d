"""How each kind of card is treated at the table, which is all that the tracker may know of it."""

from companion.core.cards import Assist, Card, Event, Horse, SeatCard, SymbolCard
from companion.tracking.handling import Handling

_BY_KIND: dict[type, Handling] = {
    SeatCard: Handling(is_unique=True, is_fixture=True),
    Event: Handling(is_unique=True),
    Horse: Handling(is_unique=True, gets_covered=True, hides_tucked=True),
    Assist: Handling(is_unique=True, gets_covered=True, is_tucked=True),
    SymbolCard: Handling(gets_covered=True, is_piled=True),
}


def handling_of(card: Card | None) -> Handling:
    return _BY_KIND.get(type(card), Handling())
