"""The limits on connections, at each stage of one, on both ports."""

import socket
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlsplit

import pytest

from companion.web import http_server, limits
from devtools.driving.browser import PATIENCE
from tests.web.devices import SECOND_LOOPBACK, connect, needs_second_loopback, path_of, request

HALF_A_HANDSHAKE = b"\x16\x03\x01\x02\x00\x01"
HALF_A_REQUEST = b"GET / HTTP/1.1\r\nX-Slow: "


@pytest.fixture(params=["phone_url", "scoreboard_url"])
def url(web, request):
    return getattr(web, request.param)()


@pytest.fixture
def crowd(url):
    """Opens so many connections that say nothing."""
    address = urlsplit(url)
    with ExitStack() as opened:
        yield lambda number, device="127.0.0.1": [
            opened.enter_context(socket.create_connection((address.hostname, address.port), PATIENCE, (device, 0)))
            for _ in range(number)
        ]


def wait_until_closed(connection):
    with suppress(ConnectionError):
        assert connection.recv(1) == b""


def page_over(connection, url):
    connection.request("GET", path_of(url))
    answer = connection.getresponse()
    answer.read()
    return answer.status


def test_a_connection_that_stalls_at_any_stage_is_closed(url, crowd, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_TO_SEND_A_REQUEST", 1)
    silent, slow = crowd(2)
    slow.sendall(HALF_A_HANDSHAKE if url.startswith("https") else HALF_A_REQUEST)
    with closing(connect(url)) as first, closing(connect(url)) as second:
        first.connect()
        first.send(HALF_A_REQUEST)
        assert page_over(second, url) == 200
        second.send(HALF_A_REQUEST)
        for connection in (silent, slow, first.sock, second.sock):
            wait_until_closed(connection)


def test_a_crowd_is_turned_away_and_does_not_cut_off_one_that_is_open(url, crowd, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS", 3)
    monkeypatch.setattr(limits, "SECONDS_TO_SEND_A_REQUEST", 2 * PATIENCE)
    monkeypatch.setattr(http_server, "_HESITATION_SECONDS", 2 * PATIENCE)
    with closing(connect(url)) as tv:
        assert page_over(tv, url) == 200
        for connection in crowd(5)[2:]:
            wait_until_closed(connection)
        assert page_over(tv, url) == 200

        monkeypatch.setattr(http_server, "_HESITATION_SECONDS", 0)
        assert request(url).status == page_over(tv, url) == 200


@needs_second_loopback
def test_a_device_that_takes_every_place_locks_no_other_out(url, crowd):
    crowd(limits.CONNECTIONS + 5, SECOND_LOOPBACK)
    with closing(connect(url)) as phone:
        assert page_over(phone, url) == 200
        wait_until_closed(crowd(limits.CONNECTIONS, SECOND_LOOPBACK)[-1])
        assert page_over(phone, url) == 200
