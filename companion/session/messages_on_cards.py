"""Reads the words off a Bella Sara card that is held up, for a game that needs its message and not only its name."""

import math
from collections.abc import Iterator
from dataclasses import replace

from companion.core.announcements import Announcement
from companion.core.cards import Deck, SymbolCard
from companion.core.plain_cards import HELD_UP
from companion.session.commands import AddCards, Command, OfferCards
from companion.session.notices import MessageNotRead
from companion.session.pipeline import Observation
from companion.session.recorder import portable

_SECONDS_APART = 0.6, 0.1
"""Between two searches: after one that found no card, and after one that did."""
_TRIES_BEFORE_ADVICE = 10
_COME_CLOSER = "Hold it closer to the camera, and keep it still."


class MessageReader:
    def __init__(self) -> None:
        self._due_at, self._failures = -math.inf, 0
        self._read: set[tuple[str, str]] = set()

    def look(self, observation: Observation, deck: Deck) -> Iterator[Command | Announcement]:
        """The commands that add the card to the deck and play it, or advice if it cannot be read."""
        frame, view = observation.frame, observation.view
        if frame is None or view is None:
            return
        named = [seen.card for seen in view.sightings if isinstance(seen.card, SymbolCard)]
        is_due = view.photo or named or observation.time >= self._due_at
        if not is_due or any(card.message or not card.image for card in named):
            return
        from companion.vision.symbols.reader import faces_in  # OpenCV is slow to import.
        from companion.vision.text import captions, models

        face = next((face for face in faces_in(frame, (0, 0, *view.size)) if face.pose), None)
        self._due_at = observation.time + _SECONDS_APART[face is not None]
        if not (face and face.pose and face.guess):
            return
        if models.is_installed():
            name, message = captions.read_captions(face.pose)
            # Two frames that agree are as good as one that is sure.
            if (name.text and message.is_sure) or (message.is_whole and (name.text, message.text) in self._read):
                card = replace(face.guess, id=f"{HELD_UP}{len(deck)}", name=name.text, message=message.text)
                yield from (AddCards(portable(replace(deck, cards=(card,)))), OfferCards((card.id,)))
                return
            self._read |= {(name.text, message.text)} if name.text else set()
        self._failures += 1
        if not named and (view.photo or self._failures == _TRIES_BEFORE_ADVICE):
            yield MessageNotRead(_COME_CLOSER if models.is_installed() else models.HOW_TO_INSTALL)
