"""Which cards go into a game's kit, and the order of its pages."""

from collections import Counter
from pathlib import Path

from companion.core.cards import SEAT_CARDS, Deck, SymbolCard
from companion.decks.loading import load_deck
from companion.files import write_bytes
from companion.printing.kit.page import Kit, instruction_page
from companion.printing.kit.setting_up import draw_setting_up
from companion.printing.sheets import PrintedCard, Progress, Style, draw_sheets


def write_kit(kit: Kit, deck: Deck, players: int, path: Path, style: Style, progress: Progress | None = None) -> None:
    """The rules take their examples from the game's built-in deck, whichever is printed.

    The two pages of instructions share a sheet in two-sided printing, so every page of faces starts a new one.
    """
    game, cards = kit.game, kit_cards(kit, deck, players)
    pen = style.pen(f"{game.title} kit")
    with instruction_page(pen):
        kit.draw_rules(pen, load_deck(game.deck_kind))
    pen.turn_page()
    with instruction_page(pen):
        draw_setting_up(pen, kit, players, len(cards), style.backs, deck)
    pen.turn_page()
    draw_sheets(pen, game.title, cards, style.backs, progress)
    if kit.last_page:
        pen.turn_page()
        with instruction_page(pen):
            kit.last_page(pen, deck)
    write_bytes(path, pen.pdf())


def kit_cards(kit: Kit, deck: Deck, players: int) -> list[PrintedCard]:
    """The cards to play with, and then the table cards."""
    table = [*SEAT_CARDS[: players if kit.has_seats else 0], *kit.table_cards(players)]
    return _with_twins(deck, kit.game.cards_each * players) + [(card, 1) for card in table]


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
