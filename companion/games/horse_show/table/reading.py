"""The best reading of an episode: each player's one horse, then the assists, then what is unread."""

import math

from companion.core.cards import PASS, Assist, Card, ChoiceCard, Event, Horse
from companion.core.fragments import LaidCard
from companion.games.horse_show.assessment import Assessment, Doubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.rules import HorseShow
from companion.games.horse_show.stays import Stay, nearest
from companion.games.horse_show.table.episode import WITHDRAWN, Episode
from companion.games.horse_show.table.signs import Signs
from companion.games.horse_show.table.weights import Features
from companion.refereeing.evidence import CLEAR_LEAD, DECISIVE, SLIGHT, STRONG, close_sharings, seats_of
from companion.tracking.scales import BESIDE, CLEAR_GAP, EVEN, MOMENT, OVERLAPS

_TOGETHER = 0.65
"""Seconds within which all the entries land, on the count of three."""
AT_ONCE, CONFER = 0.5, 2.15
"""Seconds from the last card to the result: if the cards came together, and if another may be on its way."""
_PRESUMED = (CLEAR_LEAD + STRONG) / 2
"""The log-odds of a horse that counts, but only until a sure one comes."""


class Reading:
    def __init__(self, episode: Episode, state: HorseShow, form: EntryForm) -> None:
        self.weighed: dict[Stay, list[Features]] = {}
        self.episode, self._state, self._typed = episode, state, form.lineup
        event = form.lineup.event or next((stay.card for stay in episode.events if isinstance(stay.card, Event)), None)
        self._type = event.type if event else None
        ring = [stay for stay in episode.in_the_ring() if not {stay, stay.card} & form.dismissed]
        typed = {card: seat for seat, card in form.lineup.played if card != PASS}
        # A horse that was called although it was not sure gives way to one that is.
        called = {stay: seat for stay, seat in (episode.called or {}).items() if stay.card not in form.dismissed}
        self.entries = {stay: seat for stay, seat in called.items() if stay not in episode.called_unsure}
        in_place = (stay for stay in ring if episode.called is None or stay.before not in episode.stays)
        self.entries |= {stay: typed[stay.card] for stay in (*self.entries, *in_place) if stay.card in typed}
        self._odds: dict[Stay, float] = {}
        self._doubts: list[Doubt] = []
        taken = {stay.last.track for stay in self.entries}
        ring = [
            stay for stay in dict.fromkeys((*called, *ring)) if stay.last.track not in taken and stay.card not in typed
        ]
        if episode.cleared == math.inf:  # Until then these have no chance, so the time is saved.
            ring = [stay for stay in ring if stay in called or not episode.is_old(stay)]
        self._share_horses([stay for stay in ring if not isinstance(stay.card, Assist | None)])
        # Nearest first, since a second assist may lie beside the first and not beside the horse.
        horses, lying = [stay.spot for stay in self.entries], {stay.card for stay in ring if stay.left == math.inf}
        moved = {stay for stay in ring if stay.left < math.inf and stay.card in lying}
        for stay in sorted(ring, key=lambda stay: (not stay.card, stay in moved, nearest(stay.spot, horses))):
            if isinstance(stay.card, Assist | None) and not (stay.card and stay.card in self._cards()):
                self._share_assist(stay)

    @property
    def riders(self) -> tuple[int, int]:
        """How many players surely have a horse or a pass, and how many may have."""
        horses = {stay for stay in self.entries if not isinstance(stay.card, Assist)}
        return len(horses - {doubt.stay for doubt in self._doubts}), len(horses)

    @property
    def last_came(self) -> float:
        return max([self.episode.last_came, *(stay.since for stay in self._odds)])

    @property
    def entered_at(self) -> dict[Stay, float]:
        """The episode's, brought up to date for the stays that last."""
        ended = {
            stay: odds
            for stay, odds in self.episode.entered_at.items()
            if stay.left < math.inf or stay not in self.weighed
        }
        lying = (stay for stay in self._odds if stay.left == math.inf and stay in self.entries)
        return ended | {stay: self._odds[stay] for stay in lying if stay.card != PASS and not stay.first.was_there}

    def assessment(self) -> Assessment:
        episode, typed = self.episode, self._typed
        events = tuple(stay.card for stay in episode.events if isinstance(stay.card, Event))
        rivals = [Doubt(LaidCard("doubted", events))] if events[1:] and not typed.event else []
        in_order = sorted(self.entries, key=lambda stay: stay.since)
        event, choose_cards = next(iter(events), None), self._choose_cards(typed.event or next(iter(events), None))
        choices = {stay.card.type for stay in choose_cards if isinstance(stay.card, ChoiceCard)}
        played = tuple((self.entries[stay], stay.card) for stay in in_order if stay.card)
        unsure = {stay.card for stay, odds in self._odds.items() if odds < STRONG}
        unsure |= {card for doubt in self._doubts for card in doubt.laid.cards}
        riders = (*typed.played, *(entered for entered in played if entered[1] not in unsure))
        horseless = Lineup(played=riders).awaited(self._state.at_table)
        unsure |= {card for seat, card in played if seat in horseless}
        times = [episode.first_place(stay).since for stay in self._odds]
        is_spread_out = max(times, default=0) > min(times, default=0) + _TOGETHER
        if episode.called:  # One late assist is often followed by another.
            is_plain = not any(isinstance(stay.card, Assist) for stay in self._odds)
        else:
            is_plain = not (self._doubts or is_spread_out or episode.layout.has_stragglers)
            is_plain &= min(self._odds.values(), default=STRONG) > _PRESUMED
        last = max([episode.opened, self.last_came, *(stay.since for stay in choose_cards)])
        gone = [stay.left + WITHDRAWN for stay in self._odds if stay.left < math.inf]
        settles_at = max([last + (AT_ONCE if is_plain else CONFER), *gone]) if self._odds or choose_cards else -math.inf
        return Assessment(
            Lineup(event, played, choices.pop() if len(choices) == 1 else None),
            rivals + sorted(self._doubts, key=lambda doubt: [card.id for card in doubt.laid.cards]),
            -math.inf if episode.cleared < math.inf else settles_at,
            unsure,
            is_conferring=not is_plain,
        )

    def _cards(self) -> set[Card | None]:
        return {stay.card for stay in self.entries}

    def _by_seat(self, stay: Stay) -> dict[int, float]:
        """The log-odds that it is part of each entrant's entry."""
        card, state, called = None if stay.card in self._typed.allowed else stay.card, self._state, self.episode.called
        if called and stay in called:
            return {seat: _PRESUMED if seat == called[stay] else -math.inf for seat in state.at_table}
        barred = [seat for seat in state.at_table if card and state.violation(card, seat)]
        odds, doubted = dict.fromkeys(state.at_table, -math.inf), 0.0
        for place in self.episode.places(stay):  # To be entered at a later place, it must not have been at an earlier.
            by_seat = Signs(self.episode, stay, place, self.entries).by_seat(self._type, barred)
            odds = {seat: max(odds[seat], by_seat[seat].log_odds() - doubted) for seat in odds}
            doubted = max(doubted, self.episode.entered_at.get(place, 0))
            if place is self.episode.first_place(stay):
                self.weighed[stay] = by_seat
        is_unproven = self.episode.is_early(stay) and not self.episode.layout.usual_spots(*state.at_table)
        if not (is_unproven or self.episode.is_presumed(stay)):
            return odds
        # Nobody was seen to lay it, so it is never sure. The likelier of two such cards still comes first.
        best, most = max(odds.values()), 0 if is_unproven or self.episode.may_have_been_missed(stay) else _PRESUMED
        return {seat: hers - max(best - most - (best - DECISIVE) / DECISIVE, 0) for seat, hers in odds.items()}

    def _share_horses(self, stays: list[Stay]) -> None:
        """Each player enters exactly one, so the question is which, and not whether each one passes."""
        is_over, odds = self.episode.cleared < math.inf, {stay: self._by_seat(stay) for stay in stays}
        # A card that has moved has two stays for a moment, and is taken at the likelier.
        likeliest_last = sorted(stays, key=lambda stay: max(odds[stay].values()))
        best = {stay if self.episode.is_a_pass(stay) else stay.last.track: stay for stay in likeliest_last}
        stays = [stay for stay in best.values() if not (stay.card != PASS and self._is_replaced(stay, stays))]
        so_far = Lineup(played=tuple((seat, stay.card) for stay, seat in self.entries.items() if stay.card))
        options: dict[int, dict[Stay, float]] = {}
        for seat in so_far.overlaid(self._typed).awaited(self._state.at_table):
            options[seat] = {
                stay: self._once_over(stay, seat, odds[stay][seat]) if is_over else odds[stay][seat] for stay in stays
            }
            # One that has plainly been played, and that nobody else needs, is at worst a question.
            options[seat] |= {
                stay: max(hers, 0) for stay, hers in options[seat].items() if max(odds[stay].values()) > CLEAR_LEAD
            }
        sharings = close_sharings(options)
        for seat in options:
            rivals = list(dict.fromkeys(sharing.things.get(seat) for sharing in sharings))
            if (horse := next(filter(None, rivals), None)) is None:
                continue
            # A second horse that may well be hers is not ruled out by where it lies.
            spare = (stay for stay in options[seat] if stay not in sharings[0].things.values() and stay.card != PASS)
            lead = STRONG if seat in self.episode.layout.seats.places else math.inf
            rivals += [stay for stay in spare if options[seat][stay] > max(SLIGHT, options[seat][horse] - lead)]
            # Her horse may not have shown at all, so one that looks like a spare is never more than a question.
            rivals += [None] * (odds[horse][seat] < -SLIGHT)
            if horse not in sharings[0].things.values() or horse is rivals[0]:
                self.entries.setdefault(horse, seat)
                self._odds[horse] = options[seat][horse]
            cards = tuple(dict.fromkeys(stay.card for stay in rivals if stay and stay.card))
            if len({stay and stay.card for stay in rivals}) > 1:
                seats = seats_of(horse, sharings)
                self._doubt(horse, cards[:1] if seats[1:] else cards, seats)

    def _once_over(self, stay: Stay, seat: int, odds: float) -> float:
        """The event was played, so she had a horse. A legal one that lay at her place is at worst a question."""
        if self.episode.may_have_been_missed(stay):
            return odds + (SLIGHT if stay.left < math.inf else -SLIGHT)
        if usual := self.episode.layout.usual_spots(seat):
            is_at_her_place = nearest(stay.spot, usual) < OVERLAPS
        else:  # In the first event, it is a horse that went with the rest.
            is_at_her_place = stay.left < math.inf and self.episode.layout.seats.likely(stay.spot) == [seat]
        is_legal = isinstance(stay.card, Horse) and not self._state.violation(stay.card, seat)
        return max(
            odds + STRONG + CLEAR_LEAD * self.episode.is_a_photo,
            0 if is_at_her_place and is_legal and stay.flatness > EVEN else -math.inf,
        )

    def _is_replaced(self, horse: Stay, stays: list[Stay]) -> bool:
        covers = (stay for stay in stays if stay.first in horse.last.status.covers and isinstance(stay.card, Horse))
        return any(horse.last.status.last_seen < cover.last.status.last_seen for cover in covers)

    def _share_assist(self, stay: Stay) -> None:
        """Assists are optional, so each is weighed against its not being played. So is whatever lies unread."""
        horses = {entry: seat for entry, seat in self.entries.items() if not isinstance(entry.card, Assist)}
        out = {seat for entry, seat in horses.items() if entry.card == PASS or entry.left < stay.since}
        out |= {seat for seat, card in self._typed.played if card == PASS}
        out |= set() if self.episode.called is None else {*self._state.at_table} - {*horses.values()}
        odds = {seat: hers for seat, hers in self._by_seat(stay).items() if seat not in out}
        best = max(odds.values(), default=-math.inf)
        if best < (-CLEAR_LEAD if stay.card else CLEAR_LEAD):
            return
        # The distances say less of an assist that lies by itself.
        lead = CLEAR_LEAD if nearest(stay.spot, (entry.spot for entry in self.entries)) < BESIDE else STRONG
        seats = sorted((seat for seat in odds if odds[seat] > best - lead), key=lambda seat: -odds[seat])
        self._odds[stay] = best
        if not stay.card:
            status = stay.last.status
            names = (status.read_as.card,) if status.read_as else status.sighting.candidates
            candidates = (card for card in names if isinstance(card, Horse | Assist))
            # On a film, a less likely one is only waited for, in case it is being brought.
            if best > (STRONG if self.episode.is_a_photo else DECISIVE):
                self._doubts.append(Doubt(LaidCard("unread", tuple(candidates), (seats[0],)), stay))
            return
        if best > 0:
            self.entries[stay] = seats[0]
        is_sure = best >= (STRONG if self.episode.is_a_photo else CLEAR_LEAD)  # A photo cannot tell a hand by its sway.
        if not is_sure or seats[1:]:
            self._doubt(stay, (stay.card,), seats if is_sure else seats[:1])

    def _doubt(self, stay: Stay, cards: tuple[Card, ...], seats: list[int]) -> None:
        is_unlikely = self._odds.get(stay, 0) <= 0 and not isinstance(stay.card, Assist)
        may_be_held = stay.flatness <= EVEN or stay.last.status.among_held_cards
        self._doubts.append(Doubt(LaidCard("doubted", cards, tuple(seats)), stay, may_be_held, is_unlikely))

    def _choose_cards(self, event: Event | None) -> list[Stay]:
        """The last that were laid, even if only to be shown to the camera, or else any that lie ready."""
        episode = self.episode
        end = min([episode.now, *episode.departures()]) if episode.called else episode.now
        stays = episode.stays if event and not event.type else []
        shown = [
            stay for stay in stays if isinstance(stay.card, ChoiceCard) and stay.flatness > EVEN and stay.since <= end
        ]
        shown = [stay for stay in shown if stay.last.status.sighting.is_exact] or shown  # They look much alike.
        laid = [stay for stay in shown if stay.since > episode.opened - CLEAR_GAP and not stay.first.was_there]
        last = [stay for stay in laid if stay.since > laid[-1].since - CLEAR_GAP]
        return last or [stay for stay in shown if stay.left > min(end, episode.cleared) - MOMENT]
