"""What `deck check` reports, for the command and the screen alike."""

from collections.abc import Callable

from companion import paths
from companion.core.cards import Card, counted
from companion.decks.checking import Checked
from companion.decks.loading import check_deck
from companion.errors import CompanionError


def check_with_pictures(deck: str, progress: Callable[[int, int], None]) -> Checked:
    """A deck's faults and warnings, with those that only opening its pictures shows."""
    checked = check_deck(deck)
    if not (pictured := [card for card in checked.deck if card.image or card.drawing]):
        return checked
    # These are slow to import, and most decks have no pictures.
    from companion.printing.drawings import load_drawing
    from companion.vision.artwork.quality import picture_warning
    from companion.vision.parallel import in_parallel

    def look_at(card: Card) -> str | CompanionError | None:
        try:
            if card.drawing:
                load_drawing(card.drawing)
            return picture_warning(card, card.image, paths.cache()) if card.image else None
        except CompanionError as error:
            return error

    for card, found in zip(pictured, in_parallel(look_at, pictured, progress), strict=True):
        if isinstance(found, CompanionError):
            checked.refuse(card, "image" if card.image else "drawing", str(found))
        elif found:
            checked.warnings.append(f"{card.image}: the picture of {card.name} {found}")
    return checked


def deck_summary(checked: Checked) -> str:
    deck, faults = checked.deck, checked.faults
    if faults:
        return f"{deck.name} has {counted(len(faults), 'fault')}, and cannot be used as it is."
    return f"{deck.name} is a sound {deck.kind} deck of {counted(len(deck), 'card')}."
