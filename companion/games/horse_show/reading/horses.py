"""Which horse or pass is each player's entry."""

import math
from collections.abc import Iterator
from functools import cache

from companion.core.cards import PASS, Assist, Horse
from companion.games.horse_show.assessment import Doubt, HorseDoubt, OwnerDoubt, PlayDoubt
from companion.games.horse_show.reading.draft import BESIDE, LAID_OUT, STRAYED, Draft
from companion.refereeing.evidence import CLEAR_LEAD, EVEN, SURE, Sharing, close_sharings, log_odds, seats_of
from companion.refereeing.landed import is_flat, of_kind
from companion.tracking.geometry import ramp
from companion.tracking.landings import ON_TOP, Landing

# Log-odds.
_ANNOUNCED = 1.5
"""Gained by a horse that has been part of a result."""
_AT_HER_USUAL_PLACE = 2.0
"""Lost by the further of a player's two horses from where she plays, once it is `BESIDE` further."""
_WRONG_SIDE = 2.0
"""The most that a horse loses for a player by having come from another's side."""
_SURELY_HERS = 3.0
"""The lead over the next seat at which a horse is plainly one player's."""


class Horses:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._odds = cache(self._owner_odds)

    def share(self) -> None:
        horses = [landing for landing in self._draft.present if isinstance(landing.card, Horse) or landing.card == PASS]
        horses = [horse for horse in horses if horse not in self._draft.owners and self._draft.beliefs[horse]]
        cleared = self._draft.cleared
        for horse in horses:
            if horse not in self._draft.fixed:
                self._draft.beliefs[horse] *= self._on_its_own(horse, horses) if horse.time < cleared else 0
        options = {seat: self._options(seat, horses) for seat in self._draft.typed.awaited(self._draft.state.entrants)}
        best, *others = close_sharings(options)
        self._draft.owners |= {landing: seat for seat, landing in best.things.items()}
        self._draft.doubts += self._horse_doubts(best, others)

    def _on_its_own(self, horse: Landing, horses: list[Landing]) -> float:
        """An entry has one horse. Several side by side are a hand, and one under another has been replaced."""
        if horse.card == PASS:
            return 1
        is_replaced = not horse.status.visible and any(top in horses for top in of_kind(Horse, horse.status.covers))
        if is_replaced or self._is_in_a_fan(horse):
            return 1 - SURE
        return EVEN if any(other.track.lying for other in self.laid_with(horse)) else 1

    def _is_in_a_fan(self, horse: Landing) -> bool:
        """Whether a horse's code is hidden among held cards, and not by an assist that lies on the table."""
        if not horse.is_in_a_fan or horse.came_from:
            return False
        assists = (assist for assist in of_kind(Assist, self._draft.present) if assist.distance(horse) < BESIDE)
        return not any(is_flat(assist) and not assist.status.sighting.is_partly_hidden for assist in assists)

    def laid_with(self, horse: Landing) -> list[Landing]:
        """The other horses that its player put down beside it, at about the same time and as surely."""
        seat = self._sure_owner(horse)
        beside = [
            other
            for other in of_kind(Horse, self._draft.episode.landings)
            if other.track is not horse.track
            if abs(other.time - horse.time) < LAID_OUT and other.distance(horse) < STRAYED
            if horse not in other.status.covers and other not in horse.status.covers
            if seat is not None and self._sure_owner(other) == seat
        ]
        beliefs = self._draft.episode.beliefs([horse, *beside], self._draft.state)
        return [other for other in beside if beliefs[other] > max(EVEN, SURE * beliefs[horse])]

    def _sure_owner(self, horse: Landing) -> int | None:
        odds = self._odds(horse)
        return odds.index(max(odds)) if sorted(odds)[-2] < -_SURELY_HERS else None

    def _owner_odds(self, horse: Landing) -> list[float]:
        """Every player enters one horse, so its side alone must not rule out the only player who has none."""
        both, by_place = self._draft.seats.odds(horse.spot, horse.side), self._draft.seats.odds(horse.spot)
        return [max(with_side, place - _WRONG_SIDE) for with_side, place in zip(both, by_place, strict=True)]

    def _options(self, seat: int, horses: list[Landing]) -> dict[Landing, float]:
        options = {}
        for horse in horses:
            if horse not in self._draft.fixed and horse.card:
                owner, barred = self._odds(horse)[seat], self._draft.barred_odds(horse.card, seat)
                options[horse] = log_odds(self._draft.beliefs[horse]) + owner - barred
        if fixed := next((horse for horse in horses if self._draft.fixed.get(horse) == seat), None):
            # What was only presumed gives way to a horse that is plainly laid. A sure entry needs more to shake it.
            options = {horse: odds for horse, odds in options.items() if odds >= log_odds(SURE) and horse.card != PASS}
            belief = self._draft.beliefs[fixed]
            options[fixed] = log_odds(1) + _ANNOUNCED if belief >= SURE or not options else log_odds(belief)
        strong = [horse for horse, odds in options.items() if odds > CLEAR_LEAD and horse.card != PASS]
        hers = [horse for horse in strong if self._draft.seats.likely(horse.spot, horse.side) == [seat]]
        if hers:
            options = {horse: odds for horse, odds in options.items() if horse.card != PASS}
        astray = {horse: self._draft.layout.from_entry_place(horse.spot, seat) for horse in strong}
        if math.inf in astray.values():
            # Her place is not known yet. The event card tells her entry from her hand, but not from another's entry.
            event = self._draft.episode.event
            astray = {horse: horse.distance(event) for horse in hers} if event else {}
        for horse, distance in astray.items():
            options[horse] -= _AT_HER_USUAL_PLACE * ramp(distance - min(astray.values()), ON_TOP, BESIDE)
        return options

    def _horse_doubts(self, best: Sharing[Landing], others: list[Sharing[Landing]]) -> Iterator[Doubt]:
        sharings = [best, *others]
        for seat in self._draft.state.entrants:
            hers = list(dict.fromkeys(sharing.things.get(seat) for sharing in sharings))
            landings = [horse for horse in hers if horse]
            if len({horse and horse.card for horse in hers}) == 1:
                continue
            seats = tuple(seats_of(landings[0], sharings))
            if len(seats) > 1 and landings[0].card:
                yield OwnerDoubt(landings[0].card, seats)
            else:
                yield HorseDoubt(tuple(landings), seat) if len(landings) > 1 else PlayDoubt(landings[0], seat)
