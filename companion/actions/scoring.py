"""Checking and scoring records, and telling a game in words."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from companion.core.cards import Deck, counted
from companion.core.fields import Json
from companion.core.match import AnyMatch
from companion.decks.loading import load_deck
from companion.errors import CompanionError
from companion.games.registry import game_of, read_record
from companion.storage.history import SavedGame
from companion.storage.record_files import deck_inside, read_record_file, started

_built_in: Callable[[str], Deck] = cache(load_deck)


def replay(record: Json, deck: Deck | None = None) -> AnyMatch:
    """With the deck that is given, or else the one inside the record, or else the game's own."""
    kind = game_of(record).deck_kind
    # These are not the rules' to read, and would be taken for misspellings: "started" for "start".
    moves = {key: value for key, value in record.items() if key not in ("started", "void", "deck")}
    return read_record(moves, deck or deck_inside(record) or _built_in(kind))


def replay_file(path: Path, deck: Deck | None = None) -> SavedGame:
    record = read_record_file(path)
    try:
        game = SavedGame(replay(record, deck), void=record.get("void") is True)
        return replace(game, started=when, dated=True) if (when := started(record)) else game
    except CompanionError as error:
        raise CompanionError(f"{path}: {error.cause}", error.remedy) from None


def story(match: AnyMatch) -> list[str]:
    """Move by move; details are indented."""
    lines, gaps = [], [doubt for doubt in match.doubts if doubt.is_gap]
    for index in range(len(match.states)):
        lines += [f"?  {gap.text}" for gap in gaps if gap.index == index]
        if index + 1 < len(match.states):
            headline, *details = match.story(index)
            lines += [f"{index + 1}. {headline}", *(f"    {detail}" for detail in details)]
    return [*lines, match.fault_in_words] if match.fault else lines


def outcome(match: AnyMatch) -> list[str]:
    state, doubts = match.state, len(match.doubts)
    scores = [f"{player}: {score}" for player, score in zip(state.players, state.scores(), strict=True) if score]
    unfinished = {"playing": "The game is not finished.", "playoff": "A playoff is due.", "finished": ""}
    in_doubt = f"{counted(doubts, state.move_word)} {'is' if doubts == 1 else 'are'} in doubt" if doubts else ""
    if in_doubt:
        in_doubt += ", which cannot change the winner." if match.winners else ". Resume the game to settle that."
    return [line for line in (" · ".join(scores), unfinished[match.status] or state.ending(), in_doubt) if line]
