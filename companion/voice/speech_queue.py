"""The order in which sentences are spoken, and which are dropped. It has no clock, thread or sound."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True, eq=False)
class Utterance:
    """One sentence that waits to be spoken or, with no text, a pause in which the table does as it was told."""

    text: str
    moment: Hashable
    """The part of the game that it belongs to, such as one move or one question. It is dropped when that is over."""
    urgent: bool = False
    """Results, warnings and questions interrupt whatever else is being said."""
    pause_seconds: float = 0.0
    interruptions: int = 0


_LULL_SECONDS = 1.5, 4.0
"""The quiet that is awaited before a sentence is tried again, after one interruption and after more."""
_LULL = "lull"


class SpeechQueue:
    def __init__(self) -> None:
        self.waiting: list[Utterance] = []
        self.speaking: Utterance | None = None

    def update(self, new: Sequence[Utterance], moments: Collection[Hashable]) -> None:
        """Add what there is to say, and drop everything that belongs to none of the present `moments`.

        A sentence that has begun is finished, unless something urgent has come. In that case `speaking` becomes
        None, and the sentence starts again afterwards if it is still true.
        """
        urgent = [utterance for utterance in new if utterance.urgent]
        if speaking := self.speaking:
            if urgent and speaking.text:
                self.waiting.insert(0, replace(speaking, interruptions=speaking.interruptions + 1))
            # A pause is not taken up again: whatever ended it shows that the table has moved on.
            if urgent or (not speaking.text and speaking.moment not in (*moments, _LULL)):
                self.speaking = None
        repeated = {utterance.text for utterance in new if utterance.text}
        earlier = [
            utterance for utterance in self.waiting if utterance.moment in moments and utterance.text not in repeated
        ]
        if not (self.speaking and self.speaking.moment == _LULL):
            earlier = [kept for utterance in earlier for kept in _after_a_lull(utterance)]
        self.waiting = [*urgent, *earlier, *(utterance for utterance in new if not utterance.urgent)]

    def start_next(self) -> Utterance:
        self.speaking = self.waiting.pop(0)
        return self.speaking

    def clear(self) -> None:
        self.waiting, self.speaking = [], None


def _after_a_lull(utterance: Utterance) -> list[Utterance]:
    """At a quick table, a rule that began again after every card would only stutter."""
    if utterance.urgent or not utterance.interruptions:
        return [utterance]
    return [Utterance("", _LULL, pause_seconds=_LULL_SECONDS[utterance.interruptions > 1]), utterance]
