import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
import segno

from companion.core.cards import Assist, Card, EventType
from companion.errors import CompanionError
from companion.vision.artwork.quality import why_unrecognisable
from companion.vision.artwork.reader import ArtworkReader
from devtools.simulation.bought import bought_face, pattern_face, pip_face, shiny, with_serial, with_symbols
from devtools.simulation.photos import Camera
from devtools.simulation.things import Hand, Laid

CAMERA = Camera((640, 400), table_width=366, tilt=10)  # cards are 110 px wide
HALF = bought_face(20)[:264]
FACES = {
    **{f"horse-{seed}": bought_face(seed) for seed in range(5)},
    "plain": bought_face(5, flat=True),
    "saddle-1": bought_face(6, "Saddle", numbers=(1, 2, 2, 2)),
    "saddle-4": bought_face(6, "Saddle", numbers=(4, 2, 2, 2)),
    "landscape": cv2.resize(bought_face(7), (528, 378)),
    "serial": with_serial(bought_face(8), 0),
    "two-headed": np.vstack([HALF, HALF[::-1, ::-1]]),
}


def teach(folder, faces):
    for name, face in faces.items():
        cv2.imwrite(str(folder / f"{name}.png"), face)
    return [Card(name, name.title(), image=folder / f"{name}.png") for name in faces]


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return ArtworkReader(teach(tmp_path_factory.mktemp("taught"), FACES))


def row(*faces):
    faces = [FACES[face] if isinstance(face, str) else face for face in faces]
    return [Laid(face, 110 * place - 110, 0, 25 + 110 * place) for place, face in enumerate(faces)]


def names(reading):
    return sorted(each.card.id if each.card else "?" for each in reading.sightings)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"mirrored": True},
        {"cloth": "patterned", "glare": 0.7, "glare_at": (0, 0)},
        {"tilt": 40},
        {"table_width": 530, "brightness": 0.5},
    ],
    ids=str,
)
def test_cards_are_named_with_their_own_corners(reader, change):
    camera, laid = replace(CAMERA, **change), row("horse-0", "horse-1", "plain")
    seen = {each.card.id: each for each in reader.read(camera.photograph(laid)).sightings}
    assert len(seen) == 3
    for name, card in zip(("horse-0", "horse-1", "plain"), laid, strict=True):
        assert seen[name].by == "art"
        assert np.allclose(seen[name].corners, [camera.project(*corner) for corner in card.corners], atol=4)


def test_a_landscape_card_starts_at_its_own_top_left_corner(reader):
    card = Laid(FACES["landscape"], 0, 0, 20, size=(88, 63))
    frame = CAMERA.photograph([card])
    (seen,) = reader.read(frame).sightings
    for each in (seen, reader.recheck(frame, seen)):
        assert np.allclose(each.corners, [CAMERA.project(*corner) for corner in card.corners], atol=4)


def test_twins_count_separately_and_a_two_headed_card_once(reader):
    frame = CAMERA.photograph(row("horse-2", "two-headed", "horse-2"))
    assert names(reader.read(frame)) == ["horse-2", "horse-2", "two-headed"]


def test_half_hidden_cards_in_a_fan_are_named(reader):
    fan = [Laid(FACES[f"horse-{seed}"], 34 * place - 50, 0, 9 * place) for place, seed in enumerate((0, 3, 3, 4))]
    assert names(reader.read(CAMERA.photograph(fan))) == ["horse-0", "horse-3", "horse-3", "horse-4"]


@pytest.mark.parametrize(
    "face", [bought_face(99), cv2.resize(bought_face(98)[90:370, 28:-28], (378, 528))], ids=["same frame", "no frame"]
)
def test_an_untaught_card_is_unknown(reader, face):
    (seen,) = reader.read(replace(CAMERA, cloth="dark").photograph(row(face))).sightings
    assert (seen.card, seen.candidates) == (None, ())


def test_one_digit_tells_two_cards_apart(reader):
    left, right = sorted(reader.read(CAMERA.photograph(row("saddle-4", "saddle-1"))).sightings, key=lambda s: s.center)
    assert (left.card.id, right.card.id) == ("saddle-4", "saddle-1")


def test_both_are_offered_when_that_digit_is_hidden(reader):
    scrap = Laid(np.full((9, 9, 3), (60, 160, 60), np.uint8), -28, 38, size=(36, 36))
    (seen,) = reader.read(CAMERA.photograph([Laid(FACES["saddle-1"], 0, 0), scrap])).sightings
    assert seen.card is None
    assert {card.id for card in seen.candidates} == {"saddle-1", "saddle-4"}


