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
_CLEAR_LEAD, _LEAD_OVER_OWN = 2.5, 25
"""How many times likelier a reading must be to beat another; and to beat a code page that Windows has been set to."""
_LEAST_WORDS = 3
"""From fewer, chardet takes Russian for Hebrew, and Chinese for Korean."""
_TELLING_WORD = re.compile(rb"(?<![^\s,;])[^\s,;]*?[^\0-\x7f\x85\x91-\x94\x96\x97\xa0][^\s,;]*")
"""English words, even with Windows' apostrophes and dashes, say nothing of the encoding, and would drown the rest."""
_NOT_WESTERN = re.compile(
    r"(?is)\A(?=.*[ðþý])[^áéíóúæ]*\Z|ñ(?![aeiouáéíóú])|[ìù]\w|ò[aá]|õ(?!e)|iæ\b|[†•€£¥¯©ª”][a-z]|‡"
)
"""What the Western code page makes of Dağ, Koń, Hvězda, Szellő, Bezić and Łatka. Icelandic has other accents too."""


def decode(path: Path, data: bytes) -> str:
    """A letter that the bytes leave in doubt becomes U+FFFD, so that the caller can refuse it by its place."""
    as_utf8 = data.decode("utf-8-sig", "replace")
    if data.startswith(codecs.BOM_UTF8) or not re.search("[\0\ufffd]", as_utf8):
        return as_utf8  # As is all that the companion writes. Loading chardet takes 0.2 s and 33 MB.
    import chardet

    words = dict.fromkeys(_TELLING_WORD.findall(data))
    sample = data if b"\0" in data or not words else b"\n".join(words)
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False)
    odds = {data.decode(name, "replace"): guess["confidence"] for guess in guesses[::-1] if (name := guess["encoding"])}
    if not odds:
        raise CompanionError(f"{path} is not text.", "Check that it is the right file.")
    page, most = own if (own := locale.getencoding()).startswith("cp") else _WESTERN, max(odds.values())
    usual = data.decode(page, "replace")
    if odds.get(usual, 0) * (_CLEAR_LEAD if page == _WESTERN else _LEAD_OVER_OWN) >= most:
        return as_utf8 if page == _WESTERN and _NOT_WESTERN.search(usual) else usual
    first, *rivals = (text for text in odds if odds[text] * _CLEAR_LEAD >= most)
    return first if not rivals and (b"\0" in data or len(words) >= _LEAST_WORDS) else as_utf8
