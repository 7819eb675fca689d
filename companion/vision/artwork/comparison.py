"""Compares a card in the frame with a taught face, and says why they differ where they do.

A difference is harmless if it is a cover. Any other is *unexplained*: another picture in the same frame, or
a die. Small differences are left to `marks`.
"""

from dataclasses import dataclass
from functools import cached_property

from companion.frames import Frame
from companion.vision.artwork.cover import BORDER, uncovered_ground, uncovered_picture
from companion.vision.artwork.differences import MARGIN, Layers, face_layers, find_differences
from companion.vision.artwork.lighting import compare_colours
from companion.vision.artwork.taught import Artwork
from companion.vision.geometry import Array, Corners, homography, rectangle
from companion.vision.masks import dilated, eroded, inset, opened, share
from companion.vision.pictures import cut_out

_DIFFERS = 0.13  # the error, on top of the noise's, at which another picture begins
_NOISE_REACH = 3  # times the median error; noise seldom gives more
_UNRELATED = 0.5  # an error that no noise excuses
_FOREIGN, _FOREIGN_IF_SAME = 1, 2  # colour differences that mean another surface; more is needed where detail agrees
_GROUND_FOREIGN = 0.6  # the same for a plain card, whose ink makes the unit of colour difference large
_COLOUR_NOISE, _MOST_COLOUR, _COLOUR_WEIGHT = 0.35, 2, 0.3  # colour differences, and the error that one is worth
_SPECKS = 0.005  # of the card; when less differs, there is no cover to look for
_SOLID = 1 / 6  # card widths; an agreeing patch is broader than any line of a frame
_CROP_ERROR = 0.05  # card widths; a crop may have taken in so much of the table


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
    if artwork.plain:
        foreign, wrong = colour.matt > _GROUND_FOREIGN, colour.matt > _FOREIGN
        uncovered = uncovered_ground(foreign)
    else:
        foreign = (colour.foil > _FOREIGN_IF_SAME) | ((colour.foil > _FOREIGN) & ~same)
        wrong, uncovered = (differs & ~same) | foreign, inset(same, MARGIN)
        if share(differs | foreign, inset(same, _CROP_ERROR)) > _SPECKS:
            uncovered = uncovered_picture(inked, same, differs, foreign)
    patches = opened(uncovered & ~differs, _SOLID * width)
    return Comparison(
        corners,
        plain=artwork.plain,
        agreed=share(same, inked),
        solid=share(patches),
        unexplained=share(wrong & uncovered & inset(same, BORDER)),
        noise=found.noise,
        same=same,
        uncovered=uncovered,
        patches=patches,
        error=found.error + _COLOUR_WEIGHT * (colour.matt - _COLOUR_NOISE).clip(0, _MOST_COLOUR),
    )
