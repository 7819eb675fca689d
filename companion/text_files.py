"""A user's text file to text. A plain CSV file does not say which code page it is in, so chardet is asked."""

import codecs
import locale
import re
from pathlib import Path

from companion.errors import CompanionError

SAVE_AS_UTF8 = 'Save the file as UTF-8, which a spreadsheet calls "CSV UTF-8".'
_WESTERN = "cp1252"
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (*range(1250, 1258), 850, 852, 866, 874, 932, 936, 949, 950)),
    "mac-roman",
]
"""Those in which spreadsheets save."""
_WESTERN_ODDS, _OWN_ODDS = 5, 25
"""How much likelier than another the Western code page is, or else the one that this computer itself saves in."""
_CLEAR_LEAD = 2.5
"""How many times likelier than any other a reading must be."""
_TELLING_WORD = re.compile(rb"(?<![^\s,;])[^\s,;]*?[^\0-\x7f\x85\x91-\x94\x96\x97][^\s,;]*")
"""English words, even with Windows' apostrophes and dashes, say nothing of the encoding, and would drown the rest."""
_NOT_WESTERN = re.compile(r"(?is)\A(?=.*[ðþý])[^áéíóúæ]*\Z|ñ(?![aeiouáéíóú])|[ìòù]\w|õ(?!e)|[†•€£¥¯][a-z]{2}")
"""What the Western code page makes of Dağ, Koń, Hvězda, Szellő and Łatka. Icelandic has other accents besides."""


def decode(path: Path, data: bytes) -> str:
    """A letter that the bytes leave in doubt becomes U+FFFD, so that the caller can refuse it by its place."""
    as_utf8, is_wide = data.decode("utf-8-sig", "replace"), b"\0" in data
    if data.startswith(codecs.BOM_UTF8) or (data.isascii() and not is_wide):
        return as_utf8  # As is all that the companion writes. Loading chardet takes 0.2 s and 33 MB.
    import chardet

    telling = data if is_wide else b"\n".join(_TELLING_WORD.findall(data)) or data
    guesses = chardet.detect_all(telling, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False)
    odds = {name: guess["confidence"] for guess in guesses if (name := guess["encoding"])}
    if not odds:
        raise CompanionError(f"{path} is not text.", "Check that it is the right file.")
    is_odd = _NOT_WESTERN.search(data.decode(_WESTERN, "replace"))
    if (own := locale.getencoding()) in odds and own.startswith("cp") and own != _WESTERN:
        odds[own] *= _OWN_ODDS
    elif _WESTERN in odds and not is_odd:
        odds[_WESTERN] *= _WESTERN_ODDS
    best = max(odds, key=odds.__getitem__)
    readings = {data.decode(name, "replace") for name in odds if odds[name] * _CLEAR_LEAD >= odds[best]}
    return as_utf8 if len(readings) > 1 or (is_odd and best == _WESTERN) else readings.pop()
