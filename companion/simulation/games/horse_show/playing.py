"""Whole legal games, from a deck and a random number generator."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import cast

from companion.core.cards import Assist, Card, Deck, Event, EventType, Horse
from companion.core.game import HouseRules
from companion.core.match import Match
from companion.core.records import new_match
from companion.games.horse_show.judging import Entry, judge
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.rules import ASSISTS_A_SHOW, EVENTS_A_SHOW, HorseShow
from companion.simulation.dealing import shuffled


def play_horse_show(
    deck: Deck,
    players: Sequence[str],
    rng: Random,
    rules: HouseRules | None = None,
    *,
    short_of_horses: bool = False,
    idle_assists: bool = False,
) -> Match[HorseShow]:
    """Each picks a hand by chance for each show, and enters the best of it in each event.

    With `short_of_horses`, some are dealt only two. With `idle_assists`, some play them in the wrong event.
    """
    match = cast(Match[HorseShow], new_match(HorseShow, players, deck, rules=rules))
    while (state := match.state).status != "finished":
        if not state.verdicts or state.status == "playoff":
            events = shuffled(deck.all(Event), rng)
            cards = shuffled([card for card in deck if not isinstance(card, Event)], rng)
            share = len(cards) // len(state.entrants)
            stables = {seat: cards[n * share : (n + 1) * share] for n, seat in enumerate(state.at_table)}
            if short_of_horses and not state.verdicts:
                for stable in rng.sample(list(stables.values()), max(1, len(players) - 2)):
                    for horse in [card for card in stable if isinstance(card, Horse)][2:]:
                        stable.remove(horse)
        if len(state.verdicts) % EVENTS_A_SHOW == 0:
            hands = {
                seat: _hand([card for card in stable if not state.violation(card, seat)], rng)
                for seat, stable in stables.items()
            }
        event = events.pop()
        hosts_horses = [card for card in hands.get(state.host, []) if isinstance(card, Horse)]
        hosts_best = max(EventType, key=lambda kind: max([0, *(horse.value(kind) for horse in hosts_horses)]))
        event_type = event.type or state.riders_choice(event) or hosts_best
        careless = rng.choice(state.entrants) if idle_assists and rng.random() < 0.4 else None
        offered = (_enter(seat, hand, event, event_type, any_assist=seat == careless) for seat, hand in hands.items())
        played = tuple((entry.seat, card) for entry in offered if entry for card in entry.cards)
        lineup = Lineup(event, played, event_type)
        level = lineup.dead_heat(state)
        match.play(replace(lineup, ruling=rng.choice(level) if level else None).contest(state))
    return match


def _hand(stable: list[Card], rng: Random) -> list[Card]:
    stable = shuffled(stable, rng)
    assists = [card for card in stable if isinstance(card, Assist)][: rng.randint(1, ASSISTS_A_SHOW)]
    return [*[card for card in stable if isinstance(card, Horse)][: 5 - len(assists)], *assists]


def _enter(seat: int, hand: list[Card], event: Event, event_type: EventType, *, any_assist: bool) -> Entry | None:
    assists = tuple(card for card in hand if isinstance(card, Assist) and (any_assist or card.type == event_type))
    options = [Entry(seat, card, assists) for card in hand if isinstance(card, Horse)]
    if not options:
        return None
    entry = judge(event, event_type, options).best[0].entry
    for card in entry.cards:
        hand.remove(card)
    return entry
