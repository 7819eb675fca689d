"""Lays a template over a card in the picture, and tells which parts of it show, are hidden or are different."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.sightings import Point
from companion.vision.faces.cutout import POWERS, Cutout
from companion.vision.faces.shapes import Shape, steps
from companion.vision.faces.templates import COLUMNS, ROWS, TEMPLATE_BLUR
from companion.vision.geometry import Array

_MOST_BLUR = 3.0
"""Millimetres. Beyond this a face is only a smudge."""
_LEAST_CONTRAST = 30
"""Grey levels from ink to paper in the picture."""
_FLAT_TOLERANCE = 16
"""Grey levels of the template by which a flat area may differ from the picture and still match."""
_EDGE_TOLERANCE = 0.45
"""Millimetres by which an edge may be out, as paper curls and lenses bend."""
_PLAINLY_DIFFERENT, _PLAINLY_DIFFERENT_COLOUR = 1.4, 4
"""In squared tolerances. Video compression reaches 1 here and there."""
_COLOUR_BLUR = 1.5
"""Millimetres. Cameras and video keep colour at half the resolution of brightness, or less."""
_COLOUR_WEIGHT = 1.2
"""How much a level of colour difference counts beside a level of brightness."""
_MOST_VIVIDNESS, _MOST_TINT = 1.4, 0.3
"""How much more vivid a print may be than the template, and the colour that a lamp may add to a level of white."""
_PALE = 0.6
"""A picture with less than this share of a face's colourfulness may be of one that was printed with little ink."""
_LEAST_NOISE = 2
"""Grey levels. No camera is better."""
_SETTLED, _MOST_STEPS = 0.2, 5
"""After a step of fewer millimetres than this, or after so many steps, the fit is done."""
_HOPELESS = 0.05
"""A fit is given up when less than this share of the card is trusted."""
_NAME, _LEAST_NAME = np.s_[5:10, 5:45], 100
"""Where every face bears its name, in millimetres down and across, and the square millimetres that must show."""
_CODE, _MOST_OF_THE_CODE = np.s_[48:81, 7:40], 0.8
"""Where the code is, and the share of it that must show for it to be worth reading."""
_OTHER_NAME, _LEAST_ERROR = 3.5, 0.08
"""Another name has so many times the face's usual error, to which is added what fine print has even when right."""
_BROAD = 15, 15
"""Millimetres. An error that is even over such a patch is the light's."""
_NEGLIGIBLE = 0.02
"""A place with less weight than this, of 1, is left out of a step to save time."""
_LEAST_VARIANCE, _KERNEL_REACH = 0.1, 2.2
"""Square millimetres of blur that change nothing, and the standard deviations at which a blur is cut off."""
_RIM, _LEAST_CROSSING = 3, 4
"""Whatever covers a card crosses the margin and the frame: so many millimetres from its edge, and so many square."""

_LIGHT = np.ascontiguousarray(POWERS.T)
"""Lamps and the shine of a sleeve vary smoothly over a card."""
_IN_RIM = ~np.pad(np.ones((ROWS - 2 * _RIM, COLUMNS - 2 * _RIM), bool), _RIM)
_SQUARES = {side: np.ones((side, side), np.uint8) for side in (3, 5)}

# The terms of the fit: light, then the twelve numbers of a shape, then the three of the blur.
_OFFSET, _GAIN, _GAMMA, _MOVE, _BLUR, _TERMS = slice(0, 6), slice(6, 12), 12, slice(13, 25), slice(25, 28), 28
_DAMPING = np.diag(
    np.array(
        [1e-4, 1, 1, 4, 4, 4, 1e-4, 1, 1, 2, 2, 2, 0.3, *(0.02, 0.15, 0.1, 1, 1, 0.2) * 2, 0.1, 0.1, 0.1], np.float32
    )
)
"""For each term. It keeps the fit near its start in whatever the part that shows does not settle."""


class Lead(NamedTuple):
    """How the picture stands between the fitted template and a rival, where the card shows."""

    lean: float
    """0 if it is just like the rival, and 1 if it is just like the fitted template."""
    difference: float
    """How much the two differ there, in units of the noise."""


