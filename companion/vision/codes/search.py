"""One search of one picture, from the cheapest means to the dearest, each for what the last has left.

1. zxing-cpp decodes the codes that are sharp enough.
2. Square shapes that show finder squares are matched against the deck.
3. Other products' labels are set aside.
4. Our frame is fitted round each code that did not match, and at each corner that is left. The code in a frame gets
   every further try, and if all fail the card is reported as unread.
"""

import math
from collections import Counter

import numpy as np

from companion.vision.codes import decoders, matching
from companion.vision.codes.aligning import Alignment
from companion.vision.codes.barcodes import read_barcodes
from companion.vision.codes.corners import find_corners, frames_at, ranked, squares_at
from companion.vision.codes.evidence import is_a_fragment, is_ours
from companion.vision.codes.findings import CodeFindings
from companion.vision.codes.frame import covered_by, stations_of
from companion.vision.codes.framing import Framing, fit_frame
from companion.vision.codes.labels import find_labels
from companion.vision.codes.levels import Level, Tracing, brightened, levels_of
from companion.vision.codes.panel_matcher import PanelMatcher
from companion.vision.codes.panels import cards_among, likely_panels, squares_among
from companion.vision.face_pose import CARD, footprint_of
from companion.vision.geometry import Array

_FIRST_TRACING = Tracing(strictness=0.25, reach=7)
_OTHER_TRACINGS = Tracing(strictness=0, reach=11), Tracing(strictness=0.55, reach=7)
"""One mends a faint or broken outline, and the other parts two that have run together."""
_BEST_WIDTH = 88
"""Pixels across a card, at which its thin lines stand out best."""
_DECODABLE_WIDTH = 85
"""Pixels across a card from which the stock decoder reads most codes."""
_MOST_FAILED_FITS = 8
"""It bounds the time spent on a cluttered picture."""
_NEAR_MISS, _NEAR_MISS_COST = 0.35, 0.3
"""A fit that finds this share of a frame counts as only that part of a failure, since a card is probably near."""
_SAME_GUESS = 0.15
"""Card widths within which two guesses would be fitted to the same frame."""
_OVERLAP = 0.2
"""A guess with this share of its frame on a card that has been found was a guess at that card."""


