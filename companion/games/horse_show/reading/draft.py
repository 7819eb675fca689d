"""A reading of an episode while it is being made."""

import math

from companion.core.cards import PASS, Card, Horse
from companion.games.horse_show.assessment import Doubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.episode import Episode
from companion.games.horse_show.layout import Layout
from companion.games.horse_show.rules import HorseShow
from companion.refereeing.landed import of_kind
from companion.refereeing.seats import Seats
from companion.tracking.landings import ON_TOP, Landing

LAID_OUT = 2.0
"""Seconds within which one player's horses, laid side by side, are her hand being put down."""
BARRED = 2.4
"""Log-odds lost by a card that the rules bar: so few that one which was plainly played is still pointed out."""

# Card widths.
BESIDE = 1.7
"""From centre to centre, the furthest that two cards lie from one another when they are side by side."""
OVERLAPS = 0.9
"""Nearer than this, one card lies partly on the other."""
STRAYED = 2.6
"""An assist that lies this far from its horse is as likely to be no part of the entry."""


class Draft:
    def __init__(self, episode: Episode, state: HorseShow, form: EntryForm, seats: Seats, layout: Layout) -> None:
        self.episode, self.state, self.seats, self.layout = episode, state, seats, layout
        self.typed = form.lineup
        self.fixed = episode.fixed.seats if episode.fixed else {}
        self.dismissed = form.dismissed
        tracks = {landing.track for landing in self.fixed}
        present = [
            *self.fixed,
            *(landing for landing in episode.landings if landing.lying and landing.track not in tracks),
        ]
        self.present = [landing for landing in present if not {landing, landing.card} & form.dismissed]
        self.beliefs = episode.beliefs(self.present, state)
        typed = {card: seat for seat, card in self.typed.played if card != PASS}
        self.owners = {landing: typed[landing.card] for landing in self.present if landing.card in typed}
        """The seat of each landing that is part of an entry."""
        self.doubts: list[Doubt] = []

    def barred_odds(self, card: Card, seat: int) -> float:
        """The log-odds that a card loses as this player's if the rules bar it, unless the table has let it in."""
        return BARRED if card not in self.typed.allowed and self.state.violation(card, seat) else 0

    @property
    def cleared(self) -> float:
        """When the entries began to be taken away, after which a card that lands is no longer late but irrelevant."""
        if not self.episode.fixed:
            return math.inf
        horses = of_kind(Horse, (*self.fixed, *self.owners))
        if not self.fixed and len(horses) < len(self.typed.entries()):
            return -math.inf
        return min((left_the_ring(horse) for horse in horses), default=self.episode.ribbon_taken)


def left_the_ring(card: Landing) -> float:
    """When a card left the ring. Being straightened where it lay is not leaving."""
    return (
        card.latest.status.left if card.latest.distance(card) < ON_TOP and not card.status.cleared else card.status.left
    )
