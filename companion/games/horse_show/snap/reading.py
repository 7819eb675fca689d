"""The best reading of a photo: each player's one horse, then the assists, then what is unread."""

import math
from collections.abc import Sequence

from companion.core.cards import PASS, Assist, Card, Event, Horse
from companion.core.fragments import LaidCard
from companion.games.horse_show.assessment import Assessment, Doubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.rules import HorseShow
from companion.games.horse_show.snap.photo import Earlier, Photo, spots
from companion.games.horse_show.snap.weights import Features
from companion.games.horse_show.stays import Stay, nearest
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, STRONG, close_sharings, seats_of
from companion.tracking.scales import EVEN


class PhotoReading:
    def __init__(self, photo: Photo, earlier: Sequence[Earlier], state: HorseShow, form: EntryForm) -> None:
        self.weighed: dict[Stay, list[Features]] = {}
        self._photo, self._earlier, self._state, self._form = photo, earlier, state, form
        typed = {card: seat for seat, card in form.lineup.played if card != PASS}
        self._entries = {stay: typed[stay.card] for stay in (*photo.horses, *photo.assists) if stay.card in typed}
        self._doubts: list[Doubt] = []
        self._share_horses(self._open([*photo.horses, *photo.passes]))
        horses = spots(self._entries)
        # Nearest first, since a second assist may lie beside the first and not beside the horse.
        assists = sorted(self._open(photo.assists), key=lambda stay: nearest(stay.spot, horses))
        for stay in (*assists, *self._open(photo.unread)):
            self._share_assist(stay)

    @property
    def lineup(self) -> Lineup:
        return Lineup(played=tuple((seat, stay.card) for stay, seat in self._entries.items() if stay.card))

    def assessment(self, events: tuple[Event, ...]) -> Assessment:
        """`events` are the event cards that may be the one in play, the likeliest first."""
        event = self._form.lineup.event or events[0]
        rivals = [Doubt(LaidCard("doubted", events))] if events[1:] and not self._form.lineup.event else []
        unsure: set[Card | None] = {card for doubt in self._doubts for card in doubt.laid.cards}
        lineup = Lineup(event, self.lineup.played, self._photo.choice(event))
        return Assessment(lineup, rivals + self._doubts, unsure=unsure)

    def _open(self, stays: list[Stay]) -> list[Stay]:
        return [stay for stay in stays if stay not in self._entries and not {stay, stay.card} & self._form.dismissed]

    def _by_seat(self, stay: Stay) -> dict[int, float]:
        """A barred card loses so little that one which was plainly played is pointed out."""
        features = self.weighed[stay] = self._photo.features(stay, self._entries, self._earlier)
        if stay.card == PASS:  # It may lie ready all game, so it counts only where no horse is likely.
            return {seat: -STRONG * features[seat].nearer_another for seat in self._state.at_table}
        card, state = None if stay.card in self._form.lineup.allowed else stay.card, self._state
        barred = [seat for seat in state.at_table if card and state.violation(card, seat)]
        return {seat: features[seat].log_odds() - (DECISIVE if seat in barred else 0) for seat in state.at_table}

    def _share_horses(self, stays: list[Stay]) -> None:
        """The photo was taken because the cards are down, so each player is likely to have one."""
        awaited, odds = self._form.lineup.awaited(self._state.at_table), {stay: self._by_seat(stay) for stay in stays}
        sharings = close_sharings(
            {seat: {stay: odds[stay][seat] + CLEAR_LEAD + STRONG for stay in stays} for seat in awaited}
        )
        self._entries |= {stay: seat for seat, stay in sharings[0].things.items()}
        for seat in awaited:
            rivals = list(dict.fromkeys(sharing.things.get(seat) for sharing in sharings))
            # A second horse that may well be hers is not ruled out by where it lies.
            least = max([CLEAR_LEAD, *(odds[stay][seat] - STRONG for stay in rivals if stay)])
            rivals += [stay for stay in stays if stay not in self._entries and odds[stay][seat] > least]
            horses = [stay for stay in rivals if stay]
            if len({stay and stay.card for stay in rivals}) > 1 and self._entries.get(horses[0], seat) == seat:
                seats = seats_of(horses[0], sharings)
                self._doubt(horses[:1] if seats[1:] else horses, seats)

    def _share_assist(self, stay: Stay) -> None:
        """Assists are optional, so each is weighed against its not being played. So is whatever lies unread."""
        lineup = self.lineup.overlaid(self._form.lineup)
        if stay.card in lineup.named:  # The reader has found it twice.
            return
        odds = {seat: hers for seat, hers in self._by_seat(stay).items() if PASS not in lineup.cards(seat)}
        best = max(odds.values(), default=-math.inf)
        seats = sorted((seat for seat in odds if odds[seat] > best - CLEAR_LEAD), key=lambda seat: -odds[seat])
        if not stay.card:
            candidates = (card for card in stay.last.status.sighting.candidates if isinstance(card, Horse | Assist))
            if best > CLEAR_LEAD:
                self._doubts.append(Doubt(LaidCard("unread", tuple(candidates), (seats[0],)), stay))
            return
        if best > 0:
            self._entries[stay] = seats[0]
        if best > -CLEAR_LEAD and (best < CLEAR_LEAD or seats[1:]):
            self._doubt([stay], seats if best >= CLEAR_LEAD else seats[:1])

    def _doubt(self, stays: list[Stay], seats: list[int]) -> None:
        cards = tuple(dict.fromkeys(stay.card for stay in stays if stay.card))
        may_be_held = self._photo.flatness[stays[0]] <= EVEN
        self._doubts.append(Doubt(LaidCard("doubted", cards, tuple(seats)), stays[0], may_be_held))
