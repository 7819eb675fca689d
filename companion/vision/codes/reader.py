"""Reads the codes on our printed cards."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from companion.core.cards import Card
from companion.decks.codes import codes_of
from companion.frames import Frame
from companion.sightings import Box, Reading, Sighting
from companion.vision.codes import matching
from companion.vision.codes.codebook import Codebook
from companion.vision.codes.findings import CodeFindings
from companion.vision.codes.framing import fit_frame
from companion.vision.codes.search import CodeSearch
from companion.vision.face_pose import CARD, FacePose, is_plausible, outline, pose_from
from companion.vision.geometry import Array, zoom
from companion.vision.outlines import gap
from companion.vision.pictures import grey_of
from companion.vision.plane import pose_at

_LEAST_OUTLINE = 0.7
"""The share of a frame that must show for it to give better corners than the code."""


class CodeReading(NamedTuple):
    """A reading, with what the search has learnt on the way that helps to read faces."""

    reading: Reading
    fragments: list[FacePose]
    """Where part of a frame shows, but too little to call it a card without a look at the face."""
    strangers: list[FacePose]
    """Cards in our frame whose codes belong to another deck."""
    labels: list[Array]
    """The convex outlines of other products' labels."""
    has_print_left: bool
    """Whether any lies outside the cards and the labels. The mere edge of a tucked card is too little to count."""


class CodeReader:
    """A `CardReader` for every printed copy of these cards whose code shows."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._codebook = Codebook(cards)

    def read(self, frame: Frame, region: Box | None = None, known: Sequence[Sighting] = ()) -> Reading:
        return self.search(frame, region, known).reading

    def search(self, frame: Frame, region: Box | None, known: Sequence[Sighting]) -> CodeReading:
        """Only a search of the whole frame looks for barcodes other than plain QR codes."""
        picture, to_frame = _cropped(frame, region)
        if not picture.size:
            return CodeReading(Reading(), [], [], [], has_print_left=False)
        search = CodeSearch(grey_of(picture), self._findings(region, known), max(frame.shape[:2]))
        found = search.run()
        others = Counter(found.other_codes)
        if region is None:
            others |= Counter(text for text in search.barcodes().elements() if not self._codebook.get(text))
        reading = Reading(_sightings(found, to_frame), tuple(others.elements()))
        fragments, strangers = ([to_frame @ pose for pose in poses] for poses in (found.fragments, found.strangers))
        labels = [label[:, 0] + to_frame[:2, 2] for label in found.labels]
        return CodeReading(reading, fragments, strangers, labels, search.has_print_left())

    def glance(self, frame: Frame, region: Box, known: Sequence[Sighting] = ()) -> tuple[Sighting, ...]:
        picture, to_frame = _cropped(frame, region)
        if not picture.size:
            return ()
        search = CodeSearch(grey_of(picture), self._findings(region, known), max(frame.shape[:2]))
        return _sightings(search.glance(), to_frame)

    def recheck(self, frame: Frame, sighting: Sighting, known: Sequence[Sighting] = ()) -> Sighting | None:
        """The sighting at its present place, if its code shows there. An unknown copy is tried as the first."""
        if sighting.card is None:
            return None
        copy = sighting.copy or 1
        pose = pose_from(CARD, sighting.corners)
        for text in filter(self._codebook.get, codes_of(sighting.card, copy) if is_plausible(pose) else ()):
            if match := matching.confirm(frame, pose, text, self._codebook):
                return replace(sighting, corners=outline(match.pose), by="qr", copy=copy, confidence=match.confidence)
        return None

    @staticmethod
    def outlined(frame: Frame, sighting: Sighting) -> Sighting:
        """With corners from its printed frame, if that shows. A code alone misplaces those of a curled card."""
        framing = fit_frame(frame, pose_from(CARD, sighting.corners), ())
        if framing is None or framing.share < _LEAST_OUTLINE:
            return sighting
        return replace(sighting, corners=outline(framing.pose))

    def _findings(self, region: Box | None, known: Sequence[Sighting]) -> CodeFindings:
        findings = CodeFindings(self._codebook)
        left, top = (max(edge, 0) for edge in region[:2]) if region else (0, 0)
        printed = [each for each in known if each.card and each.by != "art"]
        near = [each for each in printed if not region or gap(each, region) < each.width]
        for each in near:
            findings.add_known(zoom(1, -left, -top) @ pose_from(CARD, each.corners), code_shows=each.by == "qr")
        if region and printed and not near:
            findings.expected = zoom(1, -left, -top) @ _pose_in(region, printed)
        return findings


def _pose_in(region: Box, far: Sequence[Sighting]) -> FacePose:
    """Of a card that lay there. Under a low camera it may be half or twice as large as the cards elsewhere."""
    poses = [pose_from(CARD, each.corners) for each in sorted(far, key=lambda each: gap(each, region))]
    flat = pose_at(((region[0] + region[2]) / 2, (region[1] + region[3]) / 2), poses)
    return flat if is_plausible(flat) else poses[0]


def _cropped(frame: Frame, region: Box | None) -> tuple[Frame, FacePose]:
    left, top, right, bottom = (max(edge, 0) for edge in region or (0, 0, frame.shape[1], frame.shape[0]))
    return frame[top:bottom, left:right], zoom(1, left, top)


def _sightings(found: CodeFindings, to_frame: FacePose) -> tuple[Sighting, ...]:
    sightings = []
    for pose, printed, confidence in found.cards:
        card, copy = printed or (None, 1)
        sightings.append(Sighting(outline(to_frame @ pose), "qr", card, copy, confidence=confidence))
    return tuple(sightings)
