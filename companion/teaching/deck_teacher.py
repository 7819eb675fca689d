"""Teaching a deck. Every change goes straight to an ordinary deck file, so teaching can be stopped at any moment."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from companion import files, paths
from companion.decks.codes import code_of
from companion.decks.loading import (
    BUILT_IN,
    DECK_FILE,
    TABLE,
    WORKBOOK_SUFFIXES,
    find_deck,
    load_deck,
    other_cells,
    save_deck,
)
from companion.decks.rows import Cells, Row
from companion.decks.spreadsheet import read_sheet
from companion.decks.values import cells_from, completed, kind_of_line, nonsense_in
from companion.errors import CompanionError
from companion.frames import Frame
from companion.rules.cards import TABLE_CARDS, Card, Deck, DeckKind, fold
from companion.rules.game import joined
from companion.sources.photos import load_photo, save_photo
from companion.vision.artwork.cropping import crop_card, is_blurred
from companion.vision.artwork.reader import ArtworkReader

SMALL_PICTURE = 150
"""Pixels across a card. In a narrower picture, print is misread with full confidence."""
_LONGEST = 2400  # pixels; plenty for a photo of one card
_PICTURES = "pictures"
_TAUGHT_FROM = "taught from"
"""A column that names each card's photo, by which piped teaching skips the photos that are done."""


class BadValues(CompanionError):
    """Typed values that make no card."""

    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__(" ".join(f"{column.capitalize()}: {fault}" for column, fault in faults.items()))
        self.faults = faults
        """By column."""


class DeckTeacher:
    """Adds cards to one deck file, and corrects and removes them."""

    def __init__(self, deck: str) -> None:
        """`deck` is a name or a path, old or new. A built-in deck is never changed: a copy of it is taught."""
        self.deck = Deck(deck, "symbols", ())
        self._others: dict[str, Cells] = {}
        """By id, the cells of columns that the companion does not read."""
        if fold(deck) in BUILT_IN:
            self.deck = replace(load_deck(deck), name=f"my-{fold(deck)}")
        name, self.path = find_deck(self.deck.name) or _new_deck(self.deck.name)
        self.deck = replace(self.deck, name=name)
        if self.path.suffix.lower() in WORKBOOK_SUFFIXES:
            raise CompanionError(
                f"{self.path}: cards cannot be added to a workbook.", "Save it as CSV, and teach that file."
            )
        if self.path.exists() and read_sheet(self.path).rows:
            self.deck = load_deck(deck if fold(deck) not in BUILT_IN else name)
            self._others = other_cells(self.path, self.deck.kind)

    def teach(self, line: str, crop: Frame, photo: Path | None = None) -> Card:
        """Adds a card whose values are typed on one line."""
        kind = self.deck.kind if self.deck.cards else kind_of_line(line)
        others = {_TAUGHT_FROM: _fingerprint(photo)} if photo else {}
        return self.add([(cells_from(" ".join(line.split()), kind), crop)], others)[0]

    def add(self, cards: Sequence[tuple[Cells, Frame]], others: Cells | None = None) -> list[Card]:
        """Adds all of them, each with its picture, or none. `others` are further cells for their rows."""
        deck = self.deck
        for cells, _ in cards:
            card = _card(cells, new_id(cells["name"], (each.id for each in deck)), deck)
            deck = replace(deck, kind=_deck_kind(cells), cards=(*deck.cards, card))
        new = zip(deck.cards[len(self.deck) :], cards, strict=True)
        added = [replace(card, image=self._keep(crop, card)) for card, (_, crop) in new]
        self._others |= {card.id: others or {} for card in added}
        self._save(replace(deck, cards=(*self.deck.cards, *added)))
        return added

    def edit(self, card: Card, cells: Cells) -> Card:
        new = replace(_card(cells, card.id, self.deck), code=code_of(card), image=card.image)
        self._save(replace(self.deck, cards=tuple(new if each == card else each for each in self.deck)))
        return new

    def remove(self, card: Card) -> None:
        self._save(replace(self.deck, cards=tuple(each for each in self.deck if each != card)))
        self._discard_picture(card)

    def still_to_teach(self, photos: list[Path]) -> list[Path]:
        done = {self._others.get(card.id, {}).get(_TAUGHT_FROM) for card in self.deck}
        return [photo for photo in photos if _fingerprint(photo) not in done]

    def warnings(self, crop: Frame) -> list[str]:
        warnings = picture_warnings(crop)
        if taught := [card for card in self.deck if card.image]:
            alike = [card.name for card in ArtworkReader(taught, paths.cache()).lookalikes(crop)]
            warnings += [f"It looks like {joined(alike[:3])}. A twin needs teaching only once."] * bool(alike)
        return warnings

    def _keep(self, crop: Frame, card: Card) -> Path:
        """Under a name of its own, so that the deck file never points at a half-written or outdated picture."""
        digest = hashlib.sha256(crop.tobytes()).hexdigest()[:6]
        path = self.path.absolute().parent / _PICTURES / f"{card.id}-{digest}.jpg"
        save_photo(crop, path)
        return path

    def _discard_picture(self, card: Card) -> None:
        """Only a crop that teaching made: a picture that the user supplied is the user's."""
        if card.image and is_taught_picture(card.image) and all(other.image != card.image for other in self.deck):
            with suppress(OSError):
                card.image.unlink()

    def _save(self, deck: Deck) -> None:
        save_deck(deck, self.path, self._others)
        self.deck = deck


