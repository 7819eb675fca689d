"""What is spoken for real sessions, and what is dropped."""

from itertools import pairwise

import pytest

from companion.core.prompts import LaySeat
from companion.session.base import Update
from companion.session.commands import Reveal, SetAddFirst, SetCoach, TypeLine, Undo
from companion.session.count_session import CountSession
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.voice import pronunciation
from companion.voice.caller import Caller
from companion.voice.speech import Speech
from devtools.simulation.typing_family import random_match, typed_lines
from tests.rules.plain import SHOW, SYMBOLS
from tests.voice.family import Family
from tests.voice.stand_ins import Room


def horse_show(players=2, mode="keys", *, coach=False):
    family = Family("horse-show", players, mode, coach=coach, deck=SHOW)
    if not coach:
        family.listen()
    return family


def test_results_begin_with_the_winner_and_are_short_and_varied():
    family, headlines = Family("horse-show", 3, coach=False), []
    for entry in random_match("horse-show", 3, seed=1).moves:
        family.play(entry.move)
        state = family.session.match.state
        winner = state.players[state.outcomes[-1].winning_seat]
        result = [each.text for each in family.queue.waiting if each.urgent]
        assert result[0].startswith(winner)
        assert len(" ".join(result).split()) < 36
        headlines.append(result[0].removeprefix(winner))
    assert all(one != next_one for one, next_one in pairwise(headlines))
    assert f"{state.names(state.winners)} is our champion" in family.listen()


def test_the_winners_name_is_ready_before_the_result():
    pronunciation.spell("Ben", "Benn-ee")
    family = horse_show()
    family.type("E1", "LA1")
    prepared = family.script.openings()
    family.type("WB1")
    assert family.queue.waiting[0].text == "Benn-ee wins!"
    assert "Benn-ee wins!" in prepared


@pytest.mark.parametrize("game", ["horse-show", "moonlight", "leonardo"])
def test_all_the_news_of_a_game_begins_with_a_sentence_that_was_ready(game):
    family, count = Family(game, 3, coach=False), 0
    for entry in random_match(game, 3, seed=7).moves:
        for line in typed_lines(family.session.match.state, entry.move):
            ready = family.script.openings()
            family.listen()
            family.type(line)
            news = [each.text for each in family.queue.waiting if each.urgent][:1]
            assert set(news) <= set(ready)
            count += len(news)
    assert count > 10


def test_a_card_that_is_read_chimes_and_is_not_named():
    family = horse_show()
    family.type("mud")
    assert family.listen() == "This one is jumper! Here comes Mud Run."
    family.type("WA1")
    assert (family.chimes, family.listen()) == (2, "")


def test_rules_outlast_the_cards_that_are_read_but_instructions_for_the_past_do_not():
    family = horse_show(coach=True)
    family.type("E1", "WA1")
    waiting = [each.text for each in family.queue.waiting]
    assert {"At least three must be horses.", "Your cards are called your stable."} <= set(waiting)
    assert not any("turn over" in each for each in waiting)
    family.type("LB1")
    heard = family.listen()
    assert heard.startswith("Ann wins!")
    assert "At least three must be horses." in heard
    assert "counts to three" not in heard


def test_the_coach_opens_a_game_and_falls_silent_when_she_is_turned_off():
    family = horse_show(coach=True)
    assert family.queue.waiting[0].text == "Welcome to Horse Show!"
    family.send(SetCoach(False))
    assert family.listen() == ""


def test_a_result_that_was_amended_or_undone_is_not_spoken():
    family = horse_show()
    family.type("E1", "star", "chip")
    assert family.queue.waiting[0].text.startswith("Ben")
    family.type("Ann: J1")
    assert family.queue.waiting[0].text.startswith("Ann")
    assert not any("Ben" in each.text for each in family.queue.waiting)
    while family.session.match.moves:
        family.send(Undo())
    heard = family.listen()
    assert heard.startswith("Taken back")
    assert "ribbon" not in heard


