"""Simulated players: whole legal games from a deck and a random number generator."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from companion.core.cards import AnyCard, Assist, Card, Deck, Event, EventType, Horse, SymbolCard
from companion.core.fields import Fields
from companion.core.match import Match
from companion.games.horse_show.judging import Entry, judge
from companion.games.horse_show.rules import ASSISTS_A_SHOW, EVENTS_A_SHOW, Contest, HorseShow
from companion.games.leonardo.rules import CARDS, HAND, Leonardo, Start, Turn
from companion.games.moonlight.rules import Flip, Moonlight

Dealt = Sequence[Sequence[SymbolCard]]
"""Each player's stack, from the bottom up."""


def play_horse_show(
    deck: Deck, players: Sequence[str], rng: Random, *, short_of_horses: bool = False, idle_assists: bool = False
) -> Match[HorseShow]:
    """Each picks a hand by chance for each show, and enters the best of it in each event.

    With `short_of_horses`, some are dealt only two. With `idle_assists`, some play them in the wrong event.
    """
    match = Match(HorseShow(tuple(players)), deck)
    while (state := match.state).status != "finished":
        if not state.verdicts or state.status == "playoff":
            events = _shuffled(deck.all(Event), rng)
            cards = _shuffled([card for card in deck if not isinstance(card, Event)], rng)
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
    stable = _shuffled(stable, rng)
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


def play_moonlight(
    deck: Deck, players: Sequence[str], rng: Random, cards_each: int = 20, dealt: Dealt = ()
) -> Match[Moonlight]:
    """A match is usually, but not always, tapped for."""
    head = Fields({"stacks": dict.fromkeys(players, cards_each)}, deck, tuple(players))
    match = Match(Moonlight.start(head), deck)
    owned = [list(cards) for cards in dealt or deal(deck, len(players), cards_each, rng)]
    while match.state.status != "finished":
        if match.state.shuffle_due or not match.moves:
            stacks = [_shuffled(cards, rng) for cards in owned]
        flip = Flip(tuple(stack.pop() for stack in stacks))
        if (tappers := [seat for seat in range(len(players)) if flip.may_tap(seat)]) and rng.random() < 0.9:
            tap = rng.choice(tappers)
            owned[tap].remove(flip.cards[tap])
            flip = replace(flip, tap=tap)
        match.play(flip)
    return match


def play_leonardo(deck: Deck, players: Sequence[str], rng: Random, dealt: Dealt = ()) -> Match[Leonardo]:
    """Each plays whenever she can."""
    match = Match(Leonardo.start(Fields({}, deck, tuple(players))), deck)
    stacks = [list(cards) for cards in dealt or deal(deck, len(players), CARDS, rng)]
    hands = [[stack.pop() for _ in range(HAND)] for stack in stacks]
    match.play(Start(stacks[0].pop()))
    while (state := match.state).status != "finished":
        hand, stack, to_match = hands[state.on_turn], stacks[state.on_turn], state.to_match
        assert to_match
        if draw := bool(stack) and not any(card.matches(to_match) for card in hand):
            hand.append(stack.pop())
        if play := next((card for card in hand if card.matches(to_match)), None):
            hand.remove(play)
        match.play(Turn(draw, play))
    return match


def deal(deck: Deck, players: int, cards_each: int, rng: Random) -> Dealt:
    """From as many copies of the deck as it takes."""
    copies = -(-players * cards_each // len(deck))
    cards = _shuffled(deck.all(SymbolCard) * copies, rng)
    return [cards[seat * cards_each : (seat + 1) * cards_each] for seat in range(players)]


def _shuffled(cards: Sequence[AnyCard], rng: Random) -> list[AnyCard]:
    return rng.sample(cards, len(cards))
