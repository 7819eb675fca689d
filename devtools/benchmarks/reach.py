"""How far the reader reaches, how often it is wrong and what it costs, beside the stock decoders.

Every picture but those of `real_pictures` is simulated. Run as `python -m devtools.benchmarks.reach [--quick]`.
"""

import math
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import cv2
import zxingcpp

from companion.core.cards import Card
from companion.decks import face
from companion.decks.codes import MODULES, code_of
from companion.frames import Frame
from companion.vision.reader import DeckReader
from devtools.benchmarks import real_pictures
from devtools.benchmarks.reach_plot import draw_reach
from devtools.simulation.reach_scenes import SETTINGS, Photo, Setting, known_cards, photos, stranger_photos

Decoder = Callable[[Frame], list[str]]

OURS = "Companion"
_ROOT = Path(__file__).parents[2]
_PLOT = _ROOT / "docs" / "images" / "reach.png"
_FIRST_SEED = 80_000
"""Lower seeds were used for tuning."""
_STRANGER_SETTINGS = (
    (Setting((640, 480), 900, (0, 15)), 0.4),
    (Setting((640, 480), 900, (0, 15), blurs=(1.2, 2.0)), 0.15),
    (Setting((640, 480), 600, (0, 30)), 0.25),
    (Setting((1280, 720), 1000, (0, 30)), 0.15),
    (Setting((1920, 1080), 800, (50, 50)), 0.05),
)
"""Each with its share of the strangers, which is largest where a mistake is likeliest."""
_SHARPENING, _SHARPENING_RADIUS = 2.0, 1.5
"""The strength of the peer's unsharp mask, and its radius in pixels."""
_CARDS_A_PHOTO, _LABELS_A_PHOTO = 14, 2
_PLOT_TABLE_WIDTHS = (1700, 1450, 1250, 1100, 950, 800, 650, 520, 430, 360, 300, 250)


def main(quick: bool = False) -> None:
    """A `quick` run takes a tenth of the pictures and leaves the plot as it is."""
    cv2.setNumThreads(1)
    reader = DeckReader(known_cards())
    reader.prepare()
    decoders = {OURS: _texts_by(reader), **_stock_decoders()}
    _report_reach_and_cost(decoders, _seeds(4 if quick else 40))
    _report_wrong_names(reader, 1_000 if quick else 10_000)
    _report_deck_size(_seeds(3 if quick else 10))
    if not quick:
        draw_reach(_reach_by_size(decoders, _seeds(6)), _PLOT)


def _seeds(count: int) -> range:
    return range(_FIRST_SEED, _FIRST_SEED + count)


def _texts_by(reader: DeckReader) -> Decoder:
    return lambda picture: [code_of(seen.card, seen.copy or 1) for seen in reader.read(picture).sightings if seen.card]


