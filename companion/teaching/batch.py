"""The cards that have been photographed and wait for a parent to confirm them."""

import glob
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion import paths
from companion.core.cards import TABLE_CARDS, Card, SymbolCard, fold
from companion.core.plain_cards import CLOSE_UP_SIZE
from companion.decks.rows import Cells, cells_of
from companion.decks.values import FORM_COLUMNS, SHOW_COLUMNS
from companion.frames import Frame
from companion.sightings import Point
from companion.sources.opening import is_live, plain_source
from companion.sources.photos import in_natural_order, is_photo, load_photo, with_folders_listed
from companion.teaching.deck_teacher import SMALL_PICTURE, DeckTeacher, new_id
from companion.teaching.fields.field import letters_of, likeness
from companion.teaching.proposals import PrintReader, Proposal, bella_sara_proposal
from companion.teaching.spreads import FoundCard, find_cards, the_one_card, upright_crop
from companion.vision import geometry
from companion.vision.artwork.reader import ArtworkReader, is_same_face
from companion.vision.artwork.thumbnails import thumbnails_of
from companion.vision.geometry import Array
from companion.vision.pictures import scaled
from companion.vision.printed.codebook import Codebook
from companion.vision.printed.decoders import decode
from companion.vision.symbols.faces import reread
from companion.vision.text import models
from companion.vision.text.card_text import CardText, read_card, text_of

PHOTO_LENGTH = 4200
"""Pixels to which a photo of a spread is shrunk; each of twenty cards is then still as large as it is read."""
_EXAMPLE_LENGTH = 2000  # pixels, of a taught card's picture, which may be a photo with some table around it
_EXAMPLES_OF_A_KIND = 2  # the second settles which is which, where the first shows one number twice
_MATCHING_WIDTH = 200  # pixels, at which a card is compared with the deck's
_OF_ANY_LENGTH = "name", "home", "modifiers", "count", "message"  # a part of these may be missed unnoticed
_ALIKE = 0.6  # correlation of two thumbnails, below which a closer look is not needed
_SAME_PRINT = 0.95  # likeness of all the words on two pictures of one card


@dataclass(eq=False)
class NewCard:
    """A card that the deck lacks."""

    photo: str
    centre: Point
    place: str
    is_cut_off: bool
    crop: Frame
    """Upright, if its print was read."""
    text: CardText | None
    proposal: Proposal
    is_bella_sara: bool = False

    @property
    def can_be_saved(self) -> bool:
        """Without a look at it. A Bella Sara card needs only its symbols to be played with."""
        unsure = self.proposal.unsure
        return not self.proposal.needs_form and ("count" not in unsure if self.is_bella_sara else not unsure)

    @cached_property
    def thumbnail(self) -> Array:
        thumbnail: Array = thumbnails_of(self.crop)[0]
        return thumbnail


class PhotoCount(NamedTuple):
    found: int
    new: int


