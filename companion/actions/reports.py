"""What `deck check` and `doctor` report, for the commands and the screens alike."""

from collections.abc import Callable
from pathlib import Path

from companion.core.cards import counted
from companion.decks.checking import Checked
from companion.decks.loading import check_deck
from companion.doctor import Finding, examine
from companion.errors import CompanionError
from companion.storage.database import StorageError
from companion.storage.history import History

_CROPPED_AT = 1600
"""Pixels along a picture's longer side, as when the reader crops it."""


def check_with_pictures(deck: str, progress: Callable[[int, int], None]) -> Checked:
    """A deck's faults and warnings, with those that only opening its pictures shows."""
    checked = check_deck(deck)
    taught = [(card, card.image) for card in checked.deck if card.image]
    for done, (card, image) in enumerate(taught, 1):
        try:
            if warning := _picture_warning(image):
                checked.warnings.append(f"{image}: the picture of {card.name} {warning}")
        except CompanionError as error:
            checked.faults.append(f'the "image" of {card.name} ({card.id}): {error}')
        progress(done, len(taught))
    return checked


def _picture_warning(image: Path) -> str | None:
    # These are slow to import, and most decks have no pictures.
    from companion.sources.photos import load_photo
    from companion.vision.artwork.cropping import crop_card
    from companion.vision.artwork.quality import why_unrecognisable

    photo = load_photo(image, _CROPPED_AT)
    if (crop := crop_card(photo)) is None:
        return why_unrecognisable(photo) or "shows no card's outline, so all of it is taken for the card."
    return why_unrecognisable(crop)


def deck_summary(checked: Checked) -> str:
    deck, faults = checked.deck, checked.faults
    if faults:
        return f"{deck.name} has {counted(len(faults), 'fault')}, and cannot be used as it is."
    return f"{deck.name} is a sound {deck.kind} deck of {counted(len(deck), 'card')}."


def all_findings() -> list[Finding]:
    database = History.usual().database
    try:
        database.check()
    except StorageError as error:
        return [*examine(), Finding("History", False, error.cause, error.remedy)]
    found = "reads without damage" if database.path.exists() else "has no games yet"
    return [*examine(), Finding("History", True, f"{database.path} {found}")]


def findings_in_words(findings: list[Finding]) -> list[str]:
    lines = []
    for finding in findings:
        mark = "ok  " if finding.ok else "note" if finding.optional else "MEND"
        lines.append(f"{mark} {finding.subject}: {finding.detail}")
        if finding.remedy:
            lines.append(f"     {finding.remedy}")
    return lines
