"""One row of a deck file to one card, and back."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from companion import limits, text_files
from companion.core.cards import (
    SHOW_DECK,
    TABLE_CARDS,
    Assist,
    Card,
    DeckKind,
    Event,
    EventType,
    Horse,
    Modifier,
    SymbolCard,
    fold,
)
from companion.core.fields import did_you_mean
from companion.core.game import joined
from companion.decks.codes import code_of
from companion.decks.symbols import singular, symbol_word

Cells = dict[str, str]
KINDS = ("horse", "assist", "event")
CHOICE = "choice"
PICTURE_COLUMNS = ("image", "drawing")
PICTURES = "pictures"  # the folder beside a deck file in which teaching saves them
COLUMNS: dict[DeckKind, tuple[str, ...]] = {
    SHOW_DECK: (
        "id",
        "kind",
        "name",
        "event",
        *EventType,
        "tb",
        "points",
        "home",
        "modifiers",
        "tags",
        "image",
        "drawing",
        "code",
    ),
    "symbols": ("id", "name", "symbol", "count", "message", "image", "drawing", "code"),
}

_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
# As spreadsheets write one: 4, +4, 4.0, 4,00 or 4E+00. "4,000" is left out, since it means two different things.
_NUMBER = re.compile(r"[+-]?(\d{1,9}(\.\d{0,20}|,\d\d?)?|\d([.,]\d{1,20})?[eE][+-]?\d\d?)")
_NUMBER_OR_DATE = re.compile(r"\d[\d.,:/ eE+-]*")
_ID = re.compile(r"[\w-]{1,32}")
_SPREADSHEET_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|ERROR!)")
_SIGN = "[+＋－−–—‐‑‒-]"
# The word may not contain points, so that "Star +2 grey -1" is refused and not read as one modifier.
_MODIFIER = re.compile(rf"((?:(?! {_SIGN} ?\d+ |\+ ?\d).)+?):? ?({_SIGN} ?[\d.]+)")


class Row:
    """Reads one row's cells. A bad cell is noted in `faults` by its column and reading goes on, so all are found."""

    def __init__(self, cells: Cells, folder: Path) -> None:
        self.faults: dict[str, str] = {}
        self._cells = cells
        names = {column: self._text(column).replace("\\", "/") for column in PICTURE_COLUMNS}
        self.pictures = {column: folder / name for column, name in names.items() if name}

    def card(self, deck_kind: DeckKind) -> Card | None:
        """The card, or None if there are faults."""
        card_id, name, code = self._identity()
        card = self._symbol_card(card_id, name) if deck_kind == "symbols" else self._show_card(card_id, name)
        if card is None or self.faults:
            return None
        return replace(card, code=code, image=self.pictures.get("image"), drawing=self.pictures.get("drawing"))

    def _show_card(self, card_id: str, name: str) -> Card | None:
        kind = self._word("kind", KINDS)
        if self.faults.get("kind"):
            return None
        word = self._word("event", [*EventType, CHOICE] if kind == "event" else list(EventType))
        if kind == "event":
            event_type = None if word == CHOICE else EventType(word)
            return Event(card_id, name, event_type, self._number("home", 0), self._modifiers())
        if kind == "assist":
            return Assist(card_id, name, EventType(word), self._number("points"))
        values = tuple(self._number(column) for column in EventType)
        tags = tuple(map(fold, self._list("tags")))
        return Horse(card_id, name, EventType(word), values, self._number("tb"), tags)

    def _symbol_card(self, card_id: str, name: str) -> SymbolCard:
        symbol = symbol_word(self._text("symbol", limits.CARD_NAME))
        count = self._number("count", None if symbol else 0)
        if count < 0:
            self.faults["count"] = f"{count} is below zero. Write how many symbols the card shows."
        elif count and not symbol:
            self.faults["symbol"] = f"it is empty, but the count is {count}. Name the symbol, or make the count 0."
        symbol, count = (symbol, count) if symbol and count else ("", 0)
        return SymbolCard(card_id, name, symbol, count, self._text("message"))

    def _identity(self) -> tuple[str, str, str]:
        card_id, name = self._text("id"), self._text("name", limits.CARD_NAME)
        card_id = re.sub(r"^'?(\d+)([.,]0+)?$", r"\1", card_id)  # Spreadsheets write '007 and 7.00.
        if _NUMBER_OR_DATE.fullmatch(card_id) and not _ID.fullmatch(card_id):
            remedy = "If a spreadsheet made it, format the column as text, and type the id again."
            self.faults["id"] = f"{_quoted(card_id)} is no id. {remedy}"
        elif not _ID.fullmatch(card_id):
            self.faults["id"] = f"{_quoted(card_id)} is no id. Use 1 to 32 letters, digits, - or _."
        elif any(fold(card_id) == card.id for card in TABLE_CARDS):
            self.faults["id"] = f"{_quoted(card_id)} is a table card's id. Choose another."
        if not name:
            self.faults["name"] = "it is empty. Give the card a name."
        return card_id, name, self._text("code").upper()

    def _text(self, column: str, longest: int = limits.CARD_TEXT) -> str:
        text = self._cells.get(column, "")
        if len(text) > longest:
            self.faults[column] = f"it is over {longest:,} characters. Shorten it."
        elif any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            self.faults[column] = "it holds a control character. Type it again."
        elif _SPREADSHEET_ERROR.fullmatch(text):
            self.faults[column] = f"{_quoted(text)} is a spreadsheet's error. Mend the formula, or type the value."
        elif "\ufffd" in text:
            self.faults[column] = (
                f"a letter in it is spoilt, or in an encoding that cannot be told for sure. {text_files.SAVE_AS_UTF8}"
            )
        return text[:longest]

    def _list(self, column: str) -> list[str]:
        items = [item for part in re.split("[;,]", self._text(column)) if (item := part.strip())]
        if len(items) > limits.CARD_LIST_ITEMS:
            self.faults[column] = f"it lists over {limits.CARD_LIST_ITEMS} things. Shorten it."
        return items[: limits.CARD_LIST_ITEMS]

    def _word(self, column: str, allowed: Sequence[str]) -> str:
        text = self._text(column)
        word = singular(fold(unicodedata.normalize("NFKC", text)).rstrip(". "))
        word = CHOICE if re.fullmatch("dealer.?s choice", word) else word
        if word in allowed:
            return word
        remedy = did_you_mean(word, allowed) or f"Write {joined(allowed, 'or')}."
        self.faults[column] = f"{_quoted(text)} is not {'a kind of card' if column == 'kind' else 'its type'}. {remedy}"
        return allowed[0]

    def _number(self, column: str, default: int | None = None) -> int:
        text = self._text(column)
        if not text and default is not None:
            return default
        return self._whole(text, column)

    def _whole(self, text: str, column: str) -> int:
        if (number := whole_number(text)) is not None and abs(number) <= limits.CARD_VALUE:
            return number
        fault = f"{_quoted(text)} is not a whole number up to {limits.CARD_VALUE}. Write one, such as 3."
        self.faults.setdefault(column, fault)
        return 0

    def _modifiers(self) -> tuple[Modifier, ...]:
        modifiers = []
        for item in self._list("modifiers"):
            if found := _MODIFIER.fullmatch(item):
                modifiers.append(Modifier(found[1], self._whole(found[2], "modifiers")))
            else:
                self.faults["modifiers"] = f'{_quoted(item)} is not a word and signed points. Write "Star +2; grey -1".'
        return tuple(modifiers)


