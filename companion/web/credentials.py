"""The secrets in the two addresses, and the certificate without which a phone's browser offers no camera."""

import re
import secrets
import ssl
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion import files, paths
from companion.errors import CompanionError

_PHONE_SECRET_BYTES = 16
"""With any more, the QR code would grow too tall for a terminal of 24 lines."""
_SCOREBOARD_LETTERS = "abcdefghjkmnpqrstuvwxyz"
"""Without i, l and o, which are misread as digits."""
_SCOREBOARD_SECRET_LENGTH = 6
_CERTIFICATE_LIFE = timedelta(days=800)
"""Apple refuses a certificate that lasts over 825 days."""
_CLOCK_MARGIN = timedelta(days=2)
"""A phone's clock may disagree with this computer's."""


def new_phone_secret() -> str:
    return secrets.token_urlsafe(_PHONE_SECRET_BYTES)


def scoreboard_secret() -> str:
    """The same at every run, so that a TV's bookmark keeps working."""
    path = _folder() / "scoreboard-secret.txt"
    with suppress(OSError, ValueError):
        if re.fullmatch(f"[a-z]{{{_SCOREBOARD_SECRET_LENGTH}}}", kept := path.read_text("ascii").strip()):
            return kept
    secret = "".join(secrets.choice(_SCOREBOARD_LETTERS) for _ in range(_SCOREBOARD_SECRET_LENGTH))
    with suppress(CompanionError):  # It still serves for this run.
        _keep(path, secret.encode())
    return secret


def tls_for(address: str, on_handshake: Callable[[], None]) -> ssl.SSLContext:
    """`on_handshake` hears of a browser that has reached us, even one that then stops at its warning."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate_for(address))
    context.sni_callback = lambda *_: on_handshake()
    return context


def certificate_for(address: str) -> Path:
    """A file with a key and its self-signed certificate. It is kept, so that a phone which accepted it knows it."""
    path = _folder() / "certificate.pem"
    try:
        name: x509.GeneralName = x509.IPAddress(ip_address(address))
    except ValueError:
        name = x509.DNSName(address.encode("idna").decode())
    if not _still_serves(path, name):
        _keep(path, _new_certificate(name))
    return path


def _folder() -> Path:
    return paths.data_folder() / "web"


def _keep(path: Path, data: bytes) -> None:
    with suppress(OSError):  # Writing the file gives the better message.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    files.replace_bytes(path, data)
    with suppress(OSError):  # Not every disk has permissions.
        path.chmod(0o600)


def _still_serves(path: Path, name: x509.GeneralName) -> bool:
    try:
        pem = path.read_bytes()
        serialization.load_pem_private_key(pem, None)
        certificate = x509.load_pem_x509_certificate(pem)
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    valid = certificate.not_valid_before_utc < datetime.now(UTC) < certificate.not_valid_after_utc - _CLOCK_MARGIN
    return valid and name in names


def _new_certificate(name: x509.GeneralName) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Horse Show companion")])
    start = datetime.now(UTC) - _CLOCK_MARGIN
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _CERTIFICATE_LIFE)
        # Apple requires both extensions.
        .add_extension(x509.SubjectAlternativeName([name]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
