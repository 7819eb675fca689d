"""Why a phone or TV may not get through, and what to do: for the screen, the phone's page and `doctor`."""

import os
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from companion.errors import CompanionError
from companion.web import network

IPHONE_WARNING = "tap Show Details, then “visit this website”, then Visit Website."
ANDROID_WARNING = "tap Advanced, then Proceed."
GUEST_NETWORK = "Put both on one Wi-Fi, with no VPN or guest network."
LOCAL_NETWORK = "Allow its browser “Nearby devices” or “Local Network”."
SHOW_THE_ADDRESS = "For the new one, choose “Use a phone or TV” on the laptop, or press F7 or Ctrl+B in a game."
_STREAM = re.compile(r"[a-z]+://(?!NAME:)\S*[^\s.,]")
"""An address, other than the example of one with a password."""
_ALLOW_CAMERA = (
    "Allow Camera in the menu beside the page's address (on an iPhone, under Website Settings), "
    "then press Start camera."
)

CAMERA_FAULTS = {
    "refused": f"The phone's browser was refused the camera. {_ALLOW_CAMERA}",
    "missing": "The phone's browser offers no camera. Open the page in Safari or Chrome, on a device that has one.",
    "busy": "The phone's camera would not start. Close any call or camera app on it, then press Start camera.",
    "asking": "The phone's camera has not opened yet. If the phone asks, tap Allow.",
    "muted": "A call or another app has the phone's camera. End it, and play goes on.",
    "stopped": "The phone's camera was stopped. Press Start camera on it, and play goes on.",
    "hidden": "The phone is locked, or shows another app. Bring the camera page back, and play goes on.",
    "closed": "The phone's camera page was reloaded or closed. Play goes on when it is back.",
}
"""By the word with which the camera page reports each."""
PICTURE_FAULTS = {
    "black": "The phone gives a black or blank picture. Uncover its lens, or press Restart on it.",
    "frozen": "The phone's picture has frozen. Press Restart on it.",
}


class Check(NamedTuple):
    subject: str
    ok: bool
    detail: str
    remedy: str = ""


def firewall_remedy() -> str:
    if sys.platform == "win32":
        return "In Windows Security, under “Allow an app through firewall”, tick Python, and set the Wi-Fi to Private."
    if sys.platform == "darwin":
        return "In System Settings > Network > Firewall > Options, allow incoming connections for Python."
    ranges = ",".join(f"{ports[0]}:{ports[-1]}" for ports in (network.SCOREBOARD_PORTS, network.PHONE_PORTS))
    return f"Open the firewall's ports: sudo ufw allow {ranges}/tcp"


def unreached(device: str) -> str:
    """A guest network, a browser without permission and a firewall look alike from here: nothing arrives."""
    return f"No {device} has got through. {GUEST_NETWORK} {LOCAL_NETWORK} Or it is the firewall. {firewall_remedy()}"


def busy_port(usual: int, used: int) -> str:
    return f"Port {usual} is busy, so the address has {used}. To get it back, close the program that uses it."


def checks() -> list[Check]:
    """What `doctor` reports. The last three cannot be seen from this computer, so they are advice."""
    try:
        address = network.listening_address()
        network.bind(address, [0]).close()
    except CompanionError as error:
        found = [Check("Network", False, error.cause, error.remedy)]
    else:
        found = [
            _address_check(address),
            _port_check("Phone port", address, network.PHONE_PORTS),
            _port_check("Scoreboard port", address, network.SCOREBOARD_PORTS),
        ]
    return [
        *found,
        Check("Firewall", False, "Not tested. If a phone's page never loads, it may be the cause.", firewall_remedy()),
        Check("Guest Wi-Fi", False, "Not tested. If a phone's page never loads, it may be the cause.", GUEST_NETWORK),
        Check(
            "Phone camera",
            False,
            "Not tested. If its permission was refused, the phone shows no picture.",
            _ALLOW_CAMERA,
        ),
    ]


def _address_check(address: str) -> Check:
    if os.environ.get("COMPANION_LISTEN", "").strip():
        return Check("Network", True, f"{address}, from COMPANION_LISTEN")
    others = " or ".join(network.own_addresses()[1:])
    return Check("Network", True, address, others and f"If that is not the Wi-Fi, set COMPANION_LISTEN to {others}.")


def _port_check(subject: str, address: str, ports: Sequence[int]) -> Check:
    try:
        with network.bind(address, ports) as bound:
            port = bound.getsockname()[1]
    except CompanionError as error:
        return Check(subject, False, error.cause, error.remedy)
    return Check(subject, True, f"{port} is free", "" if port == ports[0] else busy_port(ports[0], port))


def without_streams(text: str) -> str:
    """Whoever has a stream's address can watch the table, so no page is told one."""
    return _STREAM.sub(lambda found: "the stream" if found.start() else "The stream", text)
