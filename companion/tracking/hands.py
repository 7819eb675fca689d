"""Which cards are held in a player's hand. The referees learn it from `Status.among_held_cards`.

A fan that is held low may fit the table's plane. What gives it away is that its top card hangs in the air, or that its
cards sway together. One or two that sway only have a finger on them.
"""

from companion.tracking.flatness import IN_THE_AIR
from companion.tracking.geometry import Spot
from companion.tracking.landings import Track
from companion.tracking.scales import BESIDE, CARRIED, MOMENT, OVERLAPS

_HAND_STAYS = 30.0
"""Seconds for which a place is still a hand's, if cards were held there for long. After a mere peek it is far less."""
_SMALLEST_FAN = 3


class Hands:
    def __init__(self) -> None:
        self._held: dict[Track, tuple[float, Spot]] = {}
        """Where each card was last seen to be held, and until when that is a hand's place."""

    def note(self, tracks: list[Track], now: float) -> None:
        """`tracks` are those of the cards in view that can be held."""
        self._held = {
            track: held for track, held in self._held.items() if held[0] > now and not _is_put_down(track, held[1])
        }
        staying = [track for track in tracks if now - track.arrival[0] > MOMENT]
        swaying = [track for track in staying if track.stop[0] > max(now - MOMENT, track.arrival[0] + MOMENT)]
        for track in staying:
            landing = track.landing if track.lying else None
            fan = (other for other in swaying if other.spot.distance(track.spot) < BESIDE)
            is_in_a_fan = track in swaying and len([*fan]) >= _SMALLEST_FAN
            if track.card and (is_in_a_fan or not landing or landing.status.flatness < IN_THE_AIR):
                until = now + min((now - track.arrival[0]) ** 2, _HAND_STAYS)
                self._held[track] = max(until, self._held.get(track, (until,))[0]), track.spot
                if landing:
                    landing.status.among_held_cards = True
            elif landing and now - track.stop[0] > CARRIED and not track.sighting.is_partly_hidden:
                landing.status.among_held_cards &= landing.status.flatness < 1 - IN_THE_AIR

    def is_among_held_cards(self, track: Track) -> bool:
        return any(spot.distance(track.spot) < OVERLAPS for _, spot in self._held.values())


def _is_put_down(track: Track, held_at: Spot) -> bool:
    return track.lying and track.spot.distance(held_at) > BESIDE


def may_top_a_fan(spot: Spot, tracks: list[Track]) -> bool:
    """Whether several partly hidden cards show round a card, as they do in a hand that is too steady to sway."""
    partly_hidden = (track for track in tracks if track.visible and track.sighting.is_partly_hidden)
    return sum(track.spot.distance(spot) < OVERLAPS for track in partly_hidden) >= _SMALLEST_FAN - 1
