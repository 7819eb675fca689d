"""The cards that show in a stream of frames, kept up to date from one frame to the next."""

import statistics
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from companion.core.cards import SeatCard
from companion.frames import Frame
from companion.sightings import Box, Sighting
from companion.vision.card_reader import CardReader
from companion.vision.changes import Miniature
from companion.vision.following import Follower
from companion.vision.geometry import Array
from companion.vision.outlines import accounts_for, distance, is_inside, is_same_place
from companion.vision.swaying import Movement, Shake, Step, camera_shake

_TRIES, _TRIES_WITH_CANDIDATES = 1, 4
"""Further searches in which an unnamed card that looks the same may get a name."""
_MOST_DRIFT = 0.03
"""Card widths. A card that was followed further is measured again when it stops, for the sake of exact corners."""
_MOST_DISTORTION = 0.05
"""Card widths. A card that is bent further out of shape is measured at once: a passing shadow can drag a corner."""
_SHARP = 0.93
"""The confidence of a code that was read at rest."""
_SHARES_A_BAR = 1.5
"""Card widths from a card within which an edge may be no more than one of that card's own bars."""
_REMEMBERED = 12
"""How many cards that have stopped showing are looked for again, and keep their copy numbers."""
_UNCOVERED = 0.12
"""The share of a card's place that is new thin lines when most of its face has been uncovered."""


class Followed(NamedTuple):
    """What became of the cards of the last frame."""

    unchanged: list[Sighting]
    """They look as they did, whether or not they have moved."""
    lost: list[Sighting]
    settled: list[Sighting]
    """Playing cards that have just come to rest, under which another may lie."""
    lying: list[Sighting]
    """Playing cards that have lain still for the last few looks."""
    swaying: list[Sighting]


@dataclass(eq=False)
class _VisibleCard:
    follower: Follower
    unsettled: bool
    """Whether it has yet to be reported as settled."""
    movement: Movement = field(default_factory=Movement)
    tries: int = 0
    """How often it has been searched for a name since its looks last changed."""
    is_held: bool = False
    """Whether it sways, or lies half hidden under a card that does."""

    @property
    def sighting(self) -> Sighting:
        return self.follower.sighting


