"""One game in progress: its move log, which is the only history there is, and all that is in doubt."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from companion.core.cards import Deck
from companion.core.fragments import Fragment
from companion.core.game import Game, IllegalMove, Status

State = TypeVar("State", bound=Game[Any])
Action = Literal["play", "correct", "insert", "strike", "undo", "redo", "miss", "dismiss"]
Origin = Literal["camera", "keys", "record", "inferred", "guess"]
"""An "inferred" move follows from others by a ruling, as a skipped player's draw does. A "guess" awaits an answer."""


@dataclass(frozen=True)
class LogEntry:
    """One line of the log. Lines are only ever added: an undo is a line too."""

    action: Action
    move: Any = None
    """For a "miss", which opens a gap, it is the fragment that was seen."""
    index: int = 0
    """Of the move that is corrected, struck, inserted or missed."""
    origin: Origin = "keys"
    at: float | None = None
    """The second of the source at which it was announced."""
    gap: int | None = None
    """The id of the gap that this line opens, fills or dismisses."""

    @property
    def can_be_undone(self) -> bool:
        """An undo passes over what the referee has only noted for itself."""
        return self.action not in ("miss", "dismiss") or self.origin == "keys"


@dataclass(frozen=True)
class Gap:
    """A move that play has gone past, of which too little was seen for a guess. It may not have been played at all."""

    id: int
    index: int
    """Of the move that comes after it."""
    seen: Fragment


class PilePlace(NamedTuple):
    """Where a pile lies in the picture, so that it can be told from a stack or a hand when the game is resumed."""

    at: tuple[int, int]
    seat_at: tuple[int, int]
    """Where its owner's seat card lies, which shows whether the camera has been moved since."""
    owner: int
    is_shared: bool
    copy: int
    """Which printed twin is on top; 0 if that is not known, and -1 once the pile has been gathered up."""


@dataclass(frozen=True)
class Draft:
    """What the referee holds that is not in the log yet. It is stored with the game, so that quitting loses nothing."""

    cards: Fragment = ()
    questioned: tuple[LogEntry, ...] = ()
    """The moves that the answer to an open question may change."""
    piles: tuple[PilePlace, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.cards or self.questioned)


@dataclass(frozen=True)
class Doubt:
    """A guess or a gap, in words."""

    index: int
    is_gap: bool
    text: str


@dataclass(frozen=True)
class Fault:
    """A move that a correction has made illegal. It and those after it are kept, and count again once it is mended."""

    index: int
    error: IllegalMove


