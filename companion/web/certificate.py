"""The self-signed certificate without which a phone's browser offers no camera."""

import ssl
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.web import pairings

_CERTIFICATE_LIFE = timedelta(days=800)
"""Apple refuses a certificate that lasts over 825 days."""
_CLOCK_MARGIN = timedelta(days=2)
"""A phone's clock may disagree with this computer's."""


def tls_for(address: str, on_handshake: Callable[[], None]) -> ssl.SSLContext:
    """`on_handshake` hears of a browser that has reached us, even one that then stops at its warning."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate_for(address))
    context.sni_callback = lambda *_: on_handshake()
    return context


def certificate_for(address: str) -> Path:
    """A file with a key and its self-signed certificate. It is kept, so that a phone which accepted it knows it."""
    path = pairings.folder() / "certificate.pem"
    try:
        name: x509.GeneralName = x509.IPAddress(ip_address(address))
    except ValueError:
        name = x509.DNSName(address.encode("idna").decode())
    if not _still_serves(path, name):
        pairings.write_private(path, _new_certificate(name))
    return path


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
