import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import companion
from companion.core.cards import SEAT_CARDS
from companion.decks.loading import load_deck
from companion.session.demo import demo
from companion.simulation.faces import printed
from companion.sources.photos import save_photo
from devtools.driving.app import write_ideal_trace
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples"


def expected(name):
    return json.loads((SAMPLES / f"{name}.result.json").read_text())


@pytest.mark.parametrize("game", ["horse-show", "moonlight", "leonardo"])
def test_sample_records(cli, game):
    assert cli("score", SAMPLES / f"{game}.json", "--json").json == [expected(game)]


def test_sample_event_is_named_and_scored_beside_a_bad_file(cli):
    done = cli("scan", SAMPLES / "README.md", SAMPLES / "event.jpg", "--json")
    bad, photo = done.json
    assert done.code == 2 and bad.keys() == {"file", "error"} and "README.md" in done.err
    found = {"cards": sorted(card["id"] for card in photo["cards"])} | {
        key: photo["event"][key] for key in ("totals", "winner")
    }
    assert found == expected("event")


def test_sample_pile_counts_once_however_often_it_is_shown(cli):
    done = cli("count", SAMPLES / "bonus-pile.jpg", SAMPLES / "bonus-pile.jpg", "--json")
    assert done.json.items() >= expected("bonus-pile").items() and "counted already" in done.err


def test_the_readmes_recording_is_followed_and_resuming_it_adds_nothing(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    (play,) = (command for command in readme_commands() if command.startswith("play"))
    result = cli(*shlex.split(play), "--json").json
    assert cli("resume", "--json").json["record"] == result["record"]
    assert [event["totals"] for event in result["events"]] == [
        event["totals"] for event in expected("first-show")["events"]
    ]


def test_a_folder_of_photos_is_a_game(cli, tmp_path):
    deck = load_deck("horse-show")
    for number, ids in enumerate([("E01", "H01", "H02"), ("E02", "H03", "H04")]):
        cards = [*SEAT_CARDS[:2], *map(deck.get, ids)]
        places = [(-325, 160), (325, 160), (0, 0), (-230, 140), (230, 140)]
        laid = [Laid(printed(card), x, y, 0) for card, (x, y) in zip(cards, places, strict=True)]
        save_photo(Camera(table_width=800).photograph(laid), tmp_path / f"{number}.jpg")
    record = cli("play", "horse-show", "--players", "Ann,Ben", "--source", tmp_path, "--json").json["record"]
    assert [event["entries"]["Ben"] for event in record["events"]] == [["H02"], ["H04"]]


def photograph_pile(cards, path):
    laid = [Laid(printed(*twin), at % 8 * 86 - 300, at // 8 * 100 - 150, 0) for at, twin in enumerate(cards)]
    save_photo(Camera((1280, 720), 760).photograph(laid), path)
    return path


def test_a_pile_of_thirty_is_exact(cli, tmp_path):
    cards = Random(4).sample([(card, copy) for card in load_deck("symbols").cards[::2] for copy in (1, 2)], 30)
    counted = cli("count", photograph_pile(cards, tmp_path / "pile.jpg"), "--json").json
    assert (counted["cards"], counted["symbols"], counted["unread"]) == (30, sum(card.count for card, _ in cards), 0)


def test_the_piles_of_named_players_are_saved_as_a_moonlights_game(cli, tmp_path):
    card = load_deck("symbols").cards[2]
    anns, best = photograph_pile([(card, 1)], tmp_path / "ann.jpg"), expected("bonus-pile")["symbols"]
    counted = cli("count", anns, SAMPLES / "bonus-pile.jpg", "--players", "Ann,Ben", "--save", "--json").json
    assert counted["winners"] == ["Ben"] and [pile["symbols"] for pile in counted["piles"].values()] == [
        card.count,
        best,
    ]
    (game,) = cli("history", "--json").json
    assert (game["game"], game["status"], game["record"]["piles"]["Ann"]) == ("moonlight", "finished", [card.id])
    first = cli("standings", "--json").json[0]
    assert (first["player"], first["wins"], first["best_bonus_pile"]) == ("Ben", 1, best)


def test_said_has_every_announcement_in_order_and_the_coach_only_when_asked(cli):
    command, lines = ("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys", "--json"), "wish\n1\nH01\nH02\n"
    plain, coached = cli(*command, stdin=lines).json["said"], cli(*command, "--coach", stdin=lines).json["said"]
    assert [each["kind"] for each in plain] == ["read", "question", "read", "read", "result"]
    assert all(each.keys() == {"at", "kind", "text"} for each in coached) and coached[0]["kind"] == "coach"
    assert [each["text"] for each in coached if each["kind"] != "coach"] == [each["text"] for each in plain]


def test_the_demo_has_a_tie_a_dealers_choice_and_a_winner(cli, tmp_path):
    """Reading its pixels would take most of a minute, so a faultless reader stands in."""
    session, film = demo("horse-show")
    trace = write_ideal_trace(session.match, film, tmp_path / "demo.jsonl")
    done = cli("play", "horse-show", "--source", trace)
    assert all(text in done.out for text in ("A tie on", "Dealer's choice", "Playoff", "wins the game!"))
    assert not done.err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play hors-show --players Ann,Ben", 'Did you mean "horse-show"?'),
        ("play horse-show", "--players"),
        ("play horse-show --players Ann,ann", "named twice"),
        ("play horse-show --players Ann,Ben --deck symbols", "needs a horse-show deck"),
        ("play horse-show --players Ann,Ben --source nothing.mp4", "nothing.mp4"),
        ("play moonlight --players Ann,Ben --stacks 3", "4 to 20"),
        ("play moonlight --players Ann,Ben --stacks 5,6,7", "not clear"),
        ("resume", "no unfinished game"),
        ("count nothing.jpg", "nothing.jpg"),
        ("count", "nothing to count"),
        ("count a.jpg --players Ann,Ben", "a source of its own"),
        ("count a.jpg --save", "2 to 4 named players"),
        ("print symbols", "-o FILE.pdf"),
        ("print symbols -o x.pdf --copies 0", "copies"),
        ("print symbols -o x.pdf --paper a5", "a4 or letter"),
        ("teach ours", "needs a terminal"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, command, cause):
    done = cli(*command.split())
    assert done.code == 2 and cause in done.err


@pytest.mark.parametrize("stacks", ["12,8", "Ben=8, ann=12"])
def test_stacks_are_given_in_order_or_by_name(cli, stacks):
    done = cli("play", "moonlight", "--players", "Ann,Ben", "--stacks", stacks, "--mode", "keys", "--json")
    assert done.json["record"]["stacks"] == {"Ann": 12, "Ben": 8}


def test_help_has_examples_and_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "companion", "--help"], capture_output=True, text=True
    )
    assert "Examples:" in done.stdout and not re.search(
        r"\| +(cv2|numpy|textual|PIL|sqlite3|msgspec|companion\.core)$", done.stderr, re.MULTILINE
    )


def test_a_pipe_that_is_closed_early_is_no_fault():
    arguments = [sys.executable, "-m", "companion", "play", "horse-show", "--players", "Ann,Ben", "--mode", "keys"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.close()
        command.stdin.write(b"1\n")
        command.stdin.close()
        assert b"report" not in command.stderr.read()


def test_the_public_api():
    deck = companion.load_deck("horse-show")
    assert {card["id"] for card in companion.read_picture(SAMPLES / "event.jpg", deck)["cards"]} == set(
        expected("event")["cards"]
    )
    assert companion.score_record(json.loads((SAMPLES / "horse-show.json").read_text()), deck) == expected("horse-show")
    with pytest.raises(companion.CompanionError, match="not a game record"):
        companion.score_record({})


def readme_commands():
    """All but the demo and the tests, which this suite runs anyway, and those that need a camera or a screen."""
    lines = re.findall(
        r"^ *python3 run\.py (.+?)(?: +#.*)?$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert {"demo", "test"} <= set(lines)
    return [
        line for line in lines if line not in ("demo", "test") and (not line.startswith("play") or "--source" in line)
    ]


def test_the_readmes_other_commands_and_python_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES, "samples")
    for command in readme_commands():
        assert command.startswith("play") or cli(*shlex.split(command)).code == 0, command
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "commands.md").read_text(encoding="utf-8"), re.DOTALL
    )
    exec(example, {})


