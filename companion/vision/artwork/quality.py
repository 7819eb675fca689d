"""Says whether a card's picture is good enough to recognise the card by."""

from pathlib import Path

import cv2
import numpy as np

from companion.core.cards import Card
from companion.frames import Frame
from companion.vision.artwork.search import ArtworkSearch
from companion.vision.artwork.taught import (
    FEW_KEYPOINTS,
    MOST_PROPORTION,
    Artwork,
    card_in,
    learnt_from,
    picture_state,
    study,
)
from companion.vision.cache import cached
from companion.vision.pictures import scaled

_LEAST_WIDTH = 64  # pixels; a narrower picture has lost the digits and suits that tell cards apart
_TRIAL_WIDTH, _TRIAL_TURN = 100, 20  # pixels and degrees: a card as a 720p camera sees it over 80 cm of table
_TRIAL_NOISE = 3  # grey levels, as from a webcam in a lit room
_NO_OUTLINE = 'shows no card\'s outline, so all of it is taken for the card. A picture to print goes under "drawing".'


def picture_warning(card: Card, image: Path, cache: Path) -> str | None:
    """`why_unrecognisable` for a deck's picture. The card is learnt on the way, so that the next game starts sooner."""

    def judge() -> bytes:
        crop, is_found = card_in(card, image)
        warning = why_unrecognisable(crop, learnt_from(image, cache, lambda: (crop, is_found)))
        return (warning or ("" if is_found else _NO_OUTLINE)).encode()

    return cached(cache, f"warning {image.absolute()}", picture_state(image), judge).decode() or None


def why_unrecognisable(crop: Frame, artwork: Artwork | None = None) -> str | None:
    """What is wrong with a cropped picture, in words that follow "The picture"; None if it will do."""
    height, width = crop.shape[:2]
    if min(width, height) < _LEAST_WIDTH:
        return (
            f"is too small to recognise: the card is only {width} × {height} pixels. "
            "Use a closer photo, in which it is at least 200 pixels wide."
        )
    if max(width, height) > MOST_PROPORTION * min(width, height):
        return "is too long and narrow to be a card. Use a photo of one whole card."
    artwork = artwork or study(crop)
    if len(artwork.features.points) > FEW_KEYPOINTS * artwork.proportion:
        return None  # So rich a face needs no trial.
    taught, _ = ArtworkSearch([artwork]).run(_on_a_table(crop))
    if not any(found.named for found in taught):
        return "is too plain to recognise. Check that it shows the card's face, sharply and in good light."
    return None


def _on_a_table(crop: Frame) -> Frame:
    """The card lying on a cloth that sets it off, which is the easiest that the reader will ever have it."""
    card = scaled(crop, _TRIAL_WIDTH / min(crop.shape[:2]))
    height, width = card.shape[:2]
    side = 2 * max(width, height)
    placing = cv2.getRotationMatrix2D((width / 2, height / 2), _TRIAL_TURN, 1)
    placing[:, 2] += (side - width) / 2, (side - height) / 2
    cloth = 30 if card.mean() > 100 else 220
    table = cv2.warpAffine(card, placing, (side, side), borderValue=(cloth,) * 3)
    noise = np.random.default_rng(0).normal(0, _TRIAL_NOISE, (side, side, 1))
    return np.asarray((table + noise).clip(0, 255), np.uint8)