class Match(Generic[State]):
    def __init__(self, start: State, deck: Deck, log: Iterable[LogEntry] = ()) -> None:
        self.deck = deck
        self.log = list(log)
        self.moves: list[LogEntry] = []
        """The lines that stand, in the order of play."""
        self.states = [start]
        """The start, and the state after each move up to any fault."""
        self._gaps: list[Gap] = []
        self.draft = Draft()
        self.fault: Fault | None = None
        self._replay()

    def copy(self) -> "Match[State]":
        match = Match(self.states[0], self.deck, self.log)
        match.draft = self.draft
        return match

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def players(self) -> tuple[str, ...]:
        return self.state.players

    @property
    def every_card(self) -> Deck:
        """The deck, with any cards that the computer plays."""
        return replace(self.deck, cards=(*self.deck, *self.state.computers_cards))

    @property
    def status(self) -> Status:
        """A game is not finished while a doubt could change its winner."""
        if self.fault or (self.state.status == "finished" and not self._is_decided()):
            return "playing"
        return self.state.status

    @property
    def winners(self) -> tuple[int, ...]:
        return self.state.winners if self.status == "finished" else ()

    def ending(self) -> str:
        """Who has won, in words; empty until that is certain."""
        return self.state.ending() if self.winners else ""

    @property
    def gaps(self) -> list[Gap]:
        """Those that are open, in the order of play. One that play has been undone past waits until it is reached."""
        return [gap for gap in self._gaps if gap.index <= len(self.moves)]

    @property
    def questioned(self) -> list[int]:
        """The indexes of the draft's questioned moves that still stand."""
        lines = set(map(id, self.draft.questioned))
        return [index for index, line in enumerate(self.moves) if id(line) in lines] if lines else []

    @property
    def guesses(self) -> list[int]:
        """The indexes of the moves that are not certain."""
        guessed = (index for index, line in enumerate(self.moves) if line.origin == "guess")
        return [index for index in sorted({*guessed, *self.questioned}) if index + 1 < len(self.states)]

    @property
    def doubts(self) -> list[Doubt]:
        """In the order of play."""
        gaps = [Doubt(gap.index, True, self.states[self._before(gap)].gap_in_words(gap.seen)) for gap in self.gaps]
        guesses = [Doubt(index, False, self.story(index)[0]) for index in self.guesses]
        return sorted([*gaps, *guesses], key=lambda doubt: doubt.index)

    def story(self, index: int) -> list[str]:
        """One move in words: a headline, then any details."""
        state = self.states[index + 1]
        headline, *details = state.story()
        return [state.guess_in_words(index + 1) if index in self.guesses else headline, *details]

    def play(self, move: Any, origin: Origin = "keys", at: float | None = None) -> None:
        if self.fault:
            raise IllegalMove(self.fault_in_words, "Correct it first.")
        self.states.append(self.state.apply(move))
        line = LogEntry("play", move, len(self.moves), origin, at)
        self.moves.append(line)
        self.log.append(line)

    def correct(self, index: int, move: Any, origin: Origin = "keys", at: float | None = None) -> None:
        self._edit(LogEntry("correct", move, index, origin, at))

    def insert(self, index: int, move: Any) -> None:
        self._edit(LogEntry("insert", move, index))

    def strike(self, index: int) -> None:
        self._edit(LogEntry("strike", index=index))

    def miss(self, seen: Fragment, index: int | None = None) -> None:
        """Open a gap before this move, or else after the last."""
        self._add(LogEntry("miss", seen, len(self.moves) if index is None else index, "camera", gap=len(self.log)))

    def fill(self, gap: Gap, move: Any, origin: Origin = "keys") -> None:
        self._edit(LogEntry("insert", move, gap.index, origin, gap=gap.id))

    def dismiss(self, gap: Gap, origin: Origin = "keys") -> None:
        """Nothing was played there."""
        self._add(LogEntry("dismiss", index=gap.index, origin=origin, gap=gap.id))

    def undo(self) -> None:
        if self.to_undo:
            self._add(LogEntry("undo"))

    def redo(self) -> None:
        if self.to_redo:
            self._add(LogEntry("redo"))

    @property
    def to_undo(self) -> LogEntry | None:
        return next((line for line in reversed(self._done_and_undone()[0]) if line.can_be_undone), None)

    @property
    def to_redo(self) -> LogEntry | None:
        undone = self._done_and_undone()[1]
        return undone[-1][1] if undone else None

    @property
    def fault_in_words(self) -> str:
        if not self.fault:
            return ""
        return (
            f"{self.state.move_word.capitalize()} {self.fault.index + 1} is no longer legal: {self.fault.error.cause}"
        )

    def _is_decided(self) -> bool:
        guesses = {index: self.moves[index].move for index in self.guesses}
        gaps = [(gap.index, gap.seen) for gap in self.gaps]
        return not (guesses or gaps) or self.state.is_decided(guesses, gaps, self.deck)

    def _before(self, gap: Gap) -> int:
        return min(gap.index, len(self.states) - 1)

    def _edit(self, line: LogEntry) -> None:
        if not 0 <= line.index < len(self.moves) + (line.action == "insert"):
            raise IllegalMove(f"There is no {self.state.move_word} {line.index + 1}.", "Choose one that was played.")
        if line.move is not None and line.index < len(self.states):
            self.states[line.index].apply(line.move)
        self._add(line)

    def _add(self, line: LogEntry) -> None:
        self.log.append(line)
        self._replay()

    def _done_and_undone(self) -> tuple[list[LogEntry], list[tuple[int, LogEntry]]]:
        """Each undone line comes with the place among the done ones to which a redo returns it."""
        done: list[LogEntry] = []
        undone: list[tuple[int, LogEntry]] = []
        for line in self.log:
            if line.action == "undo":
                place = max(place for place, earlier in enumerate(done) if earlier.can_be_undone)
                undone.append((place, done.pop(place)))
            elif line.action == "redo":
                done.insert(*undone.pop())
            else:
                done.append(line)
                undone = [] if line.can_be_undone else undone
        return done, undone

    def _replay(self) -> None:
        self.moves, self._gaps = [], []
        for line in self._done_and_undone()[0]:
            if line.action not in ("miss", "dismiss"):
                replaced = line.action in ("correct", "strike")
                self.moves[line.index : line.index + replaced] = [] if line.action == "strike" else [line]
            self._gaps = _gaps_after(line, self._gaps)
        self.states, self.fault = self.states[:1], None
        for index, line in enumerate(self.moves):
            try:
                self.states.append(self.state.apply(line.move))
            except IllegalMove as error:
                self.fault = Fault(index, error)
                break


def _gaps_after(line: LogEntry, gaps: list[Gap]) -> list[Gap]:
    """A gap keeps its place between the same two moves."""
    if line.action == "miss":
        assert line.gap is not None
        return sorted([*gaps, Gap(line.gap, line.index, line.move)], key=lambda gap: gap.index)
    shift, first = {"insert": (1, line.index), "strike": (-1, line.index + 1)}.get(line.action, (0, 0))
    return [replace(gap, index=gap.index + shift) if gap.index >= first else gap for gap in gaps if gap.id != line.gap]


AnyMatch = Match[Game[Any]]
