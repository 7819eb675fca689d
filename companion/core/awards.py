"""The prize-giving: the players in rank order, each with an award that is true of what the log holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, permutations
from typing import Any, NamedTuple

from companion.core.game import leaders
from companion.core.match import Match

_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")


@dataclass(frozen=True)
class Award:
    """One player's place in the game, and what she is praised for."""

    seat: int
    player: str
    rank: int
    """1 is first."""
    score: str
    """In words: "5 ribbons"."""
    title: str
    reason: str
    """A whole sentence: "Rocket scored 11 in Splash Derby, the top score of the game." """

    @property
    def place(self) -> str:
        return _ORDINALS[self.rank - 1]


class Feat(NamedTuple):
    """Something that a player did, for which she could get an award."""

    seat: int
    title: str
    reason: str


class Best(NamedTuple):
    """The best that a player did of one kind in one game, which may stand as a record in the trophy room."""

    seat: int
    title: str
    """Names the record, in the history too: "Highest score"."""
    value: int
    """The greater is the better. 0 is no record."""
    words: str
    """The value with its unit: "14 points with Rocket"."""


def verdict_note(match: Match[Any]) -> str:
    """Why the places do not simply follow from the scores, if they do not."""
    state, winners = match.state, match.winners
    if not winners:
        return ""
    points, score = state.points(), state.scores()[winners[0]]
    level = [seat for seat, own in enumerate(points) if own == points[winners[0]]]
    if len(level) == 1:
        return ""
    outcome = "so they share the win" if len(level) == len(winners) else f"and {state.names(winners)} won the playoff"
    return f"{state.names(level)} were level with {score}, {outcome}."


def share_out_awards(match: Match[Any], feats: Iterable[Feat]) -> list[Award]:
    """One for each player, best first. A game that ranks nobody has none."""
    state, ranks = match.state, match.state.ranks(match.winners)
    if not ranks:
        return []
    took_part = [Feat(seat, "Good sport", f"{player} joined in the game.") for seat, player in enumerate(state.players)]
    given = [
        Award(seat, state.players[seat], ranks[seat], state.scores()[seat], title, reason)
        for seat, title, reason in _share_out([*feats, *took_part], len(state.players))
    ]
    return sorted(given, key=lambda award: (award.rank, award.seat))


def _share_out(feats: Sequence[Feat], players: int) -> list[Feat]:
    """One feat each, with as many different titles as can be. `feats` come finest first.

    The players take turns to pick their finest feat whose title is still free, and the best order of picking wins.
    """
    own = [[feat for feat in feats if feat.seat == seat] for seat in range(players)]
    dullness = {title: place for place, title in enumerate(dict.fromkeys(feat.title for feat in feats))}

    def picked(order: Sequence[int]) -> list[Feat]:
        taken: list[Feat] = []
        for seat in order:
            titles = {feat.title for feat in taken}
            taken.append(next((feat for feat in own[seat] if feat.title not in titles), own[seat][0]))
        return taken

    return min(
        map(picked, permutations(range(players))),
        key=lambda taken: (-len({feat.title for feat in taken}), sum(dullness[feat.title] for feat in taken)),
    )


def most(counts: Sequence[int], at_least: int) -> list[tuple[int, int]]:
    """Each seat that nobody outdoes, with its count, if that is worth a mention."""
    return [(seat, counts[seat]) for seat in leaders(counts) if counts[seat] >= at_least]


def longest_run(happened: Sequence[bool]) -> int:
    return max((len(list(run)) for did, run in groupby(happened) if did), default=0)
