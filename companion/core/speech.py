"""What messages need in order to be spoken. The voice itself knows no game."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

Span = Literal["game", "move", "result", "news", "warning", "prompt", "question", "seat", "trouble"]
"""How long a sentence stays true: until the game ends, the next move is made, there is newer news, and so on."""
ATTENTION = "Just a moment!"
PATIENCE_SECONDS = 5.0
"""A missing card or a camera's trouble often mends itself. It is mentioned only if it lasts this long."""


class Call(NamedTuple):
    """What the voice says of a prompt."""

    words: str = ""
    after_seconds: float = 0.0


class Phrases:
    """One voice's memory. It takes each set of phrases in turn, so that none is heard twice running."""

    def __init__(self) -> None:
        self._uses: Counter[Sequence[str]] = Counter()
        self._last: dict[str, str] = {}

    def next(self, phrases: Sequence[str]) -> str:
        self._uses[phrases] += 1
        return phrases[(self._uses[phrases] - 1) % len(phrases)]

    def coming(self, phrases: Sequence[str], players: Sequence[str]) -> list[str]:
        """Every phrase for every player, in the order in which they will be needed."""
        turn = self._uses[phrases] % len(phrases)
        return [phrase.format(player) for phrase in (*phrases[turn:], *phrases[:turn]) for player in players]

    def swap(self, topic: str, words: str) -> str:
        """Remember these words, and give those that were last remembered for the topic."""
        before, self._last[topic] = self._last.get(topic, ""), words
        return before
