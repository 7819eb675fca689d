"""A game's log and draft as JSON, for the history and for traces."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, get_args

from companion.core.fields import Fields, Json
from companion.core.fragments import read_fragment, write_fragment
from companion.core.game import Game
from companion.core.match import Action, AnyMatch, Draft, LogEntry, Match, Origin, PilePlace

_ACTIONS, _ORIGINS = get_args(Action), get_args(Origin)
_WITHOUT_A_MOVE = ("strike", "undo", "redo", "dismiss")


def write_line(line: LogEntry, game: Game[Any], players: Sequence[str]) -> Json:
    if line.action == "miss":
        return vars(line) | {"move": {"seen": write_fragment(line.move, players)}}
    return vars(line) | {"move": line.move and game.write_move(line.move, players)}


def write_draft(match: AnyMatch, players: Sequence[str]) -> Json:
    draft = match.draft
    written = {"seen": write_fragment(draft.cards, players), "questioned": match.questioned} if draft else {}
    return written | ({"piles": [list(place) for place in draft.piles]} if draft.piles else {})


def read_match(start: Game[Any], fields: Fields, log: Iterable[Json], draft: Json) -> AnyMatch:
    """`fields` has the deck, and the names that the log gives the players. Damage raises ValueError or its like."""
    match = Match(start, fields.deck, [_read_line(line, start, fields) for line in log])
    questioned = tuple(match.moves[index] for index in draft.get("questioned", ()))
    piles = tuple(
        PilePlace(
            (int(x), int(y)), (int(seat_x), int(seat_y)), range(len(fields.players))[owner], bool(is_shared), int(copy)
        )
        for (x, y), (seat_x, seat_y), owner, is_shared, copy in draft.get("piles", ())
    )
    match.draft = Draft(read_fragment(replace(fields, data=draft)), questioned, piles)
    return match


def _read_line(line: Json, game: Game[Any], fields: Fields) -> LogEntry:
    action, written, gap = line["action"], line["move"], line.get("gap")
    is_known = action in _ACTIONS and line["origin"] in _ORIGINS
    if not is_known or (written is None) != (action in _WITHOUT_A_MOVE) or (action == "miss" and gap is None):
        raise ValueError
    read = read_fragment if action == "miss" else game.read_move
    move = None if written is None else read(Fields(written, fields.deck, fields.players))
    return LogEntry(action, move, int(line["index"]), line["origin"], line["at"] and float(line["at"]), gap)
