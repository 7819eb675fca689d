"""Games as the history stores them: JSON that names players by seat ("@1"), so that renaming rewrites no move."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from companion.core.fields import Json
from companion.core.match import AnyMatch
from companion.core.records import write_record


def compact(data: Json) -> str:
    return json.dumps(data, separators=(",", ":"))


def seat_names(match: AnyMatch) -> tuple[str, ...]:
    return tuple(f"@{seat + 1}" for seat in range(len(match.players)))


def stored_record(match: AnyMatch) -> str:
    return compact(write_record(match, seat_names(match)))


def stored_house_rules(match: AnyMatch) -> str:
    return " ".join(replace(match.states[0], players=seat_names(match)).house_rules())


def sentences_with_names(text: str, players: Sequence[str]) -> str:
    return re.sub(r"@([1-9])", lambda seat: players[int(seat[1]) - 1], text)


def with_names(text: str, players: Sequence[str]) -> str:
    for seat, name in enumerate(players, 1):
        text = text.replace(f'"@{seat}"', _quoted(name))
    return text


@lru_cache(maxsize=256)
def _quoted(name: str) -> str:
    """Escaped so that a player who is called "@2" is not taken for a seat."""
    return json.dumps(name).replace("@", "\\u0040")
