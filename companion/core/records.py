"""Records, the JSON form of a game, and the results that they score."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from companion.core.cards import Deck, DeckKind
from companion.core.fields import Fields, Json, Malformed
from companion.core.fragments import Fragment, read_fragment, write_fragment
from companion.core.game import Game, HouseRules, IllegalMove, seated
from companion.core.match import AnyMatch, Match
from companion.errors import CompanionError

VERSION = 1
DOUBT_KEYS = ("guesses", "missed")


def check_version(record: Json) -> None:
    version = record.get("version", VERSION)
    if version not in (VERSION, str(VERSION)) or isinstance(version, bool):
        raise Malformed(
            f"The record has version {str(version)[:20]}, and this companion reads version {VERSION}.",
            "If a newer companion wrote it, update this one.",
        )


def check_deck_kind(deck: Deck, kind: DeckKind, purpose: str) -> Deck:
    if deck.kind != kind:
        raise CompanionError(
            f"{purpose} needs a {kind} deck, and {deck.name} is a {deck.kind} deck.", "Choose another."
        )
    return deck


def new_match(
    game: type[Game[Any]], players: Sequence[str], deck: Deck, head: Json | None = None, rules: HouseRules | None = None
) -> AnyMatch:
    check_deck_kind(deck, game.deck_kind, game.title)
    if rules:
        players, added = game.with_house_rules(players, deck, rules)
        head = (head or {}) | added
    return Match(game.start(Fields(head or {}, deck, seated(game, players))), deck)


def replay_record(game: type[Game[Any]], record: Json, deck: Deck) -> AnyMatch:
    """Replay a record, refusing its first malformed or illegal move."""
    fields = Fields(record, deck)
    fields.only("game", "players", *DOUBT_KEYS, *game.record_keys)
    names = [fields.checked(name, str, "A player's name") for name in fields.get("players", list)]
    match = new_match(game, names, deck, record)
    fields = replace(fields, players=match.players)
    moves = game.moves_in(fields)
    guesses = {_move_number(number, fields, len(moves)) for number in fields.get("guesses", list, [])}
    gaps: dict[int, list[Fragment]] = defaultdict(list)
    for gap in fields.objects("missed", "missed move"):
        gaps[_move_number(gap.get("before", int), gap, len(moves) + 1)].append(read_fragment(gap))
    for number, written in enumerate([*moves, None], 1):
        for seen in gaps.get(number, ()):
            match.miss(seen)
        try:
            if written:
                match.play(game.read_move(written), "guess" if number in guesses else "record")
        except IllegalMove as error:
            raise IllegalMove(f"{moves[number - 1].place}: {error.cause}", error.remedy) from None
    return match


def _move_number(value: object, fields: Fields, last: int) -> int:
    number = fields.checked(value, int, "The number of a move in doubt")
    if not 1 <= number <= last:
        fields.refuse(f"A move in doubt has the number {number}, and there is no such move.", "Correct or remove it.")
    return number


def write_record(match: AnyMatch, players: Sequence[str] = ()) -> Json:
    state, players = match.state, players or match.players
    moves = state.listed([state.write_move(line.move, players) for line in match.moves])
    record = {"version": VERSION, "game": state.key, "players": list(players), **state.head(players), **moves}
    if guesses := match.guesses:
        record["guesses"] = [index + 1 for index in guesses]
    if match.gaps:
        record["missed"] = [{"before": gap.index + 1, "seen": write_fragment(gap.seen, players)} for gap in match.gaps]
    return record


def result_of(match: AnyMatch) -> Json:
    state, guesses = match.state, match.guesses
    winners = [state.players[seat] for seat in match.winners]
    result = {"game": state.key, "status": match.status, "winners": winners, **state.report()}
    if house_rules := state.house_rules():
        result["house_rules"] = house_rules
    if match.fault:
        result["fault"] = match.fault_in_words
    if doubts := match.doubts:
        result["doubts"] = [doubt.text for doubt in doubts]
    for index, (event, line) in enumerate(zip(result.get("events", ()), match.moves, strict=False)):
        if line.at is not None:
            event["at"] = round(line.at, 2)
        if index in guesses:
            event["guess"] = True
    return result
