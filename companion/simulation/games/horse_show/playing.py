"""Whole legal games, from a deck and a random number generator."""

from collections.abc import Sequence
from random import Random

from companion.core.cards import Assist, Card, Deck, Event, EventType, Horse
from companion.core.match import Match
from companion.games.horse_show.judging import Entry, judge
from companion.games.horse_show.rules import ASSISTS_A_SHOW, EVENTS_A_SHOW, Contest, HorseShow
from companion.simulation.dealing import shuffled


def play_horse_show(
    deck: Deck, players: Sequence[str], rng: Random, *, short_of_horses: bool = False, idle_assists: bool = False
) -> Match[HorseShow]:
    """Each picks a hand by chance for each show, and enters the best of it in each event.

    With `short_of_horses`, some are dealt only two. With `idle_assists`, some play them in the wrong event.
    """
    match = Match(HorseShow(tuple(players)), deck)
    while (state := match.state).status != "finished":
        if not state.verdicts or state.status == "playoff":
            events = shuffled(deck.all(Event), rng)
            cards = shuffled([card for card in deck if not isinstance(card, Event)], rng)
            share = len(cards) // len(state.entrants)
            stables = {seat: cards[n * share : (n + 1) * share] for n, seat in enumerate(state.entrants)}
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
        event_type = event.type or max(EventType, key=lambda kind: max([0, *(h.value(kind) for h in hosts_horses)]))
        careless = rng.choice(state.entrants) if idle_assists and rng.random() < 0.4 else None
        offered = (_enter(seat, hand, event, event_type, any_assist=seat == careless) for seat, hand in hands.items())
        entries = tuple(filter(None, offered))
        best = judge(event, event_type, entries, state.host).best
        ruling = rng.choice(best).entry.seat if len(best) > 1 else None
        match.play(Contest(event, entries, None if event.type else event_type, ruling))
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
    entry = judge(event, event_type, options, None).best[0].entry
    for card in entry.cards:
        hand.remove(card)
    return entry
