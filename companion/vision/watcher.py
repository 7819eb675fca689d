"""Frames to views of a table that is never still, reading only what has changed.

Each look explains the picture as cheaply as it can. Cards from the last look are followed by their pixels, and
rechecked if those have changed. Only print that no named card explains is searched.
"""

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import EVERYWHERE, Patches, View
from companion.vision.card_reader import CardReader
from companion.vision.changes import NEIGHBOURS, ChangeDetector, Miniature
from companion.vision.flicker import Flicker
from companion.vision.scheduling import SearchSchedule
from companion.vision.tabletop import Tabletop
from companion.vision.visible_cards import VisibleCards

_CARDS_ACROSS, _CARDS_ACROSS_HANDHELD = 12, 5
"""How many card widths a picture is taken to span until a card has been read."""
_PATTERNED = 0.01
"""The share of the picture that is thin lines on the bare table, above which they are taken for its pattern."""
_PATTERN_LOOKS = 100
"""That share is averaged over so many looks, since lines that come suddenly are cards of the table's colour."""


class Watcher:
    def __init__(self, reader: CardReader, *, handheld: bool = False) -> None:
        """Cards on a table are searched for once they rest. `handheld` ones never do, so they are not waited for."""
        self._reader = reader
        self._handheld = handheld
        self._size = 0, 0
        self._flicker = Flicker()

    def look_at_photo(self, frame: Frame, time: float) -> View:
        size = frame.shape[1], frame.shape[0]
        return View(time, size, self._reader.read(frame).sightings, bare=EVERYWHERE, photo=True)

    def look(self, frame: Frame, time: float) -> View:
        size, miniature = (frame.shape[1], frame.shape[0]), Miniature(frame)
        if (evened := self._flicker.evened(frame, miniature)) is not None:
            frame, miniature = evened, Miniature(evened)
        if size == self._size:
            bare = self._update(frame, miniature, time)
        else:
            self._size = size
            bare = self._start(frame, miniature, time)
        return View(time, size, self._cards.sightings, bare=bare)

    def _start(self, frame: Frame, miniature: Miniature, time: float) -> Patches:
        """Every card is found first, lest it be learnt as part of the table."""
        width = max(self._size) / (_CARDS_ACROSS_HANDHELD if self._handheld else _CARDS_ACROSS)
        self._cards = VisibleCards(self._reader, miniature, width)
        self._changes = ChangeDetector(miniature)
        self._looks, self._pattern = 0, 0.0
        self._schedule = SearchSchedule(miniature, time, handheld=self._handheld)
        self._cards.add(self._reader.read(frame, (0, 0, *self._size)).sightings, is_at_rest=True)
        places = miniature.mask_of(self._cards.sightings)
        self._tabletop = Tabletop(frame, places)
        return self._tabletop.update(frame, places, time)

    def _update(self, frame: Frame, miniature: Miniature, time: float) -> Patches:
        cards = self._cards
        followed = cards.follow(frame, miniature)
        moving, changed = self._changes.update(miniature, followed.shake)
        bare = self._tabletop.update(frame, miniature.mask_of(cards.sightings), time)
        lines, table = miniature.lines(cards.width), miniature.fitted(self._tabletop.bare)
        pattern = lines & miniature.fitted(self._tabletop.surely_bare)
        self._looks += 1
        self._pattern += (np.count_nonzero(pattern) / pattern.size - self._pattern) / min(self._looks, _PATTERN_LOOKS)
        if self._pattern > _PATTERNED:
            lines &= ~pattern
        else:
            table &= ~lines  # From afar a code may have a plain table's very colour.
        changed |= miniature.mask_of(followed.lost)
        # An unread card's outline is rough, and its rim would seem to change whenever the camera wobbles.
        unread = miniature.mask_of(seen for seen in followed.unchanged if not seen.card)
        changed &= ~(miniature.mask_of(followed.unchanged) | cv2.dilate(unread, NEIGHBOURS, iterations=3) | table)
        named = miniature.mask_of(seen for seen in cards.sightings if seen.card)
        lines[cv2.dilate(named, NEIGHBOURS) > 0] = 0
        for box, is_at_rest in self._schedule.regions(lines, changed, moving, time, cards.width, miniature.scale):
            if is_at_rest:
                cards.add(self._reader.read(frame, box, cards.known()).sightings, is_at_rest=True)
            else:
                cards.add(self._reader.glance(frame, box, cards.known()), is_at_rest=False)
        return bare
