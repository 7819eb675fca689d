"""Stores an unfinished count at every change, so that it can be resumed."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from companion.core.announcements import Announcement
from companion.core.cards import Deck
from companion.counting.counter import PileSoFar
from companion.decks.snapshots import snapshot
from companion.errors import CompanionError
from companion.session.game_setup import is_recording, lasting_name
from companion.session.notices import NotSaved
from companion.storage import counts
from companion.storage.counts import UnfinishedCount


class CountKeeper:
    def __init__(self, kept: UnfinishedCount | None = None) -> None:
        self._kept = kept
        """As it was last stored. None if this count is not to outlast the program."""
        self._failure = ""

    def start(self, players: tuple[str, ...], deck: Deck, source: str, *, save: bool) -> None:
        """A film or a photo is not read again on resuming."""
        camera = "" if is_recording(name := lasting_name(source)) else name
        started, piles = (self._kept.started, self._kept.piles) if self._kept else (datetime.now().isoformat(), ())
        self._kept = UnfinishedCount(players, snapshot(deck), started, camera, save, piles)

    def stop(self) -> None:
        if self._kept and self._kept.piles:
            counts.discard(self._kept)
        self._kept = None

    def store(self, piles: Sequence[PileSoFar]) -> list[Announcement]:
        """Gives a notice when storing begins to fail."""
        if not self._kept or tuple(piles) == self._kept.piles:
            return []
        self._kept, old_failure = msgspec.structs.replace(self._kept, piles=tuple(piles)), self._failure
        try:
            counts.keep(self._kept) if piles else counts.discard(self._kept)
            self._failure = ""
        except CompanionError as error:
            self._failure = str(error)
        return [NotSaved(self._failure)] if self._failure and not old_failure else []
