"""Reads an event from cards that are held up to the camera, one player after another."""

import math
from dataclasses import dataclass
from itertools import pairwise

from companion.core.cards import PASS, Assist, Card
from companion.core.fragments import LaidCard
from companion.games.horse_show.assessment import Assessment, Doubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.rules import HorseShow
from companion.refereeing.evidence import CLEAR_LEAD, SLIGHT, STRONG
from companion.tracking.landings import Track
from companion.tracking.scales import GLANCE, LAST_ASSIST

_NEARER = 2.5
"""Log-odds that an assist goes with the later of two horses, for each factor of e by which it was nearer in time."""


@dataclass
class _Showing:
    card: Card
    start: float
    end: float
    track: Track | None
    """None if it was typed."""
    last_raised: float


class ShownCards:
    def __init__(self) -> None:
        self._showings: list[_Showing] = []
        self._habit = 0
        """1 if the last assist whose horse was plain came before it, and -1 if it came after."""
        self.on_stage: int | None = None
        """The player whose horse was shown last, and who may have assists to come."""

    def clear(self) -> None:
        self._showings, self.on_stage = [], None

    def add(self, card: Card, now: float, track: Track | None) -> None:
        if card == PASS or all(showing.card != card for showing in self._showings):
            self._showings.append(_Showing(card, now, now, track, now))
        elif track and self._showings[-1].card == card:
            self._showings[-1].track, self._showings[-1].last_raised = track, now

    def assess(self, state: HorseShow, form: EntryForm, *, announced: bool) -> Assessment:
        for showing in self._showings:
            if showing.track and showing.track.in_view_since <= showing.last_raised:
                showing.end = min(showing.track.last_seen, showing.last_raised + LAST_ASSIST)
        showings = [showing for showing in self._showings if showing.card not in form.dismissed]
        riders = self._riders(showings, state, form.lineup)
        played = [(seat, showing.card) for seat, showing in riders.items()]
        doubts: list[Doubt] = []
        awaited = Lineup(played=tuple(played)).overlaid(form.lineup).awaited(state.at_table)
        for assist in showings:
            if isinstance(assist.card, Assist) and assist.card not in form.lineup.named:
                seats = self._owners(assist, showings, riders, awaited, state) or self._last_rider(form.lineup)
                played += [(seat, assist.card) for seat in seats[:1]]
                if len(seats) > 1:
                    doubts.append(Doubt(LaidCard("doubted", (assist.card,), tuple(seats))))
        last = max(showings, key=lambda showing: showing.end, default=None)
        self.on_stage = max(riders, key=lambda seat: riders[seat].start, default=None)
        settles_at = -math.inf
        if last and last.track and last.card != PASS and not announced:
            settles_at = last.end + LAST_ASSIST
        return Assessment(Lineup(played=tuple(played)), doubts, settles_at)

    def _riders(self, showings: list[_Showing], state: HorseShow, typed: Lineup) -> dict[int, _Showing]:
        """Each horse or pass is the next player's. A barred horse waits to be allowed or replaced."""
        typed_seats = {card: seat for seat, card in typed.played if not isinstance(card, Assist)}
        awaited, riders = typed.awaited(state.at_table), {}
        for showing in showings:
            if showing.card in typed_seats and not showing.track:
                riders[typed_seats[showing.card]] = showing
            elif awaited and showing.track and not isinstance(showing.card, Assist):
                riders[awaited[0]] = showing
                if showing.card in typed.allowed or not state.violation(showing.card, awaited[0]):
                    awaited.pop(0)
        return riders

    def _owners(
        self,
        assist: _Showing,
        showings: list[_Showing],
        riders: dict[int, _Showing],
        awaited: list[int],
        state: HorseShow,
    ) -> list[int]:
        """The seat of the horse before it or of the horse after it; both, likelier first, if it is not plain."""
        horses = sorted((seat for seat in riders if riders[seat].card != PASS), key=lambda seat: riders[seat].start)
        before = next((seat for seat in reversed(horses) if riders[seat].start <= assist.start), None)
        after = next((seat for seat in horses if riders[seat].start > assist.start), None)
        if before is None or (after is None and not awaited):
            self._habit = 1 if before is None else -1 if riders[before].start < assist.start else self._habit
            return [seat for seat in (after, before, *awaited) if seat is not None][:1]
        since = _longest_gap([shown for shown in showings if riders[before].start <= shown.start <= assist.start])
        odds = 1.0 if since > LAST_ASSIST else -1.0  # Whether the next player had been called yet.
        if after is not None:
            until = _longest_gap([shown for shown in showings if assist.start <= shown.start <= riders[after].start])
            odds += _NEARER * math.log((since + GLANCE) / (until + GLANCE))
        following = awaited[0] if after is None else after
        odds += CLEAR_LEAD * self._habit if since > 0 else 0
        odds += STRONG if state.violation(assist.card, before) else 0
        odds -= STRONG if state.violation(assist.card, following) else 0
        seats = [following, before] if odds > 0 else [before, following]
        return seats if after is not None and abs(odds) < SLIGHT else seats[:1]

    def _last_rider(self, typed: Lineup) -> list[int]:
        return [entry.seat for entry in typed.entries()][-1:]


def _longest_gap(showings: list[_Showing]) -> float:
    """Between any two of these that follow one another. It is 0 for cards that were held up together."""
    return max([0, *(later.start - earlier.end for earlier, later in pairwise(showings))])
