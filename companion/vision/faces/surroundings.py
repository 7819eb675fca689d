"""Part of a picture with the known cards blanked out, and the straight dark lines that are left in it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.sightings import Box, Point
from companion.vision.codes.frame import BARS, INWARDS, RAIL, STATIONS
from companion.vision.faces.shapes import SIZE, Shape, planes, powers, steps
from companion.vision.geometry import Array
from companion.vision.pictures import Crop, sample

TO_MARGIN = 1.75
"""Millimetres from the middle of a bar to that of the white margin."""
_LEAST_RESOLUTION = 1.1
"""Pixels a millimetre. A finer picture is reduced to no less than this."""
_NEIGHBOURHOOD, _DARKER = 6, 0.11
"""A pixel is dark if it is below the mean of a square of so many millimetres, by this share of a card's contrast."""
_SMOOTHING, _CELL = 0.7, 8
"""Pixels: of blur before tracing, and along a cell in the map of where there are lines."""
_THIN = 4
"""Millimetres. A bar is narrower."""
_FORESHORTENED = 0.7
"""The share of its length that a line may keep in a slanting view."""
_MOST_LINES = 2000
"""It bounds the time spent on stripes, and OpenCV samples only so many places at once."""
_STRAIGHT = 1.3
"""Pixels by which the edge of a line may stray from straight."""
_SHORTEST, _SHORTEST_ALONE, _BESIDE = 13, 24, 11
"""Millimetres: a line beside a known card, which is longer than a finder square; one elsewhere; how near beside is."""
_LEAST_MARGIN, _LEAST_DEPTH, _LEAST_RISE = 0.5, 0.2, 0.12
"""Shares of a card's contrast: how bright a line's margin is, how far below that the line, and its other side above."""
_WASHED_OUT = 1.2
"""A card's contrast is at most so many times the depth of one of its bars."""
_ACROSS = np.arange(-2, 5, dtype=np.float32)[:, None, None, None] * TO_MARGIN / 2
_ALONG = np.linspace(0.1, 0.9, 5, dtype=np.float32)[:, None, None]
_BAR_AND_MARGIN = powers(np.stack([STATIONS, STATIONS - TO_MARGIN * INWARDS])[:, BARS < RAIL]).reshape(-1, 6)


class Lines(NamedTuple):
    """Edges of dark lines that may be the outer bars of a frame, the longest first, in the picture's pixels."""

    ends: Array
    """By line, end and axis. Going from the first end to the second, the line is on the left of its margin."""
    margins: Array
    """Some points on each one's margin, by line, point and axis."""
    contrasts: Array
    """Grey levels from ink to paper on the known card nearest to each."""
    beside: Array
    """By line and known card, whether an end of the one is close to the other."""

    def only(self, kept: Array | slice) -> "Lines":
        return Lines(*(each[kept] for each in self))

    def distances_to(self, place: Point | Array) -> Array:
        """From the middle of each."""
        return np.asarray(np.hypot(*((self.ends[:, 0] + self.ends[:, 1]) / 2 - place).T))


