"""Days and times as people and other programs write them."""

import re
import reprlib
import warnings
from contextlib import suppress
from datetime import datetime
from functools import partial

from companion.errors import CompanionError

_LONGEST = 100
_ZONE_HOURS = {
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "CDT": -5,
    "EST": -5,
    "EDT": -4,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
}
"""Ahead of UTC. CST and IST each name several zones, so they are known only where they are this computer's."""
_RESPELLINGS = (
    # JavaScript's "GMT+0100" means an hour ahead, and dateutil would read it as behind.
    (r"(?:GMT|UTC)(?=[+-]\d)", ""),
    # A zone's name after its offset, as JavaScript, Java and Go write it.
    (r"(?<=:\d\d)([.\d]* ?(?:[+-][\d:]+|Z))(?: \(.*\)|\[.*\]| [A-Z]{2,5})$", r"\1"),
    # The year first, as cameras and Chinese, Japanese and Korean programs write it.
    (r"^(\d{4}) ?[:年년] ?(\d\d?) ?[:月월] ?(\d\d?) ?[日일]?", r"\1-\2-\3 "),
)


def local_time(written: object, what: str) -> datetime:
    """On this computer's clock, like every time in the history. `what` names the value in an error."""
    text = str(written).strip()[:_LONGEST]
    try:
        readings = _readings(text)
        if len(readings) == 1:
            moment = readings.pop()
            return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment
        problem = "could be more than one day"
    except (ValueError, ArithmeticError, OSError, Warning):
        problem = "names no day, or an unknown time zone"
    cause = f"{what} is not a date: {reprlib.repr(written)} {problem}."
    raise CompanionError(cause, "Write it like 2026-03-14 or 2026-03-14T18:30.")


def _readings(text: str) -> set[datetime]:
    """More than one if day and month could be swapped, or if a part is missing."""
    if seconds := re.fullmatch(r"([0-9]{10})([0-9]{3}|\.[0-9]+)?", text):  # Unix time, perhaps in milliseconds
        return {datetime.fromtimestamp(int(seconds[1]))}
    with suppress(ValueError):
        return {datetime.fromisoformat(text)}
    from dateutil import parser

    for pattern, plainer in _RESPELLINGS:
        text = re.sub(pattern, plainer, text)
    has_year_first = bool(re.match(r"\d{4}", text))
    parse = partial(parser.parse, text, tzinfos={name: hours * 3600 for name, hours in _ZONE_HOURS.items()})
    with warnings.catch_warnings(action="error"):  # An unknown zone is only warned of, and then ignored.
        return {
            parse(default=datetime(2000, 1, 1)),
            parse(default=datetime(2004, 3, 2), dayfirst=not has_year_first, yearfirst=True),
        }
