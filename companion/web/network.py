"""This computer's address on the home network, and a port on it. Nothing here sends a packet."""

import errno
import os
import re
import socket
from collections.abc import Sequence
from ipaddress import IPv4Interface, IPv4Network

import psutil

from companion import files
from companion.errors import CompanionError

SCOREBOARD_PORTS = range(8800, 8810)
PHONE_PORTS = range(8843, 8853)

_VIRTUAL_ADAPTER = re.compile(
    r"^(br-|bridge|docker|ppp|tap|tun|utun|veth(?!ernet)|virbr|wg|zt)|tailscale|vbox|virtualbox|vmnet|vpn|wsl", re.I
)
_WIFI_ADAPTER = re.compile(r"^wl|wi-?fi", re.I)
_TUNNEL_ADDRESSES = 4
"""A network this small has room for only the two ends of a VPN, whatever its adapter is called."""
_USUAL_NETMASK = "255.255.255.0"
_HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
"""The commonest in homes comes first."""
_PORT_TAKEN = (errno.EADDRINUSE, errno.EACCES)
"""Windows gives the second for a port that is reserved, or held exclusively."""


def listening_address() -> str:
    """COMPANION_LISTEN, or else this computer's likeliest address on the home network."""
    if chosen := os.environ.get("COMPANION_LISTEN", "").strip():
        return chosen
    if addresses := own_addresses():
        return addresses[0]
    raise CompanionError(
        "This computer is not on a network, so a phone or TV cannot reach it.",
        "Join the home Wi-Fi, or the phone's own hotspot; the internet is not needed.",
    )


def own_addresses() -> list[str]:
    """The addresses of the adapters that are connected, the likeliest to be the home network's first."""
    entries_of, ranked = psutil.net_if_addrs(), []
    for name, adapter in psutil.net_if_stats().items():
        entries = entries_of.get(name, []) if adapter.isup else []
        has_hardware = any(entry.family == psutil.AF_LINK and entry.address.strip("0:-") for entry in entries)
        for entry in entries:
            if entry.family != socket.AF_INET:
                continue
            own = IPv4Interface(f"{entry.address}/{entry.netmask or _USUAL_NETMASK}")
            is_tunnel = "pointopoint" in adapter.flags or own.network.num_addresses <= _TUNNEL_ADDRESSES
            is_virtual, is_router = is_tunnel or bool(_VIRTUAL_ADAPTER.search(name)), own.packed[-1] == 1
            # A virtual network in which this computer is the router leads only to its own containers.
            if not (own.is_loopback or own.is_link_local or (is_virtual and is_router)):
                elsewhere = [own.ip not in network for network in _HOME_NETWORKS]
                unlikeliness = is_virtual, not has_hardware, is_router, not _WIFI_ADAPTER.search(name), elsewhere
                ranked.append((unlikeliness, entry.address))
    return [address for _, address in sorted(ranked)]


def bind(address: str, ports: Sequence[int]) -> socket.socket:
    """A socket that holds the first of these ports that is free. It does not listen yet."""
    for port in ports:
        try:
            return _bound(address, port)
        except (OSError, TypeError) as error:  # A name that cannot be encoded is a TypeError.
            if getattr(error, "errno", None) not in _PORT_TAKEN:
                raise CompanionError(
                    f"This computer cannot listen on {address[:60]!r}: {files.reason(error)}.",
                    "Set COMPANION_LISTEN to one of its own addresses, with no port, or leave it unset.",
                ) from None
    raise CompanionError(
        f"Ports {min(ports)} to {max(ports)} are all busy.",
        "Close other copies of the companion, or the program that uses those ports.",
    )


def listen(address: str, ports: Sequence[int]) -> socket.socket:
    bound = bind(address, ports)
    try:
        bound.listen()
    except OSError:
        # Another copy of the app bound the same port at the same moment, and listened first.
        taken = bound.getsockname()[1]
        bound.close()
        if later := [port for port in ports if port > taken]:
            return listen(address, later)
        raise CompanionError(f"Port {taken} is busy.", "Close other copies of the companion.") from None
    return bound


def _bound(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    bound = socket.socket(family, proto=socket.IPPROTO_TCP)  # Only then does asyncio send small answers at once.
    try:
        # It lets a restarted app have its port back at once. On Windows it would share a port that is in use.
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        bound.bind((address, port))
    except (OSError, TypeError):
        bound.close()
        raise
    return bound
