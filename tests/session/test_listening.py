"""Commands in, and updates out to any number of listeners."""

import json
import threading
from contextlib import closing
from queue import Queue

import pytest

from companion.errors import CompanionError
from companion.session.commands import Answer, GiveRibbon, Redo, Reveal, SetAddFirst, SetCoach, TypeLine, Typing, Undo
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.storage.history import History

FIRST_EVENT = ("E01", "Rocket, Flying Saddle", "Kazoo")


@pytest.fixture
def session():
    with closing(GameSession.start(GameSetup("horse-show", ("Ann", "Ben"), mode="keys"))) as session:
        yield session


def type_in(session, *lines):
    for line in lines:
        session.send(TypeLine(line))
    if session.snapshot.details.phase == "conferring":
        session.send(Reveal())


def heard_by_a_listener(session):
    said = []
    session.subscribe(lambda update: said.extend(update.said), essential=True)
    return said


def test_a_move_is_saved_before_anybody_hears_of_it(session, monkeypatch):
    order, save, has_heard = [], History.save, threading.Event()

    def slow_save(history, game, **options):
        has_heard.wait(0.2)
        save(history, game, **options)
        order.extend(["saved"] * len(game.match.moves))

    def listen(update):
        if update.snapshot.moves:
            order.append("heard")
            has_heard.set()

    monkeypatch.setattr(History, "save", slow_save)
    session.subscribe(listen, essential=True)
    type_in(session, *FIRST_EVENT)
    session.close()
    assert order[:2] == ["saved", "heard"]


def test_a_stuck_listener_and_a_failing_one_hold_up_nothing_and_a_slow_one_loses_nothing(session):
    go_on, slow = threading.Event(), []
    session.subscribe(lambda update: go_on.wait() and slow.extend(update.said), essential=True)
    session.subscribe(lambda update: 1 / 0)
    quick = Queue()
    session.subscribe(lambda update: [quick.put(each) for each in update.said])
    type_in(session, *FIRST_EVENT)
    heard = [quick.get(timeout=30) for _ in range(6)]
    assert not slow and sum("ZeroDivisionError" in each.text for each in heard) == 1
    assert [each.kind for each in heard if each.kind != "warning"] == ["read"] * 4 + ["result"]
    go_on.set()
    session.close()
    assert slow == heard


def test_a_listener_that_joins_late_gets_the_present_state_and_one_that_left_gets_nothing(session):
    left, late = [], Queue()
    session.subscribe(lambda update: left.extend(update.said))()
    type_in(session, *FIRST_EVENT)
    session.subscribe(late.put)
    assert late.get(timeout=30).snapshot.latest.startswith("Ann wins") and not left


def test_a_stale_answer_is_refused(session):
    stale = session.snapshot.question
    type_in(session, "Wishing Well")
    with pytest.raises(CompanionError, match="no longer open"):
        session.send(Answer(stale.id, 1))
    session.send(Answer(session.snapshot.question.id, 2))
    assert (session.snapshot.details.event.type, session.snapshot.moves) == ("hunter", 0)