def is_taught_picture(path: Path) -> bool:
    """Whether teaching cut it out and saved it."""
    return path.parent.name == _PICTURES and bool(re.search(r"-[0-9a-f]{6}\.jpg$", path.name))


def card_in_photo(photo: Path) -> Frame:
    crop = crop_card(load_photo(photo, _LONGEST))
    if crop is None:
        raise CompanionError(f"{photo}: no card was found.", "Photograph one whole card on a plain table.")
    return crop


def picture_warnings(crop: Frame) -> list[str]:
    if min(crop.shape[:2]) < SMALL_PICTURE:
        return ["The picture is small: a closer one would be recognised better."]
    return ["The picture is blurred: hold the camera still, in more light."] * is_blurred(crop)


def _deck_kind(cells: Cells) -> DeckKind:
    return "horse-show" if "kind" in cells else "symbols"


def _card(cells: Cells, card_id: str, deck: Deck) -> Card:
    if deck.cards and _deck_kind(cells) != deck.kind:
        raise BadValues({"kind": "one deck cannot hold both Horse Show cards and symbol cards."})
    row = Row(completed(cells) | {"id": card_id}, Path())
    card = row.card(_deck_kind(cells))
    if card is None:
        raise BadValues(row.faults)
    if faults := nonsense_in(card):
        raise BadValues(faults)
    return card


def new_id(name: str, ids: Iterable[str]) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall("[a-z0-9]+", letters))[:26] or "card"
    taken = {*map(fold, ids), *(card.id for card in TABLE_CARDS)}
    return next(each for number in count(1) if (each := stem + f"-{number}" * (number > 1)) not in taken)


def _new_deck(deck: str) -> tuple[str, Path]:
    path = Path(deck)
    if path.suffix.lower() == ".csv":
        return path.stem, path
    if len(path.parts) > 1:
        return path.name, path / DECK_FILE
    if not re.fullmatch(r"\w[\w '-]{0,59}", deck) or fold(deck) == TABLE.name:
        raise CompanionError(
            f"A deck cannot be called {deck[:70]!r}.", "Use up to 60 letters, digits, spaces or dashes."
        )
    return deck.strip(), paths.saved_decks() / deck.strip() / DECK_FILE


def _fingerprint(photo: Path) -> str:
    try:
        return f"{' '.join(photo.name.split())} ({photo.stat().st_size} bytes)"
    except OSError as error:
        raise CompanionError(f"{photo} cannot be read: {files.reason(error)}.", "Check the name.") from None
