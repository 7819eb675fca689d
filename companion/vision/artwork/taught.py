"""What is learnt from a card's picture, and its cache: one file for each picture, so that none depends on another."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from companion.core.cards import Card
from companion.decks.rows import is_cut_out
from companion.errors import CompanionError
from companion.frames import Frame
from companion.sources.photos import load_photo
from companion.vision.artwork.alignment import Landmarks
from companion.vision.artwork.cropping import crop_card
from companion.vision.artwork.features import Features, find_features
from companion.vision.artwork.thumbnails import thumbnails_of
from companion.vision.cache import cached, state_of
from companion.vision.geometry import Array
from companion.vision.masks import inset, quantile, share
from companion.vision.pictures import resized, scaled

MOST_PROPORTION = 3  # long side to short; a longer picture is no card, and is shrunk so that it costs no more
_VERSION = 21  # raise it when anything that `crop_card` or `study` gives changes
_LONGEST_PHOTO = 1600  # pixels; a card that fills a sixth of such a photo is still sharp enough
_STUDIED_WIDTH = 256  # pixels; far more than any width at which keypoints are taken
_KEYPOINT_WIDTHS = np.geomspace(42, 90, 6)  # pixels; a whole octave, since frames are searched in halving sizes
_KEPT_WIDTH, _KEPT_QUALITY = 144, 95  # pixels, a little over the widest comparison; and JPEG's quality
_MOSTLY_BLANK = 0.31  # share of a face that is bare ground; a court card has 0.25, and three striped figures 0.38
FEW_KEYPOINTS = 320  # in a square of the card's width; the ten of clubs has 295, and a drawing with text more
_EDGE = 0.04  # card widths, inside the margin where the table may show
_GROUND_COLOUR = 0.2  # of the ground's brightness; shading moves it by up to so much
_SMOOTH, _BOLDEST = 0.1, 0.95  # a blank place has steps under this share of that quantile of the face's steps


@dataclass(frozen=True, eq=False)
class Artwork:
    """A card's face, always upright: a landscape card is given a quarter turn clockwise."""

    jpeg: Array
    """Kept compressed, since few of a large deck's faces are ever looked at closely."""
    proportion: float
    """Height to width."""
    landscape: bool
    features: Features
    """Measured from the centre, in card widths."""
    thumbnails: Array
    landmarks: Landmarks
    plain: bool
    """Whether it is a few marks on a blank ground, like most playing cards."""
    is_found: bool = True
    """Whether the card was found in its picture. If not, much of this face may be table."""

    def face(self) -> Frame:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR))


def study(crop: Frame, is_found: bool = True) -> Artwork:
    landscape = crop.shape[1] > crop.shape[0]
    if landscape:
        crop = cv2.rotate(crop, cv2.ROTATE_90_CLOCKWISE)
    proportion = min(crop.shape[0] / crop.shape[1], MOST_PROPORTION)
    face = scaled(crop, _STUDIED_WIDTH * proportion / crop.shape[0])
    height, width = face.shape[:2]
    found = find_features(face, _KEYPOINT_WIDTHS / _STUDIED_WIDTH)
    points = (found.points - (width / 2 - 0.5, height / 2 - 0.5, 0, 0, 0)) / (width, width, width, 1, 1)
    features = Features(points.astype(np.float32), found.descriptors)
    kept = scaled(face, _KEPT_WIDTH / _STUDIED_WIDTH)
    jpeg = cv2.imencode(".jpg", kept, [cv2.IMWRITE_JPEG_QUALITY, _KEPT_QUALITY])[1]
    plain = len(points) < FEW_KEYPOINTS * proportion and _blank_share(face) > _MOSTLY_BLANK
    landmarks = Landmarks.of(kept, proportion)
    return Artwork(jpeg, proportion, landscape, features, thumbnails_of(face), landmarks, plain, is_found)


def _blank_share(face: Frame) -> float:
    """How much of the face is smooth, and of the colour that runs round its edge."""
    small = resized(face, (72, 100))[4:-4, 4:-4]
    steps = cv2.morphologyEx(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    ground = np.median(small[~inset(small, _EDGE)], axis=0)
    of_ground = np.linalg.norm(small - ground, axis=2) < _GROUND_COLOUR * np.linalg.norm(ground)
    return share(of_ground & (steps <= _SMOOTH * quantile(steps, _BOLDEST)))


def learn(card: Card, image: Path, cache: Path | None) -> Artwork:
    """The artwork in a scan or photo of the card, from the cache folder if it is there."""
    return learnt_from(image, cache, lambda: card_in(card, image))


def learnt_from(image: Path, cache: Path | None, crop: Callable[[], tuple[Frame, bool]]) -> Artwork:
    return _unpacked(
        cached(cache, f"artwork {image.absolute()}", picture_state(image), lambda: _packed(study(*crop())))
    )


def picture_state(image: Path) -> str:
    return f"{_VERSION} {state_of(image)}"


def card_in(card: Card, image: Path) -> tuple[Frame, bool]:
    """The card's face, and whether it was found. If not, it is the whole picture, whose owner says that it is one."""
    try:
        photo = load_photo(image, longest=_LONGEST_PHOTO)
    except CompanionError as error:
        cause = f"The picture of {card.name} ({card.id}) cannot be used. {error.cause}"
        raise CompanionError(cause, error.remedy) from error
    crop = photo if is_cut_out(card, image) else crop_card(photo)
    return (photo, False) if crop is None else (crop, True)


def _packed(artwork: Artwork) -> bytes:
    shape = np.array([artwork.proportion, artwork.landscape, artwork.plain, artwork.is_found])
    features, landmarks = artwork.features, artwork.landmarks
    arrays = artwork.jpeg, shape, features.points, features.descriptors, artwork.thumbnails
    packed = io.BytesIO()
    for array in (*arrays, landmarks.relief, landmarks.points):
        np.save(packed, array)
    return packed.getvalue()


def _unpacked(packed: bytes) -> Artwork:
    stream = io.BytesIO(packed)
    jpeg, (proportion, landscape, *flags), points, descriptors, thumbnails, *landmarks = (
        np.load(stream) for _ in range(7)
    )
    features = Features(points, descriptors)
    return Artwork(
        jpeg, float(proportion), bool(landscape), features, thumbnails, Landmarks(*landmarks), *map(bool, flags)
    )
