"""What the pages are told of a game, and the commands that the phone's address may send."""

import io
import json
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from companion.session.commands import SetCoach, TypeLine
from companion.web import session_link
from devtools.driving.browser import table_picture
from tests.web.devices import jpeg, request, state_at

FIRST_EVENT = ("E01", "Ann: H07", "Ben: H24")


def type_in(session, *lines):
    for line in lines:
        session.send(TypeLine(line))


def test_only_cards_that_were_played_are_named_or_pictured(web, play):
    session, url = play(), web.scoreboard_url()
    type_in(session, *FIRST_EVENT[:2])
    state = state_at(url, lambda state: "H07" in state["pictures"])
    assert set(state["pictures"]) == {"E01", "H07"}
    assert [card.id for card in session.deck if f'"{card.name}"' in json.dumps(state)] == ["H07", "E01"]
    picture = Image.open(io.BytesIO(request(f"{url}/{state['pictures']['H07']['url']}").body))
    assert picture.size == (620, 866)
    assert request(f"{url}/cards/H24.jpg").status == 404


def test_the_phone_answers_gives_a_ribbon_and_undoes(web, play):
    session, url = play(), web.phone_url()

    def command(**message):
        return request(f"{url}/command", message | {"seen": session.snapshot.revision})

    assert command(do="ribbon", seat=1).status == 204
    assert session.match.state.ribbons == (0, 1)
    assert command(do="undo").status == 204
    assert session.match.state.ribbons == (0, 0)
    assert command(do="ribbon", seat=5).status == command(do="ribbon", seat=-1).status == 400

    type_in(session, "E15")
    question = state_at(url, lambda state: state["question"])["question"]
    assert command(do="answer", question=question["id"], number=99).status == 400
    assert command(do="answer", question=question["id"], number=2).status == 204
    assert command(do="answer", question=question["id"], number=1).status == 400
    assert session.snapshot.details.event.type == "hunter"


def test_two_phones_that_saw_the_same_state_give_one_ribbon(web, play):
    session, url = play(), web.phone_url()
    command = {"do": "ribbon", "seat": 0, "seen": state_at(url)["revision"]}
    first, second = (request(f"{url}/command", command) for _ in range(2))
    assert (first.status, second.status, session.match.state.ribbons) == (204, 409, (1, 0))
    assert "nothing was changed" in second.text


def test_a_command_that_names_no_state_means_that_of_a_moment_ago(web, play, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(session_link, "time", clock)
    session, url = play(), web.phone_url()

    def statuses(at, **command):
        state_at(url, lambda state: state["revision"] == session.snapshot.revision)
        clock.monotonic = lambda: at
        return [request(f"{url}/command", command).status for _ in range(2)]

    session.send(SetCoach(True))
    assert statuses(0, do="ribbon", seat=0) == [204, 409]
    assert statuses(0.6, do="undo") == [409, 409]
    assert statuses(0.8, do="ribbon", seat=0) == [204, 409]
    assert session.match.state.ribbons == (2, 0)

    type_in(session, "E15")  # An answer shows that its question has been seen, however new that is.
    assert statuses(0.8, do="answer", question=session.snapshot.question.id, number=2) == [204, 409]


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
    assert picture.shape[0] / picture.shape[1] == pytest.approx(88 / 63, rel=0.05)
    assert np.allclose(picture[10, 10], (250, 160, 60), atol=12)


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
