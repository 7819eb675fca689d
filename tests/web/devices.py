"""Stand-ins for a phone and a TV, which make plain requests."""

import http.client
import io
import json
import ssl
import sys
import time
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from PIL import Image

from devtools.driving.browser import PATIENCE

SECOND_LOOPBACK = "127.0.0.2"
"""It stands for another device, or for another network."""
needs_second_loopback = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address")


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: dict

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


def connect(url):
    parts = urlsplit(url)
    if parts.scheme == "http":
        return http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    past_the_warning = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    past_the_warning.check_hostname, past_the_warning.verify_mode = False, ssl.CERT_NONE
    return http.client.HTTPSConnection(parts.netloc, timeout=PATIENCE, context=past_the_warning)


def path_of(url):
    return "/" + url.split("/", 3)[3]


def request(url, body=None, kind="image/jpeg", headers=None):
    """A GET, or with a body a POST. A dict is sent as JSON."""
    if isinstance(body, dict):
        body, kind = json.dumps(body), "application/json"
    with closing(connect(url)) as connection:
        sent = {"Content-Type": kind, **(headers or {})}
        connection.request("GET" if body is None else "POST", path_of(url), body, sent)
        answer = connection.getresponse()
        return Reply(answer.status, answer.read(), {name.lower(): value for name, value in answer.getheaders()})


def state_at(url, wanted=lambda state: True):
    """The first state in the page's events that is `wanted`."""
    deadline = time.monotonic() + PATIENCE
    with closing(connect(url)) as connection:
        connection.request("GET", f"{path_of(url)}/events")
        for line in connection.getresponse():
            assert time.monotonic() < deadline
            if line.startswith(b"data: {") and wanted(state := json.loads(line[5:])):
                return state
    raise AssertionError("The events ended.")


def jpeg(frame, **options):
    file = io.BytesIO()
    Image.fromarray(frame[:, :, ::-1]).save(file, "JPEG", **options)
    return file.getvalue()


def labels(dialog):
    return [choice["label"] for choice in dialog["choices"]]


def press(url, dialog, label):
    return request(f"{url}/command", {"seen": dialog["revision"], "choice": labels(dialog).index(label)})


def opened(url, dialog, *path):
    """The dialog that these presses lead to, one after another."""
    for label in path:
        reply = press(url, dialog, label)
        assert reply.status == 200, reply.text
        dialog = reply.json["dialog"]
    return dialog


def enter(url, form, field, value):
    return request(f"{url}/command", {"seen": form["revision"], "field": field, "value": value})
