"""The lessons of Bella's Game."""

from collections.abc import Iterator

from companion.core.lessons import Course, Lesson, Rules, Situation, call, step
from companion.games.bella.messages import CardDrawn
from companion.games.bella.rules import Bella

_SPREADING_SECONDS = 8.0


def _lessons(now: Situation[Bella]) -> Iterator[Lesson]:
    if now.joining and now.state.card is None:
        yield Lesson("spread", step("Shuffle the cards, and spread them out face down.", _SPREADING_SECONDS))
        then = now.by_mode(table="show it to the camera", show="show it to the camera", keys="type its name")
        yield Lesson("draw", call(f"Get comfortable, and take a slow breath. Pick any card you like, and {then}."))
    for drawn in now.heard(CardDrawn):
        assert drawn.state.card
        message = " Think about its message, and take it with you today." if drawn.state.card.message else ""
        yield Lesson("picture", step(f"Stay with your horse's picture for a while.{message}"))


_RULES = Rules(
    (
        "This is a quiet game for one, and nobody wins. Mix four or more cards, and spread them out face down.",
        "Get comfortable, and pick one when you feel ready. Spend a while with its picture and its message, and take "
        "the thought with you.",
    ),
    table="Turn your card face up under the camera.",
    show="Hold your card up to the camera.",
    snap="Turn your card face up, and take a photo of it.",
    keys="Type the first letters of your card's name, and press Enter.",
)
COURSE = Course(
    "Welcome to Bella's Game. It is a quiet game, just for you, with no winning or losing.",
    _lessons,
    _RULES,
)
