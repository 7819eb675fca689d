"""Which cards go into a game's kit, and the order of its pages."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from companion.decks.loading import load_deck
from companion.files import write_bytes
from companion.printing.kit.horse_show_rules import draw_horse_show_rules
from companion.printing.kit.page import instruction_page
from companion.printing.kit.setting_up import draw_setting_up
from companion.printing.kit.symbol_rules import draw_bella_rules, draw_leonardo_rules, draw_moonlight_rules
from companion.printing.pen import Pen
from companion.printing.sheets import PrintedCard, Progress, Style, draw_sheets
from companion.rules import leonardo, moonlight
from companion.rules.bella import Bella
from companion.rules.cards import CHOICE_CARDS, DRAW, PASS, SEAT_CARDS, Card, Deck, SymbolCard
from companion.rules.game import Game
from companion.rules.horse_show import HorseShow
from companion.rules.leonardo import Leonardo
from companion.rules.moonlight import Moonlight

_RULES: dict[type[Game[Any]], Callable[[Pen, Deck], None]] = {
    HorseShow: draw_horse_show_rules,
    Moonlight: draw_moonlight_rules,
    Leonardo: draw_leonardo_rules,
    Bella: draw_bella_rules,
}
CARDS_EACH: dict[type[Game[Any]], int] = {Moonlight: moonlight.STACK_SIZES[-1], Leonardo: leonardo.CARDS}
"""How many cards a player is dealt, in the games that need more cards for more players."""


def write_kit(
    game: type[Game[Any]], deck: Deck, players: int, path: Path, style: Style, progress: Progress | None = None
) -> list[str]:
    """Returns warnings. The rules take their examples from the game's built-in deck, whichever is printed.

    The two pages of instructions share a sheet in two-sided printing, so every page of faces starts a new one.
    """
    cards = kit_cards(game, deck, players)
    pen = style.pen(f"{game.title} kit")
    with instruction_page(pen):
        _RULES[game](pen, load_deck(game.deck_kind))
    with instruction_page(pen):
        draw_setting_up(pen, game, players, len(cards), style.backs, deck)
    warnings = draw_sheets(pen, game.title, cards, style.backs, progress)
    write_bytes(path, pen.pdf())
    return warnings


def kit_cards(game: type[Game[Any]], deck: Deck, players: int) -> list[PrintedCard]:
    """The cards to play with, and then the table cards."""
    table: list[Card] = [] if game is Bella else list(SEAT_CARDS[:players])
    if game is HorseShow:
        table += [*CHOICE_CARDS, *[PASS] * players]
    elif game is Leonardo:
        table += [*[DRAW] * players, PASS]
    return _with_twins(deck, CARDS_EACH.get(game, 0) * players) + [(card, 1) for card in table]


def _with_twins(deck: Deck, wanted: int) -> list[PrintedCard]:
    """The whole deck, and twins up to the number wanted. Part of a deck takes evenly from each symbol and count."""
    seen: Counter[str] = Counter()
    ranked = []
    for card in deck.all(SymbolCard):
        seen[card.symbols] += 1
        ranked.append((seen[card.symbols], card))
    spread = [card for _, card in sorted(ranked, key=lambda pair: pair[0])]
    twins = [(spread[number % len(spread)], 2 + number // len(spread)) for number in range(wanted - len(deck))]
    return [*((card, 1) for card in deck), *twins]
