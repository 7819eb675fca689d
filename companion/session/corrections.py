"""Any game's move as labelled fields, and back, so that one form corrects them all."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from companion.core.cards import Assist, Card, Event, Horse, SymbolCard, fold
from companion.core.fields import Fields, Json
from companion.core.game import FormField
from companion.core.match import AnyMatch
from companion.errors import CompanionError
from companion.session.commands import Command, Correct, Insert, Strike
from companion.session.dialogs import Choice, Field, Form, Menu, Text, Tick, Values
from companion.session.game_session import GameSession
from companion.session.seat_moves import write_by_seat
from companion.session.typed import card_named, cards_named, seat_named

_HINT = "What follows is worked out again."
_HEADINGS = {Event: "Events", Horse: "Horses", Assist: "Assists", SymbolCard: "Cards"}


def moves_menu(session: GameSession) -> Menu:
    """The newest first. A move that a correction has made illegal is among them."""
    match = session.saved_game().match
    stories = [match.story(index)[0] for index in range(len(match.states) - 1)]
    stories += [f"No longer legal: {match.fault.error.cause}"] if match.fault else []
    word = match.state.move_word
    choices = [
        Choice(f"{word.capitalize()} {index + 1}", Correction(session, match, index).form, detail=story)
        for index, story in enumerate(stories)
    ]
    return Menu(f"Which {word}?", choices[::-1])


def card_names(cards: Iterable[Card], among: Sequence[Card]) -> dict[str, list[str]]:
    """By their kinds, each as it has to be typed to tell it from the others."""
    named: dict[str, list[str]] = {heading: [] for heading in (*_HEADINGS.values(), "Table cards")}
    for card in cards:
        named[_HEADINGS.get(type(card), "Table cards")].append(_name(card, among))
    return {heading: sorted(names, key=fold) for heading, names in named.items() if names}


class Correction:
    """The forms for one move of `match`, which is a copy of the session's. Play may go on while one is open."""

    def __init__(self, session: GameSession, match: AnyMatch, index: int) -> None:
        self._session, self._match, self._index = session, match, index
        self._cards = match.every_card.cards
        self._written = match.state.form(match.state.write_move(match.moves[index].move, match.players))
        self._what = f"{match.state.move_word} {index + 1}"

    def form(self) -> Form:
        others = [
            Choice(f"Remove {self._what}", partial(self._send, Strike(self._index)), look="tool"),
            Choice("Add a missed one before it", self.insertion_form, look="tool"),
        ]
        return self._form(f"Correct {self._what}", Correct, self._written, others)

    def insertion_form(self) -> Form:
        title = f"Insert a missed {self._match.state.move_word} before {self._index + 1}"
        return self._form(title, Insert, _blank(self._written))

    def _form(self, title: str, command: type[Correct | Insert], written: Json, others: Sequence[Choice] = ()) -> Form:
        def accept(values: Values) -> None:
            self._send(command(self._index, self._move(iter(values.values()))))

        hint = f"{_HINT} {self._match.state.correction_hint}".strip()
        return Form(title, list(self._fields(written)), accept, hint, others=others)

    def _send(self, command: Command) -> None:
        seen, moves = self._session.snapshot.revision, self._match.moves[: self._index + 1]
        if self._session.saved_game().match.moves[: len(moves)] != moves:
            raise CompanionError("That move has been changed meanwhile.", "Go back, and choose it again.")
        self._session.send(command, seen)

    def _fields(self, written: Json) -> Iterator[Field]:
        state, deck = self._match.state, self._match.deck.cards
        for key, value in written.items():
            about = self._about(key)
            if isinstance(value, dict):
                for player, own in value.items():
                    cards = deck if player in state.people else state.computers_cards
                    yield self._field(f"{player}'s {about.label}", about, own, cards)
            else:
                yield self._field(about.label, about, value, deck)

    def _about(self, key: str) -> FormField:
        return self._match.state.form_fields.get(key, FormField(key.capitalize()))

    def _field(self, label: str, about: FormField, value: object, cards: Iterable[Card]) -> Field:
        if isinstance(value, bool):
            return Tick(label, value)
        parts = [str(part) for part in value] if isinstance(value, list) else [str(value)]
        known = {"": list(about.words)} if about.words else {}
        if about.holds == "card":
            parts = [_name(card, self._cards) for card in self._cards_with(parts)]
            known = card_names((card for card in cards if isinstance(card, about.kinds)), self._cards)
        elif about.holds == "player":
            known = {"": list(self._match.players)}
        return Text(label, ", ".join(parts), known=known, only_known=bool(known), many=isinstance(value, list))

    def _cards_with(self, ids: Iterable[str]) -> Iterator[Card]:
        return (card for card_id in ids for card in self._cards if card.id == card_id)

    def _move(self, entered: Iterator[str | bool]) -> Json:
        written: dict[str, object] = {}
        for key, blank in self._written.items():
            if isinstance(blank, dict):
                texts = {player: next(entered) for player in blank}
                written[key] = {player: self._value(key, blank[player], text) for player, text in texts.items() if text}
            elif text := next(entered):
                written[key] = self._value(key, blank, text)
        match = self._match
        return write_by_seat(match, match.state.read_move(Fields(written, match.deck, match.players)))

    def _value(self, key: str, blank: object, text: str | bool) -> object:
        if isinstance(text, bool):
            return text
        if isinstance(blank, list):
            return [card.id for card in cards_named(text, self._cards)]
        if isinstance(blank, int):
            return int(text) if text.isdecimal() else text
        if self._about(key).holds == "player":
            return self._match.players[seat_named(text, self._match.players)]
        return card_named(text, self._cards).id if self._about(key).holds == "card" else text


def _blank(written: Json) -> Json:
    blanks = {bool: False, list: []}
    return {
        key: _blank(value) if isinstance(value, dict) else blanks.get(type(value), "") for key, value in written.items()
    }


def _name(card: Card, cards: Sequence[Card]) -> str:
    """The id stands in for a name that would not be read back as that card."""
    return card.name if "," not in card.name and sum(other.name == card.name for other in cards) == 1 else card.id
