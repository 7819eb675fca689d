"""Scores the possible readings of an episode's landings against the rules, and gives the best with its doubts."""

import math
from collections.abc import Iterator
from functools import cache

from companion.referees.evidence import ASK_AFTER, CLEAR_LEAD, EVEN, SURE, Sharing, close_sharings, log_odds, wait_for
from companion.referees.horse_show.assessment import (
    Assessment,
    Doubt,
    EventDoubt,
    HorseDoubt,
    OwnerDoubt,
    PlayDoubt,
    UnreadDoubt,
)
from companion.referees.horse_show.entry_form import EntryForm
from companion.referees.horse_show.episode import TOGETHER, Episode, Phase
from companion.referees.horse_show.layout import Layout
from companion.referees.horse_show.lineup import Lineup
from companion.rules.cards import PASS, Assist, ChoiceCard, Event, EventType, Horse
from companion.rules.horse_show import HorseShow
from companion.tracking.geometry import ramp
from companion.tracking.landings import ON_TOP, Landing
from companion.tracking.seats import Seats

_SETTLES = 0.55, 2.5
"""Seconds for which a card must lie before the result is announced: if it is surely played, and if barely so."""
_LAID_OUT = 2.0
"""Seconds within which one player's horses, laid side by side, are her hand being put down."""
_ON_ITS_WAY = 1.5
"""Seconds. A horse that is picked from beside another may be the one that is about to be entered."""
_CLEARING = 0.4
"""Seconds before the first entry is seen to have gone, in which others may already have been put away."""

# Log-odds.
_BARRED = 2.4
"""Lost by a card that the rules bar. It is little enough that one which was plainly played is still pointed out."""
_ANNOUNCED = 1.5
"""Gained by a horse that has been part of a result."""
_AT_HER_USUAL_PLACE = 2.0
"""Lost by the further of a player's two horses from where she plays, once it is `_BESIDE` further."""
_WITH_ITS_HORSE = 5.0
"""Lost for each factor of e in an assist's distance from a player's horse, in deciding whose it is."""
_SEAT_SHARE = 0.6
"""How much an assist's place among the seats counts, beside that."""
_WRONG_SIDE = 2.0
"""The most that a horse loses for a player by having come from another's side."""
_SURELY_HERS = 3.0

# Card widths.
_BESIDE = 1.7
"""From centre to centre, the furthest that two cards lie from one another when they are side by side."""
_OVERLAPS = 0.9
_STRAYED = 2.6
"""An assist that lies this far from its horse is as likely to be no part of the entry."""
_NO_HORSE = 2.0
"""What stands in for an assist's distance from a horse that has not been laid yet."""


