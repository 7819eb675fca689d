"""Photos as phones and scanners save them, to frames and back."""

import io
import os
import struct
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from companion import files, limits
from companion.errors import CompanionError
from companion.extras import MissingExtra
from companion.frames import Frame
from companion.sources.passwords import without_password

COPY_AGAIN = "Copy it from the camera or phone again."

_SUFFIXES = {f".{end}" for end in "jpg jpeg jpe jfif png webp bmp gif tif tiff ppm pgm avif heic heif hif".split()}  # noqa: SIM905
# Named, because Pillow would also take a video's header for a picture, and hand PostScript to another program.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "AVIF")
_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error)
_HEADER_BYTES = 512
READ_AT = 4200
"""Photos are read at no more than this many pixels a side, which keeps memory modest and every code sharp."""


def load_photo(path: Path, longest: int | None = None) -> Frame:
    """The photo upright and on white, shrunk if need be so that no side is over `longest` pixels."""
    return load_shrunk(path, longest)[0]


def load_shrunk(path: Path, longest: int | None) -> tuple[Frame, float]:
    """`load_photo`, with how many of the file's pixels go to one of the frame's."""
    return _read(path, str(path), file_header(path), longest)


def photo_from_bytes(data: bytes, name: str, longest: int | None = None) -> Frame:
    """`load_photo` for one that is not on the disk. `name` is what an error calls it."""
    return _read(io.BytesIO(data), name, data[:_HEADER_BYTES], longest)[0]


def save_photo(frame: Frame, path: Path) -> None:
    """Write the frame in the format that the name ends in. An older file stays whole until the new one is."""
    kind = Image.registered_extensions().get(path.suffix.lower())
    if kind not in _FORMATS:
        raise CompanionError(f"{path} is no name for a photo.", "End it in .jpg, .png or .webp.")
    image = Image.fromarray(frame if frame.ndim == 2 else frame[:, :, ::-1])
    encoded = io.BytesIO()
    image.save(encoded, kind, **({"quality": 92} if kind in ("JPEG", "WEBP") else {}))
    files.write_bytes(path, encoded.getvalue())


def is_photo(path: Path) -> bool:
    """Whether the name is a photo's. Only `load_photo` looks inside."""
    return path.suffix.lower() in _SUFFIXES


def photos_in(folder: Path) -> list[Path]:
    try:
        photos = [path for path in folder.iterdir() if is_photo(path) and path.name[0] != "." and path.is_file()]
    except OSError as error:
        raise CompanionError(
            f"The folder {folder} cannot be read: {error.strerror}.", "Check its name, and that you may open it."
        ) from error
    return in_natural_order(photos)


def in_natural_order(photos: Iterable[Path]) -> list[Path]:
    """As a person would put them: 2.jpg before 10.jpg."""
    from natsort import natsorted, ns

    return natsorted(sorted(photos), key=lambda path: path.stem, alg=ns.IGNORECASE)


def with_folders_listed(names: list[str]) -> list[str]:
    """Each folder that has photos gives way to them."""
    listed = [[str(photo) for photo in photos_in(Path(name))] if os.path.isdir(name) else [] for name in names]  # noqa: PTH112
    return [photo for name, photos in zip(names, listed, strict=True) for photo in photos or [name]]


def file_header(path: Path) -> bytes:
    """A file's first bytes, or the reason why it cannot be a photo or a video at all."""
    try:
        if path.is_dir():
            raise CompanionError(f"{path} is a folder.", "Name a file inside it.")
        if path.is_symlink() and not path.exists():
            raise CompanionError(f"{path} is a link to {path.readlink()}, which is missing.", "Put that back.")
        if not path.exists():
            raise CompanionError(f"There is no file {without_password(str(path))}.", "Check its name and folder.")
        if not path.is_file():  # It could be waited on for ever.
            raise CompanionError(
                f"{path} is a device or a pipe, not a file.", "Name a file, or a camera that 'companion doctor' lists."
            )
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES)
    except OSError as error:
        raise CompanionError(
            f"{path} cannot be read: {error.strerror}.", "Check its name, and that you may open it."
        ) from error
    if not header:
        raise CompanionError(f"{path} is empty.", COPY_AGAIN)
    return header


def _read(file: Path | io.BytesIO, name: str, header: bytes, longest: int | None) -> tuple[Frame, float]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd EXIF data, and of sizes that we allow
            with Image.open(file, formats=_formats_for(name, header)) as image:
                if image.width * image.height > limits.PHOTO_PIXELS:
                    raise _too_large(name)
                side = max(image.size)
                frame = _decode(image, longest)
                return frame, side / max(frame.shape[:2])
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except UnidentifiedImageError:
        raise CompanionError(
            f"{name} is not a photo, or its beginning is damaged.", "Use a JPEG, PNG, WebP or HEIC picture."
        ) from None
    except _DAMAGE as error:
        raise CompanionError(f"{name} is cut off or damaged.", COPY_AGAIN) from error


def _too_large(name: str) -> CompanionError:
    return CompanionError(f"{name} has more than {limits.PHOTO_PIXELS // 10**6} megapixels.", "Save a smaller copy.")


def _formats_for(name: str, header: bytes) -> list[str]:
    if header[4:8] != b"ftyp" or header[8:12] not in _HEIC_BRANDS or b"avif" in header[:40]:
        Image.preinit()
        if not header.startswith((b"\xff\xd8", b"\x89PNG")):
            Image.init()  # slow, so the two usual formats go without
        return [name for name in _FORMATS if name in Image.OPEN]
    try:
        import pillow_heif
    except ImportError:
        raise MissingExtra(
            f"{name} is a HEIC photo, which needs the 'heic' extra, or to be saved as JPEG.", "heic"
        ) from None
    pillow_heif.register_heif_opener()
    return ["HEIF"]


def _decode(image: Image.Image, longest: int | None) -> Frame:
    size = _fitted(image.size, longest) if longest and max(image.size) > longest else None
    if size:
        image.draft(None, size)  # a JPEG can be decoded straight to a half, a quarter or an eighth
    image.load()
    plain = image if image.mode in ("RGB", "L") and not image.has_transparency_data else _on_white(image)
    if size:  # A TIFF turns itself as it loads, so the size is worked out again.
        plain = plain.resize(_fitted(image.size, max(size)), Image.Resampling.HAMMING, reducing_gap=2)
    plain.info = {key: value for key, value in image.info.items() if key != "transparency"}
    with suppress(*_DAMAGE, TypeError):  # Spoilt EXIF notes are no reason to refuse the picture.
        ImageOps.exif_transpose(plain, in_place=True)
    pixels = bytearray(_on_white(plain).tobytes("raw", "BGR"))
    return np.frombuffer(pixels, np.uint8).reshape(plain.height, plain.width, 3)


def _fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    scale = longest / max(size)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    see_through = image if image.mode == "RGBA" else image.convert("RGBA")
    white = Image.new("RGB", image.size, "white")
    white.paste(see_through, mask=see_through)
    return white
