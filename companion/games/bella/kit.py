"""The kit of Bella's Game, with its rules on one page."""

from collections.abc import Callable

from companion.core.cards import Deck
from companion.core.records import replay_record
from companion.decks.face import Area
from companion.games.bella.rules import Bella
from companion.printing.art import anatomy
from companion.printing.art.emblems import GOLD, draw_symbol
from companion.printing.kit import page
from companion.printing.kit.page import RED, WIDTH, Kit, Rule, draw_close_up, draw_paragraph, draw_token
from companion.printing.kit.symbol_games import (
    BACK,
    HEART,
    PLAYERS,
    SHARED,
    draw_from_a_pile,
    draw_spread,
)
from companion.printing.lettering import Font
from companion.printing.pen import WHITE, Pen, mix

_BELLAS_CARD = "S10"


def _draw_rules(pen: Pen, deck: Deck) -> None:
    aim = "For 1 player. A quiet moment with one horse. Nobody wins or loses."
    page.draw_title(pen, Bella.title, aim, HEART, anatomy.TROT, "white")
    rules = [
        Rule("Spread the cards", "Shuffle four cards or more, and lay them out face down.", draw_spread),
        Rule("Get comfortable", "Take a slow breath. There is no hurry in this game.", _symbol("moon")),
        Rule(
            "Choose one",
            "Turn up whichever card you like. Show it to the camera, if you are using the app.",
            draw_from_a_pile,
        ),
        Rule(
            "Meet your horse",
            "Look at it for a while and read its message. Carry that thought with you today.",
            _symbol("heart"),
        ),
    ]
    page.draw_rules(pen, rules, Area(0, 42, WIDTH, 76), RED, 4.6)

    state = replay_record(Bella, {"players": PLAYERS[:1], "card": _BELLAS_CARD}, deck).state
    assert isinstance(state, Bella) and state.card
    page.draw_panel(pen, Area(0, 124, WIDTH, 136), mix(GOLD, WHITE, 0.8))
    page.draw_heading(pen, f"For example: {state.story()[0]}", 6, 129)
    draw_close_up(pen, state.card, (WIDTH / 2 - 63.4, 141), 1.8, with_column=True)
    draw_paragraph(pen, f"“{state.card.message}”", (10, 219), WIDTH - 20, 7, "centre", Font.HEAVY)
    wondering = "What could that mean for you today? Is there someone who would like to hear it too?"
    draw_paragraph(pen, wondering, (34, 235), WIDTH - 68, 4.8, "centre")


def _symbol(symbol: str) -> Callable[[Pen], None]:
    def draw(pen: Pen) -> None:
        with pen.at(0, 0, 0.8):
            draw_symbol(pen, symbol)

    return draw


def _draw_middle(pen: Pen) -> None:
    for place in range(8):
        draw_token(pen, place % 4 * 12 - 18, place // 4 * 14 - 7, place * 5 % 17 - 8, BACK)


KIT = Kit(Bella, _draw_rules, draw_middle=_draw_middle, mode="show", shared_with=SHARED)
