"""What the pages are told of a game, and the commands that the phone's address may send."""

import io
import json
from contextlib import closing
from urllib.parse import urlencode

import numpy as np
from PIL import Image

from companion.decks.loading import load_deck
from companion.session.commands import NextPile, TypeLine
from companion.session.count_session import CountSession
from companion.session.dialogs import Choice
from companion.session.game_setup import GameSetup
from companion.session.setup_form import SetupForm
from devtools.driving.browser import table_picture
from devtools.simulation import bordered
from tests.web.devices import enter, jpeg, labels, opened, press, request, state_at

FIRST_EVENT = ("E01", "Ann: H07", "Ben: H24")


def type_in(session, *lines):
    for line in lines:
        session.send(TypeLine(line))


def test_a_photo_joins_a_count_only_as_that_stood_when_its_button_was_pressed(web):
    url, cards = web.phone_url(), bordered.collection(3)
    pile = jpeg(bordered.photograph([bordered.face_of(*cards[0])])[0])

    def send(dialog, label):
        return request(f"{url}/photo?{urlencode({'seen': dialog['revision'], 'for': label})}", pile)

    def offering(label):
        return state_at(url, lambda state: label in labels(state["dialog"]))["dialog"]

    with closing(CountSession(load_deck("symbols"), ["Ann", "Ben"])) as count:
        web.follow(count)
        on_two_phones = offering(first := "Take a photo of Ann’s pile")
        assert send(on_two_phones, first).status == 200
        assert "left out" in send(on_two_phones, first).text
        for_ann = offering("Add a photo")
        count.send(TypeLine("none"))  # This makes no photo needless.
        assert send(for_ann, "Add a photo").status == 200 and count.result()["cards"] == 3

        for_ann = state_at(url, lambda state: state["revision"] == count.snapshot.revision)["dialog"]
        count.send(NextPile())
        count.send(TypeLine("none"))
        offering("Add a photo")
        assert "left out" in send(for_ann, "Add a photo").text and count.result()["cards"] == 1


def test_only_cards_that_were_played_are_named_or_pictured(web, play):
    session, url = play(), web.scoreboard_url()
    type_in(session, *FIRST_EVENT[:2])
    state = state_at(url, lambda state: "H07" in state["pictures"])
    assert set(state["pictures"]) == {"E01", "H07"}
    assert [card.id for card in session.deck if f'"{card.name}"' in json.dumps(state)] == ["H07", "E01"]
    picture = Image.open(io.BytesIO(request(f"{url}/{state['pictures']['H07']['url']}").body))
    assert picture.size == (612, 429)
    assert request(f"{url}/cards/H24.jpg").status == 404


def front(url, session):
    return state_at(url, lambda state: state["revision"] == session.snapshot.revision)["dialog"]


def test_the_phone_answers_gives_a_ribbon_undoes_and_redoes(web, play):
    session, url = play(), web.phone_url()
    assert press(url, front(url, session), "Undo").status == 400
    for path, ribbons in ((["Give a ribbon", "Ben won"], (0, 1)), (["Undo"], (0, 0)), (["Redo"], (0, 1))):
        assert opened(url, front(url, session), *path) is None
        assert session.match.state.ribbons == ribbons

    type_in(session, "E15")
    asking = front(url, session)
    for number in (99, -1):
        assert request(f"{url}/command", {"seen": asking["revision"], "choice": number}).status == 400
    assert [press(url, asking, answer).status for answer in ("Hunter", "Jumper")] == [200, 409]
    assert session.snapshot.details.event.type == "hunter"


def test_two_phones_that_saw_the_same_state_give_one_ribbon(web, play):
    session, url = play(), web.phone_url()
    menus = [opened(url, front(url, session), "Give a ribbon") for _ in range(2)]
    first, second = (press(url, menu, "Ann won") for menu in menus)
    assert (first.status, second.status, session.match.state.ribbons) == (200, 409, (1, 0))
    assert "nothing was changed" in second.text


def test_what_was_opened_in_one_game_does_nothing_in_the_next(web, play):
    first, url = play(), web.phone_url()
    menu = opened(url, front(url, first), "Give a ribbon")
    second = play()
    front(url, second)
    assert press(url, menu, "Ann won").status == 409
    assert first.match.moves == second.match.moves == []


def test_cards_are_named_from_a_list_and_an_earlier_event_is_corrected_and_removed(web, play):
    session, url = play(), web.phone_url()
    form = opened(url, front(url, session), "Name a card")
    assert "Rocket" in form["fields"][0]["known"]["Horses"]
    enter(url, form, "cards", "E01, Rocket, Kazoo")
    assert [press(url, form, "Play").status for _ in range(2)] == [200, 409]
    type_in(session, "E02, Zephyr, Buttercup")
    assert session.result()["events"][0]["winner"] == "Ann"

    form = opened(url, front(url, session), "More", "Correct an earlier event", "Event 1")
    enter(url, form, "Ann's cards", "no such horse")
    assert "No card is called" in press(url, form, "OK").text
    enter(url, form, "Ann's cards", "Kazoo")
    enter(url, form, "Ben's cards", "Rocket")
    assert press(url, form, "OK").status == 200
    assert session.result()["events"][0]["winner"] == "Ben"
    opened(url, front(url, session), "More", "Correct an earlier event", "Event 2", "Remove event 2")
    assert len(session.match.moves) == 1


