"""The cards that show in a stream of frames. Each is named once, and then followed from one frame to the next."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from companion.frames import Frame
from companion.sightings import Sighting
from companion.vision.card_reader import CardReader
from companion.vision.changes import Miniature
from companion.vision.following import Follower
from companion.vision.geometry import bounding_box, enlarged
from companion.vision.outlines import accounts_for, is_same_place, lies_within, says_as_much

# Card widths.
_MOST_DRIFT = 0.03
"""A card that was followed further is measured again when it stops, for the sake of exact corners."""
_MOST_DISTORTION = 0.05
"""A card that is bent further out of shape is measured at once: a passing shadow can drag a corner."""
_STILL = 0.008
"""The longest step, apart from the camera's own, of a card that lies on the table."""
_ROUND = 1.7
"""The breadth of a search round one card."""
_STILL_LOOKS = 2
"""For so many looks a card must keep still before it is taken to have stopped."""
_SECOND_OPINION = 3
"""Looks after which an unread card is sought once more, since a hand that has gone by then can look like one."""


class Followed(NamedTuple):
    """What became of the cards of the last frame."""

    unchanged: list[Sighting]
    """They look as they did, whether or not they have moved."""
    lost: list[Sighting]
    shake: complex
    """The camera's move in pixels, which is the one that most cards share."""


@dataclass(eq=False)
class _VisibleCard:
    follower: Follower
    is_rough: bool
    """Whether it was last measured on the move."""
    still_looks: int = _STILL_LOOKS + 1
    looks: int = 0

    @property
    def sighting(self) -> Sighting:
        return self.follower.sighting

    @property
    def is_moving(self) -> bool:
        return self.still_looks < _STILL_LOOKS

    @property
    def has_stopped(self) -> bool:
        """Whether it has just come to rest, away from where it was last measured at rest."""
        has_drifted = self.still_looks == _STILL_LOOKS and self.follower.drift > _MOST_DRIFT * self.sighting.width
        return has_drifted or (self.is_rough and not self.is_moving)


class VisibleCards:
    def __init__(self, reader: CardReader, miniature: Miniature, width: float) -> None:
        self.width = width
        """A typical card's, in pixels. It is a guess until one is named."""
        self._reader, self._miniature = reader, miniature
        self._cards: list[_VisibleCard] = []

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        return tuple(card.sighting for card in self._cards)

    def known(self) -> list[Sighting]:
        """For a search: see `CardReader`."""
        named = (card for card in self._cards if card.sighting.card)
        return [replace(card.sighting, fresh=card.is_moving) for card in named]

    def follow(self, frame: Frame, miniature: Miniature) -> Followed:
        """Moves on to the next frame."""
        self._miniature = miniature
        before = {card: complex(*card.sighting.center) for card in self._cards}
        same = [card for card in self._cards if card.follower.follow(miniature)]
        steps = {card: complex(*card.sighting.center) - before[card] for card in same}
        shake = _median([step for card, step in steps.items() if card.sighting.card])
        lost, stopped = [], []
        for card in list(self._cards):
            was, step = replace(card.sighting, fresh=card.is_moving), steps.get(card, 0j)
            is_still = min(abs(step - shake), abs(step)) < _STILL * was.width
            card.still_looks = card.still_looks + 1 if is_still else 0
            card.looks += 1
            if card in steps and card.looks == _SECOND_OPINION and not (was.card or self._is_found_again(frame, was)):
                del steps[card]
            if card in steps and not _wants_measuring(card):
                continue
            stopped += [was] if card.has_stopped and was.is_exact and not was.showing else []
            again = self._reader.recheck(frame, was, self.sightings) if was.card else None
            # One that cannot be confirmed where it seems to have come to rest is better searched for afresh.
            if again or (card in steps and not (card.is_rough and was.is_exact)):
                card.is_rough = False
                card.follower = Follower(replace(again, fresh=True) if again else card.sighting, miniature)
            else:
                self._cards.remove(card)
                lost.append(card.sighting)
        for cover in stopped:  # The edge of a card that came tucked under it is too thin to call for a search.
            self.add(self._read_round(frame, cover), is_at_rest=True)
        return Followed([card.sighting for card in steps], lost, shake)

    def _is_found_again(self, frame: Frame, unread: Sighting) -> bool:
        return any(is_same_place(again, unread) for again in self._read_round(frame, unread))

    def _read_round(self, frame: Frame, seen: Sighting) -> tuple[Sighting, ...]:
        return self._reader.read(frame, bounding_box(enlarged(np.array(seen.corners), _ROUND)), self.known()).sightings

    def add(self, found: Sequence[Sighting], *, is_at_rest: bool) -> None:
        """What a search has found takes the place of earlier accounts of the same cards that said less."""
        for new in found:
            if not any(says_as_much(old, new) for old in self.sightings):
                self._cards = [card for card in self._cards if not _is_outdated(card.sighting, new)]
                self._cards.append(_VisibleCard(Follower(new, self._miniature), is_rough=not is_at_rest))
        if widths := [seen.width for seen in self.sightings if seen.card]:
            self.width = statistics.median(widths)


def _wants_measuring(card: _VisibleCard) -> bool:
    is_bent = card.follower.distortion > _MOST_DISTORTION * card.sighting.width
    return card.has_stopped or (is_bent and card.still_looks > 0)


def _is_outdated(old: Sighting, new: Sighting) -> bool:
    if old.card or not new.card:
        return accounts_for(new, old)
    return accounts_for(new, old) or lies_within(old, new)


def _median(steps: Sequence[complex]) -> complex:
    if not steps:
        return 0j
    return complex(statistics.median(step.real for step in steps), statistics.median(step.imag for step in steps))
