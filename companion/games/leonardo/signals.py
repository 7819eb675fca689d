"""The draw and pass cards that players show in Leonardo's Game."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.core.cards import DRAW, PASS
from companion.games.leonardo.clues import Clue
from companion.games.leonardo.rules import Leonardo
from companion.refereeing.seats import Seats
from companion.tracking.geometry import Spot
from companion.tracking.landings import Track
from companion.tracking.scales import GLANCE, OVERLAPS
from companion.tracking.tracker import Tracker


class _Signal(NamedTuple):
    """Where and since when a draw or pass card has been in view."""

    spot: Spot
    since: float
    is_taken: bool


class Signals:
    def __init__(self, tracker: Tracker, seats: Seats) -> None:
        self._tracker, self._seats = tracker, seats
        self._signals: dict[Track, _Signal] = {}
        self._idle: list[Spot] = []
        """Where such cards lie when they are not being shown."""

    def shown(self, state: Leonardo, now: float) -> Iterator[Clue]:
        """The draw and pass cards that are newly being shown."""
        tracks = [track for track in self._tracker.tracks if track.card in (DRAW, PASS)]
        self._signals = {track: signal for track, signal in self._signals.items() if track in tracks}
        for track in tracks:
            if not (track.visible and track.card):
                continue
            signal = self._signals.get(track)
            was_covered = signal and track.landing and track.lying and track.landing.time < track.in_view_since
            was_away = signal and track.in_view_since > signal.since and not was_covered
            if signal is None or was_away or signal.spot.distance(track.spot) > OVERLAPS:
                signal = self._signals[track] = _Signal(track.spot, track.last_seen, is_taken=False)
            if signal.is_taken or now < signal.since + GLANCE:  # It may be held there, so it need not land.
                continue
            self._signals[track] = signal._replace(is_taken=True)
            if state.to_match is None or self._tracker.is_first_look(signal.since):
                self._idle.append(track.spot)
            elif all(track.spot.distance(idle) > OVERLAPS for idle in self._idle):
                side = track.landing.side if track.landing and track.lying else None
                yield Clue(signal.since, track.card, seats=dict(enumerate(self._seats.odds(track.spot, side))))
