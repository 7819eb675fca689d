"""Records as files."""

import json
import re
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from companion import files, limits
from companion.decks.snapshots import deck_from_json, snapshot
from companion.errors import CompanionError
from companion.rules.cards import Deck
from companion.rules.fields import Json, Malformed
from companion.rules.records import game_of, write_record
from companion.storage.history import SavedGame

_json = json.JSONEncoder(ensure_ascii=False).encode


def read_record_file(path: Path) -> Json:
    """Also takes the record out of a result that `play --json` printed."""
    text = files.decode(files.read_bytes(path, limits.RECORD_BYTES))
    remedy = "A record is a JSON file; `companion export` writes some."
    if text is None:
        raise Malformed(f"{path} is not text.", remedy)
    try:
        _check_depth(text)
        record = json.loads(text, object_pairs_hook=_without_repeats)
        if isinstance(record, dict) and "players" not in record:
            record = record.get("record", record)
        game_of(record)
    except json.JSONDecodeError as error:
        place = f"{path}, line {error.lineno}, column {error.colno}"
        raise Malformed(
            f"{place}: {error.msg.lower()}.", "Mend the JSON there; if the file was cut off, copy it again."
        ) from None
    except ValueError:
        raise Malformed(f"{path} holds a number that is far too long.", remedy) from None
    except CompanionError as error:
        raise Malformed(f"{path}: {error.cause}", error.remedy) from None
    checked: Json = record
    return checked


def deck_inside(record: Json) -> Deck | None:
    """The card values that an exported record carries with it."""
    inside = record.get("deck")
    return deck_from_json(json.dumps(inside)) if isinstance(inside, dict) else None


def started(record: Json) -> str | None:
    if record.get("started") is None:
        return None
    try:
        return datetime.fromisoformat(record["started"]).replace(tzinfo=None).isoformat(timespec="seconds")
    except (TypeError, ValueError):
        raise Malformed('"started" is not a date.', "Write it like 2026-03-14T18:30, or leave it out.") from None


def write_record_file(game: SavedGame, path: Path) -> None:
    """With a line for each move and each card, to be read and edited."""
    record = write_record(game.match) | {"started": game.started} | ({"void": True} if game.void else {})
    fields = [f"{_json(key)}: {_listed(value)}" for key, value in record.items()]
    files.write_bytes(path, ("{\n" + ",\n".join([*fields, _deck_field(game.match.deck)]) + "\n}\n").encode())


@lru_cache(maxsize=4)
def _deck_field(deck: Deck) -> str:
    """Without its pictures and origin, which are paths on this machine."""
    cards = snapshot(replace(deck, cards=tuple(replace(card, image=None) for card in deck)))["cards"]
    return f'"deck": {{"name": {_json(deck.name)}, "kind": {_json(deck.kind)}, "cards": {_listed(cards)}}}'


def _listed(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n  " + ",\n  ".join(map(_json, value)) + "\n]"
    return _json(value)


def _check_depth(text: str) -> None:
    depth = 0
    for bracket in re.findall(r"[\[\]{}]", re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text)):
        depth += 1 if bracket in "[{" else -1
        if depth > limits.RECORD_DEPTH:
            raise Malformed(f"It is nested over {limits.RECORD_DEPTH} deep.", "Check that it is a game record.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise Malformed(f"{key[:40]!r} stands twice in one object.", "Keep one of the two.")
        found[key] = value
    return found
