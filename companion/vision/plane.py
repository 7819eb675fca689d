"""How a card would look at any place on the table, going by the cards that are known to lie there."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.decks import face
from companion.sightings import Point
from companion.tracking.plane import TablePlane
from companion.vision.face_pose import LEFT_TO_RIGHT, FacePose, outline

_FROM_FACE = np.array([[1, 0, -face.WIDTH / 2], [0, 1, -face.HEIGHT / 2], [0, 0, face.WIDTH]])
"""From millimetres on a face to card widths from its middle."""


def pose_at(place: Point, cards: Sequence[FacePose]) -> FacePose:
    """The pose of a card that lay on the table with its middle at `place`, at no angle in particular.

    Nearer cards count for more, since a lens bends the plane.
    """
    outlines = np.array([outline(pose) for pose in cards], np.float32)
    nearness = 1 / ((outlines - place) ** 2).sum(axis=2).mean(axis=1)
    # The sizes in the plane are those of table cards, and here all printed cards are taken to be alike.
    plane = TablePlane.around(place, outlines, "table cards", nearness / nearness.max())
    pose = np.linalg.inv(plane.homography) @ _FROM_FACE
    is_mirrored = sum(cv2.contourArea(corners, oriented=True) for corners in outlines) < 0
    return np.asarray(pose @ LEFT_TO_RIGHT if is_mirrored else pose)