class Batch:
    """Not for two threads at once. Without text recognition every card but a Bella Sara one needs its form."""

    def __init__(self, teacher: DeckTeacher) -> None:
        self.teacher = teacher
        self.cards: list[NewCard] = []
        self._reader = PrintReader()
        self._learnt: list[Card] = []
        self._unlike: set[str] = set()
        """The ids of cards that fitted no layout, and so have become examples."""
        self._texts: dict[str, CardText] = {}
        """By id, the print of the deck's cards, as far as it has been needed."""

    @property
    def reads_print(self) -> bool:
        """It may become true in mid-lesson, when the extra is added."""
        return models.is_installed()

    def add_photo(self, photo: Frame, name: str, progress: Callable[[int, int], object] | None = None) -> PhotoCount:
        """Call `read` once the photos are in."""
        found, before = find_cards(photo, with_symbols=self.teacher.deck.kind == "symbols"), len(self.cards)
        taught = ArtworkReader(self.teacher.deck, paths.cache())
        printed = Codebook([*TABLE_CARDS, *self.teacher.deck])
        for done, found_card in enumerate(found):
            if progress:
                progress(done, len(found))
            small = scaled(found_card.crop, _MATCHING_WIDTH / min(found_card.crop.shape[:2]))
            if not any(printed.get(code.text) for code in decode(found_card.crop)):
                card = self._new_card(found_card, name)
                if not self._is_taught(card, small, taught):
                    self.cards.append(card)
        return PhotoCount(len(found), len(self.cards) - before)

    def add_crop(self, crop: Frame) -> None:
        """A card that has been cut out already, and is known to be new."""
        self.cards.append(self._new_card(FoundCard(crop, (0, 0)), ""))

    def add_counted(self, close_ups: Sequence[Frame], progress: Callable[[int, int], object] | None = None) -> None:
        """Bella Sara cards that a count has cut out, each upright and with a little table round it."""
        taught = ArtworkReader(self.teacher.deck, paths.cache())
        for done, close_up in enumerate(close_ups):
            if progress:
                progress(done, len(close_ups))
            whole = geometry.rectangle((close_up.shape[1], close_up.shape[0]))
            face = reread(close_up, geometry.enlarged(whole, 1 / CLOSE_UP_SIZE))
            card = self._new_card(
                FoundCard(upright_crop(face.pose), (0, 0), face=face) if face.pose else FoundCard(close_up, (0, 0)),
                "the count",
            )
            if not self._is_taught(card, scaled(card.crop, _MATCHING_WIDTH / card.crop.shape[1]), taught):
                self.cards.append(card)

    def read(self) -> None:
        """Gives every card its proposal, and drops those that turn out to have been photographed before."""
        if lettered := [(card, card.text) for card in self.cards if card.text]:
            if (examples := self._examples()) != self._learnt:
                self._reader.learn([(card, self._text_of(card)) for card in examples])
                self._learnt = examples
            proposals = self._reader.propose([text for _, text in lettered], self.teacher.deck)
            for (card, _), proposal in zip(lettered, proposals, strict=True):
                card.proposal = proposal
        kept: list[NewCard] = []
        for card in self.cards:
            proposal = card.proposal
            if min(card.crop.shape[:2]) < SMALL_PICTURE:
                proposal.unsure = list(proposal.cells)
            elif card.is_cut_off:
                proposal.unsure = [column for column in proposal.cells if column in (*proposal.unsure, *_OF_ANY_LENGTH)]
            is_read = card.text or card.is_bella_sara
            earlier = (other for other in kept if is_read and other.photo != card.photo)
            if not (card.text and self._has_twin_in_deck(card)) and not any(
                _are_twins(card, other) for other in earlier
            ):
                kept.append(card)
        self.cards = kept

    def confirm(self, card: NewCard, cells: Cells) -> Card:
        """Saves one card with the values that a parent has given. `read` may then do better on the rest."""
        (saved,) = self.teacher.add([(cells, card.crop)])
        if card.proposal.needs_form or card.proposal.cells.get("kind") != cells_of(saved).get("kind"):
            self._unlike.add(saved.id)
        self._forget([card], [saved])
        return saved

    def save_unmarked(self) -> list[Card]:
        """Saves every card that can be, without any message that is in doubt. Twins are saved once."""
        ready = sorted((card for card in self.cards if card.can_be_saved), key=lambda card: len(card.proposal.unsure))
        distinct = [card for at, card in enumerate(ready) if not any(_are_twins(card, other) for other in ready[:at])]
        rows = [
            (card.proposal.cells | ({"message": ""} if "message" in card.proposal.unsure else {}), card.crop)
            for card in distinct
        ]
        saved = self.teacher.add(rows) if rows else []
        self._forget(distinct, saved)
        self.cards = [card for card in self.cards if card not in ready]
        return saved

    def rows(self) -> list[Cells]:
        """The proposals as rows of a deck file, each with an id of its own."""
        ids = [card.id for card in self.teacher.deck]
        for card in self.cards:
            ids.append(new_id(card.proposal.cells.get("name", ""), ids))
        new_ids = ids[len(self.teacher.deck) :]
        return [{"id": card_id} | card.proposal.cells for card_id, card in zip(new_ids, self.cards, strict=True)]

    def discard(self, card: NewCard) -> None:
        self.cards = [other for other in self.cards if other is not card]

    def remove(self, card: Card) -> None:
        """Takes a saved card out of the deck."""
        self.teacher.remove(card)
        self._texts.pop(card.id, None)

    @property
    def has_more_to_learn(self) -> bool:
        """Whether the deck has gained or lost an example since the last `read`."""
        return any(card.text for card in self.cards) and self._examples() != self._learnt

    def _forget(self, cards: Sequence[NewCard], saved: Sequence[Card]) -> None:
        self._texts |= {taught.id: card.text for card, taught in zip(cards, saved, strict=True) if card.text}
        self.cards = [card for card in self.cards if card not in cards]

    def _new_card(self, found: FoundCard, photo: str) -> NewCard:
        if found.face:
            proposal = bella_sara_proposal(found.face, reads_print=self.reads_print)
            return NewCard(photo, found.centre, found.place, found.is_cut_off, found.crop, None, proposal, True)
        text = read_card(found.crop) if self.reads_print else None
        crop = np.rot90(found.crop, text.turns if text else 0).copy()
        columns = FORM_COLUMNS[""] if self.teacher.deck.all(SymbolCard) else SHOW_COLUMNS
        blank = Proposal(dict.fromkeys(columns, ""), list(columns))
        return NewCard(photo, found.centre, found.place, found.is_cut_off, crop, text, blank)

    def _examples(self) -> list[Card]:
        seen: Counter[object] = Counter()
        examples = []
        for card in self.teacher.deck:
            kind = card.symbol if isinstance(card, SymbolCard) else type(card)
            seen[kind] += bool(card.image)
            if card.image and (seen[kind] <= _EXAMPLES_OF_A_KIND or card.id in self._unlike):
                examples.append(card)
        return examples

    def _text_of(self, card: Card) -> CardText:
        if card.id not in self._texts:
            assert card.image
            photo = load_photo(card.image, _EXAMPLE_LENGTH)
            self._texts[card.id] = read_card(the_one_card(photo))
        return self._texts[card.id]

    def _is_taught(self, card: NewCard, small: Frame, taught: ArtworkReader) -> bool:
        """Cards may share their artwork and differ in a word or a digit, or in a row of symbols, so both have a say."""
        if card.is_bella_sara:
            return any(_agrees_in_symbols(card.proposal, cells_of(other)) for other in taught.lookalikes(small))
        if card.text is None:
            return any(sighting.card for sighting in taught.read(small).sightings)
        texts = map(self._text_of, taught.lookalikes(small)[:2])
        return any(_same_print(card.text, text) and is_same_face(card.crop, text.picture) for text in texts)

    def _has_twin_in_deck(self, card: NewCard) -> bool:
        alike = (taught for taught in self.teacher.deck if taught.image and _agrees(card.proposal, cells_of(taught)))
        return any(is_same_face(card.crop, self._text_of(taught).picture) for taught in alike)


