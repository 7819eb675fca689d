"""The four-sided shapes in a mask."""

from collections.abc import Iterator

import cv2
import numpy as np

from companion.vision import geometry
from companion.vision.geometry import Array, Corners

_WHOLE_PICTURE = 0.9  # share of the photo; a carpet has edges everywhere, which join into one such contour
_FILLS = (0.95, 1.03)  # a contour's area over its outline's; round corners take a little
_LEAST_ROUGH_FILL = 0.7  # the same over the rectangle's round it, of which a tilted camera takes more
_POINTS_FITTED = 120  # of a contour; more only take longer
_STRAIGHT_SHARE = 0.7  # of a side; the rest may be a notch, or a neighbour that touches it
_RAGGED, _BOWED = 1.5, 0.008  # how far from straight that much may lie: pixels, and more by this share of its length
_SIDE_MIDDLE = 0.38  # of a side's length, each way from its middle; it leaves out the round corners


def closed_outlines(mask: Array, narrowest: float) -> Iterator[Corners]:
    largest = _WHOLE_PICTURE * mask.size
    for contour in cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) > 3 * narrowest and narrowest**2 < (area := cv2.contourArea(contour)) < largest:
            corners = _four_sides(contour.reshape(-1, 2).astype(np.float32))
            if corners is not None and _FILLS[0] < area / max(geometry.area(corners), 1) < _FILLS[1]:
                yield corners


def _four_sides(points: Array) -> Corners | None:
    """Where lines fitted to a contour's four sides meet, clockwise."""
    rough = cv2.boxPoints(cv2.minAreaRect(points))
    if cv2.contourArea(points) < _LEAST_ROUGH_FILL * geometry.area(rough):
        return None
    points = points[:: len(points) // _POINTS_FITTED + 1]
    across, down = (geometry.project(geometry.homography(rough, geometry.rectangle((1, 1))), points)).T
    lines = []
    for along, out in ((across, -down), (down, across), (across, down), (down, -across)):
        side = points[(np.abs(along) < _SIDE_MIDDLE) & (out > np.abs(along))]
        if len(side) < 2:
            return None
        dx, dy, x, y = cv2.fitLine(side, cv2.DIST_HUBER, 0, 0.01, 0.01).ravel()
        aside = np.sort(np.abs((side - (x, y)) @ (dy, -dx)))[int(_STRAIGHT_SHARE * len(side))]
        if aside > _RAGGED + _BOWED * np.ptp(side @ (dx, dy)):
            return None
        lines.append((dy, -dx, dx * y - dy * x))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(meetings[:, 2]).min() < 1 / 2:  # the sine of a corner's angle
        return None
    corners: Corners = (meetings[:, :2] / meetings[:, 2:]).astype(np.float32)
    return corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1].copy()
