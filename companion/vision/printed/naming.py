"""The third stage: which card a found one is, by its code if enough of that shows, and else by its face."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache

import numpy as np

from companion.decks import face
from companion.frames import Frame
from companion.sightings import Sighting
from companion.vision.geometry import Array, as_quad, overlap
from companion.vision.printed import codes, faces
from companion.vision.printed.aligning import seek_bars
from companion.vision.printed.codebook import Codebook, Printed
from companion.vision.printed.decoders import Decoded, decode_panel
from companion.vision.printed.examined import FRAMED, SOMEWHAT_FRAMED, WELL_FRAMED, WHOLE_CODE, Examined, lying_on
from companion.vision.printed.finding import OPEN, Found
from companion.vision.printed.flattening import COARSE, MODULE, FlatCard, likeness, mask_of
from companion.vision.printed.poses import pose_of
from companion.vision.printed.templates import CODE, SHARED, Templates, blank, blank_with_code

_SOME_CODE, _SOME_FACE = 0.15, 0.22
"""Shares that show: of a code, to be worth a try, and of a face, to be worth a try in every pose that it may have."""
_PROMISING, _BACKED = 4.0, 4.6
"""Leads of a code: worth aligning to, and enough where the face leaves only a few cards in question."""
_A_FEW, _A_TRACE_OF_CODE = 4, 0.03
_OWN_CODE, _CONTRADICTED = 0.9, 2
"""The usual likeness of a card's own code, and the standard deviations below it at which a code is another card's."""
_SAME_OUTLINE = 0.5
"""The intersection over union of a found card and an aligned one."""
_EXACT = 0.8
"""The likeness to our frame at which an open card's corners are left as they are."""
_AS_GOOD = 0.85
"""The share of a likeness that another must have to count as the same."""
_MOST_ERROR = 0.8
"""That the network may expect of a card which is named by its face."""
_FRAME_WEIGHTS = SHARED * (1 + 4 * mask_of(COARSE, face.FRAME._replace(height=2), margin=MODULE))
"""The top bar counts most, since it is far from the code and so the first to be missed."""
_codebook_of = lru_cache(64)(Codebook)