def photos_named(source: str) -> list[str]:
    """The photos that a source names: one, a folder's, or those that fit a pattern. A camera or a film has none."""
    plain = plain_source(source)
    if is_live(plain):
        return []
    names = with_folders_listed([plain])
    if not os.path.exists(plain):  # noqa: PTH110 - Path's own raises for a name that is too long
        names = [str(path) for path in in_natural_order(map(Path, glob.glob(plain)))] or names  # noqa: PTH207
    return [name for name in names if is_photo(Path(name))]


def _same_print(one: CardText, other: CardText) -> bool:
    first, second = (" ".join(sorted(letters_of(word.text) for word in text.words)) for text in (one, other))
    digits = [sorted(filter(str.isdigit, text_of(text.words))) for text in (one, other)]
    return digits[0] == digits[1] and likeness(first, second) > _SAME_PRINT


def _agrees(proposal: Proposal, cells: dict[str, str | int] | Cells) -> bool:
    """In its name, and in every other value that was read for sure."""
    sure = [column for column in proposal.cells if column not in (*proposal.unsure, "tags", "message")]
    columns = ("name", *sure)
    return all(fold(proposal.cells.get(column, "")) == fold(str(cells.get(column, ""))) for column in columns)


def _agrees_in_symbols(proposal: Proposal, cells: dict[str, str | int] | Cells) -> bool:
    return "count" in proposal.unsure or all(
        proposal.cells[key] == str(cells.get(key, "")) for key in ("symbol", "count")
    )


def _are_twins(one: NewCard, other: NewCard) -> bool:
    """Two looks at a Bella Sara card's small print may differ, so its symbols and its picture decide."""
    if one.is_bella_sara and other.is_bella_sara:
        is_alike = (
            _agrees_in_symbols(one.proposal, other.proposal.cells) and float(one.thumbnail @ other.thumbnail) > _ALIKE
        )
    else:
        is_alike = one.proposal.cells == other.proposal.cells
    return is_alike and is_same_face(one.crop, other.crop)