def test_a_question_comes_with_its_keys_and_is_dropped_once_it_is_answered():
    family = horse_show()
    family.type("choice")
    assert "Press 1 for Jumper, 2 for Hunter, 3 for Dressage or 4 for Equitation." in family.listen()
    family.queue.update(family.script.again().utterances, ())
    assert family.queue.waiting[0].text == "Ann picks the event."
    family.type("3")
    assert family.listen() == "This one is dressage!"


def test_nothing_of_a_held_result_is_spoken_until_it_is_revealed():
    heard = []
    for entries in (("WA1", "LB1"), ("LA1", "WB1")):
        family = horse_show(coach=True)
        family.send(SetAddFirst(True))
        family.type("E1", *entries)
        heard.append(family.listen() + " ".join(each.text for each in family.script.again().utterances))
    assert heard[0] == heard[1]
    assert "add it up" in heard[0]
    family.send(Reveal())
    assert family.listen().startswith("Ben wins!")


def test_looking_for_the_seats_costs_none_of_the_time_to_deal():
    family = horse_show(mode="table", coach=True)
    opening, session = list(family.queue.waiting), family.session
    for prompt, last in ((LaySeat(1, "Ben", True), "Ben's place"), (session.referee.prompt, opening[-1].text)):
        passage = family.script.passage_for(Update(session.snapshot, (), prompt))
        family.queue.update(passage.utterances, passage.moments)
        assert family.queue.waiting[: len(opening)] == opening
        assert last in family.queue.waiting[-1].text


def test_players_are_called_in_show_mode():
    family = horse_show(mode="show")
    family.type("E1")
    assert family.listen().endswith("Ann, show me your horse.")


def test_a_flip_sounds_the_same_whether_or_not_it_matches():
    heard = []
    for second in ("h2", "m2"):
        family = Family("moonlight", deck=SYMBOLS)
        family.type("h1", second)
        heard.append((family.listen(), family.chimes))
    assert heard[0] == heard[1]


def test_only_the_present_turn_is_called_in_leonardos_game():
    family = Family("leonardo", 3, coach=False, deck=SYMBOLS)
    family.type("h1", "h2", "m2")
    assert family.listen() == "2 moons. Now Ann."


def test_a_count_chimes_and_gives_the_running_total():
    family = Family(None, session=CountSession(SYMBOLS), coach=None)
    family.type("h2", "m3")
    assert (family.chimes, family.listen()) == (2, "5.")


def test_saying_it_again_starts_at_once_even_during_a_pause():
    family = horse_show(coach=True)
    while family.queue.start_next().text:
        pass
    again = family.script.again()
    family.queue.update(again.utterances, again.moments)
    assert family.queue.speaking is None
    assert family.listen().count("you are the dealer") == 1


@pytest.fixture
def room_and_caller(monkeypatch):
    monkeypatch.setattr("companion.voice.speech.GAP_SECONDS", 0)
    room = Room()
    caller = Caller(start_speech=lambda: Speech([lambda: room], lambda: room))
    yield room, caller
    caller.close()


def start(caller):
    session = GameSession.start(GameSetup("horse-show", ["Ann", "Ben"], mode="keys"), SHOW, saved=False)
    caller.follow(session)
    return session


def test_the_caller_speaks_the_session_that_it_follows_and_no_earlier_one(room_and_caller):
    room, caller = room_and_caller
    earlier, session = start(caller), start(caller)
    earlier.send(TypeLine("mud"))
    session.send(TypeLine("E1"))
    room.wait_to_hear("Here comes Cup 1.")
    assert not any("Mud" in each for each in room.heard)
    assert room.chimes == 1


def test_a_muted_caller_lets_go_of_the_speaker_and_makes_no_sound(room_and_caller):
    room, caller = room_and_caller
    caller.say("Testing.")
    room.wait_to_hear("Testing.")
    caller.muted = True
    assert room.closed >= 2
    caller.say("Unheard.")
    caller.chime()
    caller.muted = False
    caller.say("Back again.")
    room.wait_to_hear("Back again.")
    assert (room.heard, room.chimes) == (["Testing.", "Back again."], 0)
