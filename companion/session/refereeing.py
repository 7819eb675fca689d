"""Passing a command on to a referee. Commands may come from a page or a trace, so nothing in them is taken on trust."""

from typing import Any

from companion.core.cards import Card
from companion.errors import CompanionError
from companion.refereeing.referee import Referee
from companion.session import commands
from companion.session.seat_moves import read_by_seat


def playable(referee: Referee[Any]) -> list[Card]:
    return [*referee.match.deck, *referee.table_cards]


def pass_on(command: commands.Command, referee: Referee[Any]) -> None:
    match command:
        case commands.OfferCards(ids, seat):
            referee.offer([_card(card_id, referee) for card_id in ids], None if seat is None else _seat(seat, referee))
        case commands.OfferNumber(number, seat):
            referee.offer_number(number, _seat(seat, referee))
        case commands.Answer(question, number):
            asked = referee.question
            if asked and asked.id == question and not 1 <= number <= len(asked.answers):
                raise CompanionError(f"There is no answer {number}.", f"The last one is {len(asked.answers)}.")
            referee.answer(question, number)
        case commands.GiveRibbon(seat):
            referee.give_ribbon(_seat(seat, referee))
        case commands.Undo():
            referee.undo()
        case commands.Redo():
            referee.redo()
        case commands.Correct() | commands.Insert() | commands.Strike():
            _edit_log(command, referee)
        case commands.EndOfSource():
            referee.source_ended()
        case _:
            raise CompanionError(f"That cannot be done in {referee.state.title}.")


def _edit_log(command: commands.Correct | commands.Insert | commands.Strike, referee: Referee[Any]) -> None:
    match, index = referee.match, command.index
    if isinstance(command, commands.Strike):
        match.strike(index)
    elif isinstance(command, commands.Insert):
        match.insert(index, read_by_seat(match, command.move))
    else:
        at = match.moves[index].at if 0 <= index < len(match.moves) else None
        match.correct(index, read_by_seat(match, command.move), at=at)
    referee.log_changed()


def _card(card_id: str, referee: Referee[Any]) -> Card:
    card = next((card for card in playable(referee) if card.id == card_id), None)
    if card is None:
        raise CompanionError(f"The deck has no card {card_id[:40]!r}.")
    return card


def _seat(seat: int, referee: Referee[Any]) -> int:
    if not 0 <= seat < len(referee.players):
        raise CompanionError("Nobody is playing in that seat.")
    return seat
