"""Our own two rules, the head start and the computer rider, as they are asked for and as a record holds them."""

from collections.abc import Sequence
from dataclasses import replace

from companion.core.cards import Deck, counted, fold
from companion.core.fields import Fields, Json
from companion.core.game import RIDER_LEVELS, HouseRules, joined
from companion.errors import CompanionError
from companion.games.horse_show.rider import CHARACTERS, Rider

HEAD_STARTS = range(1, 4)


def set_up(people: Sequence[str], deck: Deck, rules: HouseRules, most_players: int) -> tuple[Sequence[str], Json]:
    """The players, and the head of their record."""
    head: Json = {"head_start": _typed_head_starts(rules.head_start)}
    if not (level := fold(rules.rider)):
        return people, head
    if level not in CHARACTERS:
        raise CompanionError(f"There is no rider {level[:40]!r}.", f"Choose {joined(RIDER_LEVELS, 'or')}.")
    if not 0 < len(people) < most_players:
        raise CompanionError(
            f"The computer rider plays with 1 to {most_players - 1} others, not {len(people)}.",
            "Change the list of players, or play without it.",
        )
    name = CHARACTERS[level].name
    while fold(name) in map(fold, people):
        name = f"Tin {name}"
    rider = Rider.dealt(level, deck, len(people) + 1, rules.seed)
    return [*people, name], head | {"rider": {name: rider.written()}}


def read_head_starts(head: Fields) -> tuple[int, ...]:
    """By seat; empty if nobody has one."""
    head, points = replace(head, place="The head start"), [0] * len(head.players)
    for seat, given in head.by_seat("head_start") if head.has("head_start") else ():
        points[seat] = head.checked(given, int, f"{head.players[seat]}'s")
        if points[seat] and points[seat] not in HEAD_STARTS:
            head.refuse(f"{head.players[seat]} has {given} points.", f"Give {HEAD_STARTS[0]} to {HEAD_STARTS[-1]}.")
    return tuple(points) if any(points) else ()


def read_rider(head: Fields) -> Rider | None:
    riders = dict(head.by_seat("rider")) if head.has("rider") else {}
    if not riders:
        return None
    head = replace(head, place="The computer rider")
    if list(riders) != [len(head.players) - 1]:
        head.refuse("It is not the last player.", "Name one rider, and put it last in the list of players.")
    return Rider.read(replace(head, data=head.checked(riders[len(head.players) - 1], dict, "It")))


def in_words(players: Sequence[str], head_starts: Sequence[int], rider: Rider | None) -> list[str]:
    riders = [f"{players[-1]} is the computer rider ({rider.level})."] if rider else []
    ahead = ((player, points) for player, points in zip(players, head_starts, strict=False) if points)
    return riders + [f"{player} has a head start of {counted(points, 'point')}." for player, points in ahead]


def _typed_head_starts(text: str) -> Json:
    parts = [part.replace(":", "=").rpartition("=") for part in text.split(",") if part.strip()]
    given = {name.strip(): points.strip().removeprefix("+") for name, _, points in parts}
    if len(given) < len(parts) or not all(
        name and points.isdecimal() and len(points) < 9 for name, points in given.items()
    ):
        raise CompanionError(
            f"The head start {text[:60]!r} is not clear.",
            "Name each player once, with her points: Ben=2 or Ben=2,Cleo=1.",
        )
    return {name: int(points) for name, points in given.items()}
