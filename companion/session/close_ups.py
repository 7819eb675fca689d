"""What a count keeps of its pictures. They stay in memory, and are no part of a snapshot."""

from collections.abc import Iterable

from companion.core.cards import Card, SymbolCard
from companion.core.plain_cards import CLOSE_UP_SIZE, WIDTH_ADVISED, is_plain
from companion.counting.board import Mark
from companion.counting.messages import COME_CLOSER, SPREAD_OUT
from companion.frames import Frame
from companion.sightings import Sighting, View
from companion.tracking.landings import Landing

_PHOTO_LENGTH = 1400  # pixels; enough for a phone's screen
_CARD_LENGTH = 1000  # pixels, at most
_NEARER = 1.1  # times wider
_MOST_UNTAUGHT = 120


class CloseUps:
    def __init__(self) -> None:
        self.photo: Frame | None = None
        """The last one of the pile in hand."""
        self.photos = 0
        """How many there have been."""
        self.unread: dict[Landing, Frame] = {}
        self.untaught: dict[tuple[int, Card, int], Frame] = {}
        """The cards that were read by their symbols alone, by the number of the last photo and their copy."""
        self._view: View | None = None
        self._settled: dict[Sighting, SymbolCard | None] = {}

    def see(self, frame: Frame | None, view: View, unread: Iterable[Landing | None]) -> None:
        if frame is None:
            return
        from companion.vision.pictures import scaled  # OpenCV is slow to import, and a trace never needs it.

        if view.photo:
            self.photo, self._view = scaled(frame, min(1, _PHOTO_LENGTH / max(view.size))), view
            self.photos += 1
        for landing in filter(None, unread):
            if landing not in self.unread:
                self.unread[landing] = _cut_out(frame, landing.track.sighting)
        for seen in view.sightings:
            if seen.card and is_plain(seen.card) and len(self.untaught) < _MOST_UNTAUGHT:
                key = self.photos, seen.card, seen.copy
                # Of a card that is held up, the nearest look is the best.
                if key not in self.untaught or _size_of(seen)[0] > _NEARER * self.untaught[key].shape[1]:
                    self.untaught[key] = _cut_out(frame, seen)

    def settle(self, landing: Landing | None, card: SymbolCard | None) -> None:
        if landing:
            self._settled[landing.track.sighting] = card
            self.unread.pop(landing, None)

    def put_photo_away(self) -> None:
        self.photo, self._view, self._settled = None, None, {}

    def marks(self, asked: Landing | None) -> tuple[Mark, ...]:
        if not self._view:
            return ()
        width, height = self._view.size
        marks = []
        for seen in self._view.sightings:
            card = self._settled.get(seen, seen.card)
            if isinstance(card, SymbolCard) or not (seen.card or seen in self._settled):
                corners = tuple((round(x / width, 4), round(y / height, 4)) for x, y in seen.corners)
                count = card.count if isinstance(card, SymbolCard) else None
                marks.append(Mark(corners, count, bool(asked and asked.track.sighting == seen)))
        return tuple(marks)


def advice_on(view: View) -> str:
    """What would help the camera to read the bought cards that it has not."""
    unread = [seen for seen in view.sightings if not seen.card and seen.stock == "bought deck"]
    has_taught = any(seen.card and seen.card.image for seen in view.sightings)  # Those are read from far away.
    if not has_taught and any(seen.width < WIDTH_ADVISED for seen in unread):
        return COME_CLOSER
    overlaps = (
        other.holds(point) for seen in unread for point in seen.points() for other in view.sightings if other != seen
    )
    return SPREAD_OUT if view.photo and any(overlaps) else ""


def _size_of(seen: Sighting) -> tuple[int, int]:
    a, b, c, _ = (complex(*corner) for corner in seen.corners)
    across, down = CLOSE_UP_SIZE * abs(b - a) + 1, CLOSE_UP_SIZE * abs(c - b) + 1
    scale = min(1, _CARD_LENGTH * CLOSE_UP_SIZE / max(across, down))
    return round(across * scale + 0.5), round(down * scale + 0.5)


def _cut_out(frame: Frame, seen: Sighting) -> Frame:
    import numpy as np

    from companion.vision.geometry import enlarged
    from companion.vision.pictures import cut_out

    return cut_out(frame, enlarged(np.array(seen.corners), CLOSE_UP_SIZE), _size_of(seen))
