"""The lessons of Leonardo's Game."""

from collections.abc import Iterator

from companion.core.lessons import WHAT_MATCHES, Course, Lesson, Rules, Situation, call, rule, step
from companion.games.leonardo.messages import TurnTaken
from companion.games.leonardo.rules import CARDS, HAND, Leonardo, Turn

_DEALING_SECONDS = 20.0
_TAKING_SECONDS = 8.0
_DECIDING_SECONDS = 3.0


def _lessons(now: Situation[Leonardo]) -> Iterator[Lesson]:
    state = now.state
    if state.status == "finished":
        return
    if state.to_match is None:
        if now.joining or now.before.to_match:
            yield from _starting(now)
    elif now.joining or any(now.heard(TurnTaken)):
        yield from _taking_a_turn(now)


def _starting(now: Situation[Leonardo]) -> Iterator[Lesson]:
    deal = f"Shuffle, and deal {CARDS} cards each. Keep yours in a face-down stack."
    yield Lesson("deal", step(deal, _DEALING_SECONDS))
    yield Lesson("hand", step(f"Take the top {HAND} cards into your hand, and keep them secret.", _TAKING_SECONDS))
    then = now.by_mode(table="Lay it face up in front of you.", show="Hold it up to the camera.", keys="Type its name.")
    start = f"{now.state.players[0]}, you start. Turn over the top card of your stack, not one from your hand. {then}"
    yield Lesson("start card", call(start), every_time=True)


def _taking_a_turn(now: Situation[Leonardo]) -> Iterator[Lesson]:
    state = now.state
    then = now.by_mode(table="", show=" Hold it up to the camera as you play it.", keys=" Then type its name.")
    play = (
        "On your turn, play one card face up in front of you. It must match the last card played. "
        f"That means {WHAT_MATCHES}.{then}"
    )
    second = "Turns go round to the left. You always match the newest card, whoever played it."
    yield Lesson("play", rule(play), rule(second))
    tell_me = now.by_mode(
        table="Show me the draw card, or press 1.", show="Press 1 to tell me.", keys="Press 1 to tell me."
    )
    draw = (
        f"If you have no card that fits, draw one from your stack. {tell_me} "
        "If the new card fits, you may play it straight away."
    )
    yield Lesson("draw", rule(draw))
    if state.last == Turn(draw=True):
        drew = f"{state.players[state.previous]}, you may play the card you drew if it fits. If not, keep it."
        yield Lesson("drawn card", step(drew, _DECIDING_SECONDS))
    if state.stacks[state.on_turn] == 0:
        passing = (
            "With no stack left to draw from, you pass instead. Press 1 to tell me. "
            "If everyone passes in a row, the smallest hand wins."
        )
        yield Lesson("pass", rule(passing))


_RULES = Rules(
    (
        "Be the first to empty your hand. Each player has 20 cards: seven in her hand, and the rest in a face-down "
        "stack. The oldest is named first, and begins by turning up a card from the stack.",
        "Turns pass to the left. On yours, play a card with the same kind of symbol as the last card that anybody "
        "played, or with the same number of symbols.",
        "If you have none, draw one from your stack. You may play it at once if it fits; otherwise you keep it.",
        "With no stack left, you pass instead. If everyone passes in a row, the smallest hand wins.",
    ),
    table="Lay your card face up on your own pile, or on one in the middle. When you draw, show the draw card.",
    show="Hold up each card as you play it. When you draw, hold up the draw card.",
    snap="Lay your card face up, and take a photo of it. When you draw, press 1.",
    keys="Type the first letters of each card as it is played. Type draw or pass for those turns.",
)
COURSE = Course(
    "Welcome to Leonardo's Game! The first to play every card in their hand wins.",
    _lessons,
    _RULES,
)
