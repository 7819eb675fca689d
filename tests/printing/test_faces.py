from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from companion.core.cards import TABLE_CARDS, Assist, Card, Deck, Event, EventType, Horse, Modifier, SymbolCard
from companion.decks import codes, face
from companion.decks.loading import load_deck
from companion.printing import lettering
from companion.printing.art.coats import COATS
from companion.printing.faces import render_face
from companion.printing.sheets import write_pdf
from devtools.simulation.eyes import DEUTERANOPIA, GREY

LONG = "Åsa-Zoë von Überlänge " * 5
HORSE = Horse("h", "Comet", EventType.HUNTER, (11, 22, -33, 444), 57, ("grey", "mare"))
SUGAR, HEARTS = Assist("a", "Sugar", EventType.DRESSAGE, 2), SymbolCard("s", "Dove", "heart", 2)
EVENT = Event("e", "Gala", EventType.JUMPER)
AWKWARD = [
    Horse("long", LONG, EventType.JUMPER, (-999, 999, 0, 12), -999, tuple(f"tag {n}" for n in range(40))),
    Horse("unbroken", "W" * 120, EventType.DRESSAGE, (1, 2, 3, 4), 0, image=Path("missing.jpg")),
    Assist("assist", "🐴\x00", EventType.EQUITATION, -999),
    Event("crowded", LONG, None, 999, tuple(Modifier(f"Horse {n}", n - 30) for n in range(60))),
    Event("plain", "Plain", EventType.HUNTER),
    SymbolCard("none", "None", "", 0),
    SymbolCard("six", LONG, "shooting star", 6, "word " * 200),
    SymbolCard("many", "Many", "heart", 999),
    Card("other", "Other"),
    *TABLE_CARDS[5:7],
    *TABLE_CARDS[-2:],
]


def region(area, grow=0.0):
    """At ten pixels a millimetre."""
    left, top, width, height = area
    return tuple(
        slice(round(10 * (at - grow)), round(10 * (at + by + grow))) for at, by in ((top, height), (left, width))
    )


@pytest.mark.parametrize("edition", face.EDITIONS)
def test_the_built_in_faces_are_those_that_families_have_already_printed(edition):
    """The reader names a half-covered card from its face, so a face may no more change than a code.

    Each edition's picture holds its faces as they were released, at 3 mm a pixel. Never draw one again.
    """
    symbols = load_deck("symbols")
    faces = [(card, 1) for card in (*load_deck("horse-show"), *symbols, *TABLE_CARDS)] + [(symbols.get("S01"), 2)]
    with Image.open(Path(__file__).with_name(f"edition-{edition}.png")) as picture:
        released = np.asarray(picture).astype(int).reshape(8, 30, 14, 21, 3).swapaxes(1, 2).reshape(-1, 30, 21, 3)
    changed = [
        card.id
        for (card, copy), then in zip(faces, released, strict=True)
        if np.abs(np.asarray(render_face(card, copy, dpi=127, edition=edition).reduce(15)) - then).max() > 8
    ]
    assert changed == []


@pytest.mark.parametrize("card", AWKWARD, ids=lambda card: card.id)
def test_nothing_spoils_the_frame_or_the_code(card):
    pixels = np.asarray(render_face(card, copy=20, dpi=254)).astype(int)
    assert pixels.shape == (880, 630, 3)
    expected = np.full_like(pixels, 255)
    expected[region(face.FRAME)] = face.INK
    expected[region(face.PANEL)] = 255
    expected[region(face.CODE)] = (
        255 * ~np.kron(codes.pattern(codes.code_of(card, 20)), np.ones((16, 16), bool))[..., None]
    )
    for window in (face.PICTURE, face.COLUMN):
        expected[region(window)] = pixels[region(window)]
    assert np.abs(pixels - expected).max() < 10


