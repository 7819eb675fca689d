"""One event at the table, from its event card to the next, and how sure it is that each landing is a play in it."""

import math
from collections.abc import Iterable
from enum import Enum, auto

from companion.core.cards import PASS, Assist, Card, ChoiceCard, Event, Horse
from companion.games.horse_show.assessment import Assessment
from companion.games.horse_show.judging import Verdict
from companion.games.horse_show.layout import Layout
from companion.games.horse_show.rules import EVENTS_A_SHOW, HorseShow
from companion.refereeing.evidence import EVEN, SURE
from companion.refereeing.landed import is_flat, of_kind, was_picked_up
from companion.tracking.geometry import ramp
from companion.tracking.landings import CARRIED, ON_TOP, Landing

TOGETHER = 0.7
"""Seconds. Cards that land no longer than this before the event card were laid with it."""
_PICKED_UP = 0.3
"""Seconds for which a card must be away from its place, to have been laid there again."""
_PRESUMED = 0.75
"""The belief in a card that nobody was seen to lay for this event, but that lies where a play would."""

# Card widths, as pairs: from "no evidence of a play" to "full evidence".
_OUT_OF_A_HAND = 0.5, 1.0
"""How far a card from an open hand or a stable has moved. Less is fidgeting."""
_LAID_AGAIN = 0.12, 0.4
"""How far a horse has moved that was left lying where it had been entered."""
_BACK_IN_THE_RING = 3.0, 2.0
"""How far that horse then lies from its old place. Further is putting it away."""
_BACK_IN_ITS_PLACE = 0.9, 0.4
"""How far it lies from there while the rules still bar it, and it is more likely pushed aside than played."""
_CLEAR_OF_KEPT = 0.3, 0.6
_CLEAR_OF_KEPT_UNSEEN = 0.55, 0.9
"""How far a card lies from those that are kept by a seat. One that was not seen to arrive may just be uncovered."""
_CLEAR_OF_RIBBONS = 1.2, 1.8
"""How far a card that has won lies from any ribbon, under which it would be tucked."""
_OFF_HER_PLACE = 1.8, 3.5
"""From no doubt to some: how far a horse lies from where horses have been entered before."""

# Card widths.
AT_HER_PLACE = 0.9
"""A horse this near to where horses have been entered before lies where an entry would."""
_PUSHED = 2.0
"""An event card that moves less than this before the entries are in is being put in its place, and not won."""


class Phase(Enum):
    AWAITED = auto()
    """No event card has been turned up yet."""
    OPEN = auto()
    ANNOUNCED = auto()
    """The result stands, but a late card can amend it."""


