"""A user's text file to text. A plain CSV file does not say which code page it is in, so chardet is asked."""

import codecs
import locale
import re

SAVE_AS_UTF8 = 'Save the file as UTF-8, which a spreadsheet calls "CSV UTF-8".'
_ENCODINGS = [
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "mac-roman"),
    *(f"cp{page}" for page in (*range(1250, 1258), 850, 852, 866, 874, 932, 936, 949, 950)),
]
"""Those in which spreadsheets save."""
_WESTERN = "cp1252"
_IN_ENGLISH_WORDS = "’—\xa0®".encode(_WESTERN)
_SELDOM_WESTERN = re.compile("(?i)[ðþýšžÿƒ]|[¢-ª¬-¯±-³¶-º¼-¾][a-z]")
"""Its rarest letters, and a sign in the place of a letter."""
_CLOSE, _CLEAR, _LEAST_WORDS = 2.5, 3.5, 3
"""How many times less likely the usual code page may be; and by how much, on how many words, another must lead."""


def decode(data: bytes) -> str:
    """A letter that the bytes leave in doubt becomes U+FFFD, so that the caller can refuse it by its place."""
    as_utf8, is_wide = data.decode("utf-8-sig", "replace"), b"\0" in data
    if data.startswith(codecs.BOM_UTF8) or not (is_wide or "\ufffd" in as_utf8):
        return as_utf8  # As is all that the companion writes. Loading chardet takes 0.2 s and 33 MB.
    import chardet

    # English words say nothing of the code page, and would drown the rest.
    words = [word for word in re.split(rb"[\s,;]+", data) if not word.translate(None, _IN_ENGLISH_WORDS).isascii()]
    sample = data if is_wide or not words else b"\n".join(dict.fromkeys(words))
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False)
    odds = {data.decode(guess["encoding"] or "utf-8", "replace"): guess["confidence"] for guess in guesses[::-1]}
    page, most = own if (own := locale.getencoding()).startswith("cp") else _WESTERN, max(odds.values())
    usual = data.decode(page, "replace")
    if odds.get(usual, 0) * _CLOSE >= most and not (page == _WESTERN and _SELDOM_WESTERN.search(usual)):
        return usual
    first, *rivals = (text for text in odds if odds[text] * _CLEAR >= most)
    return first if not rivals and (is_wide or len({*words}) >= _LEAST_WORDS) else as_utf8
