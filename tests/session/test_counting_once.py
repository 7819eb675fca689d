"""One game counts once, and one that could not be saved is not lost."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion import CompanionError
from companion.decks.loading import load_deck
from companion.session import commands
from companion.session.count_session import CountSession
from companion.session.game_session import GameSession
from companion.session.trace_file import TraceFile
from companion.sightings import Sighting, View
from companion.tracking.traces import ViewCodec, command_line, header_line

SAMPLES = Path(__file__).parents[2] / "samples"
PLAY = ["play", "horse-show", "--players", "Ann,Ben", "--mode", "keys"]
SYMBOLS = load_deck("symbols")


def games_counted(cli):
    return {standing["games"] for standing in cli("standings", "--json").json}


def piles_trace(path, *piles):
    """Each pile is one photo of cards with these numbers of symbols. None is a card that cannot be read."""
    lines, codec = [header_line({"game": "count", "players": ["Ann", "Ben"]})], ViewCodec(SYMBOLS)
    for second, counts in enumerate(piles):
        cards, sightings = list(SYMBOLS), []
        for place, count in enumerate(counts):
            card = count and cards.pop([other.count for other in cards].index(count))
            corners = tuple((100 * place + x, y) for x, y in ((20, 20), (83, 20), (83, 108), (20, 108)))
            sightings.append(Sighting(corners, "qr", card, 1))
        lines += [codec.encode(View(second, (1280, 720), tuple(sightings), photo=True))[0]]
        lines += [command_line(second, {"do": "NextPile"})]
    path.write_text("".join(lines))
    return path


@pytest.mark.parametrize("names", [[], ["--players", "Cleo,Dev"]])
def test_a_replay_adds_nothing_even_after_the_game_was_corrected(cli, home, names):
    cli(*PLAY, stdin="1\n" * 12)
    with closing(GameSession.resume(1)) as session:
        shutil.copy(home / "last-game.jsonl", trace := home / "friday.jsonl")
        session.send(commands.Correct(0, {"winner": "2"}))
    assert cli("play", "horse-show", "--source", trace, *names, "--json").json["status"] == "finished"
    assert games_counted(cli) == {1} and len(cli("history", "--json").json) == 1


def test_a_replay_brings_back_a_game_that_the_history_lacks_once(cli, home):
    cli(*PLAY, stdin="1\n" * 12)
    (home / "history.sqlite3").unlink()
    for _ in range(2):
        cli("play", "horse-show", "--source", home / "last-game.jsonl")
    assert games_counted(cli) == {1}


def test_two_games_that_went_the_same_way_both_count(cli):
    for _ in range(2):
        cli(*PLAY, stdin="1\n" * 12)
    assert games_counted(cli) == {2}


def test_a_film_that_is_played_twice_is_one_game(cli, tmp_path):
    for name in "first.jpg", "copy.jpg":
        photo = shutil.copy(SAMPLES / "event.jpg", tmp_path / name)
        cli("play", "horse-show", "--players", "Ann,Ben,Cleo", "--source", photo)
    assert len(cli("history", "--json").json) == 1


def test_a_game_that_two_copies_have_carried_on_counts_once(cli):
    cli(*PLAY, stdin="1\n" * 11)
    for session in [GameSession.resume(1), GameSession.resume(1)]:
        with closing(session):
            session.send(commands.GiveRibbon(0))
    assert games_counted(cli) == {1} and len(cli("history", "--json").json) == 2


def test_a_record_counts_once_with_or_without_its_date(cli, tmp_path):
    record = json.loads((SAMPLES / "horse-show.json").read_bytes())
    (plain := tmp_path / "plain.json").write_text(json.dumps(record | {"started": None}))
    (dated := tmp_path / "dated.json").write_text(json.dumps(record | {"started": "2026-03-14T18:30"}))
    for files in [plain, plain], [plain], [dated]:
        assert cli("score", *files, "--save").code == 0
    assert games_counted(cli) == {1}


def test_the_same_piles_count_once_in_any_order(cli, tmp_path):
    cli("count", piles_trace(tmp_path / "a.jsonl", [1, 4], [2]), "--save")
    cli("count", piles_trace(tmp_path / "b.jsonl", [4, 1], [2]), "--save")
    cli("count", piles_trace(tmp_path / "c.jsonl", [2], [4, 1]), "--players", "Ben,Ann", "--save")
    assert games_counted(cli) == {1}


@pytest.mark.parametrize(
    ("piles", "winners"),
    [(([4, 1], [2, None]), []), (([4, 3], [2, None]), ["Ann"]), (([3, None], [2]), ["Ann"]), (([2, None], [2]), [])],
)
def test_a_count_has_no_winner_whom_an_unread_card_could_overturn(cli, tmp_path, piles, winners):
    counted = cli("count", piles_trace(tmp_path / "piles.jsonl", *piles), "--save", "--json")
    assert counted.json["winners"] == winners and counted.code == (0 if winners else 2)
    assert games_counted(cli) == ({1} if winners else set())
    assert ("in doubt" in cli("history").out) == bool(winners)


@pytest.mark.parametrize(("command", "winner"), [(commands.Undo(), "Ann"), (commands.OfferCards(("S04",)), "Ben")])
def test_the_unread_card_of_a_finished_pile_can_be_typed_or_taken_off(tmp_path, command, winner):
    with closing(CountSession(SYMBOLS, ["Ann", "Ben"])) as session:
        list(session.read(TraceFile(piles_trace(tmp_path / "piles.jsonl", [4, 1], [2, None]))))
        assert session.snapshot.status == "playing" and not session.snapshot.ceremony
        with pytest.raises(CompanionError, match="no winner yet"):
            session.send(commands.NextPile())
        session.send(command)
        assert session.result()["winners"] == [winner] and session.snapshot.ceremony


def undecided_count(cli, tmp_path):
    """Ann has 5 symbols, and Ben 2 and an unread card."""
    piles = [piles_trace(tmp_path / f"{seat}.jsonl", pile) for seat, pile in enumerate([[4, 1], [2, None]])]
    for trace in piles:
        trace.write_text("".join(trace.read_text().splitlines(keepends=True)[:-1]))
    assert cli("count", *piles, "--players", "Ann,Ben", "--save").code == 2


def test_a_count_that_an_unread_card_holds_up_is_carried_on_until_it_has_a_winner(cli, tmp_path):
    cli(*PLAY, stdin="1\n")
    undecided_count(cli, tmp_path)
    assert cli("resume", "--json").json["piles"]["Ben"]["unread"] == 1
    assert cli("resume", "count", "--json", stdin="S04\n").json["winners"] == ["Ben"]
    assert games_counted(cli) == {1} and "no unfinished count" in cli("resume", "count").err
    assert cli("resume", "--json").json["game"] == "horse-show"


def test_a_count_is_on_the_disk_before_anything_is_closed(cli):
    session = CountSession(SYMBOLS, ["Ann", "Ben"])
    session.keep()
    for command in commands.OfferCards(("S04",)), commands.NextPile(), commands.OfferCards(("S04",)):
        session.send(command)
    assert cli("resume", "--json", stdin="+\nnext\n").json["winners"] == ["Ben"]
    session.close()


def test_a_new_count_leaves_the_same_players_unfinished_one_alone(cli, tmp_path):
    undecided_count(cli, tmp_path)
    with closing(CountSession(SYMBOLS, ["Ann", "Ben"])) as session:
        session.keep()
        session.send(commands.OfferCards(("S04",)))
    assert cli("resume", "count", "--json", stdin="next\nnext\n").json["winners"] == ["Ann"]
    assert cli("resume", "count", "--json", stdin="S04\n").json["winners"] == ["Ben"]
    assert "no unfinished count" in cli("resume", "count").err


def test_a_damaged_count_is_told_of_and_keeps_no_game_shut(cli, home, tmp_path, caplog):
    cli(*PLAY, stdin="1\n")
    undecided_count(cli, tmp_path)
    next((home / "counts").iterdir()).write_text('{"players": 7}')
    assert cli("resume", "--json").json["game"] == "horse-show" and "is damaged" in caplog.text


@pytest.mark.parametrize("job", ["play", "count"])
def test_a_game_that_is_not_saved_fails_and_leaves_its_record(cli, home, tmp_path, monkeypatch, job):
    monkeypatch.chdir(tmp_path)
    (home / "history.sqlite3").write_text("not a database, but long enough to be taken for a damaged one")
    count = ["count", piles_trace(tmp_path / "piles.jsonl", [4], [2]), "--save"]
    outcome = cli(*(PLAY if job == "play" else count), "--json", stdin="1\n" * 12)
    assert outcome.code == 1 and outcome.json["winners"] == ["Ann"]
    (home / "history.sqlite3").unlink()
    cli("score", *tmp_path.glob("*.json"), "--save")
    assert games_counted(cli) == {1}


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let the current folder be removed")
def test_the_record_is_printed_if_it_cannot_be_written_either(cli, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    (home / "history.sqlite3").mkdir()
    outcome = cli(*PLAY, stdin="1\n2\n")
    (record,) = [json.loads(line) for line in outcome.err.splitlines() if line.startswith("{")]
    assert outcome.code == 1 and record["events"] == [{"winner": "Ann"}, {"winner": "Ben"}]
