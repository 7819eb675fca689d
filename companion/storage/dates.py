"""Days and times as people and other programs write them."""

import re
import reprlib
import time
from contextlib import suppress
from datetime import datetime

from companion.errors import CompanionError

_LONGEST = 100
_SHARED_ZONE_NAMES = {"AST", "CST", "GST", "IST", "SST"}
"""Each names several zones, of which dateparser would pick one. It is understood only where it is this computer's."""
# Without a TIMEZONE it looks up this computer's, which can fail. A time that names no zone still gets none.
_SETTINGS = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "TIMEZONE": "UTC"}


def local_time(written: object, what: str) -> datetime:
    """On this computer's clock, like every time in the history. `what` names the value in an error."""
    own_zone_names = _SHARED_ZONE_NAMES.intersection(time.tzname)
    words = [word for word in str(written).strip()[:_LONGEST].split() if word not in own_zone_names]
    problem = "names no day, or an unknown time zone"
    with suppress(ValueError, OverflowError, OSError):
        moment, *other_readings = _readings(" ".join(words))
        if not other_readings and _SHARED_ZONE_NAMES.isdisjoint(words):
            return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment
        problem = "could be more than one day" if other_readings else "could be in more than one time zone"
    cause = f"{what} is not a date: {reprlib.repr(written)} {problem}."
    raise CompanionError(cause, "Write it like 2026-03-14, 2026-03-14T18:30 or 2026-03-14T18:30+01:00.")


def _readings(text: str) -> set[datetime]:
    """More than one if day, month and year could be in another order."""
    if seconds := re.fullmatch(r"([0-9]{10})([0-9]{3}|\.[0-9]+)?", text):  # Unix time, perhaps in milliseconds
        return {datetime.fromtimestamp(int(seconds[1]))}
    with suppress(ValueError):  # The companion's own form, which may be read thousands of times in a run.
        return {datetime.fromisoformat(text.partition("[")[0])}  # Java adds the zone's name in brackets.
    with suppress(ValueError):
        return {datetime.strptime(text, "%Y:%m:%d %H:%M:%S")}  # as cameras write it
    import dateparser  # slow to import

    readings = (
        dateparser.parse(text, languages=["en", "zh", "ko"], settings=_SETTINGS | {"DATE_ORDER": order})
        for order in ("DMY", "MDY", "YMD")
    )
    return set(filter(None, readings))
