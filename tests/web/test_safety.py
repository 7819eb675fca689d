"""What each address allows and refuses."""

import socket
import ssl
import threading
from datetime import timedelta
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID
from PIL import Image

from companion.errors import CompanionError
from companion.session.dialogs import Choice, Menu
from companion.web import access, certificate, limits
from companion.web.server import WebServer
from devtools.driving.browser import table_picture, until
from tests.web.devices import jpeg, path_of, request

FRAME = jpeg(table_picture())
WATCHING = ("", "/events", "/scoreboard/scoreboard.js", "/fonts/heavy.ttf", "/ponies/0.png", "/cards/0.jpg")
SENDING = ("/frame", "/photo", "/fault", "/command")


def listening_ports():
    return {each.laddr.port for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN}


def test_nothing_listens_until_it_is_asked_for_or_after_closing():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        if listener.getsockname()[1] not in listening_ports():
            pytest.skip("this system, like Wine, does not say which ports a process listens on")
    before, threads = listening_ports(), set(threading.enumerate())
    with WebServer() as web:
        assert listening_ports() == before
        port = urlsplit(web.scoreboard_url()).port
        assert listening_ports() - before == {port}
        assert request(f"{web.scoreboard_url()}/ponies/0.png").status == 200
    assert listening_ports() == before
    assert set(threading.enumerate()) <= threads


def test_the_scoreboards_address_is_short_and_both_are_kept(web):
    with WebServer() as earlier:
        board, phone = path_of(earlier.scoreboard_url()), path_of(earlier.phone_url())
    assert path_of(web.scoreboard_url()) == board
    assert len(board) == len("/abcdef")
    assert path_of(web.phone_url()) == phone
    assert request(web.scoreboard_url().replace(board, board.upper())).status == 200


def test_every_route_needs_its_own_secret(web, monkeypatch):
    monkeypatch.setattr(limits, "GUESSES_PER_SECOND", 10_000)
    board, phone = web.scoreboard_url(), web.phone_url()
    for url, other in ((board, phone), (phone, board)):
        host = url.removesuffix(path_of(url))
        for start in (host + "/", url[:-1], url + "x", host + path_of(other)):
            for path in (*WATCHING, "/camera", "/remote"):
                assert request(start + path).status == 404
            for path in SENDING:
                assert request(start + path, FRAME).status == 404
    assert not web.phone.sending


def test_the_scoreboard_can_only_watch(web):
    board = web.scoreboard_url()
    assert request(web.phone_url() + "/frame", FRAME).status == 200
    for path in (*SENDING, "/camera", "/remote", "/phone/remote.js", "/scoreboard/../phone/phone.html"):
        assert request(board + path).status == request(board + path, {"do": "undo"}).status == 404
    assert path_of(web.phone_url()) not in request(board).text


def test_guesses_get_turns_and_the_rest_are_refused():
    now = [0]
    guesses = access.RateLimit(2, 5, lambda: now[0])
    assert [guesses.reserve(1) for _ in range(9)] == [0, 0, 0, 0, 0, 0.5, 1, None, None]
    now[0] = 60
    assert [guesses.reserve(1) for _ in range(6)] == [0, 0, 0, 0, 0, 0.5]


def test_guessing_tells_nothing_and_does_not_lock_out_devices_that_belong(web, monkeypatch):
    monkeypatch.setattr(limits, "GUESSES_PER_SECOND", 0.001)
    board, phone = web.scoreboard_url(), web.phone_url()
    assert [request(f"{board}{guess}").status for guess in range(7)] == [404] * 5 + [429] * 2
    assert request(board).status == 429
    assert [request(f"{phone}{guess}").status for guess in range(7)] == [404] * 5 + [429] * 2
    assert request(phone).status == 200

    with WebServer() as other:
        board = other.scoreboard_url()
        assert request(board).status == 200
        assert 429 in [request(f"{board}{guess}").status for guess in range(7)]
        assert request(board).status == 200


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://elsewhere.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_another_sites_page_is_refused_even_with_the_secret(web, headers):
    for path in SENDING:
        assert request(web.phone_url() + path, FRAME, headers=headers).status == 403
    policy = request(web.phone_url()).headers["content-security-policy"]
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_only_names_that_no_other_site_can_have_are_answered(web):
    ours = ("127.0.0.1", "localhost", "Laptop.local.", "laptop", "laptop.home.arpa", socket.gethostname())
    foreign = (
        "other.example",
        "evil.com",
        "laptop.local.evil.com",
        "127.0.0.1.evil.com",
        "203.0.113.9",
        "[::2]",
        "[",
        "",
    )
    for url in (web.phone_url(), web.scoreboard_url()):
        port = urlsplit(url).port
        wanted = {f"{name}:{port}": 200 for name in ours} | {f"{name}:{port}": 403 for name in foreign}
        wanted |= dict.fromkeys(("other.example", "localhost", "localhost:1", "localhost:port"), 403)
        assert {host: request(url, headers={"Host": host}).status for host in wanted} == wanted


