"""Keeping a game's place in the history up to date, and saying when that fails."""

from companion import files
from companion.core.announcements import Announcement
from companion.session.notices import NotSaved, SavedAgain, SavedSeparately
from companion.storage.database import StorageError
from companion.storage.history import History, SavedGame
from companion.storage.record_files import discard_spare, keep_spare

LOCK_SECONDS = 4
"""How long play may be held up by another copy of the app. After that, the next move tries again."""


class Saver:
    def __init__(self, game: SavedGame, history: History | None, *, is_replay: bool) -> None:
        """Without a history, nothing is saved. A replay is not saved as long as it is a game that the history holds."""
        self.history = history
        self.failure = ""
        """Why the last moves are not on the disk."""
        self._game, self._is_replay = game, is_replay
        self._held_as: int | None = None
        self._tried = len(game.match.log), game.match.draft

    def save_changes(self) -> list[Announcement]:
        """While saving fails, only a move tries again, since each try may hold play up."""
        match = self._game.match
        has_changed = len(match.log) != self._tried[0] or (match.draft != self._tried[1] and not self.failure)
        return self.save() if has_changed else []

    def save(self) -> list[Announcement]:
        game, old_id, old_failure, was_held = self._game, self._game.id, self.failure, self._held_as
        self._tried = len(game.match.log), game.match.draft
        if not self.history or game.is_saved:
            self.failure = ""
            discard_spare(game)
            return []
        try:
            self._held_as = self.history.save(game, is_replay=self._is_replay)
        except StorageError as error:
            self.failure = str(error)
            keep_spare(game)
            return [NotSaved(self.failure)] if self.failure != old_failure else []
        self.failure = ""
        discard_spare(game)
        if self._held_as and not was_held:  # This is no part of the game, so the commentary stays as it was.
            files.notices.warning("The history holds this game already, as game %d. It counts once.", self._held_as)
        if old_id and game.id and game.id != old_id:
            return [SavedSeparately(old_id, game.id)]
        return [SavedAgain()] if old_failure else []
