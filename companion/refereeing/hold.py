"""Holding a result back from the table for a while."""

from companion.core.announcements import Announcement
from companion.core.prompts import Prompt


class Hold:
    """This one holds nothing back. Only the announcement ever waits: the move has been played and saved."""

    def __init__(self) -> None:
        self.on = False

    @property
    def prompt(self) -> Prompt | None:
        """What the table should do meanwhile. None while nothing is held."""
        return None

    def reveal(self) -> None:
        """End the wait."""

    def prolong(self, now: float) -> None:
        """Somebody is typing what may be one more card."""

    def let_through(self, announcements: list[Announcement], now: float) -> list[Announcement]:
        return announcements
