"""Decks so plain that a test's sums can be done in the head, and shorthand for records."""

from companion import score_record
from companion.core.cards import Assist, Deck, Event, EventType, Horse, Modifier, SymbolCard

JUMPER, HUNTER, DRESSAGE, EQUITATION = EventType
NAMES = ("Ann", "Ben", "Cleo", "Dev", "Eve", "Finn")

SHOW = Deck(
    "plain",
    "horse-show",
    (
        # W is worth 5 in everything and L 1; the letter after it is the owner's.
        *(
            Horse(f"{kind}{owner}{n}", f"{word} {owner}{n}", HUNTER, (value,) * 4, 100 + 20 * seat + n)
            for kind, word, value in (("W", "Winner", 5), ("L", "Loser", 1))
            for seat, owner in enumerate("ABCD")
            for n in range(1, 14)
        ),
        Horse("star", "Star", DRESSAGE, (2, 3, 5, 1), 17, ("grey", "mare")),
        Horse("twin", "Twin", JUMPER, (2, 3, 5, 1), 17),
        Horse("chip", "Chip", JUMPER, (2, 3, 4, 1), 30),
        *(Assist(f"J{n}", "New Saddle", JUMPER, 2) for n in range(1, 5)),
        Assist("D1", "Lesson 1", DRESSAGE, 3),
        *(Event(f"E{n}", f"Cup {n}", JUMPER) for n in range(1, 14)),
        Event("home", "Home Cup", JUMPER, 2),
        Event("mud", "Mud Run", JUMPER, 0, (Modifier("STAR", 1), Modifier("Grey", -4), Modifier("dressage", -2))),
        Event("choice", "Open Cup", None, 1, (Modifier("mare", 2),)),
    ),
)
SYMBOLS = Deck(
    "plain",
    "symbols",
    (
        *(
            SymbolCard(f"{symbol[0]}{count}", f"{symbol.title()} {count}", symbol, count, "Be kind." * (count == 1))
            for symbol in ("heart", "moon", "sun")
            for count in range(1, 5)
        ),
        SymbolCard("blank", "Blank", "", 0),
    ),
)


def event(card, *entries, **more):
    """An entry is a string of ids, and an empty one sits out."""
    return {"event": card, "entries": {n: ids.split() for n, ids in zip(NAMES, entries, strict=False) if ids}, **more}


def won_by(winners, players=2):
    """Legal events, each won by the player of that initial."""
    return [
        event(f"E{n}", *(f"{'W' if owner == winner else 'L'}{owner}{n}" for owner in "ABCD"[:players]))
        for n, winner in enumerate(winners, 1)
    ]


def show(*events, players=2):
    return score_record({"game": "horse-show", "players": list(NAMES[:players]), "events": list(events)}, SHOW)


def symbols(game, players=2, **record):
    return score_record({"game": game, "players": list(NAMES[:players]), **record}, SYMBOLS)
