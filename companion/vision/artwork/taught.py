"""What is learnt from a card's picture, and its cache: one file for each picture, so that none depends on another."""

import contextlib
import hashlib
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from companion.errors import CompanionError
from companion.rules.cards import Card
from companion.vision.artwork.cropping import crop_card
from companion.vision.artwork.features import Features, find_features
from companion.vision.artwork.quads import Array, scaled
from companion.vision.artwork.thumbnails import thumbnail
from companion.vision.frames import Frame
from companion.vision.photos import load_photo

_VERSION = 2  # raise it when anything that `study` gives changes
_FACE_WIDTH = 256
_FEATURE_WIDTHS = np.geomspace(42, 90, 6)  # a whole octave, since frames are searched in halving sizes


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
    thumbnail: Array

    def face(self) -> Frame:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR))


def study(crop: Frame) -> Artwork:
    landscape = crop.shape[1] > crop.shape[0]
    if landscape:
        crop = cv2.rotate(crop, cv2.ROTATE_90_CLOCKWISE)
    face = scaled(crop, min(_FACE_WIDTH / crop.shape[1], 3 * _FACE_WIDTH / crop.shape[0]))
    height, width = face.shape[:2]
    found = find_features(face, _FEATURE_WIDTHS / _FACE_WIDTH)
    points = (found.points - (width / 2 - 0.5, height / 2 - 0.5, 0, 0, 0)) / (width, width, width, 1, 1)
    jpeg = cv2.imencode(".jpg", face, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]
    features = Features(points.astype(np.float32), found.descriptors)
    return Artwork(jpeg, float(np.clip(crop.shape[0] / crop.shape[1], 1, 3)), landscape, features, thumbnail(face))


def learn(card: Card, image: Path, cache: Path | None) -> Artwork:
    entry = _entry(image, cache) if cache else None
    if entry and (known := _recall(entry)):
        return known
    try:
        photo = load_photo(image, longest=1600)
    except CompanionError as error:
        raise CompanionError(
            f"The picture of {card.name} ({card.id}) is unusable. {error.cause}", error.remedy
        ) from error
    crop = crop_card(photo)
    artwork = study(photo if crop is None else crop)
    if entry:
        _keep(entry, artwork)
    return artwork


def _entry(image: Path, cache: Path) -> Path | None:
    try:
        status = image.stat()
    except (OSError, ValueError):
        return None
    key = ascii((_VERSION, str(image.absolute()), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return cache / f"artwork-{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"


def _recall(entry: Path) -> Artwork | None:
    """The archive's checksums catch a damaged entry."""
    try:
        with entry.open("rb") as file, np.lib.npyio.NpzFile(file) as kept:
            features = Features(kept["points"], kept["descriptors"])
            proportion, landscape = kept["shape"]
            return Artwork(kept["jpeg"], float(proportion), bool(landscape), features, kept["thumbnail"])
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        return None


def _keep(entry: Path, artwork: Artwork) -> None:
    """Written aside and then renamed, so that another process never reads half an entry."""
    with contextlib.suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent) as folder:
            draft = Path(folder, entry.name)
            np.savez(
                draft,
                jpeg=artwork.jpeg,
                shape=np.array([artwork.proportion, artwork.landscape]),
                points=artwork.features.points,
                descriptors=artwork.features.descriptors,
                thumbnail=artwork.thumbnail,
            )
            draft.replace(entry)
