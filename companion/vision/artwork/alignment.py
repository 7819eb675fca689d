"""Lays a taught face exactly over a card in the frame, by following small patches, so that hidden ones do no harm."""

from typing import NamedTuple

import cv2
import numpy as np

from companion.frames import Frame
from companion.vision.artwork.features import relief
from companion.vision.geometry import Array, Corners, Size, could_be_card, homography, project, rectangle
from companion.vision.pictures import as_filmed, cut_out

_WIDTH = 80  # pixels; all the sizes below are in pixels of a card so wide
_LANDMARKS, _LANDMARK_GAP, _LANDMARK_MARGIN = 56, 7, 3  # how many patches are followed, how far apart and from the edge
_LANDMARK_QUALITY = 0.02  # of the sharpest corner's strength; a plain card has few sharp ones
_PATCH = (11, 11)  # about one letter of a title
_RELIEF_WINDOW, _GRAIN = 11, 0.7  # the same, and the blur that removes the sensor's noise
_RELIEF_STEP = 40  # grey levels for one unit of relief, so that three units fill a byte
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
_MOST_ERROR = 22  # mean grey levels between a patch and where it was followed to; unrelated ones give about 45
_LEAST_PATCHES = 7  # fewer agree on some transform by chance
_LEAST_FOR_PERSPECTIVE, _LEAST_SPREAD = 12, 0.2  # patches, and the share of the card that they must span
_SLACK = 1.1  # a patch farther than this from the fit is under a cover
_TRIALS = 150  # of RANSAC; enough when a third of the patches are right
_ROUNDS, _SETTLED = 4, 2.5  # another round is needed only while a corner still moves more than this


class Landmarks(NamedTuple):
    """What a face is aligned by."""

    relief: Array
    points: Array
    """The places in it that are worth following."""

    @classmethod
    def of(cls, face: Frame, proportion: float) -> "Landmarks":
        picture = _relief_picture(as_filmed(face, (_WIDTH, round(_WIDTH * proportion))))
        inside = np.zeros_like(picture)
        inside[_LANDMARK_MARGIN:-_LANDMARK_MARGIN, _LANDMARK_MARGIN:-_LANDMARK_MARGIN] = 1
        points = cv2.goodFeaturesToTrack(
            picture, _LANDMARKS, _LANDMARK_QUALITY, _LANDMARK_GAP, mask=inside, blockSize=5
        )
        return cls(picture, np.zeros((0, 2), np.float32) if points is None else points.reshape(-1, 2))


def align(frame: Frame, landmarks: Landmarks, corners: Corners) -> Corners | None:
    """The corners made exact, or None if too little of the face is near them."""
    face, points = landmarks
    size = face.shape[1], face.shape[0]
    if len(points) < _LEAST_PATCHES:
        return None
    whole = rectangle(size)
    for number in range(_ROUNDS):
        seen = _relief_picture(cut_out(frame, corners, size))
        moved, found, error = cv2.calcOpticalFlowPyrLK(
            face, seen, points, points.copy(), winSize=_PATCH, maxLevel=2 if number == 0 else 1, criteria=_STOP
        )
        followed = (found.ravel() > 0) & (error.ravel() < _MOST_ERROR)
        shift = _fit(points[followed], moved[followed], size)
        if shift is None:
            return None
        shifted = project(shift, whole)
        corners = project(homography(whole, corners), shifted)
        if not could_be_card(corners, size[1] / size[0]):
            return None
        if np.abs(shifted - whole).max() < _SETTLED:
            break
    return corners


def _fit(source: Array, target: Array, size: Size) -> Array | None:
    """Perspective is fitted only to patches spread widely enough to show it."""
    if len(source) < _LEAST_PATCHES:
        return None
    if len(source) > _LEAST_FOR_PERSPECTIVE:
        matrix, agree = cv2.findHomography(source, target, cv2.RHO, _SLACK, maxIters=_TRIALS)
        if matrix is not None and np.count_nonzero(agree) >= _LEAST_FOR_PERSPECTIVE:
            spread = cv2.contourArea(cv2.convexHull(source[agree.ravel() > 0]))
            if spread > _LEAST_SPREAD * size[0] * size[1]:
                return matrix
    matrix, agree = cv2.estimateAffine2D(source, target, ransacReprojThreshold=_SLACK, maxIters=_TRIALS)
    return None if matrix is None or np.count_nonzero(agree) < _LEAST_PATCHES else np.vstack([matrix, (0, 0, 1)])


def _relief_picture(patch: Frame) -> Array:
    heights, _ = relief(cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY), _GRAIN, _RELIEF_WINDOW)
    return cv2.addWeighted(heights, _RELIEF_STEP, heights, 0, 128, dtype=cv2.CV_8U)
