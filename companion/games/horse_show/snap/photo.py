"""One photo of the table, as an episode that can be read like a filmed one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from companion.core.cards import Assist, Card, ChoiceCard, Event, EventType, Horse, SeatCard
from companion.games.horse_show.rules import Contest
from companion.games.horse_show.stays import Layout, Stay, nearest
from companion.games.horse_show.table.episode import Episode
from companion.refereeing.seats import Seats
from companion.tracking.geometry import Spot
from companion.tracking.landings import Landing
from companion.tracking.plane import TablePlane
from companion.tracking.scales import ASKEW, BESIDE, CARRIED, ON_TOP, OVERLAPS, REACH
from companion.tracking.stabilizer import Landmark, Stabilizer
from companion.tracking.tracker import Tracker

_BETWEEN_PHOTOS = 2 * CARRIED
"""Seconds. Photos have no clock, so each is taken to be this much later than the last."""


class Earlier(NamedTuple):
    """The photo of an event that has been scored."""

    photo: "Photo"
    contest: Contest


class Photo:
    def __init__(self, tracker: Tracker, seats: Seats) -> None:
        """Both have seen this photo alone."""
        self._tracker, self._seats = tracker, seats
        self._named = {landing.card: landing for landing in tracker.landings if landing.card}
        self.events = {card: landing.spot for card, landing in self._named.items() if isinstance(card, Event)}
        self.horses = {card: landing.spot for card, landing in self._named.items() if isinstance(card, Horse)}

    def is_a_ribbon(self, event: Event) -> bool:
        """Whether an event card lies on a horse, or by a player and away from others that lie in the middle."""
        in_the_middle = list(filter(Layout(self._seats).is_event_place, self.events.values()))
        return self.lies_on_a_horse(event) or bool(in_the_middle and nearest(self.events[event], in_the_middle) > REACH)

    def lies_on_a_horse(self, event: Event) -> bool:
        return nearest(self.events[event], self.horses.values()) < OVERLAPS

    def choice(self, event: Event) -> EventType | None:
        """The only choose card in view, or else the only one beside the event card."""
        spots = {card.type: landing.spot for card, landing in self._named.items() if isinstance(card, ChoiceCard)}
        beside = [kind for kind in spots if event in self.events and spots[kind].distance(self.events[event]) < BESIDE]
        kinds = beside or [*spots]
        return kinds[0] if len(kinds) == 1 and not event.type else None

    def episode(self, earlier: Sequence[Earlier]) -> Episode:
        """The cards are down, so it is over. A card that lies where it lay in the last photo came before the others."""
        layout, before = Layout(self._seats), dict[Card | None, Stay]()
        for photo, contest in earlier:
            before = self._seen_from_here(photo)
            entries = {before[card]: entry.seat for entry in contest.entries for card in entry.cards if card in before}
            layout.history += [stay for card, stay in before.items() if isinstance(card, Horse | Assist)]
            layout.entered |= entries.keys()
            for card, stay in before.items():
                if isinstance(card, SeatCard) and card not in self._named and card.seat < self._seats.count:
                    self._seats.places[card.seat] = stay.spot
            layout.learn(before.get(contest.event), entries)
        stays = [self._stay_since(landing, before.get(landing.card), layout) for landing in self._tracker.landings]
        episode = Episode(layout, stays, -2 * _BETWEEN_PHOTOS, is_a_photo=True)
        episode.opened, episode.now, episode.cleared = 0, _BETWEEN_PHOTOS, _BETWEEN_PHOTOS
        return episode

    def _stay_since(self, landing: Landing, before: Stay | None, layout: Layout) -> Stay:
        """Losing horses are left lying. An assist that was played and lies there now has been played again."""
        may_stay = isinstance(landing.card, Horse) or (
            isinstance(landing.card, Assist) and before not in layout.entered
        )
        is_unmoved = before and may_stay and before.spot.distance(landing.spot) < ON_TOP
        flatness = self._tracker.flatness(landing)
        return _stay(landing, -bool(is_unmoved), before, last_seen=0, flatness=flatness)

    def _seen_from_here(self, other: "Photo") -> dict[Card | None, Stay]:
        """Another photo's cards at their places in this one, if the cards that have not moved give that away."""
        pairs = [(landing, other._named[card]) for card, landing in self._named.items() if card in other._named]
        camera = Stabilizer()
        camera.follow([Landmark(here.spot.on_table, there.spot.on_table, here.weight) for here, there in pairs])
        spots = {card: Spot(camera.steadied(there.spot.on_table), TablePlane()) for card, there in other._named.items()}
        if sum(spots[here.card].distance(here.spot) < ASKEW for here, _ in pairs if here.card) < 2:
            return {}
        return {card: _stay(other._named[card], -2, None, spot=spot) for card, spot in spots.items()}


def _stay(landing: Landing, photos_later: int, before: Stay | None, **status: Any) -> Stay:
    landing = replace(
        landing, time=photos_later * _BETWEEN_PHOTOS, was_there=False, status=replace(landing.status, **status)
    )
    return Stay(landing, landing, before, came_unseen=True)
