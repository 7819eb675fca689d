"""A user's own picture, such as a child's drawing, in a face's window."""

import struct
import warnings
from pathlib import Path

from PIL import Image, ImageOps

from companion import limits
from companion.errors import CompanionError

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
_SIZE = (660, 660)  # pixels; the window's width at 300 dpi
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, struct.error, Image.DecompressionBombError)


def load_drawing(path: Path) -> Image.Image:
    """Upright and on white."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as file:
            if file.width * file.height > limits.PHOTO_PIXELS:
                raise ValueError
            file.draft(None, _SIZE)
            drawing = ImageOps.exif_transpose(file)
            if drawing.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                drawing = drawing.convert("I").point(lambda level: level / 256)
            drawing = drawing.convert("RGBA")
    except _DAMAGE:
        raise CompanionError(
            f"{path} is damaged, too large, or not a picture that can be printed.", "Save it again as JPEG or PNG."
        ) from None
    drawing.thumbnail(_SIZE)
    return Image.alpha_composite(Image.new("RGBA", drawing.size, "white"), drawing).convert("RGB")