def test_a_horse_show_card_with_another_number_is_doubted(tmp_path):
    (card,) = teach(tmp_path, {"saddle": FACES["saddle-1"]})
    reader = ArtworkReader([Assist(card.id, card.name, EventType.JUMPER, 1, image=card.image)])
    assert names(reader.read(CAMERA.photograph(row("saddle-1", "saddle-4")))) == ["?", "saddle"]


@pytest.mark.parametrize("camera", [CAMERA, replace(CAMERA, table_width=420, noise=5, brightness=0.7, jpeg=60)])
def test_a_taught_picture_under_another_name_is_doubted(reader, camera):
    (seen,) = reader.read(camera.photograph(row(bought_face(0, "Thunderbolt", numbers=(1, 1, 1, 1))))).sightings
    assert seen.card is None
    assert seen.candidates[0].id == "horse-0"


def test_another_copy_with_its_own_serial_code_is_named(reader):
    copies = [with_serial(bought_face(8), seed) for seed in (1, 2)]
    assert names(reader.read(replace(CAMERA, table_width=330).photograph(row(*copies)))) == ["serial", "serial"]


@pytest.mark.parametrize("left", [60, 150], ids=["aside", "in the middle"])
@pytest.mark.parametrize(("count", "suit"), [(2, 1), (4, 1), (3, 3)], ids=["fewer", "more", "another kind"])
def test_other_symbols_make_another_card_although_another_code_does_not(tmp_path, count, suit, left):
    def copy(code, *symbols):
        return with_serial(with_symbols(bought_face(3), *symbols, left), code)

    reader = ArtworkReader(teach(tmp_path, {"star": copy(0, 3, 1)}))
    reading = reader.read(CAMERA.photograph(row(copy(1, 3, 1), copy(2, count, suit))))
    twin, other = sorted(reading.sightings, key=lambda sighting: sighting.center)
    assert (twin.card.id, other.card) == ("star", None)


@pytest.mark.parametrize("ink", [(60, 220, 250), (150, 40, 130), (78, 130, 90)], ids=["yellow", "purple", "faint"])
@pytest.mark.parametrize("count", [1, 3], ids=["fewer", "more"])
def test_one_symbol_of_3_mm_in_the_border_makes_another_card(tmp_path, count, ink):
    def card(symbols):
        face = cv2.copyMakeBorder(
            bought_face(3)[40:-14, 14:-14], 40, 14, 14, 14, cv2.BORDER_CONSTANT, value=(60, 110, 70)
        )
        for place in range(symbols):
            cv2.circle(face, (335 - 21 * place, 22), 9, ink, -1, cv2.LINE_AA)
        return cv2.resize(face, (378, 584))

    reader = ArtworkReader(teach(tmp_path, {"star": card(2)}))
    twin, other = sorted(reader.read(CAMERA.photograph(row(card(2), card(count)))).sightings, key=lambda s: s.center)
    assert (twin.card.id, other.card, other.candidates) == ("star", None, (twin.card,))


