"""The kit of Moonlight's Game, with its rules on one page."""

from collections.abc import Callable

from companion.core.cards import Deck, counted
from companion.core.game import joined
from companion.core.records import replay_record
from companion.decks.face import Area
from companion.games.moonlight.lessons import BUZZERS
from companion.games.moonlight.rules import PASSES, STACK_SIZES, Moonlight
from companion.printing.art import anatomy
from companion.printing.kit import page
from companion.printing.kit.page import WIDTH, Kit, Rule, draw_close_up, draw_paragraph, draw_token
from companion.printing.kit.symbol_games import (
    BACK,
    FLOWER,
    HEART,
    MOON,
    PLAYERS,
    SHARED,
    TEXT,
    draw_answer,
    draw_example_panel,
    draw_onto_a_pile,
    draw_spread,
    draw_what_matches,
)
from companion.printing.lettering import Font
from companion.printing.pen import Pen

_ROUND = {"cards": {"Ann": "S27", "Ben": "S33", "Cleo": "S11"}, "tap": "Cleo"}


def _draw_rules(pen: Pen, deck: Deck) -> None:
    aim = "For 2 to 4 players. Tap first for a match, and collect the most symbols."
    page.draw_title(pen, Moonlight.title, aim, MOON, anatomy.GALLOP, "grey")
    draw_what_matches(pen, deck)
    sizes = STACK_SIZES
    rules = [
        Rule(
            "Deal",
            f"Shuffle, and give each player a stack of {sizes[-1]} cards, face down. For a shorter game give fewer, "
            f"down to {sizes[0]}, and tell the app how many.",
            _stacks,
        ),
        Rule(
            "Flip together",
            "Everyone turns up her top card at the same moment, where all can see it.",
            _said_over_cards("Flip!", HEART, FLOWER),
        ),
        Rule(
            "A match? Tap!",
            "If your own card matches anyone else’s, tap the table. Whoever is quickest wins the flip; press "
            "her number on the laptop. A wrong tap costs nothing.",
            _said_over_cards("Tap!", MOON, MOON),
        ),
        Rule(
            "Keep your card",
            "The winner moves her own card to her bonus pile, face up. The others put theirs aside, to use again. "
            "If nothing matches, just flip again.",
            draw_onto_a_pile,
        ),
        Rule(
            "Shuffle",
            "When anyone’s stack runs out, everyone shuffles her own cards into a new stack. Bonus piles stay as "
            "they are.",
            draw_spread,
        ),
        Rule(
            "Most symbols wins",
            f"Stop once one player has emptied her stack {PASSES} times, or has no cards left. Count every "
            "symbol in your bonus pile. Equal counts share the win.",
            page.draw_first_prize,
        ),
    ]
    page.draw_rules(pen, rules, Area(0, 84, WIDTH, 102), MOON, TEXT)

    state = replay_record(Moonlight, {"players": PLAYERS, "rounds": [_ROUND]}, deck).state
    assert isinstance(state, Moonlight) and state.last
    flip = state.last
    assert flip.tap is not None
    draw_example_panel(pen, "One flip")
    for seat, flipped in enumerate(flip.cards):
        left = 12 + 60 * seat
        pen.write(f"{PLAYERS[seat]} flips {flipped.symbols}", Area(left - 6, 198, 56, 6), 4.2)
        draw_close_up(pen, flipped, (left, 205), 0.78)
        draw_answer(pen, left + 22, 241, flip.may_tap(seat), "may tap" if flip.may_tap(seat) else "no match")
    tappers = joined([player for seat, player in enumerate(PLAYERS) if flip.may_tap(seat)])
    winner, won = PLAYERS[flip.tap], counted(state.stacks[flip.tap].bonus.symbols, "symbol")
    outcome = f"{tappers} match. {winner} taps first, so {flip.cards[flip.tap].name} goes to her bonus pile: {won}!"
    draw_paragraph(pen, outcome, (4, 248), WIDTH - 8, 4.2, "centre", Font.HEAVY)


def _stacks(pen: Pen) -> None:
    for x, y in ((-5.5, -5), (5.5, -5), (0, 6)):
        page.draw_pile(pen, x, y, BACK)


def _said_over_cards(word: str, left: str, right: str) -> Callable[[Pen], None]:
    def draw(pen: Pen) -> None:
        page.draw_bubble(pen, word, -6)
        draw_token(pen, -4.5, 6.5, -12, colour=left)
        draw_token(pen, 4.5, 6, 12, colour=right)

    return draw


KIT = Kit(
    Moonlight,
    _draw_rules,
    advice="Keep your bonus pile apart from the cards that you flip. In place of tapping, each player can have a "
    f"buzzer: a button on the phone, or a key on the laptop, which are {joined([*BUZZERS.upper()])} in seat order.",
    shared_with=SHARED,
)
