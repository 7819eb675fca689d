"""A parent at the teaching screen, who looks at the real cards and counts her keystrokes."""

import math

from textual.widgets import Input

from companion.core.cards import fold
from companion.decks.rows import cells_of
from companion.decks.values import FORM_COLUMNS
from companion.sources.photos import save_photo
from companion.teaching.batch import NewCard
from companion.tui.screens.teach_form import CardForm
from companion.tui.screens.teach_grid import CardGrid
from devtools.driving.app import until
from devtools.simulation.boxes import photograph


def form_of(card):
    cells = cells_of(card)
    return {column: str(cells[column]) for column in FORM_COLUMNS[cells.get("kind", "")]}


def is_same(read, truth):
    return sorted(fold(read).split("; ")) == sorted(fold(truth).split("; "))


class Spreads:
    """Photos of up to 20 cards each, and which card lies where."""

    def __init__(self, cards, layout, folder, seed=0, **scene):
        self.folder, self._places = folder, {}
        for start in range(0, len(cards), 20):
            some = cards[start : start + 20]
            photo, centres = photograph([layout(card) for card in some], seed + start, **scene)
            save_photo(photo, folder / f"{start}.jpg")
            self._places[f"{start}.jpg"] = dict(zip(centres, some, strict=True))

    def card_at(self, photo, centre):
        places = self._places[photo]
        return places[min(places, key=lambda each: math.dist(each, centre))]


async def teach_all(pilot, spreads, patience=60):
    """She fills in each form, checks each marked card, and trusts the rest. Gives the number of keys pressed."""
    screen, keys = pilot.app.screen_stack[-1], 0
    while isinstance(screen, CardForm):
        screen = pilot.app.screen_stack[-2]

    async def press(*some):
        nonlocal keys
        keys += len(some)
        await pilot.press(*some)

    while True:
        await until(pilot, lambda: not screen.is_reading, patience)
        await pilot.pause()
        chosen = screen.query_one(CardGrid).chosen
        if isinstance(pilot.app.screen, CardForm):
            field = pilot.app.focused
            assert isinstance(field, Input)
            truth = form_of(spreads.card_at(chosen.photo, chosen.centre)).get(field.id, "symbol")
            if not is_same(field.value, truth):
                await press(*(truth[:1] if field.id in ("kind", "event") else truth) or ["backspace"])
            await press("enter")
        elif isinstance(chosen, NewCard):
            await press("s" if chosen.can_be_saved else "enter")
        else:
            return keys