def _stock_decoders() -> dict[str, Decoder]:
    """Each with its default settings, and zxing-cpp also as someone would use it who had tried for an hour."""
    detector = cv2.QRCodeDetectorAruco()
    decoders: dict[str, Decoder] = {
        "zxing-cpp, sharpened": _zxing_at_its_best,
        "zxing-cpp": lambda picture: [code.text for code in zxingcpp.read_barcodes(picture)],
        "OpenCV": lambda picture: list(detector.detectAndDecodeMulti(picture)[1]),
    }
    try:
        from pyzbar import pyzbar
    except (ImportError, OSError):
        print("pyzbar is left out, as libzbar does not load.\n")
        return decoders
    return decoders | {
        "pyzbar": lambda picture: [
            code.data.decode(errors="replace") for code in pyzbar.decode(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
        ]
    }


def _zxing_at_its_best(picture: Frame) -> list[str]:
    """Grey and QR only, on the picture as it is, and again sharpened and enlarged two and three times."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    sharp = cv2.addWeighted(grey, 1 + _SHARPENING, cv2.GaussianBlur(grey, (0, 0), _SHARPENING_RADIUS), -_SHARPENING, 0)
    tries = [grey, *(cv2.resize(sharp, None, fx=times, fy=times, interpolation=cv2.INTER_CUBIC) for times in (2, 3))]
    only_qr = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    return [code.text for each in tries for code in zxingcpp.read_barcodes(each, only_qr)]


def _timed(decoder: Decoder, photo: Photo) -> tuple[set[str], float]:
    start = time.process_time()
    texts = decoder(photo.picture)
    return set(texts), time.process_time() - start


def _report_reach_and_cost(decoders: dict[str, Decoder], seeds: range) -> None:
    reach, cost = [], []
    for setting in SETTINGS:
        cards = wrong = 0
        read: Counter[str] = Counter()
        seconds: dict[bool, Counter[str]] = defaultdict(Counter)
        for photo in photos(setting, seeds, _CARDS_A_PHOTO, _LABELS_A_PHOTO):
            truth = {code_of(card) for card, _ in photo.cards}
            cards += len(truth)
            for name, decoder in decoders.items():
                texts, spent = _timed(decoder, photo)
                read[name] += len(texts & truth)
                seconds[photo.camera.cloth == "patterned"][name] += spent
                wrong += len(texts - truth) if name == OURS else 0
        total = seconds[False] + seconds[True]
        reach.append([setting, cards, *(f"{read[name] / cards:.1%}" for name in decoders), wrong])
        ratios = (
            f"{of[OURS] / of['pyzbar']:.2f}" if of["pyzbar"] else "–" for of in (total, seconds[False], seconds[True])
        )
        cost.append([setting, *(f"{total[name] / len(seeds) * 1000:.0f}" for name in decoders), *ratios])
    _print_table("Cards read", ["Picture, table, tilt", "Cards", *decoders, "Misnamed"], reach)
    header = ["Picture, table, tilt", *decoders, "Ratio to pyzbar", "On plain tables", "On a checked cloth"]
    _print_table("CPU milliseconds for a cold photo of 14 cards and two spoilt labels", header, cost)


def _report_wrong_names(reader: DeckReader, strangers: int) -> None:
    rows = []
    for setting, share in _STRANGER_SETTINGS:
        shown = named = decoded = unread = 0
        for picture, count in stranger_photos(setting, _seeds(strangers)):
            reading = reader.read(picture)
            shown += count
            decoded += len(reading.other_codes)
            named += sum(seen.card is not None and seen.by == "qr" for seen in reading.sightings)
            unread += sum(seen.card is None for seen in reading.sightings)
            if shown >= share * strangers:
                break
        rows.append([f"{setting}, blur {setting.blurs[0]} to {setting.blurs[1]} px", shown, named, decoded, unread])
    rows.append(["All", *(sum(column) for column in list(zip(*rows, strict=True))[1:])])
    _print_table(
        "Foreign codes in our own frame", ["Picture", "Codes", "Misnamed by code", "Decoded", "Shown as unread"], rows
    )

    paths = [*real_pictures.PHOTOS.glob("*/photos/*.jpg"), *real_pictures.PHOTOS.glob("other-codes/*.png")]
    if paths:
        counts: Counter[str] = Counter()
        for path in paths:
            picture = cv2.imread(str(path))
            reading = reader.read(picture)
            stock = {code.text for code in zxingcpp.read_barcodes(picture)}
            counts["Misnamed"] += sum(seen.card is not None for seen in reading.sightings)
            counts["Shown as unread"] += sum(seen.card is None for seen in reading.sightings)
            counts["Codes zxing-cpp reads"] += len(stock)
            counts["Of those, listed"] += len(stock & set(reading.other_codes))
        _print_table("Real photos without a card of ours", ["Photos", *counts], [[len(paths), *counts.values()]])


def _report_deck_size(seeds: range) -> None:
    usual = known_cards()
    decks = usual, (*usual, *(Card(f"extra-{number}", "Extra") for number in range(9 * len(usual))))
    pictures = list(photos(SETTINGS[0], seeds))
    decoders, building, reading = [], [], [0.0, 0.0]
    for deck in decks:
        start = time.process_time()
        decoders.append(_texts_by(DeckReader(deck)))
        building.append(time.process_time() - start)
    for turn, photo in enumerate(pictures * 2):
        # Whichever goes second finds the picture in the processor's cache, so they take turns.
        for index in (0, 1) if turn < len(pictures) else (1, 0):
            reading[index] += _timed(decoders[index], photo)[1] / (2 * len(pictures))
    rows = [
        [len(deck), f"{built * 1000:.0f}", f"{read * 1000:.0f}", f"{read / reading[0]:.2f}"]
        for deck, built, read in zip(decks, building, reading, strict=True)
    ]
    _print_table("Deck size", ["Cards known", "ms to prepare, once", "ms a 720p photo", "Ratio"], rows)


def _reach_by_size(decoders: dict[str, Decoder], seeds: range) -> dict[str, list[tuple[float, float]]]:
    """For each decoder, the share of cards read against the pixels a module."""
    curves = defaultdict(list)
    for table_width in _PLOT_TABLE_WIDTHS:
        pictures = list(photos(Setting((800, 600), table_width, (0, 15)), seeds))
        widths = [math.dist(*corners[:2]) for photo in pictures for _, corners in photo.cards]
        pixels = sum(widths) / len(widths) / face.WIDTH * face.CODE.width / MODULES
        for name, decoder in decoders.items():
            read = sum(len({code_of(card) for card, _ in each.cards} & set(decoder(each.picture))) for each in pictures)
            curves[name].append((pixels, read / len(widths)))
    return curves


def _print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"### {title}\n")
    for row in header, ["---"] * len(header), *rows:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


if __name__ == "__main__":
    main(quick="--quick" in sys.argv)
