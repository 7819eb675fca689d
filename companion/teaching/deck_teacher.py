"""Teaching a deck. Every change goes straight to an ordinary deck file, so teaching can be stopped at any moment.

A change is made under a lock, to the file as it is then, so that other copies of the program can teach the same deck.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout

from companion import files, limits, paths
from companion.core.cards import SHOW_DECK, TABLE_CARDS, Card, Deck, DeckKind, fold
from companion.core.game import joined
from companion.decks.codes import code_of
from companion.decks.loading import (
    BUILT_IN,
    DECK_FILE,
    TABLE,
    WORKBOOK_SUFFIXES,
    check_deck,
    find_deck,
    load_deck,
    other_cells,
    save_deck,
    sound_deck,
)
from companion.decks.rows import PICTURES, Cells, Row, cells_of, is_cut_out
from companion.decks.spelling import Slip, slips_in
from companion.decks.spreadsheet import read_sheet
from companion.decks.values import cells_from, completed, kind_of_line, nonsense_in
from companion.errors import CompanionError
from companion.frames import Frame
from companion.sources.photos import load_photo, save_photo
from companion.teaching.spreads import find_cards
from companion.vision.artwork.cropping import is_blurred
from companion.vision.artwork.reader import ArtworkReader

SMALL_PICTURE = 150
"""Pixels across a card. In a narrower picture, print is misread with full confidence."""
_LONGEST = 2400  # pixels; plenty for a photo of one card
_LOCK_SECONDS = 30
_TAUGHT_FROM = "taught from"
"""A column that names each card's photo, by which piped teaching skips the photos that are done."""


class BadValues(CompanionError):
    """Typed values that make no card."""

    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__(" ".join(f"{column.capitalize()}: {fault}" for column, fault in faults.items()))
        self.faults = faults
        """By column."""


