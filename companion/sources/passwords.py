"""Keeps a stream's password out of whatever is shown."""

import re

_LOGIN = re.compile(r"(?s)^(?:\w{2,}:/+|(?=[^/\\:]{2,}:)|\w+/+(?=[^/]*:))(.*)@")
"""Up to the last @, since a password may hold anything. The scheme may be mistyped or left out."""
_SECRET = re.compile(r"(?i)(?:pas\w*|ps?wd?|pin|token|key|auth\w*|secret|sig\w*)=([^&]+)")


def without_password(address: str) -> str:
    """The address with … for its login, and for the value of anything that is named like a secret."""
    found = [*_LOGIN.finditer(address), *_SECRET.finditer(address)]
    hidden = {index for secret in found for index in range(*secret.span(1))}
    return re.sub("…+", "…", "".join("…" if index in hidden else letter for index, letter in enumerate(address)))
