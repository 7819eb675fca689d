"""Moonlight's and Leonardo's Games, acted out by a family."""

from collections.abc import Sequence

from companion.core.cards import DRAW, PASS, Card
from companion.core.match import Match
from companion.games.leonardo.rules import HAND, Leonardo, Start, Step, Turn
from companion.games.moonlight.rules import Flip, Moonlight
from companion.simulation.family.floor_plan import Footprint, NoRoomError
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import Player, about
from companion.simulation.family.table import FamilyTable, KeyPress
from companion.simulation.pieces import CardPiece
from companion.simulation.players import Dealt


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
            player.play([(pile[-1], about(player.setting.entry, rng, 7, 10))], manner)
        landed = max(pile[-1].last.end for pile in piles)
        table.timing.landed.append(landed)
        table.wait_until_seen([pile[-1] for pile in piles])
        if flip.tap is None:
            _perhaps_rest_hand(table, rng.choice(players))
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
        on_top = [_remove(cards, flip.cards[seat]) for flip in coming]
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


class LeonardoScript:
    """Acts out a match with the stacks from which it was played."""

    def __init__(self, table: FamilyTable, match: Match[Leonardo], dealt: Dealt, pause: float) -> None:
        """A card lies for about `pause` seconds before the next turn."""
        self._table, self._film, self._rng = table, table.film, table.rng
        self._match, self._dealt, self._pause = match, dealt, pause
        self._steps: list[Step] = [line.move for line in match.moves]

    def act(self, moves: int) -> None:
        table = self._table
        for player, cards in zip(table.players, self._dealt, strict=True):
            pieces = [table.piece(card, player) for card in cards]
            player.put_on_stack(pieces[:-HAND], face_up=Habit.FACE_UP_STACKS in table.habits)
            player.pick_up(pieces[-HAND:])
        table.wait_for(table.players, 1.5)
        for number, step in enumerate(self._steps[:moves]):
            seat = self._match.states[number].on_turn
            player = table.players[seat]
            table.begin_move()
            if isinstance(step, Start):
                landed = self._play(player, player.stack.pop())
            else:
                assert isinstance(step, Turn)
                landed = self._film.now
                if (step.draw or not step.play) and not self._goes_unseen(number, moves):
                    landed = self._signal(seat, step)
                if step.draw:
                    player.pick_up([player.stack.pop()])
                    table.wait_for([player], self._rng.uniform(0.6, 1.2))
                if step.play:
                    landed = self._play(player, _remove(player.hand, step.play))
            table.timing.landed.append(landed)

    def _play(self, player: Player, card: CardPiece) -> float:
        table, rng = self._table, self._rng
        if Habit.ONE_PILE in table.habits:
            pose = about(table.middle[0]._replace(angle=player.setting.seat.angle), rng, 12, 25)
        else:
            pose = about(player.setting.entry, rng, 7, 10)
        landed = player.play([(card, pose)], table.manner())
        player.close_fan(landed)
        table.wait_until_seen([card])
        if Habit.ONE_PILE not in table.habits:
            _perhaps_rest_hand(table, player)
        elif table.does(Habit.RESTING_HAND, 0.2):
            self._film.wait_until(player.rest_hand(pose, rng.uniform(0.5, 2)))
        self._film.wait_until(landed + self._pause * rng.uniform(0.3, 0.8))
        return landed

    def _goes_unseen(self, number: int, moves: int) -> bool:
        """Turns without a card need no signal if they are fewer than the players and lie between two plain plays."""
        if Habit.UNSEEN_DRAWS not in self._table.habits or Habit.ONE_PILE in self._table.habits:
            return False
        plays = [index for index, step in enumerate(self._steps[:moves]) if not isinstance(step, Turn) or step.play]
        before, after = max(i for i in plays if i <= number), min((i for i in plays if i >= number), default=None)
        if after is None or after == number or after - before > len(self._table.players):
            return False
        following = self._steps[after]
        return isinstance(following, Turn) and not following.draw

    def _signal(self, seat: int, turn: Turn) -> float:
        """Tells the app of a draw or a pass, with a table card or a key. Returns when."""
        table, player = self._table, self._table.players[seat]
        if table.does(Habit.DRAW_KEY, 0.8):
            self._film.wait(0.8)
            table.timing.presses.append(KeyPress(self._film.now, "draw" if turn.draw else "pass", seat))
            self._film.wait(0.3)
            return table.timing.presses[-1].time
        pose = player.setting.entry
        if Habit.ONE_PILE not in table.habits:
            try:
                pose = table.plan.find([Footprint(pose)], 160, seat)
            except NoRoomError:
                pose = player.setting.seat.moved(forward=20)
        card = table.table_card(DRAW if turn.draw else PASS, player)
        landed = player.play([(card, about(pose, self._rng)._replace(z=self._rng.choice((0, 0, 25))))], "laid")
        table.wait_until_seen([card])
        self._film.wait(self._rng.uniform(0, 0.6))
        player.take_away([card])
        table.wait_for([player], 0.2)
        return landed


def _perhaps_rest_hand(table: FamilyTable, player: Player) -> None:
    if table.does(Habit.RESTING_HAND, 0.3):
        player.rest_hand(player.setting.entry, table.rng.uniform(0.5, 2.5))


def _remove(pieces: list[CardPiece], card: Card) -> CardPiece:
    return pieces.pop(next(index for index, piece in enumerate(pieces) if piece.card == card))
