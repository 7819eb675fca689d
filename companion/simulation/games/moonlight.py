"""Moonlight's Game, played and acted out by a simulated family."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from companion.core.cards import Deck
from companion.core.fields import Fields
from companion.core.match import Match
from companion.games.moonlight.rules import Flip, Moonlight
from companion.simulation.dealing import Dealt, deal, shuffled
from companion.simulation.family.demo_table import DEMO_PLAYERS, demo_table
from companion.simulation.family.floor_plan import Room
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import Player, about
from companion.simulation.family.table import FamilyTable, KeyPress
from companion.simulation.pieces import CardPiece, take_out
from companion.simulation.rendering import SceneFilm

ROOM = Room(has_bonus_piles=True)
DEMO_STACK = 6


def demo(deck: Deck) -> SceneFilm:
    table, rng = demo_table(ROOM, 2, Habit.NO_TAP_KEY), Random(1)
    dealt = deal(deck, len(DEMO_PLAYERS), DEMO_STACK, rng)
    match = play_moonlight(deck, DEMO_PLAYERS, rng, DEMO_STACK, dealt)
    act_moonlight(table, match, dealt, len(match.moves), pause=2.2)
    table.film.wait(2)
    return table.film


def play_moonlight(
    deck: Deck, players: Sequence[str], rng: Random, cards_each: int = 20, dealt: Dealt = ()
) -> Match[Moonlight]:
    """A match is usually, but not always, tapped for."""
    head = Fields({"stacks": dict.fromkeys(players, cards_each)}, deck, tuple(players))
    match = Match(Moonlight.start(head), deck)
    owned = [list(cards) for cards in dealt or deal(deck, len(players), cards_each, rng)]
    while match.state.status != "finished":
        if match.state.shuffle_due or not match.moves:
            stacks = [shuffled(cards, rng) for cards in owned]
        flip = Flip(tuple(stack.pop() for stack in stacks))
        if (tappers := [seat for seat in range(len(players)) if flip.may_tap(seat)]) and rng.random() < 0.9:
            tap = rng.choice(tappers)
            owned[tap].remove(flip.cards[tap])
            flip = replace(flip, tap=tap)
        match.play(flip)
    return match


def act_moonlight(table: FamilyTable, match: Match[Moonlight], dealt: Dealt, moves: int, pause: float) -> None:
    """A flip lies for about `pause` seconds."""
    film, rng, players = table.film, table.rng, table.players
    flips: list[Flip] = [line.move for line in match.moves]
    piles = [[table.piece(card, player) for card in cards] for player, cards in zip(players, dealt, strict=True)]
    for number, flip in enumerate(flips[:moves]):
        if number == 0 or match.states[number].shuffle_due:
            _shuffle(table, piles, flips[number : number + min(map(len, _in_play(players, piles)))])
        table.begin_move()
        for player, pile in zip(players, piles, strict=True):
            player.free_at = max(player.free_at, film.now + rng.uniform(0, 0.4))
            pile.append(player.stack.pop())
            manner = table.manner() if Habit.FACE_UP_STACKS in table.habits or rng.random() < 0.6 else "laid"
            player.play([(pile[-1], table.around(player.setting.entry, 9, 14))], manner)
            table.perhaps_keep_finger(player, pile[-1])
        landed = max(pile[-1].last.end for pile in piles)
        table.timing.landed.append(landed)
        table.wait_until_seen([pile[-1] for pile in piles])
        if flip.tap is None:
            table.perhaps_rest_hand(rng.choice(players))
            film.wait_until(landed + pause * rng.uniform(0.7, 1.1))
        else:
            _tap(table, flip, piles[flip.tap].pop())
        table.wait_for(players, rng.uniform(0.2, 0.7))


def _in_play(players: Sequence[Player], piles: list[list[CardPiece]]) -> list[list[CardPiece]]:
    return [player.stack + pile for player, pile in zip(players, piles, strict=True)]


def _shuffle(table: FamilyTable, piles: list[list[CardPiece]], coming: Sequence[Flip]) -> None:
    """Everyone gathers her cards, and stacks them so that the coming flips lie on top."""
    for seat, (player, cards) in enumerate(zip(table.players, _in_play(table.players, piles), strict=True)):
        player.take_away([card for card in cards if not card.last.leaves])
        player.free_at += table.rng.uniform(0.3, 1.2)
        table.rng.shuffle(cards)
        on_top = [take_out(cards, flip.cards[seat]) for flip in coming]
        player.stack, piles[seat] = [], []
        player.put_on_stack(cards + on_top[::-1], face_up=Habit.FACE_UP_STACKS in table.habits)
    table.wait_for(table.players, 1.2)


def _tap(table: FamilyTable, flip: Flip, won: CardPiece) -> None:
    """All who may tap do so, someone presses the winner's number, and she moves her card to her bonus pile."""
    assert flip.tap is not None
    film, rng = table.film, table.rng
    film.wait(rng.uniform(0, 0.6))
    for seat, player in enumerate(table.players):
        if seat == flip.tap or (flip.may_tap(seat) and rng.random() < 0.6):
            player.free_at = max(player.free_at, film.now + (0 if seat == flip.tap else 0.2))
            player.rest_hand(player.setting.entry.moved(rng.choice((-85, 85)), -55), 0.15)
    winner = table.players[flip.tap]
    if not (winner.setting.won and Habit.NO_TAP_KEY in table.habits):
        table.timing.presses.append(KeyPress(film.now + rng.uniform(0.4, 1.1), "tap", flip.tap))
    film.wait(rng.uniform(0.7, 1.4))
    if winner.setting.won:
        winner.carry([(won, about(winner.setting.won, rng))])
        table.wait_until_seen([won])
    else:
        winner.take_away([won])