def test_bad_uploads_are_refused_with_their_cause_and_the_next_frame_is_read(web):
    url = web.phone_url()
    huge = jpeg(np.zeros((2000, 2000, 3), np.uint8))
    refusals = [
        (request(f"{url}/frame", b"not a picture"), 400, "not a whole JPEG"),
        (request(f"{url}/frame", b""), 400, "not a whole JPEG"),
        (request(f"{url}/frame", FRAME[: len(FRAME) // 2]), 400, "not a whole JPEG"),
        (request(f"{url}/frame", jpeg(np.zeros((8, 8, 3), np.uint8))), 400, "under 120"),
        (request(f"{url}/frame", huge), 413, "pixels"),
        (request(f"{url}/frame", b"", headers={"Content-Length": str(10**10)}), 413, "2,000,000 bytes"),
        (request(f"{url}/frame", iter([bytes(100_000)] * 21)), 413, "2,000,000 bytes"),
        (request(f"{url}/photo", FRAME), 400, "No photo is wanted"),
        (request(f"{url}/command", '{"do": "undo"}', "text/plain"), 415, "application/json"),
        (request(f"{url}/command", "[" * 999, "application/json"), 400, "JSON object"),
        (request(f"{url}/command", {"seen": "x" * 2000}), 413, "1,000 bytes"),
        (request(f"{url}/command", {"choice": 0}), 400, "seen"),
        (request(f"{url}/command", {"seen": "", "choice": True}), 400, "$.choice"),
        (request(f"{url}/command", {"seen": "", "field": "a", "value": []}), 400, "$.value"),
        (request(f"{url}/command", {"seen": "", "choice": 0}), 409, "nothing was changed"),
        (request(f"{url}/fault", {"fault": "soup"}), 400, "must be one of"),
    ]
    for reply, status, cause in refusals:
        assert (reply.status, cause in reply.text) == (status, True), reply
    assert not web.phone.sending
    assert request(f"{url}/frame", FRAME).status == 200
    assert web.phone.newest.shape == (180, 320, 3)


def test_a_flood_and_a_stalled_upload_are_refused(web, monkeypatch):
    monkeypatch.setattr(limits, "FRAME", limits.FRAME._replace(per_second=0.001))
    monkeypatch.setattr(limits, "COMMAND", limits.COMMAND._replace(seconds=0.1))
    url = web.phone_url()
    assert [request(f"{url}/frame", FRAME).status for _ in range(8)] == [200] * 4 + [429] * 4
    assert request(f"{url}/command", "{", "application/json", {"Content-Length": "20"}).status == 408


def test_photos_arrive_whole_and_upright_and_no_picture_reaches_the_disk(web, home):
    url, photos = web.phone_url(), []
    request(url)
    stored = set(home.rglob("*"))
    web.offer(Menu("", [Choice("Take a photo", on_photo=photos.append)]))
    sideways = Image.Exif()
    sideways[0x0112] = 6
    assert request(f"{url}/frame", FRAME).status == 200
    assert request(f"{url}/photo", jpeg(table_picture(size=(4032, 3024)), exif=sideways)).status == 200
    assert [photo.shape for photo in photos] == [(4032, 3024, 3)]
    assert request(f"{url}/photo", FRAME, "").status == 200
    assert "not a photo" in request(f"{url}/photo", b"text").text
    assert set(home.rglob("*")) == stored


def test_the_certificate_suits_apple_and_is_kept_until_it_no_longer_serves(web):
    address = urlsplit(web.phone_url())
    served = x509.load_pem_x509_certificate(ssl.get_server_certificate((address.hostname, address.port)).encode())
    extension = served.extensions.get_extension_for_class
    assert [str(name.value) for name in extension(x509.SubjectAlternativeName).value] == ["127.0.0.1"]
    assert list(extension(x509.ExtendedKeyUsage).value) == [ExtendedKeyUsageOID.SERVER_AUTH]
    assert served.not_valid_after_utc - served.not_valid_before_utc <= timedelta(days=825)
    until(lambda: "Show Details" in web.phone.trouble)

    path = certificate.certificate_for("127.0.0.1")
    assert x509.load_pem_x509_certificate(path.read_bytes()) == served
    assert x509.load_pem_x509_certificate(certificate.certificate_for("localhost").read_bytes()) != served
    path.write_text("damaged")
    assert x509.load_pem_x509_certificate(certificate.certificate_for("127.0.0.1").read_bytes())


def test_an_address_that_cannot_be_listened_on_is_explained(web, monkeypatch):
    def refuse(*_):
        raise OSError(99, "Cannot assign requested address")

    monkeypatch.setattr(socket.socket, "bind", refuse)
    with pytest.raises(CompanionError, match=r"cannot listen on '127\.0\.0\.1'.*COMPANION_LISTEN"):
        web.phone_url()
