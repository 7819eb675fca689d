"""Tells someone who is setting up the camera what is wrong with its picture, and what to do."""

import math
import statistics
from collections.abc import Sequence

import cv2
import numpy as np

from companion.core.cards import SeatCard
from companion.frames import Frame
from companion.sightings import Point, Sighting, place_in_words
from companion.tracking.plane import TablePlane
from companion.vision.outlines import distance

_LOW, _TOO_LOW = 57, 66
"""Degrees from straight down. Past the first, far cards begin to fail; past the second, hands hide most of them."""
_TINY_CARD, _SMALL_CARD = 37, 56
"""Pixels across. The first is the reader's limit; below the second, size is the likely cause of an unread card."""
_THUMBNAIL_WIDTH, _LEAST_THUMBNAIL = 160, 8
"""Pixels. A picture that gives less than the second is not judged."""
_DIM, _BLACK = 70, 36
"""Grey levels of the brightest thing in view: too dark for paper, and too dark even for a bare, dark cloth."""
_BRIGHTEST = 0.9995
"""The share of pixels that are darker than "the brightest thing", which leaves out specks of noise."""
_LEAST_BLUR = 1.9
"""Pixels. No webcam is much sharper."""
_HARMFUL_BLUR = 1 / 55
"""The blur that spoils reading, as a share of a card's width: about two thirds of one module of its code."""
_CARDS_ACROSS = 12
"""How many card widths a picture is taken to span while it shows none."""
_BOLD_EDGE = 75
"""Grey levels: more than the grain of a table has, which is soft by nature."""
_EDGES_TRIED, _LEAST_EDGES, _EDGE_REACH = 48, 8, 12
"""How many of the boldest edges are measured, how many make a fair sample, and the pixels taken round each."""
_SLOPE_VARIANCE = 0.5
"""Square pixels of blur that measuring a slope over three pixels adds by itself."""
_GLARING, _LEAST_SHINE = 232, 25
"""Grey levels: at which print washes out, and by which glare stands above the rest of the table."""
_CORE, _HALO = 0.15, 0.5
"""How far down from its peak, as a share of its height, a bright patch is measured twice."""
_SOFT_EDGE, _LARGEST_GLARE = 1.6, 0.25
"""Glare's halo is so many times its core, and covers no more than this share of the picture."""


def check_aim(frame: Frame, sightings: Sequence[Sighting], players: int = 0) -> tuple[str, ...]:
    """Whole sentences of advice, or none if the picture is good. `players` is how many seat cards should be in it."""
    seats = frozenset(seen.card.seat for seen in sightings if isinstance(seen.card, SeatCard))
    unread = any(_lies_alone_unread(seen, sightings) for seen in sightings)
    tilt = _tilt(frame, sightings)
    card_width = statistics.median(seen.width for seen in sightings) if sightings else None
    advice = _about_the_light(frame, card_width)
    if tilt > _TOO_LOW or (tilt > _LOW and (unread or not seats.issuperset(range(players)))):
        advice.insert(0, "The view is too low: raise the camera, so that it looks down on the table.")
    elif card_width and card_width < (_SMALL_CARD if unread else _TINY_CARD) * math.cos(math.radians(tilt)):
        advice.append("The cards look too small: move the camera closer.")
    elif unread and not advice:
        advice.append("A card marked ? cannot be read.")
    elif players and not sightings and not advice:
        advice.append("No card is read yet. If some lie in view, raise the camera or move it closer.")
    return tuple(advice)


def _lies_alone_unread(sighting: Sighting, all_sightings: Sequence[Sighting]) -> bool:
    """The edge of a card in a stack or a fan is no fault of the picture."""
    beside = (other for other in all_sightings if other.card and distance(other, sighting) < other.width)
    return sighting.card is None and not any(beside)


def _tilt(frame: Frame, sightings: Sequence[Sighting]) -> float:
    """Degrees from straight down in the middle of the picture, as the printed cards show it. 0 without any."""
    outlines = [seen.corners for seen in sightings if seen.card and seen.stock != "bought deck"]
    if not outlines:
        return 0
    plane = TablePlane.around((frame.shape[1] / 2, frame.shape[0] / 2), np.array(outlines), "table cards")
    return math.degrees(math.acos(1 / plane.stretch))


def _about_the_light(frame: Frame, card_width: float | None) -> list[str]:
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    height, width = grey.shape
    step = max(1, width // _THUMBNAIL_WIDTH)
    if min(height, width) < _LEAST_THUMBNAIL * step:
        return []
    advice = []
    if _is_dark(grey[::2, ::2], card_width is not None):
        advice.append("Too dark: switch on a lamp over the table.")
    elif _blur(grey, step) > max(_LEAST_BLUR, (card_width or width / _CARDS_ACROSS) * _HARMFUL_BLUR):
        advice.append("Blurred: wipe the lens, steady the camera, and focus it or move it a little further off.")
    if spot := _glare(grey[::step, ::step]):
        place = place_in_words((spot[0] * step, spot[1] * step), (width, height))
        advice.append(f"Glare in the {place} of the picture: move the lamp aside, or tilt the camera.")
    return advice


def _is_dark(grey: Frame, shows_cards: bool) -> bool:
    """A dark cloth is no dark picture, so it goes by the brightest things, which should be the cards' paper."""
    shares = np.cumsum(cv2.calcHist([grey], [0], None, [256], [0, 256])) / grey.size
    median, brightest = np.searchsorted(shares, (0.5, _BRIGHTEST))
    return bool(brightest < (_DIM if shows_cards or brightest > 2 * median else _BLACK))


def _blur(grey: Frame, step: int) -> float:
    """The lens's standard deviation in pixels, from how steep the boldest edges are. 0 if there are none."""
    contrast = cv2.morphologyEx(grey[::step, ::step], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    boldest = np.argpartition(contrast.ravel(), -_EDGES_TRIED)[-_EDGES_TRIED:]
    reach = max(_EDGE_REACH, 2 * step)
    blurs = []
    for row, column in zip(*np.unravel_index(boldest, contrast.shape), strict=True):
        y, x = row * step, column * step
        patch = grey[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]
        if (rise := float(np.ptp(patch))) > _BOLD_EDGE:
            slopes = cv2.magnitude(cv2.Sobel(patch, cv2.CV_32F, 1, 0), cv2.Sobel(patch, cv2.CV_32F, 0, 1)) / 8
            spread = rise / (math.sqrt(2 * math.pi) * max(float(slopes.max()), 1))
            blurs.append(math.sqrt(max(spread**2 - _SLOPE_VARIANCE, 0)))
    # The lower quartile, since a moving hand's edges are soft in any picture.
    return float(np.percentile(blurs, 25)) if len(blurs) >= _LEAST_EDGES else 0


def _glare(thumbnail: Frame) -> Point | None:
    """The middle of a nearly white patch that fades into the table. White paper has a sharp edge instead."""
    broad = cv2.blur(cv2.morphologyEx(thumbnail, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)), (2, 2))
    _, peak, _, place = cv2.minMaxLoc(broad)
    rise = peak - float(np.median(broad))
    if peak < _GLARING or rise < _LEAST_SHINE:
        return None

    def patch(depth: float) -> Frame:
        labels = cv2.connectedComponents((broad >= peak - depth * rise).astype(np.uint8))[1]
        return np.argwhere(labels == labels[place[::-1]])

    core, halo = patch(_CORE), patch(_HALO)
    if not _SOFT_EDGE * len(core) < len(halo) < _LARGEST_GLARE * broad.size:
        return None
    y, x = core.mean(axis=0)
    return float(x), float(y)
