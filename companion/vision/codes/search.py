"""Private. One search of one picture, from the cheapest means to the dearest, each for what the last has left."""

import math
import statistics
from typing import NamedTuple

from companion.vision.codes import matching, stock
from companion.vision.codes.aligning import Alignment
from companion.vision.codes.codebook import Codebook, Printed
from companion.vision.codes.corners import Guess, find_corners, frames_at, squares_at
from companion.vision.codes.framing import Framing, fit_frame
from companion.vision.codes.levels import Level, levels_of
from companion.vision.codes.panels import Panel, likely_panels, squares_among
from companion.vision.codes.pose import CARD, MIRROR, Array, Pose, Spot, is_plausible, spot_of

_STRICTNESS = 0.25
_OTHER_STRICTNESSES = 0.0, 0.55
_BEST_WIDTH = 80
"""Pixels across a card."""
_MOST_FAILED_FITS = 8
"""It bounds the time spent on a cluttered picture."""


class Found(NamedTuple):
    pose: Pose
    printed: Printed | None


class Search:
    def __init__(self, grey: Array, codebook: Codebook) -> None:
        self._grey, self._codebook = grey, codebook
        self._levels = levels_of(grey)
        self.cards: list[Found] = []
        self.other_codes: list[str] = []
        self._read: list[Spot] = []
        """The codes that have been read, whether ours or not."""
        self._frames: list[Pose] = []
        self._frame_spots: list[Spot] = []
        """The cards that are accounted for: read or not, and of this deck or not."""
        self._unmatched: dict[Spot, Pose] = {}

    def run(self) -> None:
        self._decode()
        guesses = []
        for level in self._levels:
            # A card may lie on one that is read, so the likeliest level is searched whole.
            contours = self._contours(level, _STRICTNESS, whole=level is self._levels[0])
            self._match(likely_panels(level, squares_among(level, contours)))
        for level in self._suited_levels():
            for strictness in _OTHER_STRICTNESSES:
                if not (contours := self._contours(level, strictness)):
                    break
                corners = find_corners(level, contours)
                self._match(likely_panels(level, squares_among(level, contours) + squares_at(corners)))
                guesses += frames_at(level, corners)
        self._look_round_unmatched()
        self._follow(sorted(guesses, key=lambda guess: -guess.agreement))

    def leaves_detail(self) -> bool:
        """Whether anything but the cards is intricate enough to be a barcode."""
        for level in self._levels:
            level.explain(self._frames)
        return any(level.is_busy() for level in self._levels)

    def _suited_levels(self) -> list[Level]:
        """Cards on one table are much of a size, so once some are read only one level is worth a closer look."""
        if not self._frame_spots:
            return self._levels
        width = statistics.median(spot.width for spot in self._frame_spots)
        return [min(self._levels, key=lambda level: abs(math.log(width / level.to_picture[0, 0] / _BEST_WIDTH)))]

    def _contours(self, level: Level, strictness: float, whole: bool = False) -> list[Array]:
        if not whole:
            level.explain(self._frames)
        return level.contours(strictness)

    def _decode(self) -> None:
        for text, pose in stock.decode_qr(self._grey):
            if self._codebook.get(text):
                pose = matching.sharpened(self._grey, pose, self._codebook.modules(text))
            self._note(text, pose)

    def _match(self, panels: list[Panel]) -> None:
        for pose, clear in panels:
            spot = spot_of(pose)
            # Finder squares and pictures can look a little like panels.
            if any(map(spot.is_in, self._read)) or any(map(spot.is_same, self._unmatched)):
                continue
            if (not clear and self._is_on_a_card(spot)) or not is_plausible(pose):
                continue
            alignment = Alignment(self._grey, pose)
            if text := matching.identify(alignment, self._codebook):
                self._note(text, alignment.pose)
            else:
                self._unmatched[spot] = pose

    def _look_round_unmatched(self) -> None:
        """Look for our frame round each code that was not matched."""
        for spot, panel in self._unmatched.items():
            poses = panel, panel @ MIRROR
            if not any(map(spot.is_in, self._read)) and not any(map(self._is_accounted_for, poses)):
                if framings := [framing for pose in poses if (framing := fit_frame(self._grey, pose))]:
                    self._examine(max(framings, key=lambda framing: framing.share))

    def _follow(self, guesses: list[Guess]) -> None:
        failures = 0
        tried: list[Spot] = []
        for _, pose in guesses:
            spot = spot_of(pose)
            if any(map(spot.is_near, tried)) or self._is_accounted_for(pose):
                continue
            tried.append(spot)
            if not ((framing := fit_frame(self._grey, pose)) and self._examine(framing)):
                failures += 1
                if failures == _MOST_FAILED_FITS:
                    return

    def _examine(self, framing: Framing) -> bool:
        """Make every effort to read the code in a frame. False if it is no new card."""
        pose = framing.pose
        if framing.share < 0.3 or self._is_accounted_for(pose):
            return False
        ours = framing.is_ours(self._frames)
        if self._is_read(pose):
            if ours:
                self._account_for(pose)
            return ours
        if not ours and framing.share < 0.45:
            return False
        alignment = Alignment(self._grey, pose)
        if text := matching.identify(alignment, self._codebook, wary=True):
            self._note(text, alignment.pose)
            return True
        if not ours:
            return False
        text = stock.decode_panel(self._grey, pose) or matching.spell_out(self._grey, pose)
        if text is None:
            self.cards.append(Found(pose, None))
        else:
            self._note(text, pose)
        if not self._is_accounted_for(pose):
            self._account_for(pose)
        return True

    def _note(self, text: str, pose: Pose) -> None:
        self._read.append(spot_of(pose))
        if printed := self._codebook.get(text):
            self.cards.append(Found(pose, printed))
            self._account_for(pose)
        else:
            self.other_codes.append(text)

    def _account_for(self, pose: Pose) -> None:
        self._frames.append(pose)
        self._frame_spots.append(spot_of(pose, CARD))

    def _is_on_a_card(self, spot: Spot) -> bool:
        return any(map(spot.is_in, self._frame_spots))

    def _is_read(self, pose: Pose) -> bool:
        return any(map(spot_of(pose).is_near, self._read))

    def _is_accounted_for(self, pose: Pose) -> bool:
        return any(map(spot_of(pose, CARD).is_near, self._frame_spots))
