"""Private. One search of one picture, from the cheapest means to the dearest, each for what the last has left."""

import math
import statistics
from typing import NamedTuple

import numpy as np

from companion.vision.codes import matching, stock
from companion.vision.codes.aligning import Alignment
from companion.vision.codes.codebook import Codebook, Printed
from companion.vision.codes.corners import find_corners, frames_at, ranked, squares_at
from companion.vision.codes.frame import covered_by, stations_of
from companion.vision.codes.framing import Framing, fit_frame
from companion.vision.codes.levels import Level, levels_of
from companion.vision.codes.panels import Panel, cards_among, likely_panels, squares_among
from companion.vision.codes.pose import CARD, Array, Pose, Spot, is_plausible, spot_of

_STRICTNESS = 0.25
_OTHER_STRICTNESSES = 0.0, 0.55
_BEST_WIDTH = 80
"""Pixels across a card."""
_WHOLE_FRAME = 0.85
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
        self._strangers: list[Spot] = []
        self._code_spots: list[Spot] = []
        self._frames: list[Pose] = []
        self._frame_spots: list[Spot] = []
        """The cards that are accounted for: read or not, and of this deck or not."""
        self._unmatched: dict[Spot, Panel] = {}
        self._partial: list[Framing] = []
        """Frames that may be in part covered, or only the wrong way round. They wait for better ones."""

    def run(self) -> None:
        self._decode()
        for level in self._levels:
            # A card may lie on one that is read, so the likeliest level is searched whole.
            contours = self._contours(level, _STRICTNESS, whole=level is self._levels[0])
            self._match(likely_panels(level, squares_among(level, contours)))
        self._follow(np.reshape([panel.either_way for panel in self._unmatched.values() if panel.clear], (-1, 3, 3)))
        for level in self._levels:
            if self._suits(level):
                self._look_closer(level)
        for framing in sorted(self._partial, key=lambda framing: -framing.share):
            self._examine(framing)

    def leaves_detail(self) -> bool:
        """Whether anything but the cards is intricate enough to be a barcode."""
        for level in self._levels:
            level.explain(self._frames)
        return any(level.is_busy() for level in self._levels)

    def _suits(self, level: Level) -> bool:
        """Cards on one table are much of a size, so once some are found only one level is worth a closer look."""
        if not self._frame_spots:
            return True
        width = statistics.median(spot.width for spot in self._frame_spots)
        return level is min(self._levels, key=lambda other: abs(math.log(width / other.to_picture[0, 0] / _BEST_WIDTH)))

    def _look_closer(self, level: Level) -> None:
        all_corners = []
        for strictness in _OTHER_STRICTNESSES:
            if not (contours := self._contours(level, strictness)):
                break
            all_corners.append(corners := find_corners(level, contours))
            self._match(
                likely_panels(level, squares_among(level, contours) + squares_at(corners) + cards_among(contours))
            )
        if all_corners:
            level.explain(self._frames)
            self._follow(ranked(level, np.concatenate([frames_at(level, each, self._frames) for each in all_corners])))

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
        for panel in panels:
            pose, clear = panel
            spot = spot_of(pose)
            # Finder squares and pictures can look a little like panels.
            if any(map(spot.is_in, self._code_spots + self._strangers)) or any(map(spot.is_same, self._unmatched)):
                continue
            if (not clear and any(map(spot.is_in, self._frame_spots))) or not is_plausible(pose):
                continue
            alignment = Alignment(self._grey, pose)
            if text := matching.identify(alignment, self._codebook):
                self._note(text, alignment.pose)
            else:
                self._unmatched[spot] = panel

    def _follow(self, guesses: Array) -> None:
        """Fit the frame at each guess, likeliest first, until too many have failed."""
        places = stations_of(guesses)
        effort = 0.0
        while len(guesses) and effort < _MOST_FAILED_FITS:
            pose = guesses[0]
            settled = abs(places - places[0]).max(axis=(1, 2)) < 0.15 * spot_of(pose, CARD).width
            settled[0] = True
            if not self._is_accounted_for(pose) and not self._is_in_a_stranger(pose):
                framing = fit_frame(self._grey, pose, self._frames)
                if framing and framing.share > _WHOLE_FRAME and self._examine(framing):
                    settled |= covered_by([framing.pose], places).mean(axis=1) > 0.2
                elif framing:
                    self._partial.append(framing)
                    effort += 0.3 if framing.share > 0.35 else 1
                else:
                    effort += 1
            guesses, places = guesses[~settled], places[~settled]

    def _examine(self, framing: Framing) -> bool:
        """Make every effort to read the code in a frame. False if it is no new card."""
        pose = framing.pose
        if self._is_accounted_for(pose):
            return False
        ours = framing.is_ours(self._frames)
        if any(map(spot_of(pose).is_near, self._strangers)):
            if ours:
                self._account_for(pose)
            return ours
        for wary in (False, True) if ours or framing.shows_finder else ():
            alignment = Alignment(self._grey, pose)
            if text := matching.identify(alignment, self._codebook, wary):
                self._note(text, alignment.pose)
                return True
        if not ours:
            return False
        if (text := stock.decode_panel(self._grey, pose) or matching.spell_out(self._grey, pose)) is None:
            self.cards.append(Found(pose, None))
        else:
            self._note(text, pose)
        if not self._is_accounted_for(pose):
            self._account_for(pose)
        return True

    def _note(self, text: str, pose: Pose) -> None:
        if printed := self._codebook.get(text):
            if not any(map(spot_of(pose).is_near, self._code_spots)):
                self.cards.append(Found(pose, printed))
                self._account_for(pose)
        else:
            self.other_codes.append(text)
            self._strangers.append(spot_of(pose))

    def _account_for(self, pose: Pose) -> None:
        self._frames.append(pose)
        self._frame_spots.append(spot_of(pose, CARD))
        self._code_spots.append(spot_of(pose))

    def _is_accounted_for(self, pose: Pose) -> bool:
        code, card = spot_of(pose), spot_of(pose, CARD)
        return any(map(card.is_near, self._frame_spots)) or any(map(code.is_near, self._code_spots))

    def _is_in_a_stranger(self, pose: Pose) -> bool:
        code = spot_of(pose)
        return any(code.is_in(stranger) and code.width < 0.7 * stranger.width for stranger in self._strangers)
