"""One event at the table, from its event card until it is cleared away."""

import math
from collections.abc import Iterable

from companion.core.cards import PASS, Assist, Horse
from companion.games.horse_show.stays import Layout, Stay, nearest
from companion.refereeing.evidence import CLEAR_LEAD
from companion.tracking.scales import BESIDE, CLEAR_GAP, ON_TOP

WITHDRAWN = 1.6
"""Seconds. A card that leaves alone for this long was taken back, and was not the first to be cleared away."""


class Episode:
    def __init__(self, layout: Layout, stays: Iterable[Stay], began: float, *, is_a_photo: bool = False) -> None:
        self.layout, self.is_a_photo = layout, is_a_photo
        self.stays = [stay for stay in stays if stay.left > began]
        self.began = self.opened = began
        """When the last event was over, and when this one's card was turned up."""
        self.events: list[Stay] = []
        """Its event card, unless that was typed or not seen, and any others that were turned up with it."""
        self.is_open = False
        self.now = began
        """When it was last read."""
        self.called: dict[Stay, int] | None = None
        """The entries that have been announced, each with its seat. They count from then on, wherever they go."""
        self.called_unsure: set[Stay] = set()
        self.forget()

    def forget(self) -> None:
        """What the readings so far have shown."""
        self.fullest: dict[Stay, int] = {}
        self.most_riders = 0, 0
        """The last entries that lay there with no fewer horses than ever before, and the number of those."""
        self.entered_at: dict[Stay, float] = {}
        """The stays that were entries for as long as they lasted, each with its log-odds."""
        self.last_came = -math.inf
        """When a card last came that was, or seemed for a while to be, part of an entry."""
        self.cleared = math.inf
        """When they began to be taken away. The event is read as it lay then."""

    @property
    def ribbon_taken(self) -> float:
        return self.events[0].left if self.events else math.inf

    @property
    def reached(self) -> float:
        """When the hands that clear the table came. What has shown since may be a scrap, or may have been uncovered."""
        return min([self.cleared, *self.departures()]) - CLEAR_GAP

    def in_the_ring(self) -> list[Stay]:
        end, reached = min(self.now, self.cleared), self.reached
        cards = (stay for stay in self.stays if isinstance(stay.card, Horse | Assist) or stay.card == PASS)
        named = (stay for stay in cards if stay.since < self.cleared)
        unread = (stay for stay in self.stays if not stay.card and stay.since < reached <= stay.read_at)
        return [
            *(
                stay
                for stay in named
                if end < stay.left + WITHDRAWN or self.is_a_pass(stay) or self.may_have_been_missed(stay)
            ),
            *(stay for stay in unread if end <= stay.left + min(stay.last.seen_for, WITHDRAWN)),
        ]

    def is_a_pass(self, stay: Stay) -> bool:
        """Whether it is a pass card that was laid for this event. It stands if the card is handed on to a neighbour."""
        return stay.card == PASS and stay.since > self.opened

    def departures(self) -> list[float]:
        """When each entry's cards have left, and then the ribbon, since the last of them came.

        An assist was only taken back, unless everyone had entered and a horse has gone too.
        """
        came = max((self.first_place(stay).since for stay in self.called or self.fullest), default=-math.inf)
        firsts = ((self.first_place(stay), stay) for stay in self.fullest | (self.called or {}))
        places = {first if first.left > came else stay for first, stay in firsts}
        gone = [place for place in places if place.left < math.inf and not _is_being_nudged(place)]
        horses = [place for place in gone if not isinstance(place.card, Assist)]
        lefts = sorted(
            place.left for place in (gone if horses and self.most_riders[0] == self.layout.seats.count else horses)
        )
        return [left for left in (*lefts, self.ribbon_taken) if came < left < math.inf]

    def places(self, stay: Stay) -> list[Stay]:
        """Where a card may have been entered, in order. It is still hers if somebody reads it and puts it down."""
        before = (
            place for place in self.entered_at if place.last.track is stay.last.track and place.since < stay.since
        )
        return [*sorted(before, key=lambda place: place.since), stay]

    def first_place(self, stay: Stay) -> Stay:
        """The first at which it was plainly entered."""
        return next(place for place in self.places(stay) if place is stay or self.entered_at[place] > CLEAR_LEAD)

    def is_presumed(self, stay: Stay) -> bool:
        """Whether a card may count although nobody was seen to lay it for this event."""
        if stay in self.layout.entered and (stay.card == PASS or stay not in self.fullest):
            return stay.card == PASS
        return stay.first.was_there and all(event.first.was_there for event in self.events)

    def may_have_been_missed(self, stay: Stay) -> bool:
        """Whether a card may have been laid while the app was off. Only the table can say, however soon it goes."""
        kept = self.layout.kept
        return kept is not None and stay.card not in (*kept, PASS, None) and self.is_presumed(stay)

    def is_old(self, stay: Stay) -> bool:
        """Whether it lay there before the last event was over, or before this one and away from where horses go."""
        usual = self.layout.usual_spots(*self.layout.seats.all)
        is_aside = self.is_early(stay) and bool(usual) and nearest(stay.spot, usual) > BESIDE
        return (stay.since <= self.began or stay.first.was_there or is_aside) and not self.is_presumed(stay)

    def is_early(self, stay: Stay) -> bool:
        return stay.since < self.opened - CLEAR_GAP and not self.is_presumed(stay)


def _is_being_nudged(stay: Stay) -> bool:
    """Whether a card that has left its place is still in view, and partly on that place."""
    track = stay.last.track
    return track.visible and track.spot.distance(stay.spot) < ON_TOP
