"""Compares a card in the frame with a taught face, and says why they differ where they do.

A difference is harmless if it is a cover or glare. Any other is *unexplained*: another picture in the same frame, or
a die. Among those, different ink on the same ground is *other print*: another name, number or serial code.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.artwork.cover import BORDER, uncovered_ground, uncovered_picture
from companion.vision.artwork.differences import DETAIL_SIZE, MARGIN, Differences, Layers, face_layers, find_differences
from companion.vision.artwork.glare import Glare, find_glare
from companion.vision.artwork.lighting import compare_colours
from companion.vision.artwork.taught import Artwork
from companion.vision.geometry import Array, Corners, homography, rectangle
from companion.vision.masks import averaged, dilated, eroded, inset, opened, share
from companion.vision.pictures import cut_out

_DIFFERS, _FAINTLY_DIFFERS = 0.13, 0.035  # errors, on top of the noise's, at which a picture and a digit differ
_NOISE_REACH = 3  # times the median error; noise seldom gives more
_UNRELATED = 0.5  # an error that no noise excuses
_FOREIGN, _FOREIGN_IF_SAME = 1, 2  # colour differences that mean another surface; more is needed where detail agrees
_GROUND_FOREIGN = 0.6  # the same for a plain card, whose ink makes the unit of colour difference large
_COLOUR_NOISE, _MOST_COLOUR, _COLOUR_WEIGHT = 0.35, 2, 0.3  # colour differences, and the error that one is worth
_SPECKS = 0.005  # of the card; when less differs, there is no cover or glare to look for
_SOLID = 1 / 6  # card widths; an agreeing patch is broader than any line of a frame
_STROKE = 1 / 16  # card widths; a digit's strokes are narrower, and specks are much narrower
_CROP_ERROR = 0.05  # card widths; a crop may have taken in so much of the table
_PATCH_GAP = 1 / 6  # card widths; marks that are nearer belong together, like the letters of a serial code
_PATCH_EDGE = 0.1  # of the worst mark; the faintest letters of a code give about so much
_LARGEST_PLAIN_PATCH = 0.25  # of the card, with half that gap around it: a barcode, but not a field of pips


@dataclass(frozen=True, eq=False)
class Comparison:
    corners: Corners
    plain: bool
    """Whether the face is plain, and so was held to a stricter standard."""
    agreed: float
    """The share of the face's detail that shows."""
    solid: float
    """The share of the card's area that agrees in broad patches, as a frame alone does not."""
    unexplained: float
    """A share of the card's area."""
    other_print: float
    """How striking the worst is: near 0 for the same card, up to 0.6 for another digit, more for another word."""
    other_ink: float
    """The same, without what may be glare, a scratch or a shadow."""
    more_other_ink: float
    """The same again, without the one patch in which two copies of a card may differ."""
    saturation: float
    """How much of the face's colours shows: about 1 for all, and 0 for none."""
    noise: float
    """The error where the two agree."""
    same: Array
    """A mask of the detail that shows."""
    uncovered: Array
    """A mask."""
    patches: Array
    """The mask of which `solid` is the share."""
    error: Array
    """A map of the difference in detail and colour, from 0 for none to about 1."""

    @property
    def width(self) -> int:
        """That of the masks and maps, in pixels."""
        return int(self.same.shape[1])

    @cached_property
    def to_frame(self) -> Array:
        """The homography from the masks to the frame."""
        return homography(rectangle((self.width, self.same.shape[0])), self.corners)

    @cached_property
    def in_the_open(self) -> Array:
        """The patches that are well clear of any cover, parts of which may agree by chance."""
        covered = eroded(inset(self.uncovered, BORDER) & ~self.uncovered, MARGIN * self.width)
        in_the_open: Array = self.patches & ~dilated(covered, _SOLID * self.width)
        return in_the_open


def compare(frame: Frame, artwork: Artwork, corners: Corners, width: int) -> Comparison | None:
    """Compares the two at a width in pixels. None if hardly anything agrees. The corners must be exact."""
    face, inked = face_layers(artwork, width)
    seen = Layers.of(cut_out(frame, corners, (width, len(inked))))
    found = find_differences(face, inked, seen)
    if found is None:
        return None
    same = found.same
    colour = compare_colours(face.colour, seen.colour, same)
    differs = found.error > min(_UNRELATED, _DIFFERS + _NOISE_REACH * found.noise)
    glare = Glare.none(same)
    if artwork.plain:
        foreign, wrong = colour.matt > _GROUND_FOREIGN, colour.matt > _FOREIGN
        uncovered = uncovered_ground(foreign)
    else:
        foreign = (colour.foil > _FOREIGN_IF_SAME) | ((colour.foil > _FOREIGN) & ~same)
        wrong, uncovered = (differs & ~same) | foreign, inset(same, MARGIN)
        if share(differs | foreign, inset(same, _CROP_ERROR)) > _SPECKS:
            uncovered = uncovered_picture(face, seen, inked, same, differs, foreign)
            glare = find_glare(face, seen, found, colour.lighter)
    suspect = uncovered & ~glare.washed_out
    marks = _other_print(found, suspect, foreign)
    ink = marks * ~(glare.streaks | glare.blemishes)
    patches = opened(uncovered & ~differs, _SOLID * width)
    return Comparison(
        corners,
        plain=artwork.plain,
        agreed=share(same, inked),
        solid=share(patches),
        unexplained=share(wrong & suspect & ~glare.streaks & inset(same, BORDER)),
        other_print=float(marks.max()),
        other_ink=float(ink.max()),
        more_other_ink=_beside_worst_patch(ink, differs & suspect, _LARGEST_PLAIN_PATCH if artwork.plain else 1),
        saturation=colour.saturation,
        noise=found.noise,
        same=same,
        uncovered=uncovered,
        patches=patches,
        error=found.error + _COLOUR_WEIGHT * (colour.matt - _COLOUR_NOISE).clip(0, _MOST_COLOUR),
    )


def _other_print(found: Differences, suspect: Array, foreign: Array) -> Array:
    """A map of how striking other print is. What lies beside a cover, or runs along the card's edge, is left out."""
    width = suspect.shape[1]
    excused = eroded(foreign, _STROKE * width) | (inset(suspect, MARGIN) & ~suspect)
    marked = (found.error > _FAINTLY_DIFFERS + _NOISE_REACH * found.noise) & suspect
    marked &= ~dilated(excused, DETAIL_SIZE * width)
    along_edge = dilated(marked & ~inset(marked, _CROP_ERROR), 2 * _STROKE * width) & ~inset(marked, BORDER)
    return averaged(found.striking * (marked & inset(marked, _CROP_ERROR) & ~along_edge), _STROKE * width)


def _beside_worst_patch(marks: Array, differs: Array, largest: float) -> float:
    """The worst mark that is left once the patch with the worst of all is taken away, if it is not too large."""
    _, worst, _, (x, y) = cv2.minMaxLoc(marks)
    near = dilated((differs & inset(differs, BORDER)) | (marks > _PATCH_EDGE * worst), _PATCH_GAP * marks.shape[1])
    _, patches = cv2.connectedComponents(near.view(np.uint8))
    patch = patches == patches[y, x]
    return float((marks * ~patch).max()) if share(patch) <= largest else worst
