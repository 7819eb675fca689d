"""Scoring the Horse Show event in a single photo."""

import math
from collections.abc import Sequence

from companion.core.cards import PASS, SEAT_CARDS, Assist, Card, ChoiceCard, Event, Horse, SeatCard
from companion.core.fields import Json
from companion.core.game import IllegalMove
from companion.games.horse_show.judging import Verdict, entry_of, judge
from companion.refereeing.handling import handling_of
from companion.refereeing.seats import nearest_seats
from companion.sightings import Sighting, View
from companion.tracking.tracker import Tracker

PLAYERS = tuple(card.name for card in SEAT_CARDS)


def score_photo(sightings: Sequence[Sighting], host: int | None = None) -> Verdict | str:
    """The event's verdict; or why there is none, which is empty if the photo shows no event at all.

    Without seat cards each horse stands for a player, from left to right, and takes the assists nearest to it.
    """
    events = [seen.card for seen in sightings if isinstance(seen.card, Event)]
    horses = sorted((seen for seen in sightings if isinstance(seen.card, Horse)), key=lambda horse: horse.center)
    choices = {seen.card.type for seen in sightings if isinstance(seen.card, ChoiceCard)}
    if len(events) != 1 or not horses:
        return "There is more than one event card." if len(events) > 1 and horses else ""
    if any(seen.card is None for seen in sightings):
        return "A card could not be read."
    event_type = events[0].type or (choices.pop() if len(choices) == 1 else None)
    if event_type is None:
        return "A dealer's choice needs one choose card."
    tracker = Tracker(handling_of)
    size = (math.ceil(max(max(seen.center) for seen in sightings)) + 1,) * 2
    landed = tracker.update(View(0, size, tuple(sightings), photo=True))
    seats = {landing.card.seat: landing.spot for landing in landed if isinstance(landing.card, SeatCard)}
    if not seats:
        if len(horses) > 4:
            return "There are more horses than players."
        seats = {seat: tracker.spot(horse.corners) for seat, horse in enumerate(horses)}
    played: dict[int, list[Card]] = {seat: [] for seat in sorted(seats)}
    for sighting in sightings:
        if isinstance(sighting.card, Horse | Assist) or sighting.card == PASS:
            if len(near := nearest_seats(tracker.spot(sighting.corners), seats)) > 1:
                return f"{sighting.card.name} lies between two players."
            played[near[0]].append(sighting.card)
    try:
        entries = [entry_of(seat, cards, PLAYERS[seat]) for seat, cards in played.items() if cards != [PASS]]
    except IllegalMove as error:
        return error.cause
    return judge(events[0], event_type, entries, host)


def depends_on_host(verdict: Verdict) -> bool:
    """Whether the host is not known, and her home advantage could change the winner."""
    # The host may also be sitting out, which is as if there were none.
    plain, *others = verdict.winners_by_host([None, *(own.entry.seat for own in verdict.sums)])
    return verdict.host is None and any(other != plain for other in others)


def story(verdict: Verdict) -> list[str]:
    headline, *details = verdict.story(PLAYERS)
    if not verdict.event.home or verdict.host is not None:
        return [headline, *details]
    advice = f"The host's {verdict.event.home:+} is not counted: name her seat with --host."
    if not depends_on_host(verdict):
        return [headline, *details, advice]
    return [f"The winner of {verdict.event.name} depends on who hosts it.", *details[: len(verdict.sums)], advice]


def report(verdict: Verdict) -> Json:
    is_open = depends_on_host(verdict)
    return {
        "event": verdict.event.id,
        "type": verdict.type.value,
        "entries": {PLAYERS[own.entry.seat]: [card.id for card in own.entry.cards] for own in verdict.sums},
        "totals": {PLAYERS[own.entry.seat]: own.total for own in verdict.sums},
        "winner": None if is_open or verdict.winning_seat is None else PLAYERS[verdict.winning_seat],
        "by": None if is_open else verdict.by,
        "home_not_counted": verdict.event.home if verdict.host is None else 0,
    }