def whole_number(text: str) -> int | None:
    plain = re.sub(r"^'?([+-]?) ?", r"\1", unicodedata.normalize("NFKC", text).translate(_DASHES))
    number = float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None
    return int(number) if number is not None and number.is_integer() else None


def modifiers_in(text: str) -> list[Modifier]:
    """Those items of a list that are a word and signed points."""
    items = (_MODIFIER.fullmatch(item.strip()) for item in re.split("[;,]", text[: limits.CARD_TEXT]))
    return [Modifier(item[1], points) for item in items if item and (points := whole_number(item[2]))]


def cells_of(card: Card, folder: Path | None = None) -> dict[str, str | int]:
    """A card as a row, its pictures named relative to `folder`."""
    cells: dict[str, str | int] = {"id": card.id, "name": card.name, "code": code_of(card)}
    for column, picture in zip(PICTURE_COLUMNS, (card.image, card.drawing), strict=True):
        if picture:
            cells[column] = _relative(picture, folder).as_posix()
    match card:
        case Horse():
            cells |= {"kind": "horse", "event": card.main_event.value, "tb": card.tb, "tags": "; ".join(card.tags)}
            cells |= {kind.value: card.value(kind) for kind in EventType}
        case Assist():
            cells |= {"kind": "assist", "event": card.type.value, "points": card.points}
        case Event():
            modifiers = "; ".join(f"{modifier.word} {modifier.points:+}" for modifier in card.modifiers)
            cells |= {
                "kind": "event",
                "event": str(card.type or CHOICE),
                "home": card.home or "",
                "modifiers": modifiers,
            }
        case SymbolCard():
            cells |= {"symbol": card.symbol, "count": card.count, "message": card.message}
    return cells


def is_cut_out(card: Card, image: Path) -> bool:
    """Whether teaching saved it, as the card alone. Its name is then the card's id and part of its digest."""
    return image.parent.name == PICTURES and bool(re.fullmatch(rf"{re.escape(card.id)}-[0-9a-f]{{6}}\.jpg", image.name))


def _relative(path: Path, folder: Path | None) -> Path:
    try:
        return Path(os.path.relpath(path, folder)) if folder else path
    except ValueError:  # Another drive, on Windows.
        return path


def _quoted(text: str) -> str:
    start = "".join(letter if letter.isprintable() else "?" for letter in text[:40])
    return f'"{start}{"…" * (len(text) > 40)}"' if text else "an empty cell"