def test_of_many_threads_that_answer_one_question_only_one_is_obeyed(session):
    question, refused = session.snapshot.question, []

    def answer():
        try:
            session.send(Answer(question.id, 1))
        except CompanionError as error:
            refused.append(error)

    threads = [threading.Thread(target=answer) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (session.snapshot.moves, len(refused)) == (1, 7)


def test_the_snapshot_is_json_with_each_sums_parts_and_the_standings_in_rank_order(session):
    type_in(session, "E01", "Kazoo", "Rocket, Flying Saddle")
    snapshot = json.loads(json.dumps(session.snapshot.to_json()))
    event, bens = snapshot["details"], snapshot["details"]["entries"][1]
    assert (event["phase"], event["event"]["id"], event["winner"], event["by"]) == ("judged", "E01", 1, "points")
    assert (bens["horse"]["id"], [card["id"] for card in bens["assists"]], bens["total"]) == ("H01", ["A01"], 10)
    assert bens["terms"] == [{"points": 7, "label": "jumper"}, {"points": 3, "label": "saddle"}]
    assert [(each["player"], each["rank"]) for each in snapshot["standings"]] == [("Ben", 1), ("Ann", 2)]
    session.send(Undo())
    assert (session.snapshot.redo, session.snapshot.details.phase) == ("event 1", "waiting")
    session.send(Redo())
    assert session.snapshot.details.winner == 1


def test_a_whole_game_of_ribbons_has_a_playoff_and_a_ceremony_and_counts_in_the_standings(session, cli):
    for number in range(12):
        session.send(GiveRibbon(number % 2))
    assert (session.snapshot.status, session.snapshot.ceremony) == ("playoff", None)
    type_in(session, "Ben: ribbon")
    ceremonies = Queue()
    session.subscribe(lambda update: update.snapshot.ceremony and ceremonies.put(update.snapshot.ceremony))
    session.follow(None, speed=100)
    placings = ceremonies.get(timeout=30).placings
    assert [(each.player, each.rank) for each in placings] == [("Ben", 1), ("Ann", 2)]
    assert all(each.award and each.award_reason for each in placings)
    assert [(each["player"], each["wins"], each["ribbons"]) for each in cli("standings", "--json").json] == [
        ("Ben", 1, 6),
        ("Ann", 0, 6),
    ]


@pytest.mark.parametrize("seat", [-1, 2])
def test_a_ribbon_for_an_empty_seat_is_refused(session, seat):
    with pytest.raises(CompanionError, match="Nobody is playing"):
        session.send(GiveRibbon(seat))


def hold_first_event(session):
    session.send(SetAddFirst(True))
    type_in(session, *FIRST_EVENT)


def test_held_sums_are_saved_but_give_nothing_away(session):
    session.send(SetCoach(True))
    hold_first_event(session)
    held = session.snapshot
    assert History.usual().load(1).match.moves and held.details.phase == "adding"
    assert [each.score for each in held.standings] == [0, 0] and held.details.winner is None
    assert not any(entry.terms or entry.total for entry in held.details.entries) and not held.details.ribbon_winners
    assert "wins" not in json.dumps(held.to_json())


@pytest.mark.parametrize("ending", [Reveal(), TypeLine("E02"), SetAddFirst(False), Undo(), None])
def test_held_sums_come_out_once_whatever_ends_the_wait(session, ending):
    said = heard_by_a_listener(session)
    hold_first_event(session)
    if ending:
        session.send(ending)
        assert session.snapshot.details.phase != "adding"
    session.close()
    assert [each.text.split(" ")[0] for each in said if each.kind == "result"] == ["Ann"]


def test_held_sums_come_out_after_ten_seconds_with_a_late_assist_in_them(session):
    results = Queue()
    session.subscribe(lambda update: [results.put(each) for each in update.said if each.kind == "result"])
    hold_first_event(session)
    type_in(session, "Ben: Lucky Horseshoe")
    assert session.snapshot.details.phase == "adding"
    session.follow(None, speed=50)
    result = results.get(timeout=30)
    assert result.at == 10 and "horseshoe" in result.text and "late" not in result.text


def test_saving_goes_on_with_nothing_lost_once_the_history_can_be_written_again(session, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = heard_by_a_listener(session)
    (home / "history.sqlite3").mkdir()
    type_in(session, "1", "1")
    assert "Not saved" in session.snapshot.unsaved and not session.save()
    (spare,) = tmp_path.glob("horse-show-*.json")
    (home / "history.sqlite3").rmdir()
    assert session.save() and len(History.usual().load(1).match.moves) == 2 and not spare.exists()
    session.close()
    assert [each.text[:9] for each in said if each.kind == "warning"] == ["Not saved", "The game "]


def test_the_last_player_gets_her_chance_to_type_an_assist_before_the_one_result(session):
    said = heard_by_a_listener(session)
    for line in FIRST_EVENT:
        session.send(TypeLine(line))
    for command in Typing(), Typing(), TypeLine("A02"):
        session.now += 2
        session.send(command)
        assert session.snapshot.details.phase == "conferring" and session.snapshot.details.winner is None
    session.now += 3
    session.send(SetCoach(False))
    assert session.snapshot.details.phase == "judged" and len(session.snapshot.details.entries[1].assists) == 1
    session.close()
    assert [news.kind for news in said].count("result") == 1 and "late" not in said[-1].text
