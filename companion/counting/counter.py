"""Counts a bonus pile that is spread out, dealt card on card, or held up one by one."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from companion.core.announcements import Announcement
from companion.core.bonus_pile import BonusPile
from companion.core.cards import Deck, SymbolCard
from companion.core.questions import Whereabouts
from companion.counting.messages import CardCounted, CardNotCounted, CardUncounted, CountedAlready, PossibleTwin
from companion.counting.stir import Stir
from companion.refereeing.handling import handling_of
from companion.sightings import Sighting, View, place_in_words
from companion.tracking.landings import Landing, Track
from companion.tracking.scales import CARRIED, CLEAR_GAP, MOMENT, ON_TOP
from companion.tracking.tracker import Tracker

LOOKS_A_SECOND = 8
_FIRST_SIGHT = 0.2
"""Seconds for which a card without a code must be seen, since one frame may mistake it for a lookalike."""
_LAID_AGAIN = 0.5
"""Seconds for which such a card must rest, or be held up, to count a second time. A swept-up pile passes quicker."""
_JUMP = 0.3
"""Seconds. A card that is at rest in a new pose this soon was not moved by a hand, and may be a twin on top."""
_PILE = 0.8
"""Card widths. The place of a card that shows only an edge is known no better."""
_LOOKS_FOR_MORE = 4
"""So many looks may have a card too many by mistake, as when a moving one is reported at its old place too."""


@dataclass(frozen=True)
class PileSoFar:
    """What is stored of a pile, so that counting can carry on after a restart. Cards are given by their ids."""

    cards: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    """Where in the picture each unread card lay."""
    printed: tuple[tuple[str, int], ...] = ()
    """The printed cards that the camera counted, each with the number of its copy, or 0 if that never showed."""
    left_lying: tuple[tuple[str, int], ...] = ()
    """The cards in view that no code would keep from being counted again, likewise."""

    def pile(self, deck: Deck) -> BonusPile:
        return BonusPile(tuple(card for card in map(deck.get, self.cards) if isinstance(card, SymbolCard)))


class PileCounter:
    def __init__(self) -> None:
        self.pile = BonusPile()
        self._announcements: list[Announcement] = []
        self._codes: dict[SymbolCard, Counter[int]] = defaultdict(Counter)
        """For each printed card, the most copies with each code that have been seen together."""
        self._printed: Counter[SymbolCard] = Counter()
        """How many copies of each printed card have been counted."""
        self._unread: dict[object, str] = {}
        """Where each lay, by its landing or its likely card, or by a number if it is from before a restart."""
        self._left_lying: list[tuple[str, int]] = []
        """Those from before a restart that have not been seen since."""
        self.next_source()

    @property
    def unread(self) -> tuple[str, ...]:
        """Where in the picture each card lay that was seen but never read."""
        return tuple(self._unread.values())

    @property
    def unread_landings(self) -> tuple[Landing | None, ...]:
        """The same cards. One from before a restart has none."""
        return tuple(landing if isinstance(landing, Landing) else None for landing in self._unread)

    def so_far(self) -> PileSoFar:
        printed = [
            (card.id, copy)
            for card, count in self._printed.items()
            for copy in [*self._codes[card].elements(), *[0] * count][:count]
        ]
        lying = [
            (landing.card.id, landing.track.copy)
            for landing in self._tracker.lying()
            if landing.card and not landing.buried
            if landing.track in (self._shown if landing.track.sighting.twins_look_alike else self._set_aside)
        ]
        cards = tuple(card.id for card in self.pile.cards)
        return PileSoFar(cards, self.unread, tuple(printed), (*self._left_lying, *lying))

    def carry_on(self, so_far: PileSoFar, deck: Deck) -> None:
        self.pile, self._left_lying = so_far.pile(deck), list(so_far.left_lying)
        self._unread = dict(enumerate(so_far.unread))
        for card_id, copy in so_far.printed:
            if isinstance(card := deck.get(card_id), SymbolCard):
                self._printed[card] += 1
                self._codes[card].update([copy] if copy else [])

    def take_announcements(self) -> list[Announcement]:
        announcements, self._announcements = self._announcements, []
        return announcements

    def see(self, view: View) -> None:
        if view.photo:
            self.next_source()
        landed = self._tracker.update(view)
        self._stir.see((*self._seen, *self._shown), view.time)
        for landing in landed:
            self._notice_landing(landing)
        printed: dict[SymbolCard, list[Track]] = defaultdict(list)
        for track in self._tracker.tracks:
            if not (track.visible and isinstance(track.card, SymbolCard)):
                continue
            self._recognise_from_before(track, track.card)
            is_sure = track.copy or view.photo or track.last_seen - track.in_view_since >= _FIRST_SIGHT
            if track.sighting.twins_look_alike:
                self._count_artwork(track, track.card, view)
            elif is_sure and track not in self._set_aside and not self._doubt_edge(track, track.card, view):
                printed[track.card].append(track)
        for card, tracks in printed.items():
            self._count_printed(card, tracks, view)
        self._notice_unread(view)

    def next_source(self) -> None:
        """Places in one picture or film say nothing about the next."""
        self._tracker = Tracker(handling_of, handheld=True)
        self._seen: set[Track] = set()
        self._set_aside: set[Track] = set()
        """Printed cards that belong to the last pile, or were taken off this one by a key."""
        self._shown: dict[Track, float] = {}
        """When each card with artwork had last come into view, at the time that it was counted."""
        self._have_lain: set[SymbolCard] = set()
        self._reported: set[Landing] = set()
        self._edges: set[Track] = set()
        """Cards that were first named by what stuck out of a dealt pile."""
        self._looks_with_more = 0
        self._stir = Stir()

    def next_pile(self) -> None:
        """What still lies there belongs to the last pile, and is not counted again."""
        self.pile, self._unread, self._have_lain = BonusPile(), {}, set()
        self._stir = Stir()
        self._codes.clear()
        self._printed.clear()
        self._set_aside = set(self._tracker.tracks)
        self._shown = {track: track.in_view_since for track in self._tracker.tracks}

    def add_by_hand(self, card: SymbolCard | None) -> None:
        """A typed card stands for the last one that could not be read, if there is one. None says that it was none."""
        if self._unread:
            self._unread.popitem()
        if card:
            self._add(card)

    def add_copy(self) -> None:
        if self.pile.cards:
            self._add(self.pile.cards[-1])

    def remove_last(self) -> None:
        if not self.pile.cards:
            return
        *rest, card = self.pile.cards
        self.pile = BonusPile(tuple(rest))
        if self._printed[card] > rest.count(card):
            self._printed[card] -= 1
            self._codes[card] = Counter([*self._codes[card].elements()][: self._printed[card]])
            copies = [track for track in self._tracker.tracks if track.card == card and track not in self._set_aside]
            self._set_aside.update(sorted(copies, key=lambda track: track.in_view_since)[-1:])
        self._announcements.append(CardUncounted(card, self.pile))

    def _add(self, card: SymbolCard) -> None:
        self.pile = self.pile.plus(card)
        self._announcements.append(CardCounted(card, self.pile))

    def _notice_unread(self, view: View) -> None:
        for landing in self._reported:
            if landing.status.read_as:
                self._unread.pop(landing, None)
        for landing in self._tracker.lying():
            if landing.card or landing in self._reported:
                continue
            is_lasting = view.photo or landing.status.last_seen - landing.track.in_view_since >= MOMENT
            top, is_covered = self._top_of_pile(landing), landing.track.sighting.is_partly_hidden
            if top and top.status.visible and top.status.last_hidden < landing.status.last_seen:
                self._reported.add(landing)  # It stays an edge when a hand hides the top card.
            elif is_lasting and not (top and is_covered and top.time > landing.time - MOMENT):
                self._reported.add(landing)
                self._list(landing, landing.track.sighting, view, was_there=landing.was_there)
        # While cards are moved about, known ones blur and show their edges. Only one card too many is surely another.
        unnamed = [sighting for sighting in view.sightings if not sighting.card]
        if self._stir.is_on and unnamed and len(view.sightings) > len(self.pile.cards) + len(self._unread):
            self._looks_with_more += 1
            if self._looks_with_more > _LOOKS_FOR_MORE:
                self._looks_with_more = 0
                self._list(object(), unnamed[-1], view, was_there=False)

    def _list(self, key: object, unread: Sighting, view: View, *, was_there: bool) -> None:
        """One that still lies where it did before a restart is not listed twice."""
        place = place_in_words(unread.center, view.size)
        before = [old for old, old_place in self._unread.items() if isinstance(old, int) and old_place == place]
        if before and was_there:
            del self._unread[before[0]]
        self._unread[key] = place
        self._announcements.append(CardNotCounted(Whereabouts(place), unread.candidates))

    def _recognise_from_before(self, track: Track, card: SymbolCard) -> None:
        """A card that lay in view at a restart has been dealt with. That is said, since this may be its twin."""
        alike = ((card_id, copy) for card_id, copy in self._left_lying if card_id == card.id)
        same = next((lying for lying in alike if lying[1] == track.copy or not (lying[1] and track.copy)), None)
        if same and track not in self._set_aside:
            self._left_lying.remove(same)
            self._set_aside.add(track)
            self._shown[track] = track.in_view_since
            self._announcements.append(CountedAlready(card))

    def _top_of_pile(self, unread: Landing) -> Landing | None:
        """The last card laid at its place, if one that was counted lies hidden there and may be sticking out."""
        reach = _PILE if unread.track.sighting.is_partly_hidden else ON_TOP
        here = [landing for landing in self._tracker.lying() if landing.card and landing.distance(unread) < reach]
        return None if all(landing.status.visible for landing in here) else max(here, key=lambda landing: landing.time)

    def _doubt_edge(self, track: Track, card: SymbolCard, view: View) -> bool:
        """Whether it is known only by an edge in a dealt pile, where parts of counted cards can pass for another."""
        if not (track.copy or track in self._seen or track in self._edges):
            here = [other for other in self._tracker.tracks if other.card and other.spot.distance(track.spot) < _PILE]
            is_covered = any(other.visible and other.sighting.is_exact for other in here)
            if is_covered and any(other.lying and not other.visible for other in here):
                self._edges.add(track)
                if card not in self.pile.cards and card not in self._unread:
                    self._list(card, replace(track.sighting, candidates=(card,)), view, was_there=False)
        return track in self._edges and not track.copy

    def _notice_landing(self, landing: Landing) -> None:
        card, previous = landing.card, landing.status.previous
        if not card and self._stir.is_on:
            self._reported.add(landing)
        if not isinstance(card, SymbolCard):
            return
        has_jumped = previous and previous.seen_for > _LAID_AGAIN and landing.time - previous.status.last_seen < _JUMP
        if has_jumped and landing.track.sighting.twins_look_alike and not landing.came_from:
            self._announcements.append(PossibleTwin(card))

    def _count_printed(self, card: SymbolCard, tracks: list[Track], view: View) -> None:
        """There are as many copies as there have been codes, or as are in view together if that is more."""
        codes = self._codes[card]
        codes |= Counter(track.sighting.copy for track in tracks if track.sighting.copy)
        new = max(codes.total(), len(tracks)) - self._printed[card]
        for _ in range(new):
            self._printed[card] += 1
            self._add(card)
            self._unread.pop(card, None)
            self._stir = Stir(view.time)
        if new <= 0 and any(track.sighting.copy and track not in self._seen for track in tracks):
            self._announcements.append(CountedAlready(card))
        self._seen.update(tracks)

    def _count_artwork(self, track: Track, card: SymbolCard, view: View) -> None:
        """Artwork cannot tell twins apart, so a card that was taken away and is laid again is another copy."""
        landing = track.landing if track.lying else None
        if landing and landing.seen_for >= _LAID_AGAIN:
            self._have_lain.add(card)
        if track in self._shown and not self._was_taken_away(track):
            return
        seen_for = track.last_seen - track.in_view_since
        if card not in self.pile.cards:
            is_due = seen_for >= _FIRST_SIGHT
        elif card in self._have_lain:
            is_due = bool(landing and landing.seen_for >= _LAID_AGAIN)
        else:
            is_due = seen_for >= _LAID_AGAIN / 2
        if not (is_due or view.photo):
            return
        if view.photo or not self._has_only_moved(track, card):
            self._add(card)
            self._stir = Stir(view.time)
            self._withdraw_doubt(track)
        else:
            self._announcements.append(CountedAlready(card))
        self._shown[track] = track.in_view_since

    def _has_only_moved(self, track: Track, card: SymbolCard) -> bool:
        """Whether a card that has come into view is one that was counted, although the tracker had lost it."""
        together = sum(other.visible and other.card == card for other in self._tracker.tracks)
        if together > self.pile.cards.count(card):
            return False
        others = [other for other in self._tracker.tracks if other.card and other is not track]
        others = [other for other in others if other.visible or other.lying]
        lost = [old for old in self._shown if old.card == card and not (old is track or old.visible or old.lying)]
        lost = [old for old in lost if track.in_view_since - old.last_seen < CARRIED]
        # The tracker forgets a card that fingers hide before it has come to rest. Alone, it may be a twin held up.
        is_uncovered = others and any(not old.landing and old.spot.distance(track.spot) < ON_TOP for old in lost)
        is_stacked = (lost or track in self._shown) and any(
            other.spot.distance(track.spot) < ON_TOP for other in others
        )
        return bool(self._stir.is_on or is_uncovered or is_stacked)

    def _withdraw_doubt(self, track: Track) -> None:
        """A card that was taken for this one just here, a moment ago, was this one."""
        for doubt in self._reported:
            is_recent = not doubt.track.visible and track.in_view_since - doubt.track.last_seen < CLEAR_GAP
            if is_recent and track.card in doubt.track.sighting.candidates and doubt.spot.distance(track.spot) < ON_TOP:
                self._unread.pop(doubt, None)

    def _was_taken_away(self, track: Track) -> bool:
        """Whether a card was out of sight with its place bare. Under fingers, it is only covered."""
        landing = track.landing
        if not landing or track.in_view_since == self._shown[track]:
            return False
        last_place = landing.status.previous if landing.time >= track.in_view_since else landing
        return bool(
            last_place and last_place.status.cleared and track.in_view_since - last_place.status.left > CLEAR_GAP
        )
