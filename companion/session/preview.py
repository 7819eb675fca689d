"""A session that only watches, for aiming the camera and for teaching cards."""

from collections.abc import Sequence

from companion.core.cards import SEAT_CARDS, Deck
from companion.core.prompts import Mode
from companion.refereeing.handling import handling_of
from companion.refereeing.seats import Seats
from companion.session.base import Session
from companion.session.snapshot import Snapshot
from companion.sightings import Quad, View
from companion.tracking.tracker import Tracker

_PICTURES_A_SECOND = 4


class PreviewSession(Session):
    def __init__(self, deck: Deck | None = None, mode: Mode = "table", players: Sequence[str] = ()) -> None:
        """Without a deck, listeners get pictures and nothing is read."""
        super().__init__(deck, _PICTURES_A_SECOND, handheld=mode == "show")
        self._mode, self._players = mode, tuple(players)
        self._tracker = Tracker(handling_of)
        self._seats = Seats(self._tracker, len(SEAT_CARDS))
        self.snapshot = self._stamped(self._describe())

    def name_players(self, players: Sequence[str]) -> None:
        with self._step():
            self._players = tuple(players)

    def claims(self) -> dict[int, Quad]:
        """Where each player has laid a card in place of a seat card."""
        with self._lock:
            return {seat: place for seat, place in self._seats.claimed.items() if seat < len(self._players)}

    def _see(self, view: View) -> None:
        self._seats.update(self._tracker.update(view))

    def _claimed_seats(self) -> frozenset[int]:
        return frozenset(self.claims())

    def _describe(self) -> Snapshot:
        return Snapshot("preview", "Setting up", mode=self._mode, players=self._players[: len(SEAT_CARDS)])
