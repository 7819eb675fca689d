"""The kit of Leonardo's Game, with its rules on one page."""

from companion.core.cards import DRAW, PASS, Deck
from companion.core.records import replay_record
from companion.decks.face import Area
from companion.games.leonardo.rules import CARDS, HAND, Leonardo
from companion.printing.art import anatomy
from companion.printing.kit import page
from companion.printing.kit.page import GREEN, WIDTH, Kit, Rule, draw_close_up, draw_paragraph
from companion.printing.kit.symbol_games import (
    FLOWER,
    HEART,
    HORSESHOE,
    MOON,
    PLAYERS,
    SHARED,
    SUN,
    TEXT,
    draw_example_panel,
    draw_from_a_pile,
    draw_onto_a_pile,
    draw_what_matches,
)
from companion.printing.lettering import Font
from companion.printing.pen import Pen

_TURNS = {"start": "S34", "turns": [{"play": "S36"}, {"play": "S12"}, {"draw": True, "play": "S13"}]}


def _draw_rules(pen: Pen, deck: Deck) -> None:
    aim = "For 2 to 6 players. Match the last card, and empty your hand first."
    page.draw_title(pen, Leonardo.title, aim, HORSESHOE, anatomy.CANTER, "bay")
    draw_what_matches(pen, deck)
    rules = [
        Rule(
            "Deal",
            f"Shuffle, and give each player a stack of {CARDS} cards, face down. Take the top "
            f"{HAND} of yours as your hand, and keep them secret.",
            lambda pen: page.draw_fan(pen, (HEART, SUN, MOON, FLOWER, HORSESHOE, SUN, HEART)),
        ),
        Rule(
            "The oldest starts",
            "The oldest player turns up one card from her stack, not from her hand. Then take turns, going round "
            "to the left.",
            page.draw_round_the_table,
        ),
        Rule(
            "Play a match",
            "On your turn, lay one card that matches the last card that anyone played. Put it on your own face-up "
            "pile, or all share one pile in the middle.",
            draw_onto_a_pile,
        ),
        Rule(
            "No match? Draw",
            "Show your Draw card, and take one card from your stack. If it matches, you may play it at once. "
            "Otherwise keep it, and your turn is over.",
            draw_from_a_pile,
        ),
        Rule(
            "No stack? Pass",
            "If you cannot play and your stack is empty, show the Pass card.",
            lambda pen: page.draw_bubble(pen, "Pass!", -2),
        ),
        Rule(
            "An empty hand wins",
            "Get rid of your whole hand, and you win. If everyone passes in a row, the fewest cards in hand "
            "wins, and equal hands share the win.",
            page.draw_first_prize,
        ),
    ]
    page.draw_rules(pen, rules, Area(0, 84, WIDTH, 102), GREEN, TEXT)

    draw_example_panel(pen, "The first turns")
    states = replay_record(Leonardo, {"players": PLAYERS, **_TURNS}, deck).states[1:]
    for number, state in enumerate(states):
        assert isinstance(state, Leonardo) and state.to_match
        left = 4 + 47 * number
        draw_close_up(pen, state.to_match, (left, 200), 0.69)
        if number:
            page.draw_arrow(pen, left - 4.2, 213.5)
        played = state.story()[0].replace(state.to_match.symbols, state.to_match.symbols.replace(" ", "\u00a0"))
        draw_paragraph(pen, played, (left, 230), 39, font=Font.HEAVY)
        draw_paragraph(pen, f"{PLAYERS[state.on_turn]} now needs {state.wanted}.", (left, 242), 39)


KIT = Kit(
    Leonardo,
    _draw_rules,
    advice="The oldest takes seat 1. Keep the Draw and Pass cards face down until you need them.",
    shared_with=SHARED,
    table_cards=lambda players: [*[DRAW] * players, PASS],
)
