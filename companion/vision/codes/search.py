"""Private. One search of one picture, from the cheapest means to the dearest, each for what the last has left."""

import itertools
from typing import NamedTuple

import numpy as np

from companion.decks import face
from companion.vision.codes import matching, stock
from companion.vision.codes.aligning import Alignment
from companion.vision.codes.codebook import Codebook, Printed
from companion.vision.codes.corners import guess_poses
from companion.vision.codes.framing import Framing, fit_frame
from companion.vision.codes.levels import Level, levels_of
from companion.vision.codes.panels import find_panels
from companion.vision.codes.pose import CARD, MIRROR, Array, Pose, Spot, is_plausible, spot_of

_STRICTNESS = 0.25
_SECOND_STRICTNESS = 0.5
_MOST_GUESSES = 400
_MOST_FAILED_FITS = 6
"""At each level. It bounds the time spent on a cluttered picture."""


class Found(NamedTuple):
    pose: Pose
    printed: Printed | None


class Search:
    def __init__(self, grey: Array, codebook: Codebook) -> None:
        self._grey, self._codebook = grey, codebook
        self.cards: list[Found] = []
        self.other_codes: list[str] = []
        self._read: list[Spot] = []
        """The codes that have been read, whether ours or not."""
        self._frames: list[Pose] = []
        """The cards that are accounted for, whether of this deck or not."""
        self._unmatched: list[Pose] = []
        self._levels = levels_of(grey)

        for code in stock.decode_qr(grey):
            self.add(code)
        for level in self._levels:
            self._match_panels(level, level.contours(_STRICTNESS, ignoring=level.mask(self._frames, face.PANEL)))
        for level in self._levels:
            taken = level.mask(self._frames, CARD, margin=1)
            rest = level.contours(_SECOND_STRICTNESS, ignoring=taken)
            self._match_panels(level, rest)
            self._follow_corners(level, rest)
        framings = [framing for pose in self._unmatched if (framing := self._frame_round(pose))]
        for framing in sorted(framings, key=lambda framing: -framing.share):
            self._examine(framing)

    def add(self, code: stock.Decoded) -> None:
        """Take in what a stock decoder has read."""
        if code.pose is not None and self._is_read(code.pose):
            return
        pose = code.pose
        if pose is not None and self._codebook.get(code.text):
            pose = matching.sharpened(self._grey, pose, self._codebook.modules(code.text))
        self._note(code.text, pose)

    def leaves_detail(self) -> bool:
        """Whether anything but the cards is intricate enough to be a barcode."""
        return any(level.is_busy(level.mask(self._frames, CARD, margin=2)) for level in self._levels)

    def _note(self, text: str, pose: Pose | None) -> None:
        printed = self._codebook.get(text)
        if pose is not None:
            self._read.append(spot_of(pose))
        if pose is not None and printed:
            self.cards.append(Found(pose, printed))
            self._frames.append(pose)
        else:
            self.other_codes.append(text)

    def _is_read(self, pose: Pose) -> bool:
        return any(map(spot_of(pose).is_near, self._read))

    def _match_panels(self, level: Level, contours: list[Array]) -> None:
        for pose in find_panels(level, contours):
            if not self._is_read(pose) and is_plausible(pose):
                alignment = Alignment(self._grey, pose)
                if text := matching.identify(alignment, self._codebook):
                    self._note(text, alignment.pose)
                else:
                    self._unmatched.append(pose)

    def _frame_round(self, panel: Pose) -> Framing | None:
        if self._is_read(panel):
            return None
        framings = [framing for pose in (panel, panel @ MIRROR) if (framing := fit_frame(self._grey, pose))]
        return max(framings, key=lambda framing: framing.share, default=None)

    def _follow_corners(self, level: Level, contours: list[Array]) -> None:
        failures = 0
        tried: list[Spot] = []
        guesses = guess_poses(level, contours, ignoring=level.mask(self._frames, CARD, margin=2))
        for pose in itertools.islice(guesses, _MOST_GUESSES):
            spot = spot_of(pose)
            if any(map(spot.is_near, tried)) or self._is_accounted_for(pose):
                continue
            tried.append(spot)
            if not ((framing := fit_frame(self._grey, pose)) and self._examine(framing)):
                failures += 1
                if failures == _MOST_FAILED_FITS:
                    return

    def _is_accounted_for(self, pose: Pose) -> bool:
        middle = spot_of(pose, CARD)
        return any(middle.is_near(spot_of(other, CARD)) for other in self._frames)

    def _examine(self, framing: Framing) -> bool:
        """Make every effort to read the code in a frame. False if it is no new card."""
        if framing.share < 0.3 or self._is_accounted_for(framing.pose):
            return False
        ours = framing.is_ours(self._frames)
        if self._is_read(framing.pose):
            if ours:
                self._frames.append(framing.pose)
            return ours
        if not ours and framing.share < 0.45:
            return False
        alignment = Alignment(self._grey, framing.pose)
        if text := matching.identify(alignment, self._codebook):
            self._note(text, alignment.pose)
            return True
        if not ours:
            return False
        text = stock.decode_panel(self._grey, framing.pose) or matching.spell_out(self._grey, framing.pose)
        if text is None:
            self.cards.append(Found(framing.pose, None))
        else:
            self._note(text, framing.pose)
        if text is None or not self._codebook.get(text):
            self._frames.append(framing.pose)
        return True