class VisibleCards:
    def __init__(self, reader: CardReader, frame: Frame, miniature: Miniature, width: float) -> None:
        self.width = width
        """A typical card's, in pixels. It is a guess until one is named."""
        self.shake = Shake()
        self._reader, self._frame, self._miniature = reader, frame, miniature
        self._named: list[_VisibleCard] = []
        self._unnamed: list[_VisibleCard] = []
        self._covered: deque[Sighting] = deque(maxlen=_REMEMBERED)

    @property
    def named(self) -> list[Sighting]:
        return [card.sighting for card in self._named]

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        return tuple(card.sighting for card in (*self._named, *self._unnamed))

    def known_to_a_search(self, region: Box) -> list[Sighting]:
        """What a search of a region is spared: see `CardReader`. It counts as a try at the unnamed cards there."""
        known = [replace(card.sighting, fresh=card.is_held) for card in self._named]
        for card in self._unnamed:
            tries = _TRIES_WITH_CANDIDATES if card.sighting.candidates else _TRIES
            if card.tries >= tries and card.sighting.stock != "bought deck":
                known.append(replace(card.sighting, fresh=False))
            if is_inside(card.sighting.center, region):
                card.tries += 1
        return known

    def follow(self, frame: Frame, miniature: Miniature) -> Followed:
        """Moves on to the next frame."""
        self._frame, self._miniature = frame, miniature
        result = Followed([], [], [], [], [])
        before = {card: card.sighting for card in self._named}
        self._named = [card for card in self._named if self._still_shows(card, result, [])]
        self._note_stirring(before, result)
        # The edges of the other cards in a hand are of no use, and are dear to follow.
        on_table = (card for card in self._unnamed if not _is_beside(card.sighting, result.swaying))
        self._unnamed = [card for card in on_table if self._still_shows(card, result, self.named)]
        self._covered += [lost for lost in result.lost if lost.card and lost.copy]
        return result

    def add(self, found: Sequence[Sighting], *, searched: bool) -> list[Sighting]:
        """Returns the cards that are newly named. Those of a full search have been looked under already."""
        named = [self._with_copy(seen) for seen in found if seen.card]
        # A face gives rougher corners than a code, and what they leave over can pass for another card's edge.
        by_code = [seen for seen in named if seen.is_exact]
        self._named = [
            card
            for card in self._named
            if not (card.sighting.is_partly_hidden and any(accounts_for(exact, card.sighting) for exact in by_code))
        ]
        if new := [seen for seen in named if not any(accounts_for(old, seen) for old in self.named)]:
            self._named += [_VisibleCard(Follower(seen, self._miniature), unsettled=not searched) for seen in new]
            self.width = statistics.median(seen.width for seen in self.named)
            self._unnamed = [
                card
                for card in self._unnamed
                if not _is_beside(card.sighting, new, _SHARES_A_BAR) or self._is_unexplained(card.sighting, self.named)
            ]
        for seen in found:
            if not seen.card:
                self._add_unnamed(seen)
        return new

    def recheck_covered(self, new_lines: Array) -> None:
        """Looks for the cards that were lately covered, at their old places, if much print has come to light there."""
        if not new_lines.any():
            return
        named, held = self.named, [card.sighting for card in self._named if card.is_held]
        latest = list(reversed(self._covered))
        for age, old in enumerate(latest):
            if self._miniature.share_of(old, new_lines) <= _UNCOVERED or _is_beside(old, held):
                continue
            if any(is_same_place(other, old) for other in (*named, *latest[:age])):
                continue
            again = self._reader.recheck(self._frame, old, named)
            # By its face alone, a lookalike that has been laid there since could pass for it.
            if again and not again.is_partly_hidden:
                named += self.add([replace(again, fresh=True)], searched=False)

    def _still_shows(self, card: _VisibleCard, result: Followed, known: Sequence[Sighting]) -> bool:
        was, outcome = card.sighting, card.follower.follow(self._miniature)
        was_moved = card.follower.drift > _MOST_DRIFT * was.width and card.movement.has_moved
        is_distorted = card.follower.distortion > _MOST_DISTORTION * was.width
        needs_measuring = (is_distorted or (outcome == "same" and was_moved)) and was.card and not card.is_held
        if outcome == "changed" or needs_measuring:
            # The half-hidden cards of a fan are of no use, and are dear to read again.
            is_in_a_fan = card.is_held and was.is_partly_hidden
            again = None if is_in_a_fan else self._reader.recheck(self._frame, was, known)
            if outcome == "changed" and not again:
                result.lost.append(was)
                return False
            card.tries = 0
            # What has come to hide its code may be another card, however faint its lines are.
            card.unsettled |= bool(again and again.is_partly_hidden != was.is_partly_hidden)
            card.follower = Follower(replace(again, fresh=True) if again else card.sighting, self._miniature)
        if outcome != "changed":
            result.unchanged.append(card.sighting)
        return True

    def _note_stirring(self, before: dict[_VisibleCard, Sighting], result: Followed) -> None:
        steps = [_step(before[card], card.sighting) for card in self._named]
        self.shake = camera_shake(steps)
        for card, step in zip(self._named, steps, strict=True):
            card.movement.add((step.move - self.shake.at(step.place)) / card.sighting.width)
        playing_cards = [card for card in self._named if not isinstance(card.sighting.card, SeatCard)]
        swaying = [card.sighting for card in playing_cards if card.movement.is_swaying]
        for card in playing_cards:
            sighting = card.sighting
            card.is_held = card.movement.is_swaying or (sighting.is_partly_hidden and _is_beside(sighting, swaying))
            if card.is_held:
                card.unsettled = True
                result.swaying.append(sighting)
                continue
            if card.unsettled and card.movement.has_stopped:
                card.unsettled = False
                self._measure_again_if_rough(card)
                result.settled.append(card.sighting)
            if card.movement.lies_still:
                result.lying.append(sighting)

    def _measure_again_if_rough(self, card: _VisibleCard) -> None:
        """A code that was blurred on its way down may have put the corners so far out that the card seems to hover."""
        is_rough = card.sighting.is_exact and card.sighting.confidence < _SHARP
        if is_rough and (again := self._reader.recheck(self._frame, card.sighting, [])) and again.is_exact:
            card.follower = Follower(replace(again, fresh=True), self._miniature)

    def _add_unnamed(self, new: Sighting) -> None:
        """An account of something that is already reported only brings its candidates up to date."""
        for card in self._unnamed:
            if is_same_place(card.sighting, new):
                card.follower.sighting = replace(card.sighting, candidates=new.candidates)
                return
        if self._is_unexplained(new, self.sightings):
            self._unnamed.append(_VisibleCard(Follower(new, self._miniature), unsettled=False))

    def _is_unexplained(self, unnamed: Sighting, others: Sequence[Sighting]) -> bool:
        if unnamed.stock == "bought deck":
            return not any(is_same_place(other, unnamed) for other in others)
        if not unnamed.candidates and _is_beside(unnamed, (other for other in others if other.stock == "bought deck")):
            return False  # A bought card's print, or the gap beside it, can look like a bar of our frame.
        is_alone = not _is_beside(unnamed, others, _SHARES_A_BAR)
        return is_alone or self._reader.recheck(self._frame, unnamed, others) is not None

    def _with_copy(self, new: Sighting) -> Sighting:
        """A face does not tell which copy it is, but the code that was last read at its place did."""
        earlier = (old.copy for old in reversed(self._covered) if old.card == new.card and is_same_place(old, new))
        return new if new.copy else replace(new, copy=next(earlier, 0))


def _step(before: Sighting, after: Sighting) -> Step:
    place = complex(*before.center)
    return Step(place, complex(*after.center) - place, isinstance(after.card, SeatCard))


def _is_beside(sighting: Sighting, others: Iterable[Sighting], widths: float = 1) -> bool:
    return any(distance(other, sighting) < widths * other.width for other in others)
