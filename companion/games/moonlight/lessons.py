"""The lessons of Moonlight's Game. None depends on what a card shows, so none can give a match away."""

from collections.abc import Iterator

from companion.core.announcements import Refused
from companion.core.game import joined
from companion.core.lessons import WHAT_MATCHES, Course, Lesson, Rules, Situation, call, rule, step
from companion.games.moonlight.messages import FlipRead, FlipWon
from companion.games.moonlight.rules import PASSES, Moonlight

BUZZERS = "qpzm"
"""Each seat's key, at the four corners of the keyboard."""
_DEALING_SECONDS = 20.0


def _lessons(now: Situation[Moonlight]) -> Iterator[Lesson]:
    state = now.state
    if state.status == "finished":
        if any(now.heard(FlipRead)):
            yield Lesson("last flip", step("That was the last flip. Then I'll count the symbols in your bonus piles."))
        return
    if now.joining:
        yield from _starting(now)
    flipped = any(now.heard(FlipRead))
    for won in now.heard(FlipWon):
        assert won.state.last and won.state.last.tap is not None
        first = (
            "When you win a flip, move your own card to one side, face up. That's your bonus pile, and every symbol in "
            "it is a point. The other cards stay where they are. Then count to three, and flip again."
        )
        second = f"{state.players[won.state.last.tap]}, your card goes in your bonus pile."
        yield Lesson("bonus pile", rule(first), step(second))
    if any(now.heard(Refused)) and state.last and state.last.tap is None:
        yield Lesson("false tap", rule("A wrong tap costs you nothing."))
    if state.shuffle_due and (flipped or now.joining):
        yield from _shuffling(state)


def _starting(now: Situation[Moonlight]) -> Iterator[Lesson]:
    state = now.state
    if state.last is None:
        sizes = [stack.size for stack in state.stacks]
        shares = joined([f"{size} cards to {player}" for size, player in zip(sizes, state.players, strict=True)])
        deal = f"{sizes[0]} cards each" if len(set(sizes)) == 1 else shares
        yield Lesson(
            "deal", step(f"Shuffle, and deal {deal}. Keep yours in a face-down stack. No peeking!", _DEALING_SECONDS)
        )
    flip = (
        "On the count of three, everyone flips their top card face up. Compare yours with the others. "
        f"If one has {WHAT_MATCHES}, tap the table, fast! The first to tap wins the flip."
    )
    yield Lesson("flip and tap", rule(flip))
    keys = joined([f"{seat} for {player}" for seat, player in enumerate(state.players, 1)], "or")
    cards = now.by_mode(
        table="",
        show="After each flip, hold up your cards in turn. ",
        keys="After each flip, type the cards' names in turn. ",
    )
    yield Lesson("who tapped", rule(f"{cards}To tell me who tapped first, press {keys}."))
    if now.mode != "keys":
        buzzers = joined([f"{key} for {player}" for key, player in zip(BUZZERS.upper(), state.players, strict=False)])
        yield Lesson(
            "buzzers", rule(f"Or buzz in place of tapping. Your keys are {buzzers}. The phone has buzzers too.")
        )
    yield Lesson("no tap", rule("If nobody taps, just flip your next cards on top."))
    if not state.shuffle_due:
        yield Lesson("first flip", call("Ready? One, two, three, flip!"))


def _shuffling(state: Moonlight) -> Iterator[Lesson]:
    first = (
        "A stack has run out. Finish this flip. Then everyone shuffles their own cards into a new stack, "
        "but not the bonus pile."
    )
    yield Lesson(
        "shuffle",
        call(first),
        call("After this flip, shuffle your cards again, but not your bonus pile."),
        every_time=True,
    )
    yield Lesson("end", rule("The game ends when somebody's stack runs out for the third time."))
    if last_time := [seat for seat, stack in enumerate(state.stacks) if stack.passes == PASSES - 1]:
        yield Lesson("last time", call(f"This is the last time through for {state.names(last_time)}!"))


_RULES = Rules(
    (
        "Collect the most symbols. Each player has a face-down stack, and everyone flips one card at the same moment.",
        "Does somebody else's card share your kind of symbol, or your number of symbols? Then tap the table. "
        "Whoever is first moves her own card to her bonus pile. A wrong tap costs nothing. If nobody taps, flip again.",
        "When a stack runs out, everyone shuffles all her cards but the bonus pile into a new stack.",
        "The game ends when somebody's stack runs out for the third time, or she has only bonus cards left. Every "
        "symbol in your bonus pile is a point.",
    ),
    table="Flip your cards by your seat card. After a tap, press the number of the player who was first.",
    show="Settle each flip at the table. Then hold up the cards in turn, and press the winner's number.",
    snap="Settle each flip at the table. Then take a photo of it, and press the winner's number.",
    keys="Settle each flip at the table. Then type the cards in turn, and press the winner's number.",
)
COURSE = Course(
    "Welcome to Moonlight's Game! Be quick with your eyes, and collect the most symbols to win.",
    _lessons,
    _RULES,
)
