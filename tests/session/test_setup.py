"""Set-up and its flags: the computer rider, head starts and the deck."""

from contextlib import closing
from pathlib import Path

from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.session.setup_form import SetupForm

SAMPLES = Path(__file__).parents[2] / "samples"


def test_one_name_is_enough_with_a_rider_and_its_trace_replays_under_that_name(cli, tmp_path):
    trace, flags = tmp_path / "game.jsonl", ("--rider", "easy", "--head-start", "Ann=2", "--mode", "keys")
    played = cli("play", "horse-show", "--players", "Ann", *flags, "--trace", trace, "--json", stdin="E01\nH01\n").json
    record = played["record"]
    assert (len(record["players"]), record["head_start"], len(record["events"])) == (2, {"Ann": 2}, 1)
    assert cli("play", "horse-show", "--players", "Ann", "--source", trace, "--json").json["record"] == record
    assert list(GameSetup.last().players) == ["Ann"]


def test_house_rules_that_do_not_fit_are_refused(cli):
    for game, *flags in (("moonlight", "--rider", "easy"), ("horse-show", "--head-start", "Zoe=2")):
        assert cli("play", game, "--players", "Ann,Ben", "--mode", "keys", *flags).code == 2


def test_the_rider_has_the_same_cards_for_the_same_film_and_new_ones_for_a_rematch():
    setup = GameSetup(players=["Ann"], source=str(SAMPLES / "first-show.mp4"), rider="fair")
    assert setup.match().state.computers_cards == setup.match().state.computers_cards
    with closing(GameSession.start(setup, saved=False)) as first, closing(first.rematch()) as second:
        assert second.match.players == first.match.players
        assert second.match.state.computers_cards != first.match.state.computers_cards


def test_a_head_start_is_offered_again_whenever_its_player_plays():
    GameSetup(players=["Ann", "Ben"], head_start="Ben=2").remember()
    GameSetup(players=["Ann", "Cleo"], head_start="Cleo=1").remember()
    GameSetup("moonlight", ["Ann", "Ben"]).remember()
    form = SetupForm(GameSetup.last(), print, add_first=False)
    for field, value, head_start in (
        ("stacks", "", ""),
        ("game", "horse-show", "Ben=2"),
        ("players", "Ann, Cleo", "Cleo=1"),
        ("+ Ann", 7, "Ann=3,Cleo=1"),
        ("ahead", False, ""),
    ):
        form.enter(field, value)
        assert form.setup.head_start == head_start


def test_each_game_is_offered_a_deck_of_its_own_kind_and_the_familys_copy_first(cli, home):
    def offered(game):
        form = SetupForm(GameSetup.last(), print, add_first=False)
        form.enter("game", game)
        return form.setup.deck

    GameSetup("moonlight", ["Ann", "Ben"], deck="/cards/ours.csv").remember()
    assert (offered("leonardo"), offered("horse-show")) == ("/cards/ours.csv", "")
    assert cli("deck", "export", "horse-show", "-o", home / "decks" / "my-horse-show" / "deck.csv").code == 0
    assert offered("horse-show") == "my-horse-show"
