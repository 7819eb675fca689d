"""The draw and pass cards that players show in Leonardo's Game."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.core.cards import DRAW, PASS
from companion.games.leonardo.rules import Leonardo
from companion.refereeing.evidence import CLEAR_LEAD, SLIGHT
from companion.refereeing.piles.clues import CERTAIN, Clue
from companion.refereeing.watch import Watch
from companion.tracking.geometry import Spot
from companion.tracking.landings import Track
from companion.tracking.scales import CARRIED, GLANCE, OVERLAPS


@dataclass
class _Signal:
    """Where and for how long a draw or pass card has been in view."""

    spot: Spot
    since: float
    until: float
    is_taken: bool = False


class Signals:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._signals: dict[Track, _Signal] = {}
        self._first: list[_Signal] = []
        """Those from before the first turn that was seen. One that stays shows where such cards lie ready."""

    def shown(self, state: Leonardo) -> Iterator[Clue]:
        """The draw and pass cards that are newly being shown."""
        watch = self._watch
        tracks = [track for track in watch.tracker.tracks if track.card in (DRAW, PASS)]
        self._signals = {track: signal for track, signal in self._signals.items() if track in tracks}
        for track in (track for track in tracks if track.visible):
            signal = self._signals.get(track)
            was_covered = signal and track.landing and track.lying and track.landing.time < track.in_view_since
            was_away = signal and track.in_view_since > signal.since and not was_covered
            if signal is None or was_away or signal.spot.distance(track.spot) > OVERLAPS:
                signal = self._signals[track] = _Signal(track.spot, watch.now, watch.now)
            signal.until = watch.now
            if signal.is_taken or not watch.has_passed(signal.since + GLANCE):  # It may be held, so it need not land.
                continue
            signal.is_taken, was_there = True, watch.tracker.is_first_look(signal.since)
            ready = [first.spot for first in self._first if first.until > first.since + CARRIED]
            self._first += [signal] if state.to_match is None or was_there else []
            if state.to_match and all(track.spot.distance(spot) > OVERLAPS for spot in ready):
                side = track.landing.side if track.landing and track.lying else None
                shown = CLEAR_LEAD - SLIGHT if was_there else CERTAIN  # It may only lie ready, which is a question.
                seats = {seat: shown + odds for seat, odds in enumerate(watch.seats.odds(track.spot, side))}
                yield Clue(signal.since, track.card, seats=seats)
