"""`teach --json`, on simulated photos of our own drawings."""

from dataclasses import replace
from pathlib import Path

import pytest

from companion.core.cards import EventType, Modifier
from companion.teaching.deck_teacher import DeckTeacher
from companion.vision.text import models
from devtools.driving.parent import Spreads, form_of
from devtools.simulation import boxes

needs_text = pytest.mark.skipif(not models.is_installed(), reason="needs the text extra")
BOX = boxes.box_of_cards(1)


def proposals(cli, folder, layout, examples, cards):
    """By the true card. The deck is checked to be unchanged."""
    teacher = DeckTeacher("ours")
    teacher.add([(form_of(card), layout(card)) for card in examples])
    before = teacher.path.read_bytes()
    spreads = Spreads(cards, layout, folder / "photos", per_mm=4, columns=3)
    done = cli("teach", "ours", "--source", spreads.folder, "--json")
    assert done.code == 0 and teacher.path.read_bytes() == before
    return {spreads.card_at(Path(each["file"]).name, each["center"]): each for each in done.json}


@needs_text
def test_one_card_of_each_kind_is_enough_and_taught_cards_are_skipped(cli, tmp_path):
    modifiers = Modifier(BOX[1].name, -2), Modifier("grey", 1)
    new = [replace(BOX[1], main_event=EventType.DRESSAGE), BOX[33], replace(BOX[58], modifiers=modifiers)]
    found = proposals(cli, tmp_path, boxes.listed, [BOX[0], BOX[32], BOX[44]], [BOX[0], *new])
    assert [each["row"] | {"id": ""} for each in found.values()] == [form_of(card) | {"id": ""} for card in new]
    assert sum(len(each["unsure"]) for each in found.values()) <= 2


@needs_text
def test_a_hidden_value_and_a_kind_without_an_example_are_marked(cli, tmp_path):
    def smudged(card):
        face = boxes.lettered(card)
        if card == BOX[1]:
            face[680:760, 190:300] = face[650, 190]
        return face

    found = proposals(cli, tmp_path, smudged, [BOX[0]], [BOX[1], BOX[33]])
    assert found[BOX[1]]["unsure"] == ["hunter"]
    assert set(found[BOX[33]]["unsure"]) == set(found[BOX[33]]["row"]) - {"id"}


@needs_text
def test_symbols_are_counted_and_a_new_shape_is_left_to_be_named(cli, tmp_path):
    heart, _, _, other_heart, star, _ = boxes.symbol_cards(1, 6)
    found = proposals(cli, tmp_path, boxes.with_symbols, [replace(heart, count=2)], [other_heart, star])
    assert found[other_heart]["row"] | {"id": ""} == form_of(other_heart) | {"id": ""}
    assert (found[star]["row"]["count"], found[star]["unsure"]) == (str(star.count), ["symbol"])


@pytest.mark.parametrize("reads_print", [pytest.param(True, marks=needs_text), False])
def test_a_card_with_a_taught_ones_picture_and_other_symbols_is_new(cli, tmp_path, monkeypatch, reads_print):
    monkeypatch.setattr(models, "is_installed", lambda: reads_print)
    taught, other = (replace(boxes.symbol_cards(1, 1)[0], count=count) for count in (2, 3))
    assert list(proposals(cli, tmp_path, boxes.with_symbols, [taught], [taught, other])) == [other]


def test_without_text_recognition_cards_are_still_found_and_a_bad_photo_stops_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "is_installed", lambda: False)
    spreads = Spreads(BOX[:2], boxes.lettered, tmp_path / "photos", per_mm=3)
    (spreads.folder / "1.jpg").write_text("no picture")
    done = cli("teach", "ours", "--source", spreads.folder, "--json")
    *cards, bad = done.json
    assert done.code == 2 and "[text] extra" in done.err and "1.jpg" in bad["error"]
    assert len(cards) == 2 and all("name" in each["unsure"] for each in cards)
