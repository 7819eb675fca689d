"""What is known of a move that is not whole: one that is half entered, or one that play has gone past."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from companion.core.cards import TABLE_CARDS, Card
from companion.core.fields import Fields, Json

Certainty = Literal["typed", "allowed", "seen", "doubted", "unread"]
"""An "allowed" card is a barred one that the table has let in."""
_CERTAINTIES: tuple[Certainty, ...] = get_args(Certainty)
_TABLE_CARDS = {card.id: card for card in TABLE_CARDS}


@dataclass(frozen=True)
class LaidCard:
    """One card on the table. Where it is in doubt, there may be several cards that it could be, or several seats."""

    certainty: Certainty
    cards: tuple[Card, ...] = ()
    seats: tuple[int, ...] = ()
    place: str = ""
    """Where it lay in the picture, if it is asked about."""

    @classmethod
    def of(cls, certainty: Certainty, card: Card, seat: int | None = None) -> "LaidCard":
        return cls(certainty, (card,), () if seat is None else (seat,))

    @property
    def is_sure(self) -> bool:
        return self.certainty not in ("doubted", "unread")

    @property
    def card(self) -> Card:
        return self.cards[0]

    @property
    def seat(self) -> int | None:
        return self.seats[0] if self.seats else None


Fragment = tuple[LaidCard, ...]


def write_fragment(fragment: Iterable[LaidCard], players: Sequence[str]) -> list[Json]:
    return [
        {
            "is": laid.certainty,
            "cards": [card.id for card in laid.cards],
            "players": [players[seat] for seat in laid.seats],
            "place": laid.place,
        }
        for laid in fragment
    ]


def read_fragment(fields: Fields) -> Fragment:
    """From the list under "seen"."""
    return tuple(map(_read_laid_card, fields.objects("seen", "seen card")))


def _read_laid_card(fields: Fields) -> LaidCard:
    certainty = next((known for known in _CERTAINTIES if known == fields.get("is", str)), None)
    ids = fields.get("cards", list, [])
    if certainty is None or not (ids or certainty == "unread"):
        fields.refuse("This is no card that was seen.", "Remove it.")
    cards = tuple(_TABLE_CARDS.get(str(card_id)) or fields.card(card_id, Card) for card_id in ids)
    seats = tuple(map(fields.seat, fields.get("players", list, [])))
    return LaidCard(certainty, cards, seats, fields.get("place", str, "")[:40])
