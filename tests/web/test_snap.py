"""One photo of each event, from the phone."""

import json
import subprocess
import sys

import pytest

from companion.decks.loading import load_deck
from companion.session.game_setup import GameSetup
from companion.session.setup_form import SetupForm
from companion.sources.photos import save_photo
from devtools.driving.browser import table_picture
from devtools.driving.phone import event_photo
from tests.web.devices import jpeg, labels, opened, request, state_at


def photo(event, *entries, turn=0):
    card = load_deck("horse-show").get
    return event_photo(card(event), [list(map(card, entry.split())) for entry in entries], turn=turn)


def test_a_photo_is_judged_before_its_upload_is_answered_and_a_retake_replaces_it(web, play):
    session, url = play(mode="snap", source="phone"), web.phone_url()
    session.follow(web.camera())
    for taken, entry in (
        (photo("E01", "H01", "H08"), ["H08"]),
        (photo("E01", "H01", "H08 A03", turn=100), ["H08", "A03"]),
    ):
        assert request(f"{url}/photo", jpeg(taken)).status == 200
        assert [event["entries"]["Ben"] for event in session.result()["record"]["events"]] == [entry]
    state = state_at(url, lambda state: state["photos"] == 2 and state["dialog"]["pictures"] and not state["trouble"])
    assert opened(url, state_at(url)["dialog"], "Mend a card")["title"] == "Correct event 1"
    assert "Take a photo" in labels(state["dialog"])

    request(f"{url}/photo", jpeg(table_picture(size=(800, 600))))
    assert "can't see" in session.snapshot.latest and len(session.match.moves) == 1


def test_only_played_cards_are_marked_on_the_photo_and_the_tv_gets_none(web, play):
    session, url = play(mode="snap", source="phone"), web.phone_url()
    session.take_photo(photo("E01", "H01", "H08 H09"))  # One of Ben's two horses may be in his hand.
    state = state_at(url, lambda state: state["dialog"]["pictures"])
    [picture] = state["dialog"]["pictures"]
    marked, named = (
        {outline["label"] for outline in picture["outlines"]},
        {card.name for card in session.snapshot.cards()},
    )
    assert {"Ann", "Ben", session.deck.get("H01").name} <= marked <= {"Ann", "Ben", *named}
    assert [request(f"{page}/{picture['url']}").status for page in (url, web.scoreboard_url())] == [200, 404]


def test_a_folder_of_photos_is_a_game_and_a_film_or_webcam_is_refused(cli, tmp_path):
    save_photo(photo("E01", "H01", "H08"), tmp_path / "1.jpg")
    save_photo(photo("E02", "H02", "H09", turn=200), tmp_path / "2.jpg")
    arguments = "play", "horse-show", "--players", "Ann,Ben", "--mode", "snap", "--json", "--source"
    assert [event["entries"]["Ann"] for event in cli(*arguments, tmp_path).json["record"]["events"]] == [
        ["H01"],
        ["H02"],
    ]
    refused = cli(*arguments, "63")
    assert refused.code == 2 and "reads photos" in refused.err


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be asked to end there")
def test_without_a_source_it_is_the_phone_and_a_trace_replays_the_game(cli, tmp_path):
    trace = tmp_path / "game.jsonl"
    arguments = ["play", "horse-show", "--players", "Ann,Ben", "--mode", "snap", "--json", "--trace", str(trace)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "companion", *arguments], **pipes) as game:
        try:
            url = game.stderr.readline().removeprefix("phone: ").strip()
            assert request(f"{url}/photo", jpeg(photo("E01", "H01", "H08"))).status == 200
        finally:
            game.terminate()
        record = json.loads(game.stdout.read())["record"]
    assert len(record["events"]) == 1
    assert cli("play", "horse-show", "--source", trace, "--json").json["record"] == record


def test_set_up_offers_it_first_for_a_phone_and_only_where_it_can_be_played():
    form = SetupForm(GameSetup(players=["Ann", "Ben"]), print, add_first=False)
    for field, value, mode in (
        ("camera", "phone", "snap"),
        ("game", "moonlight", "table"),
        ("game", "horse-show", "snap"),
        ("camera", "0", "table"),
    ):
        form.enter(field, value)
        assert form.setup.mode == mode
    assert SetupForm(GameSetup(mode="table", source="phone"), print, add_first=False).setup.mode == "table"
