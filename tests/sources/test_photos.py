import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from companion.errors import CompanionError
from companion.sources.photos import is_photo, load_photo, photo_from_bytes, photos_in, save_photo

RED, WHITE = (0, 0, 255), (255, 255, 255)


def speckled(width=40, height=600):
    return Image.fromarray(np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8))


def turned(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


@pytest.mark.parametrize("orientation", range(10))
def test_every_exif_orientation_comes_out_upright(tmp_path, orientation):
    path = tmp_path / "photo.png"
    speckled().save(path, exif=turned(orientation))
    with Image.open(path) as image:
        expected = np.asarray(ImageOps.exif_transpose(image))[:, :, ::-1]
    assert np.array_equal(load_photo(path), expected)


@pytest.mark.parametrize("suffix", [".jpg", ".webp", ".tif", ".png"])
@pytest.mark.parametrize(("longest", "shape"), [(None, (800, 400, 3)), (100, (100, 50, 3)), (900, (800, 400, 3))])
def test_a_sideways_photo_is_turned_once_and_only_ever_shrunk(tmp_path, suffix, longest, shape):
    image = Image.new("RGB", (800, 400), "white")
    image.paste("red", (0, 0, 200, 400))
    path = tmp_path / f"Zoë 馬 🐴{suffix}"
    image.save(path, exif=turned(6))
    frame = load_photo(path, longest)
    assert frame.shape == shape
    assert np.allclose(frame[5, 25], RED, atol=8)
    assert np.allclose(frame[-5, 25], WHITE, atol=8)


@pytest.mark.parametrize("longest", [None, 4])
@pytest.mark.parametrize(
    ("name", "image", "options", "colour"),
    [
        ("clear.png", Image.new("RGBA", (8, 8), (0, 0, 0, 0)), {}, WHITE),
        ("half.png", Image.new("LA", (8, 8), (0, 128)), {}, (127, 127, 127)),
        ("clear.gif", Image.new("P", (8, 8), 0), {"transparency": 0}, WHITE),
        ("keyed.png", Image.new("RGB", (8, 8)), {"transparency": (0, 0, 0)}, WHITE),
        ("palette.png", Image.new("RGB", (8, 8), "red").quantize(), {}, RED),
        ("deep.png", Image.new("I;16", (8, 8), 100 * 257), {}, (100, 100, 100)),
        ("ink.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0)), {}, RED),
        ("grey.jpg", Image.new("L", (8, 8), 90), {}, (90, 90, 90)),
        ("fax.bmp", Image.new("1", (8, 8), 1), {}, WHITE),
        ("misnamed.jpg", Image.new("RGB", (8, 8), "red"), {"format": "WEBP", "lossless": True}, RED),
        ("bad-notes.jpg", Image.new("RGB", (8, 8), "red"), {"exif": b"Exif\0\0nonsense"}, RED),
    ],
)
def test_every_kind_of_pixel_becomes_blue_green_red_on_white(tmp_path, name, image, options, colour, longest):
    image.save(tmp_path / name, **options)
    frame = load_photo(tmp_path / name, longest)
    assert frame.dtype == np.uint8
    assert np.allclose(frame, colour, atol=3)


def test_bytes_are_read_as_their_file_is(tmp_path):
    speckled().save(tmp_path / "photo.jpg", exif=turned(6))
    data = (tmp_path / "photo.jpg").read_bytes()
    assert np.array_equal(photo_from_bytes(data, "The photo", 100), load_photo(tmp_path / "photo.jpg", 100))
    with pytest.raises(CompanionError, match="The photo is cut off"):
        photo_from_bytes(data[:2000], "The photo")


def test_heic_is_read_with_the_extra(tmp_path):
    pytest.importorskip("pillow_heif").register_heif_opener()
    Image.new("RGB", (128, 64), "red").save(tmp_path / "phone.heic", exif=turned(6).tobytes())
    frame = load_photo(tmp_path / "phone.heic")
    assert frame.shape == (128, 64, 3)
    assert np.allclose(frame, RED, atol=8)


def test_heic_without_the_extra_names_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "phone.jpg").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    with pytest.raises(CompanionError, match=r"phone\.jpg.*'heic' extra.*install heic"):
        load_photo(tmp_path / "phone.jpg")


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    path = tmp_path / "huge.png"
    Image.new("L", (1, 1)).save(path)
    png = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    path.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(CompanionError, match="120 megapixels"):
        load_photo(path)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif", ".gif", ".bmp"])
def test_a_cut_off_photo_is_refused(tmp_path, suffix):
    path = tmp_path / f"cut{suffix}"
    speckled().save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(CompanionError, match=r"cut\..*damaged"):
        load_photo(path)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no file"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("id,name\n"), "not a photo"),
        (lambda path: path.write_text("%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n"), "not a photo"),
    ],
)
def test_what_is_no_photo_is_refused_with_name_cause_and_remedy(tmp_path, make, cause):
    make(tmp_path / "table.jpg")
    with pytest.raises(CompanionError, match=cause) as refusal:
        load_photo(tmp_path / "table.jpg")
    assert "table.jpg" in refusal.value.cause
    assert refusal.value.remedy


def test_a_folder_is_listed_in_natural_order_without_strays(tmp_path):
    for name in ["IMG_10.JPG", "img_2.heic", "1.png", "._1.png", "notes.txt", "H01.2.png", "H01.png"]:
        (tmp_path / name).touch()
    (tmp_path / "album.jpg").mkdir()
    assert [path.name for path in photos_in(tmp_path)] == ["1.png", "H01.png", "H01.2.png", "img_2.heic", "IMG_10.JPG"]
    assert not is_photo(tmp_path / "game.mp4")
    with pytest.raises(CompanionError, match="cannot be read"):
        photos_in(tmp_path / "missing")


def test_a_saved_photo_loads_again_and_leaves_nothing_else(tmp_path):
    frame = np.asarray(speckled())
    path = tmp_path / "new" / "Zoë.png"
    save_photo(frame, path)
    assert np.array_equal(load_photo(path), frame)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(("name", "cause"), [("card.txt", "no name for a photo"), ("file/card.jpg", "be written")])
def test_a_photo_that_cannot_be_saved_says_why(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(CompanionError, match=cause):
        save_photo(np.zeros((4, 4, 3), np.uint8), tmp_path / name)
