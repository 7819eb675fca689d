"""Records as files."""

import itertools
import json
import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from companion import files, limits, text_files
from companion.core.cards import Deck
from companion.core.fields import Json, Malformed
from companion.core.records import write_record
from companion.decks.snapshots import deck_from_json, snapshot
from companion.errors import CompanionError
from companion.games.registry import game_of
from companion.invocation import respelt
from companion.storage.dates import local_time
from companion.storage.history import SavedGame


def read_record_file(path: Path) -> Json:
    """Also takes the record out of a result that `play --json` printed, or an entry of `history --json`."""
    text = text_files.decode(files.read_bytes(path, limits.RECORD_BYTES))
    remedy = "A record is a JSON file in UTF-8; `companion export` writes some."
    if doubt := re.search("[\0\ufffd]", text):  # A name with a wrong letter would be a new player.
        line = text.count("\n", 0, doubt.start()) + 1
        raise Malformed(f"{path}, line {line}: a letter is spoilt, or the file is not text in UTF-8.", remedy)
    try:
        record = json.loads(text, object_pairs_hook=_without_repeats)
        if isinstance(record, dict) and "players" not in record and isinstance(record.get("record"), dict):
            record = {"started": record.get("started"), "void": record.get("status") == "void"} | record["record"]
        game_of(record)
    except json.JSONDecodeError as error:
        place = f"{path}, line {error.lineno}, column {error.colno}"
        raise Malformed(
            f"{place}: {error.msg.lower()}.", "Mend the JSON there; if the file was cut off, copy it again."
        ) from None
    except RecursionError:
        raise Malformed(f"{path} is nested far deeper than any record.", remedy) from None
    except ValueError:
        raise Malformed(f"{path} holds a number that is far too long.", remedy) from None
    except CompanionError as error:
        raise Malformed(f"{path}: {error.cause}", error.remedy) from None
    checked: Json = record
    return checked


def deck_inside(record: Json) -> Deck | None:
    """The card values that an exported record carries with it."""
    inside = record.get("deck")
    try:
        return deck_from_json(json.dumps(inside)) if isinstance(inside, dict) else None
    except RecursionError:
        raise Malformed("The deck inside the record is nested far too deep.", 'Remove "deck".') from None


def started(record: Json) -> str | None:
    """When the game began, on this computer's clock."""
    if record.get("started") in (None, ""):
        return None
    return local_time(record["started"], '"started"').isoformat(timespec="seconds")


def write_record_file(game: SavedGame, path: Path) -> None:
    write_whole_record(_whole_record_of(game), path)


def whole_record(record: Json, began: str, deck: Deck, *, void: bool) -> Json:
    """With all that another computer needs to take the game into its history."""
    return record | {"started": began} | ({"void": True} if void else {}) | {"deck": _portable(deck)}


def write_whole_record(record: Json, path: Path) -> None:
    files.write_bytes(path, _encoded(record), made_from=record["started"])


def spare_path(game: SavedGame) -> Path:
    """A name for the record of a game that the history would not take."""
    stem = f"{game.match.state.key}-{game.started.replace(':', '')}"
    names = (f"{stem}{f'-{number}' if number > 1 else ''}.json" for number in itertools.count(1))
    return game.spare or Path(next(name for name in names if not os.path.lexists(name))).absolute()


def keep_spare(game: SavedGame) -> bool:
    """Write that record at once, since a closed window or a crash leaves no time later. Returns whether it worked."""
    try:
        files.replace_bytes(path := spare_path(game), _encoded(_whole_record_of(game)))
    except (CompanionError, OSError):
        return False
    game.spare = path
    return True


def discard_spare(game: SavedGame) -> None:
    if game.spare:
        with suppress(OSError):
            game.spare.unlink()
    game.spare = None


def rescue(game: SavedGame) -> str:
    """Write the record of a game that could not be saved, or else spell it out. Returns what to tell the user."""
    later = respelt("Once the history is mended, `companion score FILE --save` adds it.")
    if keep_spare(game):
        return f"The game is not saved, so its record is in {game.spare}. {later}"
    record = json.dumps(_whole_record_of(game))
    return f"{record}\nThe game is not saved. Copy its record, which is above, into a file. {later}"


def _encoded(record: Json) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"  # json's own indenting is far slower.


def _whole_record_of(game: SavedGame) -> Json:
    return whole_record(write_record(game.match), game.started, game.match.deck, void=game.void)


@lru_cache(maxsize=4)
def _portable(deck: Deck) -> Json:
    """Without its pictures and origin, which are paths on this machine."""
    cards = snapshot(replace(deck, cards=tuple(replace(card, image=None) for card in deck)))["cards"]
    return {"name": deck.name, "kind": deck.kind, "cards": cards}


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise Malformed(f"{key[:40]!r} stands twice in one object.", "Keep one of the two.")
        found[key] = value
    return found