@pytest.mark.parametrize("taught", [36, 40, 44, 47], ids=["open red", "striped green", "solid purple", "three solid"])
def test_another_shading_colour_or_number_makes_another_card(tmp_path, taught):
    reader = ArtworkReader(teach(tmp_path, {"card": pattern_face(taught)}))

    def named(number):
        return "card" in names(reader.read(replace(CAMERA, cloth="dark").photograph(row(pattern_face(number)))))

    steps = ((place, value - taught // place % 3) for place in (1, 3, 9) for value in range(3))
    assert {number for number in {taught + place * step for place, step in steps} if named(number)} == {taught}


def test_thin_lines_of_another_colour_make_another_card_in_yellow_light(tmp_path):
    red, purple = pattern_face(18), pattern_face(24)
    reader = ArtworkReader(teach(tmp_path, {"purple": purple}))
    photo = cv2.blur(replace(CAMERA, cloth="dark").photograph(row(red)), (3, 3)).astype(np.float32)
    faded = (photo + photo.mean(axis=2, keepdims=True)) / 2 * (0.6, 0.85, 1)
    assert "purple" not in names(reader.read(faded.astype(np.uint8)))


@pytest.mark.parametrize("two", [11, 13, 41, 64])
def test_three_figures_on_a_pale_cloth_are_not_two_under_a_cover(tmp_path, two):
    reader = ArtworkReader(teach(tmp_path, {"two": pattern_face(two)}))
    assert "two" not in names(reader.read(replace(CAMERA, cloth="light").photograph(row(*[pattern_face(two + 9)] * 3))))


def test_an_open_figure_in_dim_light_is_not_taken_for_a_striped_one(tmp_path):
    reader = ArtworkReader(teach(tmp_path, {"striped": pattern_face(40)}))
    smeared = cv2.blur(pattern_face(39), (1, 15))
    dim = (0.3 * smeared + 0.2 * smeared.mean(axis=2, keepdims=True)).astype(np.uint8)
    assert "striped" not in names(reader.read(replace(CAMERA, cloth="dark").photograph(row(dim))))


def test_a_photo_in_which_no_card_was_found_does_not_teach_the_cloth(tmp_path):
    reader = ArtworkReader(teach(tmp_path, {"lost": Camera((960, 720), 210, cloth="patterned").photograph([])}))
    frame = replace(CAMERA, cloth="patterned").photograph(row("horse-0", "horse-1", "horse-2"))
    assert "lost" not in names(reader.read(frame))


def test_another_digit_makes_another_card_and_a_glint_does_not(tmp_path):
    reader = ArtworkReader(teach(tmp_path, {"saddle": FACES["saddle-1"]}))
    glinting = cv2.circle(FACES["saddle-1"].copy(), (150, 230), 18, (255, 255, 255), -1)
    reading = reader.read(CAMERA.photograph(row(glinting, "saddle-4")))
    same, other = sorted(reading.sightings, key=lambda sighting: sighting.center)
    assert (same.card.id, other.card) == ("saddle", None)


def test_sleeved_and_foil_cards_are_named_and_an_untaught_one_is_not(reader):
    frame = CAMERA.photograph(row(shiny(FACES["horse-0"], 0), shiny(FACES["horse-1"], 1), shiny(bought_face(99), 2)))
    assert names(reader.read(frame)) == ["?", "horse-0", "horse-1"]


def test_a_card_that_shows_less_is_named_with_less_confidence(reader):
    frame = CAMERA.photograph([Laid(FACES["horse-0"], 0, 0), Laid(FACES["horse-1"], 34, 5, 5)])
    confidence = {each.card.id: each.confidence for each in reader.read(frame).sightings}
    assert 0.5 <= confidence["horse-0"] < 0.85
    assert confidence["horse-1"] == 1


def test_known_cards_are_not_reported_again_but_those_under_them_are(reader):
    frame = CAMERA.photograph([Laid(FACES["horse-0"], 0, 0), Laid(FACES["horse-1"], 34, 5, 5)])
    known = [each for each in reader.read(frame).sightings if each.card.id == "horse-1"]
    assert names(reader.read(frame, known=known)) == ["horse-0"]


def test_a_card_partly_out_of_the_picture_is_named(reader):
    assert names(reader.read(CAMERA.photograph([Laid(FACES["horse-0"], 170, 0, 90)]))) == ["horse-0"]


def test_two_cards_that_differ_in_a_hidden_digit_are_doubted_however_they_were_cropped(tmp_path):
    reader = ArtworkReader(teach(tmp_path, {"one": FACES["saddle-1"], "four": FACES["saddle-4"][22:-22, 22:-22]}))
    scrap = Laid(np.full((9, 9, 3), (60, 160, 60), np.uint8), -28, 38, size=(36, 36))
    (seen,) = reader.read(CAMERA.photograph([Laid(FACES["saddle-4"], 0, 0), scrap])).sightings
    assert {card.id for card in seen.candidates} == {"one", "four"}


class TestPlainCards:
    camera = replace(CAMERA, cloth="dark")
    seven_of_hearts, seven_of_diamonds, four_of_diamonds = pip_face(20), pip_face(23), pip_face(10)
    four_of_hearts, five_of_diamonds = pip_face(11), pip_face(13)

    @pytest.fixture(scope="class")
    @classmethod
    def reader(cls, tmp_path_factory):
        faces = {"7h": cls.seven_of_hearts, "7d": cls.seven_of_diamonds, "4d": cls.four_of_diamonds}
        return ArtworkReader(teach(tmp_path_factory.mktemp("plain"), faces))

    def test_a_suit_tells_two_cards_apart(self, reader):
        frame = self.camera.photograph(row(self.seven_of_diamonds, self.seven_of_hearts))
        assert [each.card.id for each in sorted(reader.read(frame).sightings, key=lambda s: s.center)] == ["7d", "7h"]

    def test_an_untaught_suit_or_rank_is_not_named(self, reader):
        assert names(reader.read(self.camera.photograph(row(self.four_of_hearts, self.five_of_diamonds)))) == ["?", "?"]

    def test_a_fingertip_on_a_card_does_no_harm(self, reader):
        finger = Laid(np.full((9, 9, 3), (120, 150, 205), np.uint8), 22, -50, 15, size=(17, 60))
        assert names(reader.read(self.camera.photograph([Laid(self.seven_of_hearts, 0, 0), finger]))) == ["7h"]

    @pytest.mark.parametrize("under", ["four_of_hearts", "five_of_diamonds"])
    def test_a_half_covered_untaught_card_is_reported_without_a_name(self, reader, under):
        frame = self.camera.photograph([Laid(getattr(self, under), 0, 0), Laid(self.seven_of_hearts, -34, -14, -6)])
        assert names(reader.read(frame)) == ["7h", "?"]


def test_the_back_of_a_card_is_no_unknown_card(reader):
    medallion = np.full((528, 378, 3), (40, 60, 110), np.uint8)
    cv2.ellipse(medallion, (189, 264), (140, 215), 0, 0, 360, (130, 80, 60), -1)
    cv2.ellipse(medallion, (189, 264), (140, 215), 0, 0, 360, (60, 170, 220), 8)
    cv2.putText(medallion, "PONY", (85, 285), cv2.FONT_HERSHEY_DUPLEX, 2.5, (200, 230, 240), 6)
    scattered = np.full_like(medallion, (85, 140, 30))
    for centre in np.random.default_rng(0).integers((378, 528), size=(150, 2)).tolist():
        cv2.circle(scattered, centre, 11, (60, 210, 255), -1)
    frame = replace(CAMERA, cloth="light").photograph(row(medallion, "horse-0", scattered))
    assert names(reader.read(frame)) == ["horse-0"]


def test_a_lopsided_back_is_learnt_once_it_lies_in_three_places(tmp_path):
    reader, dark = ArtworkReader(teach(tmp_path, {"star": FACES["horse-0"]})), replace(CAMERA, cloth="dark")
    back = cv2.resize(bought_face(98)[90:370, 28:-28], (378, 528))
    assert names(reader.read(dark.photograph(row(back, back)))) == ["?", "?"]
    assert names(reader.read(dark.photograph(row(back, back, back)), (420, 80, 640, 320))) == []
    assert names(reader.read(dark.photograph(row(bought_face(99), back)))) == ["?"]


def test_half_of_a_card_in_other_colours_is_not_named(reader):
    grey = cv2.cvtColor(cv2.cvtColor(FACES["horse-0"], cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert names(reader.read(CAMERA.photograph([Laid(grey, 0, 0), Laid(FACES["horse-1"], 34, 5, 5)]))) == [
        "?",
        "horse-1",
    ]


@pytest.mark.parametrize("cloth", ["wood", "dark", "light", "patterned"])
def test_no_card_is_made_of_cloth_hands_backs_or_labels(reader, cloth):
    y, x = np.mgrid[:528, :378]
    lattice = np.where((((x + y) % 44 < 8) | ((x - y) % 44 < 8))[..., None], 240, (150, 60, 30)).astype(np.uint8)
    code = 255 - 255 * np.array(segno.make_qr("another product").matrix, np.uint8)
    label = np.full((528, 378, 3), 250, np.uint8)
    label[60:340, 50:330] = cv2.resize(code, (280, 280), interpolation=cv2.INTER_NEAREST)[..., None]
    things = [*row(lattice, label, np.full_like(label, 90)), Hand(40, 130)]
    assert reader.read(replace(CAMERA, cloth=cloth).photograph(things)).sightings == ()


def test_a_region_gives_its_own_cards_at_their_place_in_the_frame(reader):
    frame = CAMERA.photograph(row("horse-0", "horse-1", "horse-2"))
    (seen,) = reader.read(frame, (420, 80, 700, 320)).sightings
    assert seen.card.id == "horse-2"
    assert math.dist(seen.center, CAMERA.project(110, 0)) < 4
    assert reader.read(frame, (700, -5, 900, 3)).sightings == ()


def test_recheck_follows_a_nudge_but_not_a_swap(reader):
    (seen,) = reader.read(CAMERA.photograph([Laid(FACES["saddle-1"], 0, 0)])).sightings
    nudged = reader.recheck(CAMERA.photograph([Laid(FACES["saddle-1"], 2, 1)]), seen)
    assert math.dist(nudged.center, CAMERA.project(2, 1)) < 2
    for others in ([], ["saddle-4"], ["horse-0"]):
        assert reader.recheck(CAMERA.photograph([Laid(FACES[name], 0, 0) for name in others]), seen) is None


def test_lookalikes(reader):
    def ids(face):
        return [card.id for card in reader.lookalikes(face)]

    assert ids(FACES["horse-1"]) == ["horse-1"]
    assert ids(FACES["saddle-4"]) == ["saddle-4", "saddle-1"]
    assert ids(bought_face(1, "Thunderbolt")) == ["horse-1"]
    assert ids(bought_face(99)) == []


def test_a_card_is_taught_from_a_photo_of_the_table(tmp_path):
    photo = Camera((960, 720), 220, tilt=15, cloth="patterned").photograph([Laid(FACES["horse-0"], 5, 0, 20)])
    reader = ArtworkReader([Card("coded", "Coded"), *teach(tmp_path, {"star": photo})])
    assert names(reader.read(replace(CAMERA, cloth="patterned").photograph(row("horse-0")))) == ["star"]


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (88, 63)])
def test_a_blank_picture_matches_nothing_and_breaks_nothing(tmp_path, size):
    blank = np.full((*size, 3), 200, np.uint8)
    reader = ArtworkReader(teach(tmp_path, {"blank": blank}))
    assert reader.read(blank).sightings == ()
    assert names(reader.read(CAMERA.photograph(row("horse-0", blank)))) == ["?"]


def test_a_picture_that_could_not_be_recognised_is_pointed_out():
    dot = cv2.circle(np.full((528, 378, 3), 235, np.uint8), (189, 264), 40, (0, 0, 0), -1)
    assert "too plain" in why_unrecognisable(dot)
    assert "only 40 × 56 pixels" in why_unrecognisable(cv2.resize(FACES["horse-0"], (40, 56)))
    assert "too long" in why_unrecognisable(cv2.resize(FACES["horse-0"], (100, 900)))
    for face in (FACES["horse-0"], FACES["plain"], FACES["landscape"], pip_face(0)):
        assert why_unrecognisable(face) is None


def test_an_unreadable_picture_names_its_card(tmp_path):
    (tmp_path / "star.jpg").write_text("not a picture")
    for file in ("star.jpg", "missing.jpg"):
        with pytest.raises(CompanionError, match=f"Evening Star.*{file}"):
            ArtworkReader([Card("H1", "Evening Star", image=tmp_path / file)], tmp_path / "cache")


class TestCache:
    frame = CAMERA.photograph(row("horse-0"))

    def test_adding_a_card_leaves_the_others_alone(self, tmp_path):
        cards, cache, steps = teach(tmp_path, {"a": FACES["horse-0"], "b": FACES["horse-1"]}), tmp_path / "cache", []
        ArtworkReader(cards[:1], cache)
        (entry,) = cache.iterdir()
        written = entry.stat().st_mtime_ns
        reader = ArtworkReader(cards, cache, lambda *step: steps.append(step))
        assert (entry.stat().st_mtime_ns, len(list(cache.iterdir())), steps) == (written, 2, [(1, 2), (2, 2)])
        assert names(reader.read(self.frame)) == ["a"]

    def test_a_retaken_picture_is_learnt_again(self, tmp_path):
        ArtworkReader(teach(tmp_path, {"a": FACES["horse-1"]}), tmp_path / "cache")
        reader = ArtworkReader(teach(tmp_path, {"a": FACES["horse-0"]}), tmp_path / "cache")
        assert names(reader.read(self.frame)) == ["a"]
        assert len(list((tmp_path / "cache").iterdir())) == 1

    def test_one_that_cannot_be_written_is_harmless(self, tmp_path):
        cards = teach(tmp_path, {"a": FACES["horse-0"]})
        assert names(ArtworkReader(cards, tmp_path / "a.png" / "cache").read(self.frame)) == ["a"]