class Episode:
    def __init__(self, layout: Layout, lying: Iterable[Landing], began: float) -> None:
        self.phase = Phase.AWAITED
        self.event: Landing | None = None
        """None if the event card was typed, or has not been seen."""
        self.rivals: list[Landing] = []
        """Other unused event cards that were turned up with it."""
        self.began = began
        self.opened = math.inf
        self.landings = list(lying)
        """Everything that has lain on the table during the episode."""
        self.fullest: Assessment | None = None
        """The latest complete reading, less any that differs from it only by cards that have left."""
        self.fixed: Assessment | None = None
        """The reading whose cards count from now on, wherever they go."""
        self.reading: tuple[object, Assessment] | None = None
        """The last reading with what it was made from, for as long as nothing changes on the table."""
        self._layout = layout
        self._previous = {landing: landing.status.previous for landing in self.landings}
        """Where each card lay before. The tracker forgets that once a card has landed again."""
        self._novelties: dict[Landing, float] = {}
        self._was_late = True
        """Whether the event card came after several players' entries. One player's early cards are her open hand."""
        self._kept: list[Landing] = []
        """The stables, open hands and won cards that lay there when the event opened."""

    def open(self, event: Landing | None, time: float) -> None:
        self.phase, self.event, self.opened = Phase.OPEN, event, time
        self.fullest = self.fixed = self.reading = None
        self._novelties, self._was_late = {}, True
        early = (horse for horse in of_kind(Horse, self.landings) if horse.lying and horse.time < time - TOGETHER)
        riders = {self._layout.player_at(horse.spot) for horse in early if self._timing(horse)}
        self._was_late = not event or len(riders) > 1
        lying = filter(is_flat, of_kind(Horse | Assist, self.landings))
        self._kept = [card for card in lying if card not in self._layout.entered and not self._timing(card)]

    def note(self, landed: list[Landing], now: float) -> None:
        if self.phase is Phase.AWAITED:
            self.landings = [landing for landing in self.landings if landing.status.left > now - CARRIED]
            self._previous = {landing: self._previous[landing] for landing in self.landings}
        self.landings += landed
        self._previous |= {landing: landing.status.previous for landing in landed}
        self.reading = None
        if (event := self.event) and not self.fullest:
            again = (landing for landing in landed if landing.track is event.track)
            self.event = next((landing for landing in again if landing.distance(event) < _PUSHED), event)

    @property
    def ribbon(self) -> Landing | None:
        """Where the event card has been carried to, if it has."""
        event = self.event
        return event.latest if event and event.latest.distance(event) > _OUT_OF_A_HAND[1] else None

    @property
    def ribbon_taken(self) -> float:
        """When the event card left its place for good."""
        if not (event := self.event):
            return math.inf
        if self.ribbon:
            return event.status.left
        return event.latest.status.left if event.latest.status.cleared else math.inf

    def has_been_entered(self, state: HorseShow) -> bool:
        """Whether any horse, or anything unread, was ever laid for it."""
        return any(belief >= SURE for belief in self.beliefs(of_kind(Horse | None, self.landings), state).values())

    def beliefs(self, landings: list[Landing], state: HorseShow) -> dict[Landing, float]:
        """How sure it is that each card was played in this event, whoever played it and whatever the rules say."""
        ribbons = [event for event in of_kind(Event, self.landings) if event.lying and event.card in state.trophies]
        kept = [card for card in (*self._kept, self.event) if card and not card.status.cleared]
        for landing in self.landings:
            if landing not in self._novelties:
                self._novelties[landing] = self._novelty(landing, state)
        return {landing: self._belief(landing, state, kept, ribbons) for landing in landings}

    def _belief(self, landing: Landing, state: HorseShow, kept: list[Landing], ribbons: list[Landing]) -> float:
        if self.fixed and landing in self.fixed.beliefs:
            return self.fixed.beliefs[landing]
        if landing.card == PASS or isinstance(landing.card, ChoiceCard):
            if not landing.track.copy:
                return 0  # These are laid in the open, and so plain that a scrap of anything may pass for one.
            return landing.status.flatness * self._of_signal(landing)
        belief = landing.status.flatness * self._timing(landing)
        return belief * self._novelties.get(landing, 1) * self._place(landing, state, kept, ribbons) if belief else 0

    def _of_signal(self, landing: Landing) -> float:
        """A pass or choose card need not be laid again for each event."""
        if landing.time >= self.opened - TOGETHER and not landing.was_there:
            previous = self._previous.get(landing)
            return max(self._novelties.get(landing, 1), 0 if previous in self._layout.idle_passes else _PRESUMED)
        return 0 if landing in self._layout.idle_passes else 1 if landing in self._layout.entered else _PRESUMED

    def _timing(self, landing: Landing) -> float:
        """The belief that a card was laid for this event, going only by when it landed."""
        if landing in self._layout.entered:
            return 0
        was_typed = self.phase is Phase.OPEN and not self.event
        if landing.was_there:
            return _PRESUMED if was_typed or (self.event and self.event.was_there) else 0
        if landing.time >= self.opened - TOGETHER:
            return 1
        if landing.time <= self.began or not self._was_late:
            return 0
        previous = landing.status.previous
        is_put_away = previous in self._layout.entered and previous and landing.time - previous.status.left < CARRIED
        astray = self._layout.from_entry_place(landing.spot)
        is_in_place = astray < (_OFF_HER_PLACE[0] if isinstance(landing.card, Assist) else AT_HER_PLACE)
        return _PRESUMED if not is_put_away and (is_in_place or (was_typed and astray == math.inf)) else 0

    def _novelty(self, landing: Landing, state: HorseShow) -> float:
        """A card that was on the table already has to be moved, to be played. Once played, it may be straightened."""
        previous = self._previous.get(landing)
        if previous is None or previous.status.flatness < EVEN:
            return 1
        inherited = self._timing(previous) * self._novelties.get(previous, 1)
        moved = landing.spot.shift(previous.spot)
        is_playing_card = isinstance(landing.card, Horse | Assist)
        is_long_gone = previous.status.cleared and previous.status.left < min(self.opened, landing.time) - CARRIED
        if is_long_gone and (not is_playing_card or self._layout.from_entry_place(previous.spot) < _OFF_HER_PLACE[0]):
            return 1
        was_left_lying = previous in self._layout.entered or self._layout.from_entry_place(previous.spot) < ON_TOP
        if is_playing_card and not was_left_lying:
            return max(inherited, ramp(landing.distance(previous), *_OUT_OF_A_HAND))
        novelty = 1 if was_picked_up(landing, previous, _PICKED_UP) else ramp(moved, *_LAID_AGAIN)
        if is_playing_card:
            away, is_spent = landing.distance(previous), _has_competed_in_this_show(landing.card, state)
            in_the_ring = ramp(min(away, self._layout.from_entry_place(landing.spot)), *_BACK_IN_THE_RING)
            novelty *= ramp(away, *_BACK_IN_ITS_PLACE) if is_spent else in_the_ring
        return max(inherited, novelty)

    def _place(self, landing: Landing, state: HorseShow, kept: list[Landing], ribbons: list[Landing]) -> float:
        """Cards on a stable, in an open hand, under a ribbon or heaped on the event card are not in play."""
        others = (other for other in (*kept, *ribbons) if other.track is not landing.track)
        nearest = min(map(landing.distance, others), default=math.inf)
        belief = ramp(nearest, *(_CLEAR_OF_KEPT if landing.came_from else _CLEAR_OF_KEPT_UNSEEN))
        if landing.card and self._layout.from_entry_place(landing.spot) < AT_HER_PLACE:
            belief = max(belief, _PRESUMED)
        if isinstance(landing.card, Horse) and (astray := self._layout.from_entry_place(landing.spot)) < math.inf:
            belief *= 1 - (1 - _PRESUMED) * ramp(astray, *_OFF_HER_PLACE)
        if landing.card in state.trophies and state.status != "playoff":
            belief *= ramp(min(map(landing.distance, ribbons), default=math.inf), *_CLEAR_OF_RIBBONS)
        return belief


def _has_competed_in_this_show(card: Card | None, state: HorseShow) -> bool:
    this_show = state.outcomes[len(state.outcomes) // EVENTS_A_SHOW * EVENTS_A_SHOW :]
    verdicts = (outcome for outcome in this_show if isinstance(outcome, Verdict))
    return any(card in own.entry.cards for verdict in verdicts for own in verdict.sums)
