"""A card's values as they are typed when teaching: in a form, or on one line."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import product

from companion.core.cards import SHOW_DECK, Card, DeckKind, Event, EventType, Horse, SymbolCard, fold
from companion.decks.rows import CHOICE, KINDS, Cells
from companion.decks.spelling import is_typo
from companion.errors import CompanionError

EXAMPLES: dict[DeckKind, tuple[str, ...]] = {
    "symbols": ("Moonbeam, 3 hearts, You are braver than you know.",),
    SHOW_DECK: (
        "horse Star, dressage, 2 3 5 1, 17, grey, mare",
        "assist New Saddle, jumper, 2",
        "event Spring Cup, hunter, home 2, Star +2, grey -1",
    ),
}
FORM_COLUMNS: dict[str, tuple[str, ...]] = {
    "horse": ("kind", "name", "event", *map(str, EventType), "tb", "tags"),
    "assist": ("kind", "name", "event", "points"),
    "event": ("kind", "name", "event", "home", "modifiers"),
    "": ("name", "symbol", "count", "message"),
}
"""What a parent gives for each kind of card. A symbol card has no kind."""
SHOW_COLUMNS = tuple(dict.fromkeys(column for kind in KINDS for column in FORM_COLUMNS[kind]))

_TYPES = (*map(str, EventType), CHOICE)
_MOST_SYMBOLS = 30
_MOST_POINTS = 99
_NUMBERS = re.compile(r"(?i)(tb|[\W\d])+")


def kind_of_line(line: str) -> DeckKind:
    """A line that names an event type is about a Horse Show card, even if its first word was forgotten."""
    kind, _, event, _ = _show_parts(line)
    _, *parts = re.split("[,;]", line)
    is_show = (kind in KINDS and event in _TYPES) or any(_is_type(part) for part in parts[:1])
    return SHOW_DECK if is_show else "symbols"


def completed(cells: Cells) -> Cells:
    """A form's cells, tidied, with a kind or an event type that was cut down to its first letters written out."""
    cells = {column: " ".join(cell.split()) for column, cell in cells.items()}
    lists = {"kind": KINDS, "event": _TYPES}
    return cells | {column: _completed(cells[column], words) for column, words in lists.items() if column in cells}


def nonsense_in(card: Card) -> dict[str, str]:
    """By column, what a deck file may hold but no bought card says: values that were typed in the wrong place."""
    faults = {}
    if re.search(r"[,;] *[+-]?\d+ *($|[,;]|[+-]?\d)", card.name) or any(map(_is_type, card.name.split(",")[1:])):
        faults["name"] = "it has the card's values in it. Give the name alone."
    if isinstance(card, SymbolCard):
        if re.search(r"[\d+;]", card.symbol) or _is_type(card.symbol):
            faults["symbol"] = f'"{card.symbol}" is no symbol. Give a word such as heart.'
        if card.count > _MOST_SYMBOLS:
            faults["count"] = f"no card shows {card.count} symbols. Count them again."
        if card.message and _NUMBERS.fullmatch(card.message) and re.search(r"\d", card.message):
            faults["message"] = "it is only numbers. Give the card's words, or nothing."
    if isinstance(card, Horse):
        if any(re.fullmatch(r"[+-]?\d\d?( .*\d)?", tag) for tag in card.tags):
            faults["tags"] = "one is a number. A horse has four values and a TB, and its tags are words such as grey."
        too_high = (kind for kind in EventType if abs(card.value(kind)) > _MOST_POINTS)
        faults |= {kind.value: "it is too high. Give this event's value alone." for kind in too_high}
    if isinstance(card, Event):
        words = (fold(modifier.word) for modifier in card.modifiers)
        for word, kind in product(words, EventType):
            if word != kind and is_typo(word, kind):
                faults["modifiers"] = f'"{word}" is no event type. Did you mean "{kind}"?'
    return faults


def cells_from(line: str, deck_kind: DeckKind) -> Cells:
    """Kinds and event types may be cut down to their first letter."""
    if deck_kind == "symbols":
        if kind_of_line(line) != deck_kind:
            raise CompanionError(
                "That is a Horse Show card, and this deck has symbol cards.", "Teach it to another deck."
            )
        return _symbol_cells(line)
    kind, name, event, rest = _show_parts(line)
    cells = {"kind": kind, "name": name, "event": event}
    if kind == "horse":
        return cells | _horse_cells(rest)
    if kind == "assist":
        return cells | {"points": " ".join(rest)}
    if kind != "event":
        raise CompanionError("Start with horse, assist or event (or h, a or e).", _like(deck_kind, 0))
    homes = [part for part in rest if re.match(r"(?i)home\W*\d", part)]
    modifiers = "; ".join(part for part in rest if part not in homes)
    return cells | {"home": " ".join(home[4:].strip(": ") for home in homes), "modifiers": modifiers}


def _show_parts(line: str) -> tuple[str, str, str, list[str]]:
    """The kind, the name, the event type and the rest. A name runs up to the type, so it may hold commas."""
    word, _, line = line.strip().partition(" ")
    parts = [*re.split("(?=[,;])", line), ""]
    words = [part.strip(",; ") for part in parts]
    at = next((at for at, word in enumerate(words) if at and _completed(word, _TYPES) in _TYPES), 1)
    event, *rest = words[at:]
    return _completed(word, KINDS), "".join(parts[:at]).strip(), _completed(event, _TYPES), list(filter(None, rest))


def _horse_cells(parts: list[str]) -> Cells:
    columns, numbers, tags = [*EventType, "tb"], list[str](), []
    for part in parts:
        if len(numbers) < len(columns) and _NUMBERS.fullmatch(part):
            numbers += re.sub("(?i)tb", " ", part).split()
        else:
            tags.append(part)
    if len(numbers) != len(columns):
        raise CompanionError(
            "A horse needs five numbers: jumper, hunter, dressage, equitation and TB.", _like(SHOW_DECK, 0)
        )
    return dict(zip(columns, numbers, strict=True)) | {"tags": "; ".join(tags)}


def _symbol_cells(line: str) -> Cells:
    found = re.fullmatch(
        r"(.+?)\s*,\s*(?:none|no symbols|0|(\d+)\s*([^\d,][^,]*?)|([^\d,][^,]*?)[\s,]+(\d+)|)\s*(?:,\s*(.*))?",
        line.strip(),
        re.IGNORECASE,
    )
    if not found:
        raise CompanionError('Give the name, then the symbols (or "none").', _like("symbols", 0))
    name, count, symbol, symbol_first, count_last, message = (part or "" for part in found.groups())
    return {"name": name, "symbol": symbol or symbol_first, "count": count or count_last, "message": message}


def _is_type(text: str) -> bool:
    """Whether it is an event type: whole, misspelt or cut short, and perhaps with numbers after it."""
    word = fold(re.sub(r"[\d\s+-]+$", "", text))
    is_cut_short = _completed(word, _TYPES) in _TYPES and word != "dress"
    return is_cut_short or bool(get_close_matches(word, (*_TYPES, "dealer's choice"), cutoff=0.82))


def _completed(word: str, words: Sequence[str]) -> str:
    return next((str(each) for each in words if fold(word) and each.startswith(fold(word))), word)


def _like(deck_kind: DeckKind, example: int) -> str:
    return f"For example: {EXAMPLES[deck_kind][example]}"
