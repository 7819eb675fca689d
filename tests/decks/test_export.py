"""Exporting and editing a deck, with no need to print it again."""

import csv
import os
import shutil
from dataclasses import replace

import pytest

from companion import load_deck
from companion.decks.codes import code_of


def codes(deck):
    return {card.id: code_of(card) for card in load_deck(deck)}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows, without=()):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [key for key in rows[0] if key not in without], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture
def exported(cli, tmp_path):
    def export(deck="horse-show"):
        path = tmp_path / "out" / "exported.csv"
        assert cli("deck", "export", deck, "-o", path).code == 0
        return path

    return export


@pytest.mark.parametrize("name", ["horse-show", "symbols"])
def test_an_export_has_the_same_cards_and_codes(exported, name):
    path = exported(name)
    assert tuple(replace(card, code="") for card in load_deck(path)) == load_deck(name).cards
    assert codes(path) == codes(name) == {row["id"]: row["code"] for row in read(path)}


def test_moving_sorting_adding_and_correcting_change_no_code(exported, tmp_path):
    rows = read(exported())
    rows[0] |= {"jumper": "1", "tb": "99", "name": rows[0]["name"].upper()}
    edited = write(tmp_path / "other.csv", [rows[1] | {"id": "new"}, *reversed(rows)], without=["code"])
    assert codes(edited).items() > codes("horse-show").items()


def test_a_renamed_card_keeps_its_code_only_by_the_code_column(exported, tmp_path):
    rows = read(exported())
    rows[0]["name"] = "Renamed"
    assert codes(write(tmp_path / "kept.csv", rows)) == codes("horse-show")
    assert codes(write(tmp_path / "new.csv", rows, without=["code"]))["H01"] not in codes("horse-show").values()


def test_a_copied_row_must_not_keep_its_code(cli, exported, tmp_path):
    rows = read(exported())
    ran = cli("deck", "check", write(tmp_path / "copy.csv", [*rows, rows[0] | {"id": "new"}]))
    assert ran.code == 2 and 'column "code": row 2 has the same code' in ran.err


def test_odd_names_survive_and_none_is_a_formula(exported, tmp_path):
    names = ["[/", "=1+1", "O'Neil", "Zoë", "@2", "🐴", "+x", '"Al", Jr.', "''=1"]
    source = write(tmp_path / "odd.csv", [{"id": f"-{n}", "name": name} for n, name in enumerate(names)])
    path = exported(source)
    assert [card.name for card in load_deck(path)] == [*names[:-1], "'=1"]
    assert not any(cell.startswith(tuple("=+-@")) for row in read(path) for cell in row.values())


def test_pictures_are_found_from_wherever_the_file_is(exported, tmp_path, tmp_path_factory):
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "ada.jpg").touch()
    path = exported(write(tmp_path / "own.csv", [{"id": "a", "name": "Ada", "image": "art\\ada.jpg"}]))
    moved = shutil.copytree(tmp_path, tmp_path_factory.mktemp("family"), dirs_exist_ok=True)
    assert load_deck(moved / "out" / path.name).get("a").image.samefile(moved / "art" / "ada.jpg")


def test_exporting_a_file_over_itself_keeps_the_users_columns(cli, tmp_path):
    path = write(tmp_path / "own.csv", [{"id": "a", "name": "Ada", "notes": "from Gran"}])
    assert cli("deck", "export", path, "-o", path).code == 0
    assert read(path)[0]["notes"] == "from Gran" and read(path)[0]["code"]


@pytest.mark.parametrize(("name", "reason"), [("", "is a folder"), ("a.xlsx", "as CSV"), ("file/a.csv", "be written")])
def test_a_place_that_cannot_be_written(cli, tmp_path, name, reason):
    (tmp_path / "file").touch()
    ran = cli("deck", "export", "symbols", "-o", tmp_path / name)
    assert ran.code == 2 and reason in ran.err and [each.name for each in tmp_path.iterdir()] == ["file"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_a_link_or_pipe_is_written_through_and_not_replaced(cli, tmp_path):
    link, pipe = tmp_path / "link.csv", tmp_path / "pipe"
    link.symlink_to("real.csv")
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        for path in (link, pipe):
            cli("deck", "export", "symbols", "-o", path)
        assert reader.read() == (tmp_path / "real.csv").read_bytes()
    assert link.is_symlink() and pipe.is_fifo()
