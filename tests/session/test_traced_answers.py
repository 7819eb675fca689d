"""A traced answer goes to the question that it answered, whatever a later referee asks."""

import json
from contextlib import closing

import pytest

from companion.decks.loading import load_deck
from companion.session.commands import TypeLine
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.session.trace_file import TraceFile
from companion.tracking.traces import ViewCodec, command_line, header_line
from tests.ideal_table import ANN, BEN, IdealTable

DECK = load_deck("horse-show")


def replay(cli, path, lines, *options):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return cli("play", "horse-show", "--source", path, "--json", *options)


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def answers_in(lines):
    return [line["command"] for line in lines if line.get("command", {}).get("do") == "Answer"]


@pytest.fixture
def typed(cli, home):
    """Hunter is picked at a dealer's choice, and the next ribbon is given to Ben."""
    cli("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys", stdin="wish\n2\nH01\nH02\n2\n")
    return lines_of(home / "last-game.jsonl")


def test_questions_and_choices_may_have_other_numbers_and_players_other_names(cli, tmp_path, typed):
    for answer in answers_in(typed):
        answer.update(question=answer["question"] + 5, number=1)
    first, second = replay(cli, tmp_path / "game.jsonl", typed, "--players", "Ben,Zoë").json["record"]["events"]
    assert first["choice"] == "hunter" and second == {"winner": "Zoë"}


def test_an_answer_whose_question_is_not_asked_goes_to_no_other(cli, tmp_path, typed):
    header, _event_card, choice, *_ = typed
    choice["command"]["question"] = 1
    done = replay(cli, tmp_path / "game.jsonl", [header, choice])
    assert done.json["events"] == [] and "a key was skipped" in done.err


def doubtful_views(path):
    """An event ends with an assist midway between the two players. Gives the second at which the views end."""
    codec, lines = ViewCodec(DECK), [header_line({"game": "horse-show", "players": ["Ann", "Ben"]})]
    table = IdealTable(DECK, lambda view: lines.append(codec.encode(view)[0]))
    table.lay("seat-1", ANN, "seat"), table.lay("seat-2", BEN, "seat"), table.wait(1)
    table.lay("E01"), table.wait(1)
    table.lay("H01", ANN), table.lay("H02", BEN), table.lay("A01", at=(-243, 0)), table.wait(5)
    path.write_text("".join(lines))
    return table.time


def test_an_answer_to_a_doubt_is_replayed(cli, tmp_path):
    doubtful_views(views := tmp_path / "views.jsonl")
    with closing(GameSession.start(GameSetup(players=("Ann", "Ben")), saved=False)) as session:
        session.write_trace(trace := tmp_path / "game.jsonl")
        for _ in session.read(TraceFile(views)):
            if (asked := session.snapshot.question) and asked.text.startswith("Whose is"):
                session.send(TypeLine("2"))
    (event,) = replay(cli, trace, lines_of(trace)).json["record"]["events"]
    assert event["entries"]["Ben"] == ["H02", "A01"]


@pytest.mark.parametrize("question", [1, 2, 3])
def test_an_older_answer_that_names_no_question_settles_no_doubt(cli, tmp_path, question):
    end = doubtful_views(trace := tmp_path / "game.jsonl")
    answer = json.loads(command_line(end, {"do": "Answer", "question": question, "number": 2}))
    done = replay(cli, trace, [*lines_of(trace), answer])
    assert "Whose is" in done.json["waiting"] and "a key was skipped" in done.err


def test_older_answers_to_what_the_rules_ask_are_still_taken(cli, tmp_path, typed):
    for answer in answers_in(typed):
        del answer["about"], answer["chosen"]
    assert replay(cli, tmp_path / "game.jsonl", typed).json["ribbons"]["Ben"] >= 1
    answers_in(typed)[0]["question"] = 9
    done = replay(cli, tmp_path / "game.jsonl", typed, "--mode", "table")
    assert done.json["record"]["events"][0]["choice"] == "hunter"
