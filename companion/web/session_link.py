"""What the pages know of the session that is being played, and their way to send it commands."""

import hashlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass, replace
from typing import NamedTuple

from companion.core.board import ShownCard
from companion.core.cards import Card, Deck
from companion.errors import CompanionError
from companion.session.aim import Aim
from companion.session.base import Session, Update
from companion.session.commands import Answer, GiveRibbon, NextPile, NoCard, OfferCards, Reveal, SaveCount, Undo
from companion.session.count_session import CountSession
from companion.session.snapshot import Snapshot
from companion.web.broadcast import Broadcast

RemoteCommand = Answer | GiveRibbon | Reveal | Undo | OfferCards | NoCard | NextPile | SaveCount

_REACTION_SECONDS = 0.7
"""Nobody has taken in a state that is newer than this. The two taps of a double tap come closer together."""
_STATES_REMEMBERED = 50
_LEFT = "Play has stopped. It goes on when the game is resumed on the laptop."


class _Shown(NamedTuple):
    at: float
    snapshot: Snapshot


class SessionLink:
    """It outlives the sessions that it follows: set-up, a game, a rematch, a count."""

    def __init__(self) -> None:
        self._shown: deque[_Shown] = deque(maxlen=_STATES_REMEMBERED)
        self._aim: Aim | None = None
        self.shown_cards: dict[str, Card] = {}
        """By the name of its picture, each card that has been on the scoreboard. No other picture is served."""
        self.broadcast = Broadcast(Snapshot("preview", "Horse Show companion").to_json() | {"pictures": {}})
        self._lock = threading.RLock()
        self._session: Session | None = None
        self._stops: list[Callable[[], object]] = []
        self._watching_aim = False

    def follow(self, session: Session | None) -> None:
        """With no session, the last game stays on the scoreboard, without its questions and marked as stopped."""
        with self._lock:
            last = self._session
            if session is last:
                return
            for stop in self._stops:
                stop()
            self._session, self._stops, self._aim, self._watching_aim = session, [], None, False
            self._shown.clear()
            if session:
                self._remember(session.snapshot)
                self._stops.append(session.subscribe(lambda update: self._hear(session, update)))
            elif last:
                at_rest = replace(last.snapshot, prompt="", question=None, undo="", ribbon_seats=(), coach_line="")
                is_left = at_rest.status != "finished" and at_rest.game != "preview"
                self._show(replace(at_rest, trouble=_LEFT if is_left else ""), last.deck, stopped=is_left)

    @property
    def count(self) -> CountSession | None:
        """The session, if it is one that takes photos of piles."""
        session = self._session
        return session if isinstance(session, CountSession) else None

    def aim(self) -> Aim | None:
        """The newest. The session begins to work it out only when it is first asked for."""
        with self._lock:
            if self._session and not self._watching_aim:
                self._watching_aim = True
                self._stops.append(self._session.watch_aim(lambda aim: setattr(self, "_aim", aim)))
            return self._aim

    def seen_with(self, command: RemoteCommand) -> str | None:
        """The revision for a command that names none: that of a moment ago, or the first to have had its question."""
        with self._lock:
            states = [state for state in self._shown if _could_prompt(state.snapshot, command)]
        taken_in = [state for state in states if state.at <= time.monotonic() - _REACTION_SECONDS]
        return next((state.snapshot.revision for state in (*taken_in[-1:], *states)), None)

    def send(self, command: RemoteCommand, seen: str | None) -> None:
        session = self._session
        if session is None:
            raise CompanionError("No game is being played.", "Start one on the laptop.")
        if isinstance(command, OfferCards) and not self.count:
            raise CompanionError("No pile is being counted.")
        session.send(command, seen)

    def _hear(self, session: Session, update: Update) -> None:
        with self._lock:
            if session is self._session:
                self._remember(update.snapshot)
                self._show(update.snapshot, session.deck)

    def _remember(self, snapshot: Snapshot) -> None:
        """A change that leaves the table as it was, such as switching the coach on, needs no time to be taken in."""
        is_same = self._shown and _table_in(self._shown[-1].snapshot) == _table_in(snapshot)
        self._shown.append(_Shown(self._shown.pop().at if is_same else time.monotonic(), snapshot))

    def _show(self, snapshot: Snapshot, deck: Deck | None, *, stopped: bool = False) -> None:
        pictures = {}
        for shown in _cards_in(snapshot):
            if card := deck and deck.get(shown.id):
                # Another deck's card of the same id gets another name, so that browsers may keep the pictures.
                name = hashlib.sha256(ascii(card).encode()).hexdigest()[:16]
                self.shown_cards[name] = card
                pictures[shown.id] = {"url": f"cards/{name}.jpg", "taught": bool(card.image)}
        self.broadcast.publish(snapshot.to_json() | {"pictures": pictures, "stopped": stopped})


def _table_in(snapshot: Snapshot) -> object:
    return snapshot.moves, snapshot.details, snapshot.question, snapshot.undo


def _could_prompt(snapshot: Snapshot, command: RemoteCommand) -> bool:
    return not isinstance(command, Answer) or bool(snapshot.question and snapshot.question.id == command.question)


def _cards_in(part: object) -> Iterator[ShownCard]:
    if isinstance(part, ShownCard):
        yield part
    elif isinstance(part, tuple) or is_dataclass(part):
        for inner in part if isinstance(part, tuple) else vars(part).values():
            yield from _cards_in(inner)
