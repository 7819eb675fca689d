"""What the pages know of the session that is being played."""

import threading
from collections.abc import Callable
from dataclasses import replace

from companion.core.cards import Card, Deck
from companion.session.aim import Aim
from companion.session.base import Session, Update
from companion.session.snapshot import Snapshot
from companion.web import pictures
from companion.web.broadcast import Broadcast
from companion.web.diagnosis import without_streams

_LEFT = "Play has stopped. It goes on when the game is resumed."


class SessionLink:
    """It outlives the sessions that it follows: set-up, a game, a rematch, a count."""

    def __init__(self, on_change: Callable[[Session | None], object]) -> None:
        self._on_change = on_change
        self._aim: Aim | None = None
        self.shown_cards: dict[str, Card] = {}
        """By the name of its picture, each card that has been on the scoreboard. No other picture is served."""
        self.state = Snapshot("preview", "Horse Show companion").to_json() | {"pictures": {}, "idle": True}
        self.broadcast = Broadcast(self.state)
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
            if session:
                self._stops.append(session.subscribe(lambda update: self._hear(session, update)))
            elif last:
                at_rest = replace(last.snapshot, prompt="", question=None, undo="", ribbon_seats=(), coach_line="")
                is_left = at_rest.status != "finished" and at_rest.game != "preview"
                self._show(replace(at_rest, trouble=_LEFT if is_left else ""), last.deck, stopped=is_left)

    def aim(self) -> Aim | None:
        """The newest. The session begins to work it out only when it is first asked for."""
        with self._lock:
            if self._session and not self._watching_aim:
                self._watching_aim = True
                self._stops.append(self._session.watch_aim(lambda aim: setattr(self, "_aim", aim)))
            return self._aim

    def _hear(self, session: Session, update: Update) -> None:
        with self._lock:
            if session is self._session:
                self._show(update.snapshot, session.deck)

    def _show(self, snapshot: Snapshot, deck: Deck | None, *, stopped: bool = False) -> None:
        links = {}
        for shown in snapshot.cards():
            if card := deck and deck.get(shown.id):
                self.shown_cards[pictures.name_of(card)] = card
                links[shown.id] = pictures.link_to(card)
        snapshot = replace(snapshot, source=without_streams(snapshot.source), trouble=without_streams(snapshot.trouble))
        self.state = snapshot.to_json() | {"pictures": links, "stopped": stopped, "idle": self._session is None}
        self.broadcast.publish(self.state)
        self._on_change(self._session)
