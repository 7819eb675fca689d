"""What earlier releases stored and printed still reads. The fixtures are never made again: add new ones."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from companion import load_deck, paths
from companion.core.cards import TABLE_CARDS, Card
from companion.core.records import result_of
from companion.decks.codes import code_of, pattern

FIXTURES = Path(__file__).parents[1] / "fixtures"
GAMES = json.loads((FIXTURES / "history-v1.json").read_text())


@pytest.fixture
def version_1(history):
    shutil.copy(FIXTURES / "history-v1.sqlite3", paths.database())
    return history


def test_a_version_1_history_gives_the_same_records_and_results(cli, version_1):
    assert [each["record"] for each in reversed(cli("history", "--json").json)] == [game["record"] for game in GAMES]
    for number, game in enumerate(GAMES, 1):
        assert result_of(version_1.load(number).match).items() >= game["result"].items()
    assert {each["player"]: each["ribbons"] for each in cli("standings", "--json").json} == GAMES[0]["result"][
        "ribbons"
    ]


def test_a_version_1_log_can_be_carried_on(version_1):
    assert [line.action for line in version_1.load(1).match.log[-3:]] == ["undo", "play", "correct"]
    game = version_1.load(version_1.last_unfinished())
    game.match.redo()
    version_1.save(game)
    assert [each.status for each in version_1.listings()] == ["finished"] * 4


def test_a_printed_card_still_reads(cli):
    (photo,) = cli("scan", FIXTURES / "printed-H01.png", "--json").json
    assert [(card["id"], card["name"], card["by"]) for card in photo["cards"]] == [("H01", "Rocket", "qr")]


def test_printed_codes_never_change():
    codes = {card.id: code_of(card) for card in (*load_deck("horse-show"), *load_deck("symbols"), *TABLE_CARDS)}
    assert codes.items() >= json.loads((FIXTURES / "printed-codes.json").read_text()).items()
    assert code_of(load_deck("symbols").get("S01"), copy=2) == "Y2WJD60Y50"
    assert code_of(Card("x-1", "Zoë")) == code_of(Card("X-1", "ZOE\u0308")) == "YHHCEE4NOP"
    assert hashlib.sha256(str(pattern("PV6Z50WBDJ")).encode()).hexdigest().startswith("d56d410a45804745")
