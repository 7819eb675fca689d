"""A file's name as it arrives when the file is dragged into a terminal, or its path is copied and pasted."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from companion.errors import CompanionError

_UNSEEN = " \t\r\n\u00a0\u200b\u200e\u200f\u202a\u202c\ufeff"
"""Spaces, and the marks that come along with text copied from a chat or from a file's Properties on Windows."""
_WRAPPED = re.compile(r"""(?:& )?(?:["“](.*)["”]|['‘](.*)['’]|<(.*)>)""")
"""As "Copy as path" and e-mails give it. PowerShell puts an ampersand in front."""


def unwrapped(text: str) -> str:
    text = text.strip(_UNSEEN)
    wrapped = _WRAPPED.fullmatch(text)
    return unwrapped(wrapped[wrapped.lastindex or 0]) if wrapped else text


def unquoted(text: str) -> str:
    r"""Takes the quotes off "C:\My Photos" and the backslash out of My\ Photos, and reads file: and %USERPROFILE%."""
    if os.path.lexists(text):
        return text
    name = unwrapped(text)
    if name.lower().startswith("file:"):
        from urllib.request import url2pathname  # slow to import

        with suppress(OSError):  # Windows refuses one with two drives.
            return url2pathname(re.sub("(?i)^file:(//localhost|//(?=/))?", "", name))
    if os.path.lexists(name):
        return name
    if os.name != "nt" and "\\" in name:
        with suppress(ValueError):  # It is not one word of the shell's, so it was typed by hand.
            (name,) = shlex.split(text.strip(_UNSEEN))
    return name if "\0" in name or not os.path.lexists(expanded := os.path.expandvars(name)) else expanded


def typed_path(text: str) -> Path:
    if not (name := unquoted(text)):
        raise CompanionError("No file was named.", "Type its name, or drag it into the window.")
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 - Path's own raises for a name like "~x"