class FaceComparison:
    """One template fitted to one card: its shape, the blur and the light, by Gauss-Newton steps.

    Parts that fit badly count for less at each step, so a thumb does not pull the fit aside.
    """

    def __init__(self, cutout: Cutout, shape: Shape, template: Array) -> None:
        self.shape = shape
        self._cutout, self._template, self._blur = cutout, template.astype(np.float32), cutout.blur(shape)
        self.showing: Array = np.zeros((ROWS, COLUMNS), bool)
        """Where nothing covers the card."""
        self.contradiction = 0
        """Square millimetres of that in which the picture plainly differs from the template."""
        self.agreement = 0.0
        """How much of the card matches, and how closely, from 0 to 1. It tells the better of two fits."""
        self._vividness = 1.0
        """Of the picture's colours beside the template's: 0 for a print in grey."""
        self._look()
        trust = _first_trust(self.seen[..., 0], self._drawn)
        weights = (trust * self._in_view).ravel() + 1e-9
        is_drab = _colourfulness(self.seen, weights) < _PALE * _colourfulness(self._template, weights)
        self._settle(trust)
        self.is_pale = is_drab or self._vividness < _PALE
        """Whether the card may have been printed with less ink than the template."""

    def refit(self) -> None:
        """Goes on, trusting all that shows. A part that a curl has put far out of place may then pull its way."""
        self._look()
        self._settle(self.showing)

    def _settle(self, trust: Array) -> None:
        self.showing, self.agreement = np.zeros_like(self.showing), 0.0
        if self._fit(trust):
            self._sort_out()

    @property
    def share(self) -> float:
        return np.count_nonzero(self.showing) / self.showing.size

    @property
    def outline(self) -> tuple[Point, ...]:
        """Round the largest part that shows, as shares of the card's width and height."""
        parts = cv2.findContours(self.showing.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        hull = cv2.approxPolyDP(cv2.convexHull(max(parts, key=cv2.contourArea)), 1, closed=True)[:, 0] + 0.5
        size = np.array([COLUMNS, ROWS])
        hull = np.where(hull < _RIM + 2, 0, np.where(hull > size - _RIM - 2, size, hull))
        return tuple(map(tuple, (hull / size).tolist()))

    @property
    def shows_code(self) -> bool:
        return bool(self.showing[_CODE].mean() > _MOST_OF_THE_CODE)

    @property
    def has_other_name(self) -> bool:
        """Whether the name fits far worse than the rest. Its letters are too small to be plainly different."""
        name = self._brightness_error[_NAME][cv2.erode(self.showing.view(np.uint8), _SQUARES[3])[_NAME] > 0]
        if len(name) < _LEAST_NAME:
            return False
        return bool(name.mean() > _OTHER_NAME * (np.median(self._brightness_error[self.showing]) + _LEAST_ERROR))

    def leads_over(self, rivals: Sequence[Array]) -> list[Lead]:
        """Differences that another light or a slightly different shape would make up for do not count."""
        places = np.flatnonzero(self.showing)
        own = self._in_residual_units(self._template).take(places, axis=1)
        apart = own - np.array([self._in_residual_units(rival).take(places, axis=1) for rival in rivals])
        none, tint = np.zeros(len(places), np.float32), own[0]
        tints = np.array([(tint, none), (none, tint), own[1:]]).reshape(3, -1) / 255
        brightness = _unexcused(apart[:, 0], self._terms.take(places, axis=1), _DAMPING)
        colour = _unexcused(apart[:, 1:].reshape(len(rivals), -1), tints, np.eye(3, dtype=np.float32) / 1000)
        apart, residual = np.hstack([brightness, colour]), self._residual.take(places, axis=1).ravel()
        energies = (apart * apart).sum(axis=1) + 1e-6
        noise = float(residual @ residual) / len(places) + _LEAST_NOISE**2
        return list(map(Lead, (1 + apart @ residual / energies).tolist(), np.sqrt(energies / noise).tolist()))

    def _look(self) -> None:
        seen, in_view = self._cutout.straightened(self.shape)
        self.seen: Array = seen
        self._in_view: Array = in_view
        self._kernel: Array = _kernel(self._blur)
        self._drawn: Array = self._softened(self._template[..., 0])

    def _fit(self, trust: Array) -> bool:
        for step in range(_MOST_STEPS):
            if step:
                self._look()
            weights = (trust * self._in_view).ravel()
            moved = self._step(self.seen[..., 0].ravel(), self._drawn, weights)
            if moved is None:
                return False
            self._error = self._brightness_residual.reshape(ROWS, COLUMNS) ** 2 / self._tolerance * self._in_view
            trust = 1 / (1 + cv2.blur(self._error, (7, 7)) ** 2) ** 2
            if step and moved < _SETTLED:
                break
            if (trust * self._in_view).mean() < _HOPELESS:
                return False
        colour = self._colour_residual(self.seen, (trust * self._in_view).ravel())
        self._residual = np.vstack([self._brightness_residual, colour])
        residual, trust = self._brightness_residual.reshape(ROWS, COLUMNS), trust * self._in_view
        broad = cv2.blur(residual * trust, _BROAD) / (cv2.blur(trust, _BROAD) + 0.1)
        squares = np.square(residual - broad)
        self._brightness_error = cv2.blur(squares / self._tolerance * self._in_view, (3, 3))
        squares += (colour * colour).sum(axis=0).reshape(ROWS, COLUMNS)
        self._error = cv2.blur(squares / self._tolerance * self._in_view, (3, 3))
        return True

    def _step(self, seen: Array, drawn: Array, weights: Array) -> float | None:
        """Returns how far the shape moved, in millimetres, or None if nothing like the template is there."""
        self._terms = terms = _terms(drawn / 255 - 0.5)
        trusted = np.flatnonzero(weights > _NEGLIGIBLE)
        some = terms.take(trusted, axis=1)
        weighted = some * weights[trusted]
        amounts = cv2.solve(weighted @ some.T + _DAMPING, weighted @ seen[trusted, None])[1].ravel()
        gain = amounts[_GAIN] @ _LIGHT
        contrast = float(gain @ weights) / (float(weights.sum()) + 1e-6)
        if contrast < _LEAST_CONTRAST:
            return None
        self._gain = np.maximum(gain, contrast / 2) / 255
        self._brightness_residual = (seen - amounts @ terms) / self._gain
        slope = terms[_MOVE.start] ** 2 + terms[_MOVE.start + 6] ** 2
        near_edges = cv2.blur(slope.reshape(ROWS, COLUMNS), (3, 3))
        self._tolerance = _FLAT_TOLERANCE**2 + (255 * _EDGE_TOLERANCE) ** 2 * near_edges

        self.shape = self.shape - (amounts[_MOVE] / contrast).reshape(2, 6).T @ steps(self.shape)
        wider, slanted, taller = (amounts[_BLUR] / contrast).tolist()
        # Adding t times a curvature is blurring by a further variance of 2t.
        self._blur = self._blur + np.array([(2 * wider, slanted), (slanted, 2 * taller)])
        shift = (amounts[_MOVE] @ terms[_MOVE]) / contrast
        return math.sqrt(float(shift * shift @ weights) / (float(slope @ weights) + 1e-6))

    def _colour_residual(self, seen: Array, weights: Array) -> Array:
        """A lamp's tint adds colour in proportion to brightness, and a printer's inks are more or less vivid."""
        drawn = (self._softened(self._template[..., 1:]) - 128) * self._gain.reshape(ROWS, COLUMNS, 1)
        inside = self._in_view.astype(np.float32)
        planes = np.array(
            [
                cv2.GaussianBlur(plane * inside, (0, 0), _COLOUR_BLUR).ravel()
                for plane in (seen[..., 1] - 128, seen[..., 2] - 128, seen[..., 0], drawn[..., 0], drawn[..., 1])
            ]
        )
        sums = (planes * weights) @ planes.T + 1e-6 * np.eye(len(planes))
        tint_seen, tint_drawn = sums[2, :2] / sums[2, 2], sums[2, 3:] / sums[2, 2]
        shared = sums[0, 3] + sums[1, 4] - sums[2, 2] * tint_seen @ tint_drawn
        own = sums[3, 3] + sums[4, 4] - sums[2, 2] * tint_drawn @ tint_drawn
        self._vividness = min(max(float(shared / (own + 1e-6)), 0), _MOST_VIVIDNESS)
        tint = np.clip(tint_seen - self._vividness * tint_drawn, -_MOST_TINT, _MOST_TINT).astype(np.float32)
        residual = planes[:2] - self._vividness * planes[3:] - tint[:, None] * planes[2]
        return np.asarray(residual * (_COLOUR_WEIGHT / self._gain))

    def _softened(self, planes: Array) -> Array:
        return cv2.filter2D(planes, -1, self._kernel)

    def _in_residual_units(self, template: Array) -> Array:
        brightness, *colours = cv2.split(template.astype(np.float32))
        scale, blur = self._vividness * _COLOUR_WEIGHT, math.sqrt(_COLOUR_BLUR**2 + self._blur.trace() / 2)
        colours = [(cv2.GaussianBlur(each, (0, 0), blur) - 128) * scale for each in colours]
        return np.reshape([self._softened(brightness), *colours], (3, -1))

    def _sort_out(self) -> None:
        """Splits what disagrees into what something covers, which crosses the card's edge, and the rest."""
        differs = (self._error > 1).view(np.uint8)
        # A finger matches the face here and there by chance.
        count, blots = cv2.connectedComponents(cv2.morphologyEx(differs, cv2.MORPH_CLOSE, _SQUARES[5]))
        crosses_edge = np.bincount(blots[_IN_RIM & (differs > 0)], minlength=count) >= _LEAST_CROSSING
        hidden = cv2.dilate(crosses_edge[np.asarray(blots, np.intp)].view(np.uint8), _SQUARES[3]) > 0
        showing = cv2.morphologyEx((self._in_view & ~hidden).view(np.uint8), cv2.MORPH_OPEN, _SQUARES[5])
        clear_of_shadows = cv2.erode(showing, _SQUARES[3]) > 0
        self.showing = showing > 0
        # Video loses the colour of small things, so it takes far more of that to be plainly different.
        plainly = (self._brightness_error > _PLAINLY_DIFFERENT) | (self._error > _PLAINLY_DIFFERENT_COLOUR)
        self.contradiction = int(np.count_nonzero(clear_of_shadows & plainly))
        self.agreement = float((np.maximum(1 - self._error, 0) * self._in_view).mean())


def _colourfulness(face: Array, weights: Array) -> float:
    """How much its colour varies beside its brightness, leaving out a lamp's tint, which goes with brightness."""
    channels = np.ascontiguousarray(face.reshape(-1, 3).T)
    channels -= (channels @ weights / weights.sum())[:, None]
    (light, red, blue), (_, reds, _), (_, _, blues) = ((channels * weights) @ channels.T).tolist()
    return math.sqrt(max(reds + blues - (red**2 + blue**2) / (light + 1e-6), 0) / (light + 1e-6))


def _first_trust(seen: Array, drawn: Array) -> Array:
    """Before the light is known, a place is trusted as far as its brightness correlates with the template's."""

    def local(values: Array) -> Array:
        return cv2.blur(values, (9, 9))

    seen, drawn = seen - local(seen), drawn - local(drawn)
    noise = (2 * _LEAST_NOISE) ** 2
    correlation = local(seen * drawn) / np.sqrt((local(seen * seen) + noise) * (local(drawn * drawn) + noise))
    return np.asarray(np.square(np.square(np.maximum(cv2.erode(correlation, _SQUARES[5]), 0))))


def _unexcused(differences: Array, excuses: Array, damping: Array) -> Array:
    """What is left of each row when the best mix of the excuses is taken from it."""
    amounts = np.linalg.solve(excuses @ excuses.T + damping, excuses @ differences.T)
    return np.asarray(differences - amounts.T @ excuses)


def _terms(shade: Array) -> Array:
    """How the picture of a face changes with each thing that is fitted."""
    across, down = (cv2.Sobel(shade, -1, dx, 1 - dx, ksize=1, scale=0.5).ravel() for dx in (1, 0))
    terms = np.empty((_TERMS, shade.size), np.float32)
    terms[_OFFSET], terms[_GAIN], terms[_GAMMA] = _LIGHT, shade.ravel() * _LIGHT, shade.ravel() ** 2
    np.multiply(np.array([across, down])[:, None], _LIGHT, out=terms[_MOVE].reshape(2, 6, -1))
    terms[_BLUR] = [cv2.Sobel(shade, -1, dx, 2 - dx, ksize=3, scale=0.25).ravel() for dx in (2, 1, 0)]
    return terms


def _kernel(blur: Array) -> Array:
    """What takes a template's own blur to that covariance."""
    variances, axes = np.linalg.eigh(blur)
    variances = np.clip(variances - TEMPLATE_BLUR**2, _LEAST_VARIANCE, _MOST_BLUR**2)
    reach = math.ceil(_KERNEL_REACH * math.sqrt(variances[1]))
    (xx, xy), (_, yy) = ((axes / variances) @ axes.T).tolist()
    x = np.arange(-reach, reach + 1.0)
    kernel = np.exp(-(xx * x * x + (2 * xy * x + yy * x[:, None]) * x[:, None]) / 2)
    return np.asarray(kernel / kernel.sum(), np.float32)
