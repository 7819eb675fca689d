"""Moves as JSON with the seats "1", "2"… for the players, so that a trace can be replayed under other names."""

from collections.abc import Iterable, Sequence
from typing import Any

from companion.core.fields import Fields, Json
from companion.core.game import Game
from companion.core.logs import read_match, write_draft, write_line
from companion.core.match import AnyMatch


def write_by_seat(match: AnyMatch, move: Any) -> Json:
    return match.state.write_move(move, _seats(match.state))


def read_by_seat(match: AnyMatch, written: Json) -> Any:
    return match.state.read_move(Fields(written, match.deck, _seats(match.state)))


def write_head(match: AnyMatch) -> Json:
    return match.state.head(_seats(match.state))


def read_head(head: Json, players: Sequence[str]) -> Json:
    """With the players' names in place of their seats again."""
    return {key: {players[int(seat) - 1]: value for seat, value in by_seat.items()} for key, by_seat in head.items()}


def write_progress(match: AnyMatch) -> Json:
    """How far a game has got."""
    seats = _seats(match.state)
    return {"log": [write_line(line, match.state, seats) for line in match.log], "draft": write_draft(match, seats)}


def with_progress(start: AnyMatch, log: Iterable[Json], draft: Json) -> AnyMatch:
    """A match that has not begun, brought as far as `write_progress` says."""
    fields = Fields({}, start.deck, _seats(start.state))
    return read_match(start.state, fields, log, draft)


def _seats(state: Game[Any]) -> tuple[str, ...]:
    return tuple(str(seat + 1) for seat in range(len(state.players)))