class TableReading:
    """One pass over an episode."""

    def __init__(self, episode: Episode, state: HorseShow, form: EntryForm, seats: Seats, layout: Layout) -> None:
        self._episode, self._state, self._seats, self._layout = episode, state, seats, layout
        self._typed = form.lineup
        self._fixed = episode.fixed.seats if episode.fixed else {}
        self._dismissed = form.dismissed
        tracks = {landing.track for landing in self._fixed}
        present = [*self._fixed, *(each for each in episode.landings if each.lying and each.track not in tracks)]
        self._present = [each for each in present if not {each, each.card} & form.dismissed]
        self._beliefs = episode.beliefs(self._present, state)
        typed = {card: seat for seat, card in self._typed.played if card != PASS}
        self._owners = {each: typed[each.card] for each in self._present if each.card in typed}
        """The seat of each landing that is part of an entry."""
        self._doubts: list[Doubt] = []
        self._odds = cache(self._owner_odds)

    def assess(self) -> Assessment:
        self._share_horses()
        self._share_assists()
        self._doubts += self._unread()
        earlier = self._episode.fixed.doubts if self._episode.fixed else []
        self._doubts = [*(each for each in earlier if each not in self._doubts and self._outlasts(each)), *self._doubts]
        event = self._episode.event.card if self._episode.event else None
        if self._episode.rivals and isinstance(event, Event) and not self._typed.event:
            rivals = (each.card for each in self._episode.rivals if isinstance(each.card, Event))
            self._doubts.insert(0, EventDoubt((event, *rivals)))
        in_order = sorted(self._owners, key=lambda each: each.time)
        played = tuple((self._owners[each], each.card) for each in in_order if each.card)
        choice, choose_card = self._choice(self._typed.event or event)
        beliefs = {each: self._beliefs[each] for each in (*in_order, *filter(None, [choose_card]))}
        waits = [max(each.time, self._opened) + wait_for(belief, *_SETTLES) for each, belief in beliefs.items()]
        horses = [each for each in in_order if isinstance(each.card, Horse) and each not in self._fixed]
        waits += [other.left + _ON_ITS_WAY for each in horses for other in self._laid_with(each) if not other.lying]
        unsure = {
            each.card
            for each, seat in self._owners.items()
            if beliefs[each] < SURE or self._seats.likely(each.spot, each.side) != [seat]
        }
        lineup = Lineup(event if isinstance(event, Event) else None, played, choice)
        return Assessment(lineup, self._doubts, max(waits, default=-math.inf), self._owners, beliefs, unsure)

    def _outlasts(self, doubt: Doubt) -> bool:
        """A doubt is not dropped because its cards have been cleared away. Only an answer ends it."""
        if isinstance(doubt, EventDoubt):
            return not self._typed.event
        if isinstance(doubt, OwnerDoubt):
            return doubt.card not in self._typed.named
        if isinstance(doubt, HorseDoubt):
            return not self._typed.horses(doubt.seat)
        landing = doubt.landing
        is_answered = landing in self._dismissed or landing.card in self._typed.named or landing.read_as
        return not is_answered and _left(landing) < math.inf and bool(landing.card or landing.seen_for > ASK_AFTER / 2)

    @property
    def _opened(self) -> float:
        return self._episode.opened if self._episode.phase is Phase.OPEN else -math.inf

    @property
    def _cleared(self) -> float:
        """When the entries began to be taken away, after which a card that lands is no longer late but irrelevant."""
        if not self._episode.fixed:
            return math.inf
        horses = [each for each in (*self._fixed, *self._owners) if isinstance(each.card, Horse)]
        if not self._fixed and len(horses) < len(self._typed.entries()):
            return -math.inf
        return min((_left(horse) for horse in horses), default=self._episode.ribbon_taken)

    def _share_horses(self) -> None:
        horses = [each for each in self._present if isinstance(each.card, Horse) or each.card == PASS]
        horses = [each for each in horses if each not in self._owners and self._beliefs[each]]
        cleared = self._cleared
        for horse in horses:
            if horse not in self._fixed:
                self._beliefs[horse] *= (horse.time < cleared) * self._on_its_own(horse, horses)
        options = {seat: self._options(seat, horses) for seat in self._typed.awaited(self._state.entrants)}
        best, *others = close_sharings(options)
        self._owners |= {landing: seat for seat, landing in best.things.items()}
        self._doubts += self._horse_doubts(best, others)

    def _on_its_own(self, horse: Landing, horses: list[Landing]) -> float:
        """An entry has one horse. Several side by side are a hand, and one under another has been replaced."""
        if horse.card == PASS:
            return 1
        if any(isinstance(cover.card, Horse) and cover in horses for cover in horse.covers) and not horse.visible:
            return 1 - SURE
        return EVEN if any(other.track.lying for other in self._laid_with(horse)) else 1

    def _laid_with(self, horse: Landing) -> list[Landing]:
        """The other horses that its player put down beside it, at about the same time and as surely."""
        seat = self._sure_owner(horse)
        beside = [
            other
            for other in self._episode.landings
            if isinstance(other.card, Horse) and other.track is not horse.track
            if abs(other.time - horse.time) < _LAID_OUT and other.distance(horse) < _STRAYED
            if horse not in other.covers and other not in horse.covers
            if seat is not None and self._sure_owner(other) == seat
        ]
        beliefs = self._episode.beliefs([horse, *beside], self._state)
        return [other for other in beside if beliefs[other] > max(EVEN, SURE * beliefs[horse])]

    def _sure_owner(self, horse: Landing) -> int | None:
        odds = self._odds(horse)
        return odds.index(max(odds)) if sorted(odds)[-2] < -_SURELY_HERS else None

    def _owner_odds(self, horse: Landing) -> list[float]:
        """Every player enters one horse, so its side alone must not rule out the only player who has none."""
        both, by_place = self._seats.odds(horse.spot, horse.side), self._seats.odds(horse.spot)
        return [max(each, place - _WRONG_SIDE) for each, place in zip(both, by_place, strict=True)]

    def _options(self, seat: int, horses: list[Landing]) -> dict[Landing, float]:
        options = {}
        for each in horses:
            if each not in self._fixed and each.card:
                is_barred = each.card not in self._typed.allowed and self._state.violation(each.card, seat)
                owner = self._odds(each)[seat]
                options[each] = log_odds(self._beliefs[each]) + owner - _BARRED * bool(is_barred)
        if fixed := next((each for each in horses if self._fixed.get(each) == seat), None):
            # What was only presumed gives way to a horse that is plainly laid. A sure entry needs more to shake it.
            options = {each: odds for each, odds in options.items() if odds >= log_odds(SURE) and each.card != PASS}
            belief = self._beliefs[fixed]
            options[fixed] = log_odds(1) + _ANNOUNCED if belief >= SURE or not options else log_odds(belief)
        strong = [each for each, odds in options.items() if odds > CLEAR_LEAD and each.card != PASS]
        if any(self._seats.likely(each.spot, each.side) == [seat] for each in strong):
            options = {each: odds for each, odds in options.items() if each.card != PASS}
        likely = {each: self._from_her_place(each, seat) for each in strong}
        for each, distance in likely.items():
            options[each] -= _AT_HER_USUAL_PLACE * ramp(distance - min(likely.values()), ON_TOP, _BESIDE)
        return options

    def _from_her_place(self, landing: Landing, seat: int) -> float:
        """From where she usually plays or, until that is known, from the event card."""
        usual, event = self._layout.from_entry_place(landing.spot, seat), self._episode.event
        return usual if usual < math.inf else landing.distance(event) if event else 0

    def _horse_doubts(self, best: Sharing[Landing], others: list[Sharing[Landing]]) -> Iterator[Doubt]:
        sharings = [best, *others]
        for seat in self._state.entrants:
            hers = list(dict.fromkeys(sharing.things.get(seat) for sharing in sharings))
            landings = [each for each in hers if each]
            if len({each and each.card for each in hers}) == 1:
                continue
            seats = tuple(sorted({who for s in sharings for who, each in s.things.items() if each is landings[0]}))
            if len(seats) > 1 and landings[0].card:
                yield OwnerDoubt(landings[0].card, seats)
            else:
                yield HorseDoubt(tuple(landings), seat) if len(landings) > 1 else PlayDoubt(landings[0], seat)

    def _share_assists(self) -> None:
        horses = {seat: each for each, seat in self._owners.items() if isinstance(each.card, Horse)}
        passing = {seat for each, seat in self._owners.items() if each.card == PASS}
        passing |= {seat for seat, card in self._typed.played if card == PASS}
        assists = [each for each in self._present if isinstance(each.card, Assist) and each not in self._owners]
        # Nearest first, since a second assist may lie beside the first and not beside the horse.
        assists.sort(key=lambda each: min(map(each.distance, horses.values()), default=0))
        for assist in filter(self._beliefs.get, assists):
            assert assist.card
            if assist in self._fixed:
                self._owners[assist] = self._fixed[assist]
                continue
            seats = self._likely_owners(assist)
            seat = seats[0]
            self._beliefs[assist] *= self._with_the_entry(assist, seat, horses.get(seat)) * (seat not in passing)
            is_barred = assist.card not in self._typed.allowed and self._state.violation(assist.card, seat)
            odds = log_odds(self._beliefs[assist]) - _BARRED * bool(is_barred)
            if odds >= 0 and seat in self._state.entrants:
                self._owners[assist] = seat
            if odds > -CLEAR_LEAD and len(seats) > 1:
                self._doubts.append(OwnerDoubt(assist.card, tuple(sorted(seats))))
            elif abs(odds) < CLEAR_LEAD and seat in self._state.entrants:
                self._doubts.append(PlayDoubt(assist, seat))

    def _likely_owners(self, assist: Landing) -> list[int]:
        """Likeliest first."""
        assert assist.card
        scores = [
            _SEAT_SHARE * odds
            - _WITH_ITS_HORSE * math.log(ON_TOP + self._from_entry(assist, seat))
            - _BARRED * bool(self._state.violation(assist.card, seat))
            for seat, odds in enumerate(self._seats.odds(assist.spot, assist.side))
        ]
        ranked = sorted(range(len(scores)), key=lambda seat: -scores[seat])
        return [seat for seat in ranked if scores[seat] > max(scores) - CLEAR_LEAD]

    def _from_entry(self, assist: Landing, seat: int) -> float:
        hers = [each for each, owner in self._owners.items() if owner == seat]
        has_horse = any(isinstance(each.card, Horse) for each in hers)
        return min([*map(assist.distance, hers), math.inf if has_horse else _NO_HORSE])

    def _with_the_entry(self, assist: Landing, seat: int, horse: Landing | None) -> float:
        distance = self._from_entry(assist, seat)
        idle_horses = (
            each
            for each in self._present
            if isinstance(each.card, Horse) and each not in self._owners and each not in self._layout.entered
            if abs(each.time - assist.time) < _LAID_OUT and self._beliefs[each] > 1 - SURE
        )
        if any(each.distance(assist) < min(distance, _BESIDE) for each in idle_horses):
            return 1 - SURE  # It was put down with the rest of her hand.
        heap = (each for each in self._episode.landings if each.track is not assist.track and each not in self._owners)
        heap = (each for each in heap if each.left > assist.time - _LAID_OUT and not isinstance(each.card, Event))
        heap = (each for each in heap if each.card or horse)  # Otherwise the unread one may be its horse.
        if distance > _BESIDE and not assist.came_from and any(each.distance(assist) < _OVERLAPS for each in heap):
            return 1 - SURE  # It has come into view in a fan or a stable.
        # Fans are held about that far from the entries, so there any doubt that it is on the table counts thrice.
        astray = ramp(distance, _BESIDE, _STRAYED)
        belief = (1 - EVEN * astray) * math.pow(assist.flatness, 2 * astray)
        if assist.time < self._cleared:
            return belief
        still_on = horse and assist.time < min(_left(horse), self._episode.ribbon_taken)
        return belief * EVEN if still_on else 0

    def _unread(self) -> Iterator[UnreadDoubt]:
        """Whatever lies unread with an entry, or where an entry is awaited."""
        entered = {seat for each, seat in self._owners.items() if not isinstance(each.card, Assist)}
        awaited = set(self._typed.awaited(self._state.entrants)) - entered
        over = min(self._cleared, self._episode.ribbon_taken) if self._episode.fixed else math.inf
        for unread in self._present:
            if unread.card or self._beliefs[unread] <= EVEN or unread.time > over - _CLEARING:
                continue
            entry = min(self._owners, key=unread.distance, default=None)
            if self._is_part_of_a_heap(unread, entry):
                continue
            if entry and unread.distance(entry) < (_OVERLAPS if unread.among_held_cards else _BESIDE):
                yield UnreadDoubt(unread, self._owners[entry])
            elif seats := awaited.intersection(self._seats.likely(unread.spot, unread.side)):
                yield UnreadDoubt(unread, min(seats))

    def _is_part_of_a_heap(self, unread: Landing, entry: Landing | None) -> bool:
        """Of a stable, a hand or the ribbons. A horse left lying is one too, unless the new entry may lie on it."""
        is_beside_an_entry = entry and _OVERLAPS < unread.distance(entry) < _BESIDE
        left_lying = set() if is_beside_an_entry else self._layout.entered - {*self._owners}
        named = (each for each in self._present if each.card and each not in left_lying)
        nearest = min(named, key=unread.distance, default=None)
        return bool(nearest and nearest not in self._owners and unread.distance(nearest) < _OVERLAPS)

    def _choice(self, event: object) -> tuple[EventType | None, Landing | None]:
        """The choose card that was laid last, unless another was laid with it."""
        if not isinstance(event, Event) or event.type:
            return None, None
        fixed = self._episode.fixed.beliefs if self._episode.fixed else {}
        # It may have been shown to the camera and taken away again, so those that have left count too.
        shown = [each for each in self._episode.landings if each.time > self._episode.opened - TOGETHER]
        shown = [each for each in (*fixed, *shown) if isinstance(each.card, ChoiceCard)]
        self._beliefs |= self._episode.beliefs(shown, self._state)
        cleared = min(self._cleared, self._episode.ribbon_taken)
        cards = [each for each, belief in self._beliefs.items() if isinstance(each.card, ChoiceCard) and belief > EVEN]
        cards = [each for each in cards if each.time < cleared or not fixed]
        laid = [each for each in cards if self._beliefs[each] >= SURE]
        if laid:
            cards = [each for each in laid if each.time > max(other.time for other in laid) - TOGETHER]
        types = {each.card.type for each in cards if isinstance(each.card, ChoiceCard)}
        return (types.pop(), cards[-1]) if len(types) == 1 else (None, None)


def _left(card: Landing) -> float:
    """When a card left the ring. Being straightened where it lay is not leaving."""
    latest = card.track.landing
    is_straightened = latest and latest.distance(card) < ON_TOP and not card.cleared
    return latest.left if latest and is_straightened else card.left
