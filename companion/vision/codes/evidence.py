"""Tells from what shows of a frame whether something is a card of ours, read or not.

A missed card may change a result unnoticed, and a false one holds up the game. So a card may be half hidden, but then
it must show something that a bordered label, a card's back or a checked cloth would not. Every threshold here is a
share, from 0 to 1, of the stations of a frame or of one part of it.
"""

from collections.abc import Sequence

from companion.vision.codes import frame
from companion.vision.codes.frame import BARS, BY_PANEL, BY_PICTURE
from companion.vision.codes.framing import Framing
from companion.vision.face_pose import FacePose, foreshortening
from companion.vision.geometry import Array, project

_LEAST_SHARE = 0.2
"""Less than this is found in almost any busy picture."""
_SOME = 0.3
"""More of a part than chance finds: a stretch of several stations."""
_MOST = 0.75
"""A part that shows so much is there, and one that shows less is covered or broken."""
_NEARLY_ALL, _ALL = 0.82, 0.92
"""A frame that a fingertip or some glare spoils, and one that lacks only the odd station."""
_SQUARE_ON = 0.75
"""Foreshortening, as from 41° off the vertical. A frame that is squashed further can be fitted to many a thing."""


def is_ours(framing: Framing, others: Sequence[FacePose]) -> bool:
    """`others` are the cards already found. They may cover this one, and their frames are no evidence for it."""
    seen = _Evidence(framing, others)
    if seen.share < _LEAST_SHARE:
        return False
    if framing.shows_finder and seen.goes_with_a_code():
        return True
    return seen.is_whole() or (seen.is_clear() and (seen.lacks_only_the_panel() or seen.shows_its_top()))


def is_a_fragment(framing: Framing, others: Sequence[FacePose]) -> bool:
    """Whether enough shows, and clearly enough, for a look at the face. Bits of a frame fit any large code."""
    return _Evidence(framing, others).is_a_fragment()


def _share(stations: Array, of: Array) -> float:
    return frame.share_of(stations[of])


class _Evidence:
    def __init__(self, framing: Framing, others: Sequence[FacePose]) -> None:
        self._framing = framing
        in_view = ~frame.covered_by(others, project(framing.pose, frame.STATIONS))
        self._found = framing.found & in_view
        self.share = frame.share_of(self._found)
        # Any busy pattern has a dark dash here and there; a bar runs on.
        self._unbroken = frame.unbroken_runs(self._found)
        self._dividers = _share(self._unbroken, of=BARS == frame.RAIL), _share(self._unbroken, of=BARS == frame.POST)
        self._junctions = (~frame.JUNCTIONS | self._found).all(axis=1).tolist()
        self._lined = _share(framing.lined, of=self._found)
        self._square_on = foreshortening(framing.pose) > _SQUARE_ON

    def is_whole(self) -> bool:
        if self._lined > _MOST or self._square_on:
            return self.share > _NEARLY_ALL and min(self._dividers) > _SOME
        return self.share > _ALL and min(self._dividers) > _MOST

    def goes_with_a_code(self) -> bool:
        """A label may have a border all round its code, but not one that branches."""
        broken_off = _share(self._found, of=BY_PANEL) < _NEARLY_ALL and self._unbroken.mean() > _SOME
        return any(self._junctions) and bool(self.share > _MOST or (broken_off and max(self._dividers) > _SOME))

    def is_clear(self) -> bool:
        """Part of a frame can be found in many a thing, by squashing it or by taking mere edges for bars."""
        return self._square_on and self._lined > _MOST

    def is_a_fragment(self) -> bool:
        return self._square_on and self._lined > _ALL and frame.share_of(self._unbroken) > _LEAST_SHARE

    def lacks_only_the_panel(self) -> bool:
        rest, panel = _share(self._found, of=~BY_PANEL), _share(self._found, of=BY_PANEL)
        return self._framing.is_plain and self._junctions[frame.RAIL_AT_RIGHT] and rest > _NEARLY_ALL and panel < _MOST

    def shows_its_top(self) -> bool:
        sides_run_on = self._junctions[frame.RAIL_AT_LEFT] and self._junctions[frame.RAIL_AT_RIGHT]
        picture, bottom = _share(self._found, of=BY_PICTURE), _share(self._found, of=BARS == frame.BOTTOM)
        return picture > _ALL and sides_run_on and bottom < _SOME
