"""One search of one picture: which lenses the network looks through, and each card that it finds, once."""

import math
import statistics
from collections.abc import Sequence

import numpy as np

from companion.frames import Frame
from companion.sightings import Box, Quad, Sighting
from companion.vision.geometry import as_quad, is_mirrored
from companion.vision.outlines import accounts_for, is_beside, is_same_place, says_as_much
from companion.vision.printed.decoders import Decoded
from companion.vision.printed.examined import FRAMED, Examined, code_middle, lying_on
from companion.vision.printed.finding import Grouping
from companion.vision.printed.lenses import POOR_WIDTH, Lens, Table, blind_lenses, first_shrinking
from companion.vision.printed.naming import Namer
from companion.vision.printed.network import Network

_MOSTLY_OPEN, _A_CORNER = 0.6, 0.16
"""Shares of a face: enough for a hasty look to try its code, and so little that it may be part of another card."""
_SAME_CODE = 0.4
"""Card widths between the middles of two codes that cannot both show."""
_NEXT_SIZE = 2.4
"""The factor between the sizes of card that one blind look suits and the next."""
_SOME_CELLS = 15
"""About a tenth of a card."""


class Search:
    def __init__(self, frame: Frame, network: Network, namer: Namer, known: Sequence[Sighting], *, hasty: bool) -> None:
        """A `hasty` search names cards by their codes alone, and reports no others."""
        self._frame, self._network, self._namer, self._hasty = frame, network, namer, hasty
        self._placed = list(known)
        """Every card whose place is settled: those known, those found, and other decks'."""
        self._held: list[Sighting] = []
        self._kept: list[tuple[Sighting, Examined]] = []
        self.examined: list[Examined] = []

    @property
    def found(self) -> list[Sighting]:
        named = [card for card in self._placed if card.card]
        return [
            seen
            for seen, examined in self._kept
            if not (self._is_misplaced(seen, examined) if seen.card else _is_part_of(named, seen, examined))
        ]

    def look_on(self, table: Table, box: Box) -> None:
        self._held = [seen for seen in self._placed if seen.fresh and table.is_in_the_air(seen.corners)]
        for lens in table.lenses_on(box):
            self._examine(self._look(lens), hasty=self._hasty)

    def look_in(self, box: Box, known_width: float) -> None:
        """Blind looks find the open cards. Those, or else the known ones, give the plane for a closer look.

        They suit a table, and then ever nearer cards. A finer one follows if they fail and no card is known to suit.
        """
        usual = first_shrinking(self._frame)
        looks = self._blind_looks(box, [usual * _NEXT_SIZE**step for step in range(3)])
        if self._hasty:
            return
        if not self.found and usual > 1 and known_width < POOR_WIDTH * usual:
            finer = self._blind_looks(box, [max(usual / _NEXT_SIZE, 1)])
            looks = finer if self.found else looks
        found = _exact(self.found)
        if looks and (lying := found or _exact(self._placed)):
            self._look_closer(lying, looks)
        # A card that lies between two known ones shows only inside their outlines, where no closer look goes.
        for look in () if found else looks:
            self._examine(look, hasty=False)

    def _look_closer(self, lying: list[Quad], blind: list[Grouping]) -> None:
        """The plane of a card or two can be far out. If the cards that it leads to show that, theirs is tried."""
        table, unexplained = Table(lying, self._frame), np.vstack([look.unexplained(self._placed) for look in blind])
        for lens in table.closer_lenses(unexplained, blind[0].lens):
            self._examine(self._look(lens), hasty=False)
        found = _exact(self.found)
        if len(found) >= 2 * len(lying) and not table.bears_most(found):
            self._look_closer(found, blind)

    def place(self, code: Decoded) -> None:
        """The second way of finding a card, for one that the network has missed."""
        if not any(seen.card and seen.is_exact and seen.holds(code.middle) for seen in self._placed):
            self._keep(self._namer.examine_decoded(self._frame, code))

    def _is_misplaced(self, seen: Sighting, examined: Examined) -> bool:
        """A code says little about the rest of its card, which may have been found again with a better outline."""
        rivals = (
            other for other, its in self._kept if other.card == seen.card and its.framed > FRAMED > examined.framed
        )
        return any(math.dist(code_middle(other), code_middle(seen)) < _SAME_CODE * other.width for other in rivals)

    def _blind_looks(self, box: Box, shrinkings: Sequence[float]) -> list[Grouping]:
        """In a mirror too, if something shows and no code reads as it is."""
        both_ways = []
        for mirrored in False, True:
            both_ways.append(looks := [self._look(lens) for lens in blind_lenses(box, shrinkings, mirrored=mirrored)])
            for look in looks:
                self._examine(look, hasty=True)
            if any(is_mirrored(seen.corners) == mirrored for seen in self.found):
                return looks
            if sum(look.card_cells + look.mirrored_cells for look in looks) < _SOME_CELLS:
                break
        return max(both_ways, key=lambda looks: sum(look.card_cells for look in looks))

    def _look(self, lens: Lens) -> Grouping:
        return Grouping(self._network.see(lens.picture(self._frame)), lens)

    def _examine(self, look: Grouping, *, hasty: bool) -> None:
        for found in look.cards(self._placed):
            # The half-hidden cards of somebody's hand are of no use, and are dear to name.
            by_code_only = hasty or is_beside(Sighting.presumed(as_quad(found.corners)), self._held)
            if by_code_only and found.share < _MOSTLY_OPEN:
                continue
            covers = lying_on(found, self._placed)
            examined = self._namer.examine(self._frame, found, covers, by_code_only=by_code_only)
            is_read = examined.printed or examined.other_code
            if is_read or not (by_code_only or (not covers and look.lens.cuts_off(found.cells, self._frame))):
                self._keep(examined)
            if found.share < _A_CORNER and examined.sighting:
                # It may be no more than the edge of a card whose outline is a little out.
                self._placed += filter(None, (self._namer.recheck(self._frame, cover) for cover in covers))

    def _keep(self, examined: Examined) -> None:
        self.examined.append(examined)
        if examined.other_code:
            self._placed.append(Sighting.presumed(as_quad(examined.flat.corners)))
        elif (seen := examined.sighting) and not any(says_as_much(old, seen) for old in self._placed if old.card):
            self._kept = [kept for kept in self._kept if not (kept[0].card and accounts_for(seen, kept[0]))]
            self._kept.append((seen, examined))
            self._placed.append(seen)


def _exact(cards: Sequence[Sighting]) -> list[Quad]:
    return [seen.corners for seen in cards if seen.is_exact]


def _is_part_of(cards: Sequence[Sighting], unread: Sighting, examined: Examined) -> bool:
    """A covered card may show in two places, which the network takes for two cards."""
    found = examined.found
    may_lie_between = found.share > _A_CORNER and (examined.covers or found.share > _MOSTLY_OPEN)
    near = (card for card in cards if not may_lie_between or is_same_place(card, unread))
    return any(statistics.fmean(card.holds(cell, 0.015) for cell in found.cells.tolist()) > 0.7 for card in near)
