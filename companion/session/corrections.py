"""Any game's move as labelled lines of text, and back, so that one form corrects them all."""

from collections.abc import Sequence

from companion.core.cards import Deck
from companion.core.fields import Fields, Json
from companion.core.game import FormField
from companion.core.match import AnyMatch
from companion.session.commands import Correct, Insert
from companion.session.seat_moves import write_by_seat
from companion.session.typed import card_named, cards_named, seat_named


class Correction:
    """The form for one move, which turns what is filled in into a command."""

    def __init__(self, match: AnyMatch, index: int) -> None:
        self._match, self._index = match, index
        self._form = match.state.form(match.state.write_move(match.moves[index].move, match.players))

    @property
    def fields(self) -> dict[str, str | bool]:
        fields: dict[str, str | bool] = {}
        for key, value in self._form.items():
            label, holds = self._field(key)
            if isinstance(value, dict):
                fields |= {
                    f"{player}'s {label}": self._text(own, cards=holds == "card") for player, own in value.items()
                }
            else:
                fields[label] = value if isinstance(value, bool) else self._text(value, cards=holds == "card")
        return fields

    def correct(self, values: Sequence[str]) -> Correct:
        return Correct(self._index, self._move(values))

    def insert(self, values: Sequence[str]) -> Insert:
        return Insert(self._index, self._move(values))

    def _field(self, key: str) -> FormField:
        return self._match.state.form_fields.get(key, FormField(key.capitalize()))

    def _text(self, value: object, *, cards: bool) -> str:
        if isinstance(value, list):
            return ", ".join(self._text(part, cards=cards) for part in value)
        return _name(self._match.deck, str(value)) if cards and value else str(value)

    def _move(self, values: Sequence[str]) -> Json:
        rest = iter(values)
        written: dict[str, object] = {}
        for key, blank in self._form.items():
            if isinstance(blank, dict):
                texts = {player: next(rest) for player in blank}
                written[key] = {player: self._value(key, blank[player], text) for player, text in texts.items() if text}
            elif text := next(rest):
                written[key] = self._value(key, blank, text)
        match = self._match
        return write_by_seat(match, match.state.read_move(Fields(written, match.deck, match.players)))

    def _value(self, key: str, blank: object, text: str) -> object:
        cards = self._match.deck.cards
        if isinstance(blank, list):
            return [card.id for card in cards_named(text, cards)]
        if isinstance(blank, bool):
            return True
        if isinstance(blank, int):
            return int(text) if text.isdecimal() else text
        if self._field(key).holds == "player":
            return self._match.players[seat_named(text, self._match.players)]
        return card_named(text, cards).id if self._field(key).holds == "card" else text


def _name(deck: Deck, card_id: str) -> str:
    """The id stands in for a name that would not be read back as that card."""
    card = deck.get(card_id)
    assert card
    return card.name if "," not in card.name and sum(other.name == card.name for other in deck) == 1 else card.id
