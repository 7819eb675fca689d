"""Leonardo's Game, played and acted out by a simulated family."""

from collections.abc import Sequence
from random import Random

from companion.core.cards import DRAW, PASS, Deck
from companion.core.fields import Fields
from companion.core.match import Match
from companion.games.leonardo.rules import CARDS, HAND, Leonardo, Start, Step, Turn
from companion.simulation.dealing import Dealt, deal
from companion.simulation.family.demo_table import DEMO_PLAYERS, demo_table
from companion.simulation.family.floor_plan import Footprint, NoRoomError, Room
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import Player, about
from companion.simulation.family.table import FamilyTable, KeyPress
from companion.simulation.pieces import CardPiece, take_out
from companion.simulation.rendering import SceneFilm

ROOM = Room()


def demo(deck: Deck) -> SceneFilm:
    table, rng = demo_table(ROOM, 2, Habit.FANS), Random(1)
    dealt = deal(deck, len(DEMO_PLAYERS), CARDS, rng)
    match = play_leonardo(deck, DEMO_PLAYERS, rng, dealt)
    LeonardoScript(table, match, dealt, pause=2.8).act(len(match.moves))
    table.film.wait(2)
    return table.film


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
                    landed = self._play(player, take_out(player.hand, step.play))
            table.timing.landed.append(landed)

    def _play(self, player: Player, card: CardPiece) -> float:
        table, rng = self._table, self._rng
        if Habit.ONE_PILE in table.habits:
            pose = table.around(table.middle[0]._replace(angle=player.setting.seat.angle), 12, 30)
        else:
            pose = table.around(player.setting.entry, 9, 14)
        landed = player.play([(card, pose)], table.manner())
        player.close_fan(landed)
        table.perhaps_keep_finger(player, card)
        table.wait_until_seen([card])
        if Habit.ONE_PILE not in table.habits:
            table.perhaps_rest_hand(player)
        elif table.does(Habit.RESTING_HAND, 0.2):
            self._film.wait_until(player.rest_hand(pose, rng.uniform(0.5, 2)))
        if Habit.ONE_PILE in table.habits:
            table.wait_for([player])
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
