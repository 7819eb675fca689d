"""What the players of Horse Show can be praised for."""

from collections.abc import Iterator, Sequence

from companion.core.awards import Best, Feat, longest_run, most
from companion.core.cards import EventType, counted
from companion.core.match import Match
from companion.games.horse_show.judging import Verdict, signed
from companion.games.horse_show.rules import EVENTS, EVENTS_A_SHOW, HorseShow

_SHOWS = ("first", "second", "third", "last")


def feats(match: Match[HorseShow]) -> Iterator[Feat]:
    state = match.state
    # If any event was not added up, the game's best score may have been in it.
    if len(state.verdicts) == len(state.outcomes):
        yield from _best_of_the_game(state.players, state.verdicts)
    yield from _ribbon_feats(state)
    yield from _personal_bests(state.players, state.verdicts)
    for show, name in enumerate(_SHOWS):
        hosts = {state.host_of(number) for number in range(len(state.outcomes)) if number // EVENTS_A_SHOW == show}
        if len(hosts) == 1:
            (host,) = hosts
            yield Feat(host, f"Host of the {name} show", f"{state.players[host]} was the home club in the {name} show.")


def bests(match: Match[HorseShow]) -> Iterator[Best]:
    state = match.state
    for seat, (ribbons, run) in enumerate(zip(state.ribbons, _ribbon_runs(state), strict=True)):
        yield Best(seat, "Most ribbons in a game", ribbons, counted(ribbons, "ribbon"))
        if run > 1:
            yield Best(seat, "Ribbons in a row", run, counted(run, "ribbon"))
    for verdict in state.verdicts:
        for own in verdict.sums:
            seat = own.entry.seat
            earned = own.total - (state.head_starts[seat] if state.head_starts else 0)
            yield Best(seat, "Highest score", earned, f"{counted(earned, 'point')} with {own.entry.horse.name}")


def _ribbon_runs(state: HorseShow) -> list[int]:
    won = [outcome.winning_seat for outcome in state.outcomes[:EVENTS]]
    return [longest_run([winner == seat for winner in won]) for seat in range(len(state.players))]


def _best_of_the_game(players: Sequence[str], verdicts: Sequence[Verdict]) -> Iterator[Feat]:
    totals = [(verdict, own) for verdict in verdicts for own in verdict.sums]
    top = max((own.total for _, own in totals), default=0)
    for verdict, own in totals:
        if own.total == top:
            scored = f"{own.entry.horse.name} scored {signed(top)} in {verdict.event.name}"
            yield Feat(own.entry.seat, "Best horse", f"{scored}, and no horse scored more.")

    contested = [verdict for verdict in verdicts if len(verdict.sums) > 1]
    margins = [_margin(verdict) for verdict in contested]
    for verdict, margin in zip(contested, margins, strict=True):
        assert verdict.winner
        seat, horse, event = verdict.winner.seat, verdict.winner.horse.name, verdict.event.name
        if margin == min(margins) < max(margins):
            by = f"by {counted(margin, 'point')}" if margin else "after a tie"
            yield Feat(seat, "Closest finish", f"{horse} won {event} {by}.")
            for own in verdict.sums:
                if own.entry.seat != seat and own.total == verdict.top[0].total - margin:
                    how = f"came within {counted(margin, 'point')} of" if margin else "tied on points with"
                    yield Feat(own.entry.seat, "Closest finish", f"{own.entry.horse.name} {how} {horse} in {event}.")
        elif margin == max(margins) > min(margins):
            yield Feat(seat, "Biggest win", f"{horse} won {event} by {counted(margin, 'point')}.")

    helped = [0] * len(players)
    for verdict, own in totals:
        helped[own.entry.seat] += sum(assist.points for assist in own.entry.assists if assist.type == verdict.type)
    for seat, points in most(helped, 3):
        yield Feat(seat, "Best teamwork", f"{players[seat]}'s assists added {points} points.")

    for kind in EventType:
        won = [verdict.winner.seat for verdict in verdicts if verdict.winner and verdict.type == kind]
        for seat, wins in most([won.count(seat) for seat in range(len(players))], 2):
            yield Feat(seat, f"{kind.capitalize()} star", f"{players[seat]} won {wins} {kind} events.")


def _margin(verdict: Verdict) -> int:
    *_, second, first = sorted(own.total for own in verdict.sums)
    return first - second


def _ribbon_feats(state: HorseShow) -> Iterator[Feat]:
    """These need only who won each event, so they hold for ribbons that the table gave too."""
    players = state.players
    won = [outcome.winning_seat for outcome in state.outcomes[:EVENTS]]
    for seat, run in most(_ribbon_runs(state), 2):
        yield Feat(seat, "Winning streak", f"{players[seat]} won {run} ribbons in a row.")
    if won and won[0] is not None:
        yield Feat(won[0], "Flying start", f"{players[won[0]]} won the very first ribbon.")
    if len(won) == EVENTS and won[-1] is not None:
        yield Feat(won[-1], "Strong finish", f"{players[won[-1]]} won the last event of the last show.")
    for show, name in enumerate(_SHOWS):
        ribbons = won[show * EVENTS_A_SHOW : (show + 1) * EVENTS_A_SHOW]
        for seat, count in most([ribbons.count(seat) for seat in range(len(players))], 1):
            reason = f"{players[seat]} won {counted(count, 'ribbon')} in the {name} show."
            yield Feat(seat, f"Star of the {name} show", reason)
    for number, winner in enumerate(won):
        if winner is not None:
            show, event = divmod(number, EVENTS_A_SHOW)
            yield Feat(winner, "Blue ribbon rider", f"{players[winner]} won event {event + 1} of show {show + 1}.")


def _personal_bests(players: Sequence[str], verdicts: Sequence[Verdict]) -> Iterator[Feat]:
    """Each player's highest total in each type of event, highest first."""
    totals = sorted(((v, own) for v in verdicts for own in v.sums), key=lambda pair: -pair[1].total)
    for verdict, own in totals:
        if own.total > 0:
            reason = f"{own.entry.horse.name} scored {own.total} for {players[own.entry.seat]} in {verdict.event.name}."
            yield Feat(own.entry.seat, f"Fine {verdict.type} round", reason)
