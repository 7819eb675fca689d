"""The scoreboard's pictures, made in memory: each card's face, and a pony for each seat."""

import hashlib
import io
from functools import cache, lru_cache
from random import Random

import cv2
import numpy as np
from PIL import Image

from companion.core.cards import Card
from companion.core.fields import Json
from companion.decks.face import PICTURE, WIDTH, Area
from companion.frames import Frame
from companion.printing.art import anatomy
from companion.printing.art.coats import coat_for
from companion.printing.art.horses import draw_horse
from companion.printing.faces import render_face
from companion.printing.pen import WHITE, Pen
from companion.printing.shapes import box
from companion.sources.photos import load_photo
from companion.vision.artwork.cropping import crop_card

PONIES = (
    ("chestnut", "#ff6f8b"),
    ("grey", "#5ab0ff"),
    ("palomino", "#6fdc7a"),
    ("pinto", "#c79bff"),
    ("appaloosa", "#ffa53a"),
    ("bay", "#4fe0d6"),
)
"""Each seat's coat and saddle cloth. The cloths are the seats' colours in parts.css."""

_CARD_DPI = 280
"""612 pixels across the picture, about the widest that a card stands on a 1080p screen."""
_INK_MM = 0.2
"""Trimmed off all round, where the frame blurs into the picture."""
_TAUGHT_PIXELS = 1600
_MEDALLION_PIXELS = 600
_BULGE = 0.4
"""With 0.2 the reader still suspects the card, and with 0.5 the horses look fat."""
_PONY_POSES = (anatomy.PRANCE, anatomy.CANTER, anatomy.JUMP, anatomy.GALLOP, anatomy.REAR)
"""Left to right: standing, three steps of a gallop, and rearing. parts.css shows one at a time."""
_POSE_AREA = Area(-106, -103, 216, 180)
"""What one pose covers, in the units in which horses are drawn."""
_PONY_DPI = 50


def name_of(card: Card) -> str:
    """Another deck's card of the same id gets another name, so that browsers may keep the pictures."""
    return hashlib.sha256(ascii(card).encode()).hexdigest()[:16]


def link_to(card: Card) -> Json:
    return {"url": f"cards/{name_of(card)}.jpg", "taught": bool(card.image)}


@lru_cache(maxsize=128)
def card_jpeg(card: Card) -> bytes:
    """A taught card is cut out of its photo, so that the table around it is not shown."""
    picture = None
    if card.image and card.image.is_file():
        crop = crop_card(load_photo(card.image, longest=_TAUGHT_PIXELS))
        picture = None if crop is None else _medallion(crop)
    return _encoded(picture or _window(card), "JPEG", quality=88)


def _medallion(crop: Frame) -> Image.Image:
    """The middle of a card as under a glass dome. A camera that sees the screen would read any flat piece of it."""
    height, width = crop.shape[:2]
    steps = np.linspace(-1, 1, _MEDALLION_PIXELS, dtype=np.float32)
    x, y = np.meshgrid(steps, steps)
    reach = (1 - _BULGE + _BULGE * (x * x + y * y)) * 0.46 * min(width, height)
    middle = max(0.42 * height, min(width, height) / 2)  # A card's picture is above its words.
    domed = cv2.remap(crop, width / 2 + x * reach, middle + y * reach, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return Image.fromarray(domed[:, :, ::-1])


def _window(card: Card) -> Image.Image:
    """Without the frame and the code, by which a camera that sees the screen would take it for the card itself."""
    face, (left, top, width, height) = render_face(card, dpi=_CARD_DPI), PICTURE
    edges = left + _INK_MM, top + _INK_MM, left + width - _INK_MM, top + height - _INK_MM
    left, top, right, bottom = (round(edge * face.width / WIDTH) for edge in edges)
    return face.crop((left, top, right, bottom))


def jpeg_of(frame: Frame) -> bytes:
    return _encoded(Image.fromarray(frame[:, :, ::-1]), "JPEG", quality=88)


@cache
def pony_png(seat: int) -> bytes:
    """A strip of poses with nothing behind them."""
    # The pen draws only on paper, so how far black paper shows through tells how clear each pixel is.
    on_white, on_black = (np.asarray(_pony_strip(seat, paper), np.int16) for paper in (WHITE, "#000000"))
    opacity = (255 - (on_white - on_black)[:, :, 1]).clip(0, 255)
    premultiplied = np.dstack([on_black, opacity]).astype(np.uint8)
    strip = Image.frombytes("RGBa", premultiplied.shape[1::-1], premultiplied.tobytes())
    return _encoded(strip.convert("RGBA"), "PNG", compress_level=1)


def _pony_strip(seat: int, paper: str) -> Image.Image:
    coat, cloth = PONIES[seat]
    pen = Pen(_POSE_AREA.width * len(_PONY_POSES), _POSE_AREA.height)
    pen.fill(box(Area(-1, -1, pen.width + 2, pen.height + 2)), paper)
    for place, pose in enumerate(_PONY_POSES):
        with pen.at(place * _POSE_AREA.width - _POSE_AREA.left, -_POSE_AREA.top):
            draw_horse(pen, pose, coat_for([coat], Random(seat)), Random(seat), cloth)
    return pen.picture(_PONY_DPI)


def _encoded(picture: Image.Image, kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