class NotOneCard(CompanionError):
    """A photo that should show one card."""

    def __init__(self, photo: Path, found: int) -> None:
        cause = f"it shows {found} cards, and has one line of values" if found else "no card was found"
        super().__init__(f"{photo}: {cause}.", "Photograph one whole card on a plain table.")
        self.found = found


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
        self._last_seen = b""
        self._catch_up()

    def teach(self, line: str, crop: Frame, photo: Path | None = None) -> Card:
        """Adds a card whose values are typed on one line. Nobody can be asked, so a likely slip is refused."""
        cells = self._cells_from(line)
        # A favour is let through, since it may be for a horse that is taught later.
        if slips := {slip.column: str(slip) for slip in self.slips(cells) if slip.column != "modifiers"}:
            raise BadValues(slips)
        return self.add([(cells, crop)], {_TAUGHT_FROM: _fingerprint(photo)} if photo else {})[0]

    def is_done(self, photo: Path, line: str) -> bool:
        """Whether this photo has been taught already. It is an error if that was with other values."""
        mark = _fingerprint(photo)
        card = next((card for card in self.deck if self._others.get(card.id, {}).get(_TAUGHT_FROM) == mark), None)
        if card and _values(card) != _values(_card(self._cells_from(line), card.id, self.deck)):
            raise CompanionError(
                f"it was taught as {card.name}, with other values than its line has now, so nothing was taught.",
                f"Put the lines in the photos' order, or correct that row of {self.path}, or empty the line.",
            )
        return card is not None

    def slips(self, cells: Cells, old: Card | None = None) -> list[Slip]:
        """What looks mistyped in a new card's values, or in those that are to replace a card's.

        An event that was taught earlier may turn out to misspell this horse.
        """
        card = _card(cells, "new", self.deck)
        others = [other for other in self.deck if not old or other.id != old.id]
        known, slips = set(slips_in(others)), list(slips_in([card, *others]))
        return [slip for slip in slips if slip.card is card] + [
            slip._replace(cause=f"on {slip.card.name}, {slip.cause} Correct this name, or that card afterwards.")
            for slip in slips
            if slip.card is not card and slip.column == "modifiers" and slip not in known
        ]

    def add(self, cards: Sequence[tuple[Cells, Frame]], others: Cells | None = None) -> list[Card]:
        """Adds all of them, each with its picture, or none. `others` are further cells for their rows.

        A card that the deck has by now, as when another copy has taught it, is not added again.
        """
        self._with(cells for cells, _ in cards)  # Bad values make no folder for a new deck.
        with self._changing():
            deck = self._with(cells for cells, _ in cards)
            new = zip(deck.cards[len(self.deck) :], cards, strict=True)
            taught = [self._twin(card, crop) or replace(card, image=self._keep(crop, card)) for card, (_, crop) in new]
            added = [card for card in taught if not self.deck.get(card.id)]
            self._others |= {card.id: others or {} for card in added}
            self._save(replace(deck, cards=(*self.deck.cards, *added)))
        return taught

    def add_drawn(self, cells: Cells, drawing: Frame) -> Card:
        """Adds a card that is to be printed, with this picture in its window."""
        self._with([cells])
        with self._changing():
            card = self._with([cells]).cards[-1]
            card = replace(card, drawing=self._keep(drawing, card))
            self._save(replace(self.deck, cards=(*self.deck.cards, card)))
        return card

    def edit(self, card: Card, cells: Cells) -> Card:
        with self._changing():
            old = self._unchanged(card)
            new = replace(_card(cells, old.id, self.deck), code=code_of(old), image=old.image, drawing=old.drawing)
            self._save(replace(self.deck, cards=tuple(new if other is old else other for other in self.deck)))
        return new

    def remove(self, card: Card) -> None:
        with self._changing():
            old = self._unchanged(card)
            self._save(replace(self.deck, cards=tuple(other for other in self.deck if other is not old)))
            self._discard_picture(old)

    def warnings(self, crop: Frame) -> list[str]:
        warnings = picture_warnings(crop)
        if taught := [card for card in self.deck if card.image]:
            alike = [card.name for card in ArtworkReader(taught, paths.cache()).lookalikes(crop)]
            if alike:
                warnings.append(f"It looks like {joined(alike[:3])}. A twin needs teaching only once.")
        return warnings

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            lock = FileLock(self.path.resolve().with_name(f".{self.path.name}.lock")).acquire(_LOCK_SECONDS)
        except Timeout:
            raise CompanionError(f"{self.path} is being saved by another copy.", "Close it, and try again.") from None
        except OSError as error:
            cause = f"{self.path} cannot be written: {files.reason(error)}."
            raise CompanionError(cause, "Choose another name or place.") from None
        with lock:
            self._catch_up()
            yield

    def _catch_up(self) -> None:
        """Takes in whatever another copy, or a spreadsheet, has saved."""
        saved = files.read_bytes(self.path, limits.DECK_BYTES) if self.path.exists() else self._last_seen
        if saved == self._last_seen:
            return
        if read_sheet(self.path).rows:
            self.deck = sound_deck(check_deck(self.path, "teaching"))
            self._others = other_cells(self.path, self.deck.kind)
        else:
            self.deck = replace(self.deck, cards=())
        self._last_seen = saved

    def _unchanged(self, card: Card) -> Card:
        now = self.deck.get(card.id)
        if now is None or cells_of(now) != cells_of(card):
            raise CompanionError(f"{card.name} has been changed or removed elsewhere.", "Look at the list again.")
        return now

    def _cells_from(self, line: str) -> Cells:
        return cells_from(" ".join(line.split()), self.deck.kind if self.deck.cards else kind_of_line(line))

    def _with(self, rows: Iterable[Cells]) -> Deck:
        deck = self.deck
        for cells in rows:
            card = _card(cells, new_id(cells["name"], (other.id for other in deck)), deck)
            deck = replace(deck, kind=_deck_kind(cells), cards=(*deck.cards, card))
        return deck

    def _twin(self, card: Card, crop: Frame) -> Card | None:
        same = [other for other in self.deck if other.image and other.name == card.name]
        same = [other for other in same if _values(other) == _values(card)]
        return next(iter(ArtworkReader(same, paths.cache()).lookalikes(crop)), None) if same else None

    def _keep(self, crop: Frame, card: Card) -> Path:
        """Under a name of its own, so that the deck file never points at a half-written or outdated picture."""
        digest = hashlib.sha256(crop.tobytes()).hexdigest()[:6]
        path = self.path.absolute().parent / PICTURES / f"{card.id}-{digest}.jpg"
        save_photo(crop, path)
        return path

    def _discard_picture(self, card: Card) -> None:
        """Only a crop that teaching made: a picture that the user supplied is the user's."""
        if card.image and is_cut_out(card, card.image) and all(other.image != card.image for other in self.deck):
            with suppress(OSError):
                card.image.unlink()

    def _save(self, deck: Deck) -> None:
        save_deck(deck, self.path, self._others)
        self.deck, self._last_seen = deck, files.read_bytes(self.path, limits.DECK_BYTES)


def card_in_photo(photo: Path) -> Frame:
    cards = find_cards(load_photo(photo, _LONGEST))
    if len(cards) != 1:
        raise NotOneCard(photo, len(cards))
    return cards[0].crop


def picture_warnings(crop: Frame) -> list[str]:
    if min(crop.shape[:2]) < SMALL_PICTURE:
        return ["The picture is small: a closer one would be recognised better."]
    return ["The picture is blurred: hold the camera still, in more light."] if is_blurred(crop) else []


def _values(card: Card) -> Card:
    """What is typed in for it, and no more."""
    return replace(card, id="", code="", image=None, drawing=None)


def _deck_kind(cells: Cells) -> DeckKind:
    return SHOW_DECK if "kind" in cells else "symbols"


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
    numbered = (f"{stem}-{number}" for number in count(2))
    return next(card_id for card_id in chain([stem], numbered) if card_id not in taken)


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