def test_buzzers_stay_open_and_the_first_valid_tap_wins(web, play):
    session, url = play("moonlight"), web.phone_url()
    buzzers = opened(url, front(url, session), "Buzzers")
    assert press(url, buzzers, "Ann").status == 200
    for first, second in (("Ben", "Ann"), ("Ann", "Ben")):
        type_in(session, "apple, harm")
        assert [press(url, buzzers, name).status for name in (first, second)] == [200, 200]
    assert [flip["tap"] for flip in session.result()["record"]["rounds"]] == ["Ben", "Ann"]


def test_a_phone_gets_nothing_that_is_only_for_the_laptop_and_cannot_choose_it(web):
    url, stream, started = web.phone_url(), "http://me:hunter2@camera.test/video", []
    setup = SetupForm(GameSetup(players=["Ann", "Ben"], source=stream), lambda: started.append(1), add_first=False)
    setup.choices.insert(0, Choice("Write a file", lambda: started.append("file"), laptop_only=True))
    web.offer(setup)
    form = state_at(url)["dialog"]
    assert "hunter2" not in json.dumps(form) and labels(form) == ["Start"]
    for field, value in (
        ("source", "/etc"),
        ("deck", "A deck file…"),
        ("deck", "\0"),
        ("players", 3),
        ("players", "\x1b"),
    ):
        assert enter(url, form, field, value).status in (400, 409)
    assert press(url, form, "Start").status == 200
    assert (started, setup.setup.source, setup.setup.deck) == ([1], stream, "")
    assert "dialog" not in state_at(web.scoreboard_url())


def test_no_page_is_told_a_streams_address(web, play):
    play().follow(None, trouble="http://camera.test:4747/video?x=1 cannot be reached. Check it.")
    for url in web.phone_url(), web.scoreboard_url():
        state = state_at(url, lambda state: state["trouble"])
        assert state["trouble"] == "The stream cannot be reached. Check it." and "camera.test" not in json.dumps(state)


def test_the_last_game_stays_on_the_scoreboard_until_the_next(web, play):
    first, url = play(), web.scoreboard_url()
    type_in(first, "E15")
    web.follow(None)
    state = state_at(url)
    assert (state["details"]["event"]["id"], state["question"], state["ribbon_seats"]) == ("E15", None, [])
    assert state["stopped"] and "Play has stopped" in state["trouble"]
    play("moonlight")
    type_in(first, "Ann: H07")
    assert state_at(url, lambda state: state["game"] != "horse-show")["game"] == "moonlight"


def test_a_taught_card_is_shown_by_its_own_picture_without_the_table_around_it(web, play, tmp_path):
    photo = np.full((600, 800, 3), 40, np.uint8)
    photo[120:472, 270:522] = (250, 160, 60)
    photo[200:300, 330:460] = (20, 20, 200)
    Image.fromarray(photo).save(tmp_path / "star.png")
    rows = [f"S{number},Star {number},moon,1,{'star.png' * (number == 0)}" for number in range(4)]
    (tmp_path / "own.csv").write_text("\n".join(["id,name,symbol,count,image", *rows]))
    type_in(play("bella", ["Ann"], deck=str(tmp_path / "own.csv")), "S0")

    url = web.scoreboard_url()
    shown = state_at(url, lambda state: state["pictures"])["pictures"]["S0"]
    picture = np.asarray(Image.open(io.BytesIO(request(f"{url}/{shown['url']}").body)))
    assert shown["taught"]
    middle = len(picture) // 2
    assert np.allclose(picture[middle, middle], (20, 20, 200), atol=12)
    assert np.allclose(picture[[5, middle, middle, -5], [middle, 5, -5, middle]], (250, 160, 60), atol=12)


def test_a_phone_that_takes_over_is_not_told_of_itself_as_another(web):
    web.camera()
    web.phone.clock = lambda: 0
    url, frame = f"{web.phone_url()}/frame", jpeg(table_picture())
    request(f"{url}?device=first", frame)
    assert request(f"{url}?device=second&take_over", frame).json["trouble"] == ""
    assert "Another phone" in web.phone.trouble


def test_a_phone_is_told_when_its_picture_is_not_the_one_being_read(web, play):
    play()
    url, frame = f"{web.phone_url()}/frame", jpeg(table_picture())
    assert "not using this picture" in request(url, frame).json["trouble"]
    source = web.camera()
    assert request(url, frame).json["trouble"] == ""
    source.close()
    assert request(url, frame).json["aim"] is None