class Namer:
    def __init__(self, codebook: Codebook, templates: Templates) -> None:
        self._codebook, self._templates = codebook, templates

    def examine(self, frame: Frame, found: Found, covers: Sequence[Sighting], *, by_code_only: bool) -> Examined:
        best, *others = self._by_code(_aligned(frame, found, covers))
        if not best.printed and best.code_share > WHOLE_CODE and (code := decode_panel(frame, best.flat.pose)):
            return self.examine_decoded(frame, code)
        is_ours = found.is_sure or (found.error < _MOST_ERROR and best.framed > SOMEWHAT_FRAMED)
        if best.printed or by_code_only or not is_ours:
            return best
        for tried in (best, *others) if found.share > _SOME_FACE else (best,):
            self._name_by_face(tried)
            if tried.printed or tried.by_face.likeness > faces.CLEAR:
                return tried
        return best

    def examine_decoded(self, frame: Frame, code: Decoded) -> Examined:
        """A decoder does not say whether it read the code in a mirror, so both ways are tried."""
        best, *_ = self._by_code(tried for pose in code.poses for tried in _aligned(frame, Found.at(pose)))
        best.printed = self._codebook.get(code.text)
        best.other_code = "" if best.printed else code.text
        return best

    def recheck(self, frame: Frame, sighting: Sighting, known: Sequence[Sighting] = ()) -> Sighting | None:
        """The card at its old place: by its code if that can be read, and else by the part that showed before."""
        pose = pose_of(sighting.corners)
        tries = _aligned(frame, Found.at(pose))
        self._name_by_code(whole := next(tries))
        if SOMEWHAT_FRAMED < whole.framed < _EXACT and not sighting.showing:
            whole, *_ = self._by_code([whole, *tries])
        if whole.printed and whole.printed.card == sighting.card and (whole.framed > FRAMED or whole.flat.is_soft):
            return whole.sighting
        if not (sighting.card and sighting.showing):
            return None
        found = Found.at(pose, sighting.showing)
        part = Examined(found, card := FlatCard(frame, pose), lying_on(found, known))
        blank(card.is_soft).align(card, SHARED * part.shows)
        is_same = faces.likeness_to(sighting.card, card, part.shows, self._templates) > _AS_GOOD * sighting.confidence
        return replace(sighting, corners=as_quad(card.corners)) if is_same else None

    def _by_code(self, tries: Iterable[Examined]) -> list[Examined]:
        """The best first. It stops at one whose code is sure, unless another could give better corners."""
        done = []
        for tried in tries:
            self._name_by_code(tried)
            done.append(tried)
            if tried.printed and (tried.framed > _EXACT or tried.found.share < OPEN or tried.flat.is_soft):
                break
        return sorted(done, key=lambda tried: (not tried.printed, -tried.framed))

    def _name_by_code(self, examined: Examined) -> None:
        seen = examined.flat.evened(COARSE)
        examined.framed = _framed(examined.flat, seen, examined.shows)
        if examined.code_share < _SOME_CODE or not (code := codes.best_match(seen, examined.shows, self._codebook)):
            return
        if examined.code_share > WHOLE_CODE:
            if code.lead > _PROMISING and (code.lead < codes.SURE or examined.framed < WELL_FRAMED):
                code = self._align_by_code(examined, code)
        elif code.lead > codes.SURE:
            # The network may have missed the rest of it, as at the edge of its picture.
            whole = codes.best_match(seen, shows := np.maximum(examined.shows, CODE), self._codebook)
            if whole and whole.printed == code.printed and whole.likeness > _AS_GOOD * code.likeness:
                code, examined.shows = whole, shows
        examined.code, examined.printed = code, code.printed if code.lead > codes.SURE else None

    def _align_by_code(self, examined: Examined, code: codes.CodeMatch) -> codes.CodeMatch:
        """The frame misleads if the card is curled or blurred, or if another's frame lies beside it."""
        card, shows = copy(examined.flat), examined.shows
        target = blank_with_code(code.signs, card.is_soft)
        target.align(card, CODE * shows)
        if code.lead < codes.SURE:
            code = codes.best_match(card.evened(COARSE), shows, self._codebook) or code
        if not card.is_soft:
            seek_bars(card, shows, reach=4)
        target.align(card, np.maximum(SHARED, CODE) * shows)
        if (framed := _framed(card, card.evened(COARSE), shows)) > examined.framed:
            examined.flat, examined.framed = card, framed
        if card.is_soft and examined.framed < FRAMED and code.lead > codes.SURE:
            # The frame has blurred into a dark cloth, and the network's outline is then the better one.
            examined.flat.pose = examined.found.poses[0]
        return code

    def _name_by_face(self, examined: Examined) -> None:
        """What shows of its code may settle a doubt between faces, tell the copy, or give away another deck's card."""
        hints = [examined.code.printed.card] if examined.code else []
        by_face = faces.best_match(examined.flat, examined.shows, self._templates, hints)
        if by_face.cards and not (by_face.fits or examined.covers):
            shows = faces.without_fingers(by_face.cards[0], examined.flat, examined.shows, self._templates)
            cleared = faces.best_match(examined.flat, shows, self._templates, by_face.cards)
            # What was left out is just what spoke against that face, so it stays in question beside the first rivals.
            by_face = cleared._replace(cards=tuple(dict.fromkeys(cleared.cards + by_face.cards)))
        if overlap(examined.flat.corners, examined.found.corners) < _SAME_OUTLINE:
            return  # Aligning has run away, and has bent some stripe or other into a face.
        examined.by_face = by_face
        examined.mark_what_shows()
        code = None
        if examined.code_share > _A_TRACE_OF_CODE:
            code = codes.best_match(examined.flat.evened(COARSE), examined.shows, _codebook_of(by_face.cards))
        is_contradicted = code and (_OWN_CODE - code.likeness) * code.precision > _CONTRADICTED
        # Grain lowers the likeness of a card's own code too, so a first copy gets the benefit of the doubt.
        is_backed = by_face.likeness > faces.LIKE and len(by_face.cards) <= _A_FEW
        if code and is_contradicted and code.printed.copy > 1:
            is_backed = False
        if code and code.lead > (_BACKED if is_backed else codes.SURE):
            examined.code, examined.printed = code, code.printed
        elif by_face.fits and len(by_face.cards) == 1 and not is_contradicted:
            examined.printed = Printed(by_face.cards[0], copy=0)


def _aligned(frame: Frame, found: Found, covers: Sequence[Sighting] = ()) -> Iterator[Examined]:
    """The card aligned in one way after another, the quickest first."""
    if found.share > OPEN:
        examined = Examined(found, card := FlatCard(frame, found.poses[0]), covers)
        blank(card.is_soft).align(card, SHARED * examined.shows)
        yield examined
    for pose in found.poses:
        examined = Examined(found, card := FlatCard(frame, pose), covers)
        seek_bars(card, examined.shows, reach=8)
        examined.mark_what_shows()
        blank(card.is_soft).align(card, SHARED * examined.shows)
        examined.mark_what_shows()
        yield examined
    if _SOME_FACE < found.share < OPEN:  # Its bars may have been cut off.
        yield Examined(found, FlatCard(frame, found.poses[0]), covers)


def _framed(card: FlatCard, seen: Array, shows: Array) -> float:
    return likeness(seen, blank(card.is_soft).pixels, _FRAME_WEIGHTS * shows)
