"""A beam search for the likeliest readings of the game, run again from any clue that comes or changes."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.core.cards import SymbolCard
from companion.games.leonardo.clues import Clue
from companion.games.leonardo.reading import Reading
from companion.games.leonardo.weighing import HOPELESS, Weighing
from companion.refereeing.evidence import CLEAR_LEAD

_BEAM_WIDTH = 12


class Doubt(NamedTuple):
    clue: Clue
    seats: list[int | None]
    """Whose move it is in each of the best readings, the likeliest first. None is nobody's."""


class Readings:
    def __init__(self, start: Reading, weighing: Weighing) -> None:
        self._weighing = weighing
        self._evidence: list[tuple[object, ...]] = []
        self._beams: list[list[Reading]] = [[start]]
        """The readings that are kept at the start and after each clue, the best first."""

    @property
    def best(self) -> Reading:
        return self._beams[-1][0]

    def update(self, clues: Sequence[Clue]) -> None:
        evidence = [clue.evidence for clue in clues]
        same = 0
        while same < min(len(evidence), len(self._evidence)) and evidence[same] == self._evidence[same]:
            same += 1
        self._evidence = evidence
        del self._beams[same + 1 :]
        for clue in clues[same:]:
            readings = [after for before in self._beams[-1] for after in self._weighing.carry_on(before, clue)]
            readings.sort(key=lambda reading: -reading.score)
            floor = readings[0].score + HOPELESS
            self._beams.append([reading for reading in readings[:_BEAM_WIDTH] if reading.score > floor])

    def doubtful_moves(self) -> set[int]:
        """The indexes of the best reading's moves that rest on an unread card, or on the one that is in doubt."""
        doubt, reading = self.doubt(), self.best
        unread, since_doubt = set(), []
        while doubt and reading.before:
            clue, index = reading.plays[-1].clue, len(reading.moves) - 1
            if clue.card is None:
                unread.add(index)
            if clue.subject is doubt.clue.subject or clue.time > doubt.clue.time:
                since_doubt.append(index)
            reading = reading.before
        return unread | set(since_doubt[-1:])

    def doubt(self) -> Doubt | None:
        """The first card that could not be read, or else the first on which the best readings disagree."""
        best, *others = self._beams[-1]
        if unread := _unread(best):
            return Doubt(unread, [])
        close = (other for other in others if other.score > best.score - CLEAR_LEAD and not _unread(other))
        different = (other for other in close if _outcome(other) != _outcome(best))
        rivals = [other for other in different if not any(pile.is_unproven for pile in other.piles)]
        owners = [{clue.subject: seat for clue, seat in reading.plays} for reading in (best, *rivals)]
        cards = (clue for rival in rivals for clue, _ in best.plays + rival.plays if isinstance(clue.card, SymbolCard))
        for clue in sorted(cards, key=lambda clue: clue.time):
            if len(seats := [*{owner.get(clue.subject): 0 for owner in owners}]) > 1:
                return Doubt(clue, seats)
        return None


def _unread(reading: Reading) -> Clue | None:
    return next((clue for clue, _ in reading.plays if clue.card is None), None)


def _outcome(reading: Reading) -> object:
    return [move.step for move in reading.moves], reading.last_card and reading.last_card.seat
