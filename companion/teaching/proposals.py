"""Reads the values off cards, by the layouts of the cards that were typed in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from companion.core.cards import SHOW_DECK, Card, Deck, EventType, Horse
from companion.decks.rows import Cells, Row
from companion.decks.values import FORM_COLUMNS, SHOW_COLUMNS
from companion.frames import Frame
from companion.teaching.fields.field import Field
from companion.teaching.fields.main_event import HorseValues, read_main_events
from companion.teaching.fields.modifiers import Vocabulary, read_modifiers
from companion.teaching.fields.phrases import read_name, read_type
from companion.teaching.fields.symbols import read_symbols
from companion.teaching.layouts import FITS, CardLayout, used_words
from companion.vision.symbols.faces import Face
from companion.vision.text.captions import Caption, read_captions
from companion.vision.text.card_text import CardText

_FITS_WELL = 0.72  # the least fit to a layout while some kind has no example yet
_OTHER_KIND = 0.06  # a second kind that fits within so much of the best leaves the kind unsure
_MOST_MISREAD_TBS = 4  # horses that share a TB; with more, the deck simply has no unique TBs
_KINDS_OF_SHOW_CARD = 3
_CLOSE_UPS = dict.fromkeys(("symbol", "count"), (38, 0, 57, 6)) | dict.fromkeys(("name", "message"), (5, 70, 52, 82))
_CLOSE_UP_PER_MM = 6
_ACTIVATION_CODE = re.compile(r"\b(?=[A-Z-]*\d)(?=[\d-]*[A-Z])[A-Z\d-]{8,}\b", re.IGNORECASE)


@dataclass
class Proposal:
    """What a card seems to say."""

    cells: Cells
    unsure: list[str]
    """The columns that a parent should check."""
    close_ups: dict[str, Frame] = field(default_factory=dict)
    """By column, the part of the card that was read."""
    needs_form: bool = True
    """Whether it is like no card that was typed in, so that its cells are guesses at best."""


def bella_sara_proposal(face: Face, *, reads_print: bool) -> Proposal:
    """These cards need no example. Without text recognition, one is named after its symbols."""
    assert face.pose and face.guess
    card, unsure = face.guess, [] if face.is_sure else ["symbol", "count"]
    name, message = read_captions(face.pose) if reads_print else (Caption(card.name, True), Caption("", True))
    unsure = ["name"] * (not name.is_sure) + unsure + ["message"] * (not message.is_sure)
    cells = {"name": name.text or card.name, "symbol": card.symbol, "count": str(card.count), "message": message.text}
    close_ups = {column: face.pose.view(area, _CLOSE_UP_PER_MM) for column, area in _CLOSE_UPS.items()}
    return Proposal(cells, unsure, close_ups, needs_form=False)


@dataclass
class _Card:
    """One card while it is being read."""

    text: CardText
    layout: CardLayout | None
    fields: dict[str, Field]
    fits: bool = False

    @property
    def kind(self) -> str | None:
        return self.layout.kind if self.layout else None


class PrintReader:
    def __init__(self) -> None:
        self._layouts: list[CardLayout] = []

    def learn(self, examples: Sequence[tuple[Card, CardText]]) -> None:
        """These replace any earlier examples."""
        self._layouts = [
            CardLayout(
                card,
                text,
                [example for example in examples if type(example[0]) is type(card) and example[0] is not card],
            )
            for card, text in examples
        ]

    def propose(self, texts: Sequence[CardText], deck: Deck) -> list[Proposal]:
        """Cards are read together, since the horses show where the dot is, and give the modifiers their words."""
        cards = [self._read(text) for text in texts]
        horses = [card for card in cards if card.kind == "horse" and card.fits]
        self._read_dots([horse for horse in horses if "event" not in horse.fields])
        _doubt_shared_tbs(horses, deck)
        vocabulary = Vocabulary([*deck.all(Horse), *filter(None, map(_horse, horses))])
        symbols = [layout.symbols for layout in self._layouts if layout.symbols]
        for card in cards:
            if card.kind == "":
                card.fields |= read_symbols(symbols, card.text)
            elif card.kind in ("event", None):
                card.fields |= read_modifiers(card.text, used_words(card.fields), vocabulary)
        return [_proposal(card) for card in cards]

    def _read(self, text: CardText) -> _Card:
        aligned = {layout: layout.aligned(text) for layout in self._layouts}
        fits = {layout: layout.fit(moved_text) for layout, moved_text in aligned.items()}
        best = max(fits, key=fits.__getitem__, default=None)
        if best is None or (best.kind and fits[best] < FITS):
            name = read_name(None, text, ())
            return _Card(text, None, {"name": name, "event": read_type(None, text, name.words, may_be_choice=True)})
        # Of the kind's examples, one on which a number could not be found is the worse guide.
        best = max(
            (layout for layout in fits if layout.kind == best.kind),
            key=lambda layout: len(layout.numbers) + fits[layout],
        )
        fields = best.read(aligned[best])
        fit = max(fits[layout] for layout in fits if layout.kind == best.kind)
        rival = max((fits[layout] for layout in fits if layout.kind != best.kind), default=0)
        if best.kind:
            fields["kind"] = Field(best.kind, fit - rival > _OTHER_KIND)
        has_all_kinds = not best.kind or len({layout.kind for layout in fits}) == _KINDS_OF_SHOW_CARD
        is_read = all(field.sure for field in fields.values()) and best.kind == "horse"
        return _Card(aligned[best], best, fields, is_read or fit > (FITS if has_all_kinds else _FITS_WELL))

    def _read_dots(self, horses: Sequence[_Card]) -> None:
        examples: dict[EventType, list[HorseValues]] = {}
        for layout in self._layouts:
            if isinstance(layout.card, Horse) and all(kind in layout.numbers for kind in EventType):
                boxes = [layout.numbers[kind].number.word.box for kind in EventType]
                examples.setdefault(layout.card.main_event, []).append(HorseValues(layout.text, boxes))
        placed = [horse for horse in horses if all(horse.fields[kind].box for kind in EventType)]
        values = [
            HorseValues(horse.text, [box for kind in EventType if (box := horse.fields[kind].box)]) for horse in placed
        ]
        for horse, dot in zip(placed, read_main_events(examples, values) if values else (), strict=True):
            highest = max(EventType, key=lambda kind: int(horse.fields[kind].text or 0))
            horse.fields["event"] = dot if dot.text else Field(highest.value)


def _horse(card: _Card) -> Horse | None:
    """As much of a horse as a modifier can refer to."""
    name, tags = (card.fields.get(column, Field()).text for column in ("name", "tags"))
    return Horse("", name, EventType.JUMPER, (), 0, tuple(filter(None, tags.split("; ")))) if name else None


def _doubt_shared_tbs(horses: Sequence[_Card], deck: Deck) -> None:
    """In a bought deck no two horses have the same TB."""
    named = {(horse.name, str(horse.tb)) for horse in deck.all(Horse)}
    named |= {(horse.fields["name"].text, horse.fields["tb"].text) for horse in horses}
    shared = {tb: times for tb, times in Counter(tb for _, tb in named).items() if times > 1}
    for horse in horses:
        if horse.fields["tb"].text in shared and sum(shared.values()) <= _MOST_MISREAD_TBS:
            horse.fields["tb"] = horse.fields["tb"]._replace(sure=False)


def _proposal(card: _Card) -> Proposal:
    columns = FORM_COLUMNS[card.kind] if card.kind is not None else SHOW_COLUMNS
    for column, read in card.fields.items():
        if column in ("name", "message") and _ACTIVATION_CODE.search(read.text):
            card.fields[column] = read._replace(text=" ".join(_ACTIVATION_CODE.sub("", read.text).split()), sure=False)
    cells = {column: card.fields.get(column, Field()).text for column in columns}
    # Tags and a message are only looked for if the example has them in print.
    unprinted = Field(sure=True)
    fields = {
        column: card.fields.get(column, unprinted if column in ("tags", "message") else Field()) for column in columns
    }
    row = Row(cells | {"id": "new"}, Path())
    row.card(SHOW_DECK if card.kind else "symbols")
    unsure = [column for column, field in fields.items() if not (field.sure and card.fits) or column in row.faults]
    close_ups = {column: field.box.cut_from(card.text.picture) for column, field in fields.items() if field.box}
    return Proposal(cells, unsure, close_ups, needs_form=not card.fits)
