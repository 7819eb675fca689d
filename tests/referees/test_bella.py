from companion.decks.loading import load_deck
from tests.ideal_table import Game


def test_a_card_that_is_shown_gives_its_message():
    table = Game("bella", 1, seats=False)
    table.show("S09")
    assert table.result["message"] == load_deck("symbols").get("S09").message
    assert (table.result["status"], table.result["winners"]) == ("finished", [])


def test_the_app_draws_one_and_invents_no_message(deck):
    table = Game("bella", 1, "keys", deck)
    table.type("1")
    assert table.result["status"] == "finished" and table.result["message"] == ""
    assert table.referee.question is None


def test_only_the_first_symbol_card_counts(deck):
    table = Game("bella", 1, deck=deck, seats=False)
    table.show("pass"), table.show("h1"), table.show("h2")
    assert [entry.move.id for entry in table.match.moves] == ["h1"] and "over" not in table.said


def test_a_card_that_cannot_be_read_is_asked_about_once_it_has_been_held_up_for_a_while(deck):
    table = Game("bella", 1, deck=deck, seats=False)
    table.show(None, seconds=0.5, gap=1.5)
    assert not table.was_asked
    card = table.lay(None, candidates=(table.match.deck.get("h2"),))
    table.wait(1.5)
    table.answer("Go on without it")
    table.wait(2)
    assert not table.asked and not table.match.moves
    table.take(card)
    table.wait(1)
    table.things.append(card)
    table.wait(1.5)
    table.answer("heart 2")
    assert table.match.moves[0].move.id == "h2"
