"""A phone is paired once, and a TV's address is typed once."""

import socket
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from companion.web import network, pairings
from companion.web.server import WebServer
from devtools.driving.app import on_screen, running, until
from tests.web.devices import SECOND_LOOPBACK, connect, needs_second_loopback, path_of, request


@pytest.fixture
def bookmarks(monkeypatch):
    """Both pages were opened on an earlier evening."""
    with WebServer() as earlier:
        urls = {page: earlier.url(page) for page in pairings.PAGES}
        assert [request(url).status for url in urls.values()] == [200, 200]
    monkeypatch.setattr(network, "PHONE_PORTS", [0, urlsplit(urls["phone"]).port])
    monkeypatch.setattr(network, "SCOREBOARD_PORTS", [0, urlsplit(urls["scoreboard"]).port])
    return urls


def answers(url):
    try:
        return request(url).status == 200
    except OSError:
        return False


async def test_bookmarks_work_as_soon_as_the_app_is_open(bookmarks):
    async with running() as pilot:
        await until(pilot, lambda: all(map(answers, bookmarks.values())))
        assert "New game" in on_screen(pilot)


def test_a_code_that_was_only_shown_or_guessed_at_pairs_nothing(web):
    with WebServer() as earlier:
        assert request(earlier.phone_url() + "x").status == request(earlier.scoreboard_url() + "x").status == 404
    web.serve_paired()
    assert not any(map(web.is_serving, pairings.PAGES))


async def test_forgetting_phones_ends_open_pages_and_leaves_the_tv(bookmarks):
    phone = bookmarks["phone"]
    async with running() as pilot:
        await until(pilot, lambda: answers(phone))
        with closing(connect(phone)) as open_page:
            open_page.request("GET", f"{path_of(phone)}/events")
            events = open_page.getresponse()
            await pilot.press("m", "g", "2")
            await until(pilot, "New game")
            with pytest.raises(Exception, match=r"IncompleteRead|EOF|reset|abort"):
                events.read()
        assert not answers(phone) and answers(bookmarks["scoreboard"])
        new = pilot.app.devices.web.phone_url()
        assert request(new.replace(path_of(new), path_of(phone))).status == 404
    assert list(pairings.paired()) == ["scoreboard"]


def test_phones_that_another_copy_of_the_app_forgets_lose_this_one_too(web):
    url = web.phone_url()
    with WebServer() as other:
        other.forget("phone")
    web.moved_pages()
    assert not answers(url)


@needs_second_loopback
async def test_on_another_network_the_new_code_is_shown_and_the_scoreboard_waits(bookmarks, monkeypatch):
    monkeypatch.setenv("COMPANION_LISTEN", SECOND_LOOPBACK)
    async with running() as pilot:
        await until(pilot, "address has changed")
        web = pilot.app.devices.web
        assert web.phone_url() in on_screen(pilot) and not web.is_serving("scoreboard")
        request(f"{web.phone_url()}/camera")
        await until(pilot, "New game")
    assert pairings.paired()["phone"].host == SECOND_LOOPBACK


def test_a_busy_port_is_a_changed_address(bookmarks):
    with socket.create_server(("127.0.0.1", urlsplit(bookmarks["phone"]).port)), WebServer() as web:
        web.serve_paired()
        assert web.moved_pages() == ["phone"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
def test_secrets_are_private_and_a_spoilt_one_is_replaced(bookmarks, web):
    assert {path.stat().st_mode & 0o077 for path in pairings.folder().iterdir()} == {0}
    (pairings.folder() / "phone-secret.txt").write_text("a")
    assert len(path_of(web.phone_url())) == len(path_of(bookmarks["phone"]))
