"""What the user types: the first letters of cards' names, perhaps after a player's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from companion.core.cards import Card, Deck, SymbolCard, fold
from companion.core.fields import did_you_mean
from companion.core.game import joined
from companion.core.plain_cards import is_plain, without_plain_cards
from companion.decks.symbols import singular
from companion.errors import CompanionError
from companion.refereeing.referee import Referee
from companion.session.commands import Answer, Command, GiveRibbon, OfferCards, OfferNumber
from companion.session.refereeing import playable

_LISTED = 5
"""How many of the cards that fit an unclear name are listed."""
_MOST_DIGITS = 3
_RIBBON = "ribbon"


def cards_starting(text: str, cards: Iterable[Card]) -> list[Card]:
    """The best kind of fit that there is: the id, the whole name, its start, or the start of a later word."""
    cards, wanted = list(cards), fold(text)
    names = [fold(card.name) for card in cards]
    fits = (
        [card for card in cards if fold(card.id) == wanted],
        [card for card, name in zip(cards, names, strict=True) if name == wanted],
        [card for card, name in zip(cards, names, strict=True) if name.startswith(wanted)],
        [card for card, name in zip(cards, names, strict=True) if f" {wanted}" in name],
    )
    return next(filter(None, fits), []) if wanted else []


def may_name_a_card(start: str, cards: Iterable[Card]) -> bool:
    return any(fold(text).startswith(fold(start)) for card in cards for text in (card.id, card.name))


def card_named(text: str, cards: Sequence[Card]) -> Card:
    fits, shown = cards_starting(text, cards), text.strip()[:40]
    if not fits:
        hint = did_you_mean(text, [card.name for card in cards])
        raise CompanionError(f'No card is called "{shown}".', hint or "Type the first letters of its name.")
    if len({replace(card, id="", code="", image=None) for card in fits}) > 1:
        names = [f"{card.name} ({card.id})" for card in fits[:_LISTED]] + (["more"] if len(fits) > _LISTED else [])
        raise CompanionError(f'"{shown}" could be {joined(names, "or")}.', "Type more of it.")
    return fits[0]


def cards_named(text: str, cards: Sequence[Card]) -> list[Card]:
    """Several are separated by commas."""
    parts = [text] if cards_starting(text, cards) else [part for part in text.split(",") if part.strip()]
    return [card_named(part, cards) for part in parts]


def symbol_cards_named(text: str, deck: Deck) -> list[Card]:
    """As `cards_named`, but any may be given by its symbols, as in "3 hearts", "1 h" or "none"."""
    own, plain = without_plain_cards(deck).cards, [card for card in deck.all(SymbolCard) if is_plain(card)]

    def named(part: str) -> Card:
        typed = re.fullmatch(r"(\d{1,3}) ?(\D*)|none|no symbols?", fold(part))
        if not typed or any(fold(part) in (fold(card.id), fold(card.name)) for card in own):
            return card_named(part, own)
        count, symbol = int(typed[1] or 0), singular(typed[2] or "")
        fits = [card for card in plain if card.count == count and (not count or fold(card.symbol).startswith(symbol))]
        if not fits:
            symbols = joined(sorted({card.symbol for card in plain} - {""}), "or")
            raise CompanionError(f'No card has "{part.strip()[:40]}".', f"Type a number and {symbols}, as in 3 hearts.")
        return card_named(str(count) if count else "no", [card for card in fits if card.symbol == symbol] or fits)

    return list(map(named, [text] if cards_starting(text, own) else filter(str.strip, text.split(","))))


def parse_line(line: str, referee: Referee[Any]) -> list[Command]:
    """A line such as "roc", "Ben: roc, saddle", "Ben: 5", "Ben: ribbon" or, for an answer, "2"."""
    text, seat, cards, question = line.strip(), None, playable(referee), referee.question
    ids = {fold(card.id) for card in cards}
    if len(text) == 1 and text.isdecimal() and (question is not None or text not in ids):
        return [] if question is None else [Answer(question.id, int(text))]
    if ":" in text and not cards_starting(text, cards):
        name, _, text = (part.strip() for part in text.rpartition(":"))
        seat = seat_named(name, referee.players)
    if seat is not None and text.isdecimal() and len(text) <= _MOST_DIGITS and text not in ids:
        return [OfferNumber(int(text), seat)]
    if seat is not None and fold(text) == _RIBBON and _RIBBON not in {*ids, *(fold(card.name) for card in cards)}:
        return [GiveRibbon(seat)]
    return [OfferCards(tuple(card.id for card in cards_named(text, cards)), seat)] if text else []


def seat_named(name: str, players: Sequence[str]) -> int:
    """By her name, its first letters, or her number."""
    wanted = fold(name)
    exact = [seat for seat, player in enumerate(players) if wanted in (fold(player), str(seat + 1))]
    fits = exact or [seat for seat, player in enumerate(players) if fold(player).startswith(wanted)]
    if len(fits) != 1:
        raise CompanionError(f'Who is "{name.strip()[:40]}"?', f"The players are {joined(players)}.")
    return fits[0]
