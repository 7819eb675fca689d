"""Plain text, and the line on which cards are typed. Users' words never pass through markup."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.suggester import Suggester
from textual.widgets import Input, Static

from companion.core.cards import Card
from companion.session.typed import cards_starting


class Words(Static):
    def __init__(self, text: str | Text = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(text, markup=False, id=id, classes=classes)
        self._shown = text

    def show(self, text: str | Text) -> None:
        if text != self._shown:
            self._shown = text
            self.update(text)


class CardLine(Input):
    """Completes a card's name. While it is empty, `hotkey` gets the first chance at each key.

    Both it and `take` say whether they have dealt with what they were given.
    """

    def __init__(
        self, cards: Callable[[], Sequence[Card]], hotkey: Callable[[str], bool], take: Callable[[str], bool], hint: str
    ) -> None:
        super().__init__(
            placeholder=hint, suggester=_Completer(cards), compact=True, max_length=400, select_on_focus=False
        )
        self._hotkey, self._take = hotkey, take

    async def action_submit(self) -> None:
        if self._take(self.value):
            self.clear()
        else:
            self.select_all()

    async def _on_key(self, event: events.Key) -> None:
        # Enter is taken here and not by its binding, which the keys typed just after it could overtake.
        if event.key == "enter":
            await self.action_submit()
        elif self.value or not (event.is_printable and event.character and self._hotkey(event.character)):
            return
        event.stop()
        event.prevent_default()


class _Completer(Suggester):
    def __init__(self, cards: Callable[[], Sequence[Card]]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._cards = cards

    async def get_suggestion(self, value: str) -> str | None:
        last = value.rpartition(":")[2].rpartition(",")[2].lstrip()
        names = {card.name for card in cards_starting(last, self._cards())}
        name = names.pop() if len(names) == 1 else ""
        return value + name[len(last) :] if name and name.lower().startswith(last.lower()) else None
