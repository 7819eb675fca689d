"""All that a referee starts from, which a trace's header must hold for the replay to be the same game."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from companion.core.cards import Deck
from companion.core.fields import Json
from companion.core.game import Game
from companion.core.match import AnyMatch
from companion.core.prompts import Mode
from companion.core.records import new_match, write_record
from companion.errors import CompanionError
from companion.games.registry import DEFINITIONS
from companion.refereeing.referee import Referee
from companion.session.recorder import portable
from companion.session.seat_moves import read_head, with_progress, write_head, write_progress
from companion.session.trace_file import TraceFile
from companion.sightings import Quad


@dataclass(frozen=True)
class Opening:
    mode: Mode
    attended: bool = True
    """Whether anybody is there to answer questions."""
    claims: Mapping[int, Quad] = field(default_factory=dict)
    """The seats that were marked with any card before the game began."""
    rematch: bool = False
    """Whether the cards that lie there at first are the last game's."""
    seed: int = field(default_factory=lambda: random.getrandbits(32))

    def referee(self, match: AnyMatch) -> Referee[Any]:
        referee = DEFINITIONS[match.state.key].referee(self.mode)(
            match, self.mode, random.Random(self.seed), attended=self.attended
        )
        for seat, place in self.claims.items():
            if 0 <= seat < len(match.players):
                referee.watch.seats.claim(seat, place)
        if self.rematch:
            referee.watch.first_view_is_old = True
        return referee

    def header(self, match: AnyMatch) -> Json:
        game = {"game": match.state.key, "players": match.players, "head": write_head(match)}
        return game | write_progress(match) | vars(self) | {"deck": portable(match.deck)}

    @classmethod
    def of_trace(cls, trace: TraceFile, mode: Mode | None) -> "Opening":
        """A `mode` that is given has the last word."""
        header = trace.header
        return cls(mode or header.mode, header.attended, header.claims, header.rematch, header.seed)


def match_of_trace(trace: TraceFile, game: type[Game[Any]], players: Sequence[str], deck: Deck) -> AnyMatch:
    """The game as it stood when the trace began. `players` may be empty, or give its players other names."""
    names = _with_rider(players, trace) or trace.players()
    with trace.explained():
        start = new_match(game, names, deck, read_head(trace.header.head, names))
        return with_progress(start, trace.header.log, trace.header.draft)


def _with_rider(players: Sequence[str], trace: TraceFile) -> Sequence[str]:
    """The computer rider need not be named."""
    traced = trace.players()
    is_short = players and "rider" in trace.header.head and len(players) == len(traced) - 1
    return [*players, traced[-1]] if is_short else players


def check_trace_fits(trace: TraceFile, game: str, players: Sequence[str]) -> None:
    traced_game, traced_players = trace.header.game or game, trace.header.players
    if traced_game != game:
        replays = {"count": "count"} | {key: f"play {key}" for key in DEFINITIONS}
        command = replays.get(traced_game, "play")
        raise CompanionError(f"{trace.name} is not a trace of {game}.", f"Replay it with `companion {command}`.")
    if players and traced_players and len(_with_rider(players, trace)) != len(traced_players):
        raise CompanionError(
            f"{trace.name} is a trace of {len(traced_players)} players, not {len(players)}.",
            "Leave out --players to use the names that it holds.",
        )


def check_trace_carries_on(trace: TraceFile, match: AnyMatch) -> None:
    """A trace that begins earlier than the game stands would make the same moves twice."""
    check_trace_fits(trace, match.state.key, match.players)
    if write_record(match_of_trace(trace, type(match.state), match.players, match.deck)) != write_record(match):
        raise CompanionError(
            f"{trace.name} does not begin where this game stopped.",
            f"Replay it as a game of its own, with `companion play {match.state.key}`.",
        )
    trace.check(match.deck)
