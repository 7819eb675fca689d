"""Finding the home network's address, with made-up adapters, and what `doctor` says of it."""

import socket
from ipaddress import IPv4Interface
from types import SimpleNamespace

import psutil
import pytest

from companion.errors import CompanionError
from companion.web import diagnosis, network


@pytest.fixture
def adapters(monkeypatch):
    """Gives this computer these adapters, and fails the test if a socket is opened."""

    def give(addresses, down=(), tunnels=(), without_hardware=()):
        def entries_of(name, address):
            own = IPv4Interface(address if "/" in address else f"{address}/24")
            hardware = "00-00-00-00-00-00" if name in without_hardware else "02-00-00-00-00-01"
            return [
                SimpleNamespace(family=socket.AF_INET, address=str(own.ip), netmask=str(own.netmask)),
                SimpleNamespace(family=socket.AF_INET6, address="fe80::1"),
                SimpleNamespace(family=psutil.AF_LINK, address=hardware),
            ]

        entries = {name: entries_of(name, address) for name, address in addresses.items()}
        stats = {
            name: SimpleNamespace(isup=name not in down, flags="up,pointopoint" if name in tunnels else "")
            for name in entries
        }
        monkeypatch.delenv("COMPANION_LISTEN")
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
        monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("A socket was opened."))

    return give


@pytest.mark.parametrize(
    ("addresses", "home"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlp2s0": "192.168.1.23"}, "192.168.1.23"),
        ({"utun3": "192.168.200.7", "bridge100": "192.168.64.1", "en0": "10.0.0.12"}, "10.0.0.12"),
        ({"Ethernet 2": "192.168.56.1", "vEthernet (WSL)": "172.28.0.1", "Wi-Fi": "10.1.1.5"}, "10.1.1.5"),
        ({"Tailscale": "100.101.5.6", "Ethernet": "169.254.3.4", "Wi-Fi": "172.20.10.2"}, "172.20.10.2"),
        ({"Ethernet 3": "192.168.7.7", "WLAN": "10.1.1.5"}, "10.1.1.5"),
        ({"Unplugged": "192.168.0.9", "Wi-Fi": "10.1.1.5"}, "10.1.1.5"),
    ],
)
def test_the_home_network_is_told_from_virtual_and_dead_adapters(adapters, addresses, home):
    adapters(addresses, down=["Unplugged"])
    assert network.listening_address() == home


@pytest.mark.parametrize(
    ("vpn", "signs"),
    [
        ("10.5.0.2/32", {}),
        ("10.5.0.2/30", {}),
        ("10.5.0.2/16", {"tunnels": ["Acme"]}),
        ("192.168.9.2", {"without_hardware": ["Acme"]}),
    ],
)
def test_a_vpn_is_known_by_its_shape_whatever_it_is_called(adapters, vpn, signs):
    adapters({"Acme": vpn, "en1": "172.20.10.2/28"}, **signs)
    assert network.listening_address() == "172.20.10.2"


def test_having_no_network_has_its_cause_and_remedy(adapters):
    adapters({"lo": "127.0.0.1", "docker0": "172.17.0.1", "en0": "169.254.3.4"})
    with pytest.raises(CompanionError, match=r"not on a network.*hotspot"):
        network.listening_address()
    check = diagnosis.checks()[0]
    assert (check.subject, check.ok) == ("Network", False)
    assert "Wi-Fi" in check.remedy


def test_a_busy_port_is_passed_over_and_explained(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        monkeypatch.setattr(network, "PHONE_PORTS", [busy, 0])
        monkeypatch.setattr(network, "SCOREBOARD_PORTS", [busy])
        checks = {check.subject: check for check in diagnosis.checks()}
    assert checks["Phone port"].ok
    assert f"Port {busy} is busy" in checks["Phone port"].remedy
    assert not checks["Scoreboard port"].ok
    assert "Close other copies" in checks["Scoreboard port"].remedy


@pytest.mark.parametrize(
    ("system", "setting"), [("win32", "Allow an app"), ("darwin", "System Settings"), ("linux", "ufw")]
)
def test_doctor_advises_on_what_it_cannot_see(monkeypatch, system, setting):
    monkeypatch.setattr(diagnosis, "sys", SimpleNamespace(platform=system))
    remedies = {check.subject: check.remedy for check in diagnosis.checks()}
    assert setting in remedies["Firewall"]
    assert "guest network" in remedies["Guest Wi-Fi"]
    assert "Allow Camera" in remedies["Phone camera"]