@pytest.mark.parametrize(
    ("card", "words"),
    [
        (HORSE, ["Comet", "TB", "57", "grey", "mare", "JUMPER 11", "HUNTER 22", "DRESSAGE −33", "EQUITATION 444"]),
        (Assist("a", "Sugar", EventType.DRESSAGE, 2), ["Sugar", "+2", "DRESSAGE"]),
        (
            Event("e", "Gala", None, 3, (Modifier("Star", 2), Modifier("grey", -1), Modifier("Jumper", 1))),
            [
                "Dealer’s choice",
                "+2 St for Star",
                "−1 for any grey",
                "+1 for main event jumper",
                "+3 for the home club",
            ],
        ),
        (SymbolCard("s", "<b>[/", "leaf", 9, "Be kind."), ["<b>[/", "9 leaves", "Be kind."]),
    ],
)
def test_a_card_shows_all_that_scoring_needs(tmp_path, card, words):
    write_pdf(Deck("one", "horse-show", (card,)), tmp_path / "one.pdf")
    with pypdfium2.PdfDocument(tmp_path / "one.pdf") as document:
        printed = "".join(document[0].get_textpage().get_text_range().split())
    assert [word for word in words if word.replace(" ", "") not in printed] == []


@pytest.mark.parametrize("kind", EventType)
def test_the_dot_marks_the_main_event(kind):
    beside = np.asarray(render_face(replace(HORSE, main_event=kind), dpi=254))[region((16.5, 10.7, 3, 32.2))]
    rows_with_black = set(np.nonzero(beside.max(axis=2) < 10)[0] // 80)
    assert rows_with_black == {list(EventType).index(kind)}


@pytest.mark.parametrize(
    ("card", "others"),
    [
        (HORSE, [replace(HORSE, values=(*HORSE.values[:n], 5, *HORSE.values[n + 1 :])) for n in range(4)]),
        (SUGAR, [replace(SUGAR, points=3), replace(SUGAR, type=EventType.HUNTER)]),
        (HEARTS, [replace(HEARTS, count=3), replace(HEARTS, symbol="moon")]),
    ],
)
def test_what_a_player_chooses_by_shows_in_a_fan(card, others):
    def edge(card):
        return np.asarray(render_face(card, dpi=254).convert("L"))[region((0, 11, 13, 32))].astype(int)

    assert min((abs(edge(other) - edge(card)) > 60).sum() for other in others) > 300  # 3 mm² of ink


@pytest.mark.parametrize("eyes", [GREY, DEUTERANOPIA])
def test_the_types_and_the_signs_stay_apart_in_grey_and_with_deuteranopia(eyes):
    def colours(card, *points):
        pixels = np.asarray(render_face(card, dpi=254))
        return [(((pixels[y, x] / 255) ** 2.2 @ np.array(eyes).T).clip(0) ** (1 / 2.2)) * 255 for x, y in points]

    types = colours(HORSE, *((158, 112 + 81 * row) for row in range(4)))
    signs = colours(replace(EVENT, modifiers=(Modifier("bay", 1), Modifier("dun", -1))), (253, 192), (253, 288))
    assert min(abs(one - other).max() for group in (types, signs) for one, other in combinations(group, 2)) > 28


def test_an_event_repeats_the_picture_of_each_word_that_it_favours():
    words = [*COATS, "mare", "gelding", "stallion", "pony", "Comet"]

    def picture(card, area):
        cropped = Image.fromarray(np.asarray(render_face(card, dpi=254).convert("L"))[region(area)])
        return np.asarray(cropped.resize((20, 20), Image.Resampling.BOX), float)

    on_horses = [picture(replace(HORSE, tags=(word,)), (47.8, 59, 9, 9)) for word in words]
    on_events = [picture(replace(EVENT, modifiers=(Modifier(word, 1),)), (30.35, 23.65, 7.7, 7.7)) for word in words]
    assert [np.argmin([abs(shown - own).sum() for own in on_horses]) for shown in on_events] == [*range(len(words))]


def test_tags_choose_the_coat():
    def flank(*tags):
        return np.median(np.asarray(render_face(replace(HORSE, tags=tags), dpi=254))[250:275, 405:430], axis=(0, 1))

    assert flank("Black", "mare").max() < 110
    assert flank("dapple gray").min() > 160
    red, _, blue = flank("gelding", "chestnut")
    assert red > blue + 100


def test_a_face_is_the_same_every_time_and_from_any_thread():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda card: render_face(card, dpi=60).tobytes(), [HORSE] * 8))) == 1


@pytest.mark.parametrize("text", ["Opal", LONG.strip(), "W" * 120, "a " * 499 + "z"])
def test_text_is_fitted_whole(text):
    lines, size = lettering.fit(text, lettering.Font.HEAVY, 5, 40, 6)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(lettering.width_of(line, lettering.Font.HEAVY, size) for line in lines) <= 40
    assert len(lines) * size <= 6
