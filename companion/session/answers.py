"""An answer in a trace names its question and its choice, since a later referee may number both differently."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from companion.core.cards import Card
from companion.errors import CompanionError
from companion.refereeing.referee import Referee
from companion.session.commands import Answer

_ASKED_BY_THE_RULES = "DealersChoice", "DeadHeat", "WhoTapped"


def named(answer: Answer, referee: Referee[Any]) -> Answer:
    """With the meaning that it has now. One that fits no question is left for the referee to refuse."""
    asked, players = referee.question, referee.players
    if not (asked and asked.id == answer.question and 1 <= answer.number <= len(asked.answers)):
        return answer
    return Answer(
        asked.id, answer.number, _name(asked.topic, players), _name(asked.answers[answer.number - 1], players)
    )


def renumbered(traced: Answer, referee: Referee[Any], *, has_differed: bool) -> Answer:
    """For the open question, if that is the one which it answered. `has_differed` if a key has been skipped before."""
    if asked := referee.question:
        choices = [_name(choice, referee.players) for choice in asked.answers]
        if traced.about == _name(asked.topic, referee.players) and traced.chosen in choices:
            return Answer(asked.id, choices.index(traced.chosen) + 1)
        if not traced.about and _fits_by_number(traced, referee, has_differed=has_differed):
            return Answer(asked.id, traced.number)
    raise CompanionError("Its question is not being asked.")


def _fits_by_number(traced: Answer, referee: Referee[Any], *, has_differed: bool) -> bool:
    """Release b35b53f wrote only numbers, and had other doubts about a table. So no doubt of ours takes its answers."""
    assert referee.question
    kind, has_same_id = type(referee.question.topic).__name__, referee.question.id == traced.question
    if referee.mode != "table" or kind == "NoMatch":
        return has_same_id
    if kind == "RibbonOffer":
        return has_same_id and all(line.origin == "keys" for line in referee.match.moves)
    # After a skipped draw, the last card is asked about too soon.
    return kind in _ASKED_BY_THE_RULES or (kind == "LastCard" and not has_differed)


def _name(value: object, players: Sequence[str]) -> str:
    """The same whatever the players are called. It holds the names of the topics' classes, so those must stay."""
    if isinstance(value, Card):
        return value.id
    if isinstance(value, tuple):
        return f"({' '.join(_name(part, players) for part in value)})"
    if is_dataclass(value):
        parts = (getattr(value, field.name) for field in fields(value) if field.compare)
        # A flag says only how the question is put.
        return type(value).__name__ + _name(tuple(part for part in parts if not isinstance(part, bool)), players)
    return f"#{players.index(value) + 1}" if type(value) is str and value in players else str(value)
