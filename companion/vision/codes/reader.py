"""Private. Reads printed cards."""

from collections.abc import Iterable

import numpy as np

from companion.decks import face
from companion.decks.codes import code_of
from companion.rules.cards import Card
from companion.sightings import Box, Reading, Sighting
from companion.vision.codes import finding, matching, stock
from companion.vision.codes.aligning import Alignment
from companion.vision.codes.codebook import Codebook
from companion.vision.codes.pose import *
from companion.vision.frames import Frame


class CodeReader:
    def __init__(self, cards: Iterable[Card]) -> None:
        self._codebook = Codebook(cards)

    def read(self, frame: Frame, region: Box | None = None) -> Reading:
        left, top, right, bottom = region or (0, 0, frame.shape[1], frame.shape[0])
        left, top = max(left, 0), max(top, 0)
        picture = frame[top:bottom, left:right]
        if not picture.size:
            return Reading()
        grey = grey_of(picture)
        found = []
        others = []

        def new(pose):
            centre = project(pose, np.array([CODE_CENTRE]))
            return not any(holds(p, face.CODE, centre, -8)[0] for p, _ in found)

        for level in finding.levels(grey):
            for pose in finding.panels(level):
                if is_plausible(pose) and new(pose):
                    alignment = Alignment(grey, pose)
                    if text := matching.identify(alignment, self._codebook):
                        found.append((alignment.pose, self._codebook.get(text)))
        for code in stock.decode_qr(grey) if region else stock.decode_all(picture):
            if (printed := self._codebook.get(code.text)) and code.pose is not None:
                if new(code.pose):
                    found.append((code.pose, printed))
            else:
                others.append(code.text)
        return Reading(tuple(Sighting(outline(zoom(1, left, top) @ p), "qr", *c) for p, c in found), tuple(others))

    def recheck(self, frame: Frame, sighting: Sighting) -> Sighting | None:
        if sighting.card is None or sighting.by != "qr":
            return None
        alignment = Alignment(frame, pose_from(CARD, sighting.corners))
        return (
            sighting
            if matching.confirm(alignment, self._codebook.modules(code_of(sighting.card, sighting.copy)))
            else None
        )
