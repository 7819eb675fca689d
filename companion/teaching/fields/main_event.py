"""The dot that marks a horse's main event.

It stands at the same offset from whichever value it marks. The offset is the one at which each example shows a dot by
its main event and by no other, and at which every other horse shows exactly one.
"""

from collections.abc import Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

import cv2
import numpy as np

from companion.core.cards import EventType
from companion.teaching.fields.field import Field
from companion.vision.geometry import Array
from companion.vision.pictures import scaled
from companion.vision.text.card_text import PER_MM, CardText
from companion.vision.text.models import Box

_SCALE = 0.5  # of the card's picture; a dot is still several pixels wide
_PER_MM = PER_MM * _SCALE
_RADII = (0.7, 1.0, 1.45, 2.1, 3.0)  # millimetres
_CORE, _RING = 0.55, 1.6  # radii from a dot's middle: within which it is all ink, and at which there is none
_LEEWAY = 2.2  # millimetres by which the dot may be off, since a number's place is only roughly known
_FARTHEST = 60  # millimetres from a value to its dot, as in a row across the card
_BLACK = 40  # grey levels that are added to both sides of a contrast, so that noise in the dark is none
_CANDIDATES = 12  # offsets of each size and shade that are tried on all the horses
_LEAST_CONTRAST = 0.12  # of a dot against its ground, over that at the other three values
_CLEAR = 0.4  # of the usual lead over the other three values


class HorseValues(NamedTuple):
    """Where one horse's four values stand."""

    text: CardText
    boxes: Sequence[Box]


def read_main_events(examples: Mapping[EventType, Sequence[HorseValues]], horses: Sequence[HorseValues]) -> list[Field]:
    """An empty field for each if the examples show no dot."""
    centres = [[box.centre for box in values.boxes] for values in (*horses, *chain(*examples.values()))]
    usual_places = np.median(centres, axis=0)
    horses = [_steadied(horse, usual_places) for horse in horses]
    known = [
        (list(EventType).index(kind), _steadied(horse, usual_places))
        for kind, some in examples.items()
        for horse in some
    ]
    best_lead, best = _LEAST_CONTRAST, None
    for is_light, radius in product((False, True), _RADII) if known else ():
        leads = np.min([_lead(_around(horse, radius, is_light), main) for main, horse in known], axis=0)
        if leads.max() <= best_lead:
            continue
        offsets = _peaks(leads)
        strengths = np.array([_around(horse, radius, is_light)[:, *offsets] for horse in horses])
        ranked = np.sort(strengths, axis=1)
        # A label's letter may pass for a dot too, but then it marks the same event on every horse.
        varies = (np.ptp(strengths.argmax(axis=1), axis=0) > 0) | (len(horses) < len(EventType) * 2)
        usual = np.minimum(leads[offsets], np.quantile(ranked[:, -1] - ranked[:, -2], 1 / 4, axis=0))
        lead = (usual + leads[offsets]) / 2 * np.where(varies, 1, 1 / 2)
        if lead.max() > best_lead:
            at = int(lead.argmax())
            offset = (np.array([offsets[1][at], offsets[0][at]]) - _FARTHEST * _PER_MM) / _SCALE
            best_lead, best = float(lead[at]), (strengths[..., at], float(leads[offsets][at]), offset)
    if best is None:
        return [Field() for _ in horses]
    return [_field(measured, horse, best[1], best[2]) for measured, horse in zip(best[0], horses, strict=True)]


def _steadied(horse: HorseValues, usual_places: Array) -> HorseValues:
    """A value's box shifts when it takes in the dot beside it, so the four are only let move together."""
    shift = np.median([box.centre for box in horse.boxes] - usual_places, axis=0)
    places = zip(horse.boxes, (usual_places + shift).tolist(), strict=True)
    return HorseValues(horse.text, [Box(x, y, x, y).padded(box.width / 2, box.height / 2) for box, (x, y) in places])


def _field(strengths: Array, horse: HorseValues, usual_lead: float, offset: Array) -> Field:
    second, first = np.argsort(strengths)[-2:]
    x, y = (horse.boxes[first].centre + offset).tolist()
    box = horse.boxes[first].joined(Box(x, y, x, y).padded(3 * PER_MM, 3 * PER_MM))
    is_clear = strengths[first] - strengths[second] > max(_CLEAR * usual_lead, _LEAST_CONTRAST)
    return Field(list(EventType)[first].value, bool(is_clear), box)


def _lead(strengths: Array, main: int) -> Array:
    lead: Array = strengths[main] - np.delete(strengths, main, axis=0).max(axis=0)
    return lead


def _peaks(leads: Array) -> tuple[Array, Array]:
    """The rows and columns of the middles of the highest plateaus."""
    side = round(2 * _LEEWAY * _PER_MM) + 1
    smooth = cv2.blur(leads, (side, side))
    rows, columns = np.nonzero((smooth >= cv2.dilate(smooth, np.ones((side, side), np.uint8))) & (smooth > 0))
    best = np.argsort(-smooth[rows, columns])[:_CANDIDATES]
    return (rows[best], columns[best]) if len(best) else (np.zeros(1, int), np.zeros(1, int))


def _around(horse: HorseValues, radius: float, is_light: bool) -> Array:
    """For each of the four values, how much there is of a dot at every offset from it."""
    reach, side = round(_FARTHEST * _PER_MM), round(2 * _LEEWAY * _PER_MM) + 1
    dots = cv2.dilate(_dots(horse.text, radius * _PER_MM, is_light), np.ones((side, side), np.uint8))
    dots = np.pad(dots, 2 * reach)
    corners = (np.multiply(box.centre, _SCALE).round().astype(int) + reach for box in horse.boxes)
    return np.array([dots[y : y + 2 * reach + 1, x : x + 2 * reach + 1] for x, y in corners])


def _dots(text: CardText, radius: float, is_light: bool) -> Array:
    """At each pixel, the contrast of a dot there with its ground. A stroke has none, as its ink runs on two ways."""
    blue, green, red = cv2.split(scaled(text.picture, _SCALE))
    shade = 255 - np.minimum(np.minimum(blue, green), red) if is_light else np.maximum(np.maximum(blue, green), red)
    core = 2 * round(_CORE * radius) + 1
    ink = cv2.dilate(shade, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (core, core))).astype(np.float32)
    darkest, next_darkest = np.full_like(shade, 255), np.full_like(shade, 255)
    for angle in np.linspace(0, 2 * np.pi, 12, endpoint=False):
        ring = np.roll(shade, (round(_RING * radius * np.sin(angle)), round(_RING * radius * np.cos(angle))), (0, 1))
        darkest, next_darkest = np.minimum(darkest, ring), np.minimum(next_darkest, np.maximum(darkest, ring))
    contrast: Array = np.maximum(next_darkest - ink, 0) / (next_darkest + np.float32(_BLACK))
    return contrast