class CodeSearch:
    def __init__(self, grey: Array, found: CodeFindings, frame_side: int) -> None:
        """`grey` may be part of a frame whose longer side is `frame_side`. `found` may hold cards already."""
        self._grey, self._codebook, self._found = grey, found.codebook, found
        self._bright = brightened(grey)
        self._levels = levels_of(self._bright, frame_side)
        self._sized = bool(found.models)
        self._is_decodable = self._sized and found.card_width > _DECODABLE_WIDTH
        if self._sized:
            self._levels.sort(key=self._misfit)
            # Cards on one table are much of a size. One that is held up is larger, so it is decoded if they are.
            coarser = [level for level in self._levels if level.reduction >= self._levels[0].reduction]
            self._levels = coarser[: 1 if self._is_decodable else 2]
        self._panels = PanelMatcher(grey, found)
        self._panels_followed = 0
        self._partial: list[Framing] = []
        """Frames that may be in part covered, or only the wrong way round. They wait for better ones."""

    def run(self) -> CodeFindings:
        self._decode()
        unexplained, doubts = [], None
        for level in self._levels:
            if self._look(level):
                unexplained.append(level)
            if doubts is None and self._found.models and self._suits(level):
                self._follow_clear_panels()
                doubts = self._set_labels_aside(level)
        self._follow_clear_panels()
        for level in unexplained:
            if self._suits(level) and not self._is_decodable and self.has_print_left():
                self._look_closer(level)
        self._found.add_labels(doubts or [])
        for framing in sorted(self._partial, key=lambda framing: -framing.share):
            self._examine(framing)
        return self._found

    def glance(self) -> CodeFindings:
        """What the stock decoder reads and, if codes are too small for it, the panels that stand out."""
        self._decode()
        if not self._sized:
            for level in self._levels[:2]:
                if not self._found.cards:
                    self._look(level)
        elif not self._is_decodable:
            self._look(self._levels[0])
        return self._found

    def has_print_left(self) -> bool:
        """Whether any lies outside the cards and labels that have been found."""
        return not self._found.models or bool(self._rest().islands())

    def barcodes(self) -> Counter[str]:
        return read_barcodes(self._grey, self._levels, self._found)

    def _set_labels_aside(self, level: Level) -> list[Array]:
        """Returns the outlines of those that may yet be cards."""
        level.explain(self._found.outlines)
        labels = find_labels(level, self._found.models, [panel.footprint for panel in self._panels.unmatched])
        self._found.add_labels([label.outline for label in labels if label.is_sure])
        return [label.outline for label in labels if not label.is_sure]

    def _follow_clear_panels(self) -> None:
        """Seek a frame round each panel that has plain finder squares, but has not matched."""
        new, self._panels_followed = self._panels.unmatched[self._panels_followed :], len(self._panels.unmatched)
        if guesses := [pose for panel in new if panel.clear for pose in panel.either_way]:
            self._follow(np.array(guesses))

    def _rest(self) -> Level:
        """The level that suits the cards, with all that has been found left out."""
        level = next(filter(self._suits, self._levels))
        level.explain(self._found.outlines)
        return level

    def _decode(self) -> None:
        texts, poses = [], []
        for text, pose in decoders.decode_qr(self._bright):
            if not self._codebook.get(text):
                self._found.add_code(text, pose)
            elif not self._found.has_code_near(pose):
                texts.append(text)
                poses.append(pose)
        if texts:
            exact = matching.sharpened(self._grey, poses, list(map(self._codebook.modules, texts)))
            for text, pose in zip(texts, exact, strict=True):
                self._found.add_code(text, pose)

    def _look(self, level: Level) -> bool:
        """False if there was nothing to look at."""
        # A card may lie on one that is read, so the likeliest level is searched whole.
        if level is not self._levels[0]:
            level.explain(self._found.outlines)
        contours = level.contours(_FIRST_TRACING)
        self._panels.match(likely_panels(level, squares_among(level, contours)))
        return bool(contours)

    def _suits(self, level: Level) -> bool:
        """Cards on one table are much of a size, so once some are found only one level is worth a closer look."""
        return not self._found.models or level is min(self._levels, key=self._misfit)

    def _misfit(self, level: Level) -> float:
        return abs(math.log(self._found.card_width / level.reduction / _BEST_WIDTH))

    def _look_closer(self, level: Level) -> None:
        frames, all_corners = self._found.frames, []
        for tracing in _OTHER_TRACINGS if frames or level is self._levels[0] else _OTHER_TRACINGS[:1]:
            level.explain(self._found.outlines)
            if not (contours := level.contours(tracing)):
                break
            all_corners.append(corners := find_corners(level, contours))
            squares = squares_among(level, contours) + squares_at(corners) + cards_among(contours)
            self._panels.match(likely_panels(level, squares))
        self._panels.retry()
        if all_corners and not frames:
            self._follow(ranked(level, np.concatenate([frames_at(corners) for corners in all_corners])))

    def _follow(self, guesses: Array) -> None:
        """Fit the frame at each guess, likeliest first, until too many have failed."""
        places = stations_of(guesses)
        failures = 0.0
        while len(guesses) and failures < _MOST_FAILED_FITS:
            pose = guesses[0]
            settled = abs(places - places[0]).max(axis=(1, 2)) < _SAME_GUESS * footprint_of(pose, CARD).width
            settled[0] = True
            if not self._found.has_frame_at(pose) and not self._found.is_inside_a_stranger(pose):
                framing = fit_frame(self._grey, pose, self._found.frames)
                if framing is None:
                    failures += 1
                elif framing.is_complete and self._examine(framing):
                    settled |= covered_by([framing.pose], places).mean(axis=1) > _OVERLAP
                else:
                    self._partial.append(framing)
                    failures += _NEAR_MISS_COST if framing.share > _NEAR_MISS else 1
            guesses, places = guesses[~settled], places[~settled]

    def _examine(self, framing: Framing) -> bool:
        """Makes every effort to read the code in a frame. False if it is no new card."""
        grey, found, pose = self._grey, self._found, framing.pose
        if found.has_frame_at(pose):
            return False
        ours = is_ours(framing, found.frames)
        if not found.has_stranger_at(pose):
            for wary in (False, True) if ours or framing.shows_finder else ():
                for match in matching.identify([Alignment(grey, pose)], found.codebook, wary).values():
                    found.add_code(*match)
                    return True
            if ours and (text := decoders.decode_panel(grey, pose) or matching.spell_out(grey, pose)):
                found.add_code(text, pose)
        if ours:
            found.add_frame(pose, (1 + framing.share) / 2)
        elif not found.overlaps_a_stranger(pose) and is_a_fragment(framing, found.frames):
            found.fragments.append(pose)
        return ours