def test_scan_draws_what_each_stage_saw(cli, tmp_path):
    done = cli("scan", SAMPLES / "event.jpg", "--picture", tmp_path / "why.png", "--json")
    assert done.json == cli("scan", SAMPLES / "event.jpg", "--json").json
    with Image.open(tmp_path / "why.png") as with_cards:
        save_photo(Camera().photograph([]), tmp_path / "bare.jpg")
        cli("scan", tmp_path / "bare.jpg", "--picture", tmp_path / "bare.png")
        with Image.open(tmp_path / "bare.png") as without:
            assert with_cards.height > 1.3 * without.height  # Each card has a tile below the photos.


@pytest.mark.parametrize(("photos", "name", "words"), [(2, "why.png", "one photo"), (1, "why.pdf", "ends in .png")])
def test_a_picture_of_the_stages_is_one_png(cli, tmp_path, photos, name, words):
    done = cli("scan", *[SAMPLES / "event.jpg"] * photos, "--picture", tmp_path / name)
    assert (done.code, words in done.err, (tmp_path / name).exists()) == (2, True, False)


def test_a_twin_whose_code_is_hidden_gets_no_copy_number(cli, tmp_path):
    under, top = load_deck("horse-show").cards[:2]
    save_photo(Camera().photograph([Laid(printed(under, 2), 0, 0), Laid(printed(top), 0, 36)]), tmp_path / "a.png")
    (photo,) = cli("scan", tmp_path / "a.png", "--json").json
    assert {card["id"]: card["copy"] for card in photo["cards"]} == {under.id: None, top.id: 1}
