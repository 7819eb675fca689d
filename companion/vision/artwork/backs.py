"""Learns a deck's back from the table, where it is the one picture that lies in several places at once."""

from collections import deque
from collections.abc import Sequence

from companion.frames import Frame
from companion.vision import geometry
from companion.vision.artwork.thumbnails import Thumbnails, thumbnails_of
from companion.vision.geometry import Array, Corners
from companion.vision.pictures import cut_out

_LEAST_COPIES = 3  # two may be twins of an untaught card, which must be pointed out
_SAME_PICTURE = 0.85  # likeness of thumbnails; two faces in one frame have up to 0.7
_SAME_PLACE = 0.3  # intersection over union
_PLACES_KEPT, _BACKS_KEPT = 12, 4
_SIZE = (80, 112)  # pixels of a straightened card


class Backs:
    def __init__(self) -> None:
        self._places: deque[Corners] = deque(maxlen=_PLACES_KEPT)
        """Where unknown cards were lately seen, since most searches are of one small part of the table."""
        self._learnt: deque[Array] = deque(maxlen=_BACKS_KEPT)

    def among(self, frame: Frame, outlines: Sequence[Corners]) -> list[bool]:
        """Which of these unknown cards, none of which has a taught card's layout, lie face down."""
        outlines = [geometry.upright(corners) for corners in outlines]
        for corners in outlines:
            others = [place for place in self._places if geometry.overlap(place, corners) < _SAME_PLACE]
            self._places = deque([*others, corners], maxlen=_PLACES_KEPT)
        return [self._is_back(frame, corners) for corners in outlines]

    def _is_back(self, frame: Frame, corners: Corners) -> bool:
        if self._learnt and _copies(frame, self._learnt, [corners]):
            return True
        own = thumbnails_of(cut_out(frame, corners, _SIZE))
        if len(self._places) < _LEAST_COPIES or _copies(frame, [own], self._places) < _LEAST_COPIES:
            return False
        self._learnt.append(own)
        return True


def _copies(frame: Frame, pictures: Sequence[Array], places: Sequence[Corners]) -> int:
    return sum(suggestion.likeness > _SAME_PICTURE for suggestion in Thumbnails(pictures).suggest(frame, places))