class Surroundings:
    """Positions are always the whole picture's."""

    def __init__(self, frame: Frame, box: Box, resolution: float) -> None:
        """`resolution` is in pixels a millimetre."""
        self._crop = Crop.reduced(frame, box, resolution / _LEAST_RESOLUTION, grey=True)
        self._grey, self._resolution = self._crop.pixels, resolution / self._crop.reduction
        self.cover([])

    def cover(self, outlines: Sequence[Array]) -> None:
        """Blanks out these polygons, in place of any earlier ones."""
        self._open = self._crop.outside(outlines)

    def brightness(self, shapes: Shape, points: Array) -> Array:
        """By shape and point, which are given by their `powers`."""
        return sample(self._grey, *planes(self._crop, shapes, points))

    def is_open(self, shapes: Shape, points: Array) -> Array:
        """Which are in the picture and under no cover."""
        return self._are_open(*planes(self._crop, shapes, points))

    def uncovered(self, lines: Lines) -> Lines:
        if not len(lines.ends):
            return lines
        return lines.only(self._are_open(*self._crop.from_picture(lines.margins).T).mean(axis=0) > 0.5)

    def shades(self, cards: Shape) -> tuple[Array, Array]:
        """The brightness of each card's ink, and how much brighter its margin is."""
        ink, paper = middling(self.brightness(cards, _BAR_AND_MARGIN).reshape(len(cards), 2, -1), axis=2).T
        return ink, np.maximum(paper - ink, 1)

    def lines(self, box: Box, cards: Shape) -> Lines:
        """Those in a box. The known `cards` give the scale and the shades of ink and paper."""
        ink, contrast = self.shades(cards)
        ends = self._straight_edges(box, float(middling(contrast)))
        if not len(ends):
            return Lines(ends, ends, contrast[:0], np.zeros((0, len(cards)), bool))
        start, way = ends[:, 0], ends[:, 1] - ends[:, 0]
        nearest = np.square((start + way / 2)[:, None] - cards[:, 0]).sum(axis=2).argmin(axis=1)
        ink, contrast, to_picture = ink[nearest], contrast[nearest], steps(cards)
        to_cards = np.linalg.inv(to_picture)
        on_cards = abs((ends.reshape(-1, 2) - cards[:, :1]) @ to_cards) - SIZE / 2
        beside = (np.maximum(*on_cards.T) < _BESIDE).reshape(len(ends), 2, -1).any(axis=1)
        on_table = (way[:, None] @ to_cards[nearest])[:, 0]
        lengths = np.hypot(*on_table.T)
        turned = on_table[:, ::-1] * (1, -1) * (np.sign(np.linalg.det(to_picture))[nearest] / lengths)[:, None]
        places = start + _ALONG * way + _ACROSS * (turned[:, None] @ to_picture[nearest])[:, 0].astype(np.float32)
        profiles = sample(self._grey, *self._crop.from_picture(places).reshape(len(places), -1, 2).transpose(2, 0, 1))
        profiles = profiles.reshape(places.shape[:-1])
        margin, line, other = profiles[:2].max(axis=0), profiles[2:5].min(axis=0), profiles[5:].max(axis=0)
        margin, depth, rise = middling(np.array([margin - ink, margin - line, other - line]), axis=1) / contrast
        is_bar = (margin > _LEAST_MARGIN) & (depth > _LEAST_DEPTH) & (rise > _LEAST_RISE)
        kept = np.flatnonzero(is_bar & (lengths > np.where(beside.any(axis=1), _SHORTEST, _SHORTEST_ALONE)))
        # Glare may wash a line out more than it does the known card.
        lines = Lines(ends, places[2].swapaxes(0, 1), contrast * np.minimum(depth * _WASHED_OUT, 1), beside)
        return lines.only(kept[np.argsort(-(lengths * np.minimum(margin, 1))[kept])])

    def _straight_edges(self, box: Box, contrast: float) -> Array:
        edges, least = [np.zeros((0, 2, 2), np.int32)], _SHORTEST * self._resolution
        for part in self._parts_with_lines(box, contrast):
            grey, side = self._grey[part], round(_NEIGHBOURHOOD * self._resolution) | 1
            # A little smoothing saves tracing each speck of noise.
            depth = cv2.subtract(cv2.blur(grey, (side, side)), cv2.GaussianBlur(grey, (3, 3), _SMOOTHING))
            dark = cv2.bitwise_and(_above(depth, _DARKER * contrast), self._open[part])
            corner = part[1].start, part[0].start
            for contour in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=corner)[0]:
                if len(contour) > 2 * least:
                    polygon = cv2.approxPolyDP(contour, _STRAIGHT, closed=True)
                    edges.append(np.concatenate([polygon, np.concatenate([polygon[1:], polygon[:1]])], axis=1))
        ends = np.concatenate(edges).astype(np.float32)
        lengths = np.hypot(*(ends[:, 1] - ends[:, 0]).T)
        longest = np.argsort(-lengths)[: min(np.count_nonzero(lengths > _FORESHORTENED * least), _MOST_LINES)]
        return self._crop.to_picture(ends[longest])

    def _parts_with_lines(self, box: Box, contrast: float) -> list[tuple[slice, slice]]:
        """Tracing is slow, and bare table, checks and hands have nothing thin and dark to trace."""
        left, top, right, bottom = np.maximum(self._crop.from_picture(np.reshape(box, (2, 2))), 0).astype(int).flat
        rows, columns = (side // _CELL for side in self._grey[top:bottom, left:right].shape)
        if not rows or not columns:
            return []
        whole = np.s_[top : top + rows * _CELL, left : left + columns * _CELL]
        side = round(_THIN * self._resolution) | 1
        depth = cv2.morphologyEx(self._grey[whole], cv2.MORPH_BLACKHAT, np.ones((side, side), np.uint8))
        thin = cv2.bitwise_and(_above(depth, _LEAST_DEPTH * contrast), self._open[whole])
        while len(thin) > rows:  # Halving is several times quicker than any other reduction.
            thin = cv2.resize(thin, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        cells = cv2.dilate(_above(thin, 255 / _CELL), np.ones((5, 5), np.uint8))
        return [
            np.s_[top + y : top + y + height, left + x : left + x + width]
            for x, y, width, height, _ in (cv2.connectedComponentsWithStats(cells)[2][1:] * _CELL).tolist()
            if max(width, height) > 5 * _CELL
        ]

    def _are_open(self, x: Array, y: Array) -> Array:
        return np.asarray(cv2.remap(self._open, x, y, cv2.INTER_NEAREST) > 0)


def _above(values: Array, least: float) -> Array:
    return cv2.threshold(values, least, 255, cv2.THRESH_BINARY)[1]


def middling(values: Array, axis: int = 0) -> Array:
    """The median, in a fraction of the time that numpy's takes for so few."""
    return np.asarray(np.sort(values, axis=axis).take(values.shape[axis] // 2, axis=axis))
