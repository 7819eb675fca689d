"""The ways in which a family enters horses and assists in one event."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from companion.core.cards import Card, Horse
from companion.games.horse_show.judging import Entry, Verdict
from companion.simulation.family.floor_plan import Footprint, NoRoomError
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import Player, about
from companion.simulation.family.table import FamilyTable
from companion.simulation.motion import Pose
from companion.simulation.pieces import CardPiece

_STEPS = {
    None: ((66, 90), (-12, 12), (-6, 6)),
    Habit.ASSIST_APART: ((90, 195), (-40, 40), (-15, 15)),
    Habit.ASSIST_FANNED: ((23, 58), (-8, 8), (0, 22)),
    Habit.ASSIST_ON_TOP: ((0, 14), (-62, -33), (-10, 10)),
    Habit.ASSIST_TUCKED: ((0, 10), (33, 60), (-8, 8)),
    Habit.ASSIST_BARELY_SHOWING: ((0, 3), (12, 24), (0, 0)),
}
"""From each card of an entry to the next, as ranges: millimetres right, millimetres forward and degrees.

None is side by side.
"""
_UNDERNEATH = Habit.ASSIST_TUCKED, Habit.ASSIST_BARELY_SHOWING
_ONE_BY_ONE = 0.3, 1.5
"""Seconds between cards that do not come together."""
_FURTHEST = 110
"""Millimetres from her usual place that a player goes to find room."""


class EntryActor:
    """Acts out the entries of one event after another, and knows which losers' horses still lie there."""

    def __init__(self, table: FamilyTable, pieces: Mapping[Card, CardPiece]) -> None:
        self.left_lying: dict[int, CardPiece] = {}
        self.also_avoid: list[Footprint] = []
        """What has been laid in this event."""
        self._table, self._film, self._rng, self._pieces = table, table.film, table.rng, pieces

    def obstacles(self) -> list[Footprint]:
        return [Footprint(horse.last.target, 66, 90) for horse in self.left_lying.values()] + self.also_avoid

    def forget_left_lying(self, seat: int) -> list[CardPiece]:
        return [self.left_lying.pop(seat)] if seat in self.left_lying else []

    def tidy_before(self, show: Sequence[Verdict]) -> None:
        """Before a show, some put a horse that was left lying back in the stable, unless it is to run again."""
        running = {own.entry.horse for verdict in show for own in verdict.sums}
        for seat, horse in list(self.left_lying.items()):
            if horse.card not in running and self._rng.random() < 0.4:
                self._clear_left_lying(seat)

    def act(self, entries: Sequence[Entry], passes: Mapping[int, CardPiece]) -> float:
        """Returns when the last card came to rest."""
        table, rng = self._table, self._rng
        cards = {entry.seat: [self._pieces[card] for card in entry.cards] for entry in entries}
        cards |= {seat: [card] for seat, card in passes.items()}
        together, assists_last = table.does(Habit.ALL_AT_ONCE, 0.8), table.does(Habit.ASSISTS_LAST)
        late: list[tuple[Player, CardPiece, Pose, CardPiece | None]] = []
        landed, entered, seats = self._film.now, dict[str, float](), rng.sample(sorted(cards), len(cards))
        to_see: list[CardPiece] = []
        for seat in seats:
            player, own = table.players[seat], cards[seat]
            if seat not in passes and not own[1:] and own[0].last.leaves and table.does(Habit.HORSE_UNSEEN, 0.1):
                table.timing.doubtful.add(len(table.timing.began) - 1)
                player.hand.remove(own[0])
                continue
            if not together and table.does(Habit.SLOW_PLAYER, 0.2):
                self._film.wait(rng.uniform(1, 6))
            style = self._style() if own[1:] else None
            style, poses = self._find_room(seat, own, style)
            self.also_avoid += [Footprint(pose) for pose in poses]
            placings, has_time = list(zip(own, poses, strict=True)), not together and seat != seats[-1]
            if has_time and table.does(Habit.CHANGE_OF_MIND, 0.15):
                entered |= self._try_a_spare_horse(player, own, poses[0])
            if style == Habit.ASSIST_BARELY_SHOWING:
                table.timing.doubtful.add(len(table.timing.began) - 1)
            elif own[1:] and (assists_last or (not late and table.does(Habit.LATE_ASSIST, 0.4))):
                late.append((player, *placings.pop(), own[-2] if style in _UNDERNEATH else None))
            down = self._lay(player, placings, style, together=together)
            entered |= {card.card.id: card.last.end for card, _ in placings}
            player.close_fan(down)
            to_see += [card for card, _ in placings[: 1 if style == Habit.ASSIST_BARELY_SHOWING else None]]
            landed = max(landed, self._perhaps_cover(player, [card for card, _ in placings], down))
            if has_time and not own[1:] and seat not in passes and table.does(Habit.PEEK, 0.3):
                self._peek(table.players[seats[-1]], own[0])
            self._film.wait(rng.uniform(0, 0.15) if together else rng.uniform(*_ONE_BY_ONE))
        if to_see and not (late and assists_last):
            table.wait_until_seen(to_see)
        for player, assist, pose, under in late:
            self._film.wait_until(landed + (rng.uniform(0, 0.6) if assists_last else rng.uniform(1.5, 3)))
            landed = player.tuck(assist, pose, under) if under else player.play([(assist, pose)], "laid")
            entered[assist.card.id] = landed
            player.close_fan(landed)
        if late:
            table.wait_until_seen([*(to_see if assists_last else ()), *(assist for _, assist, _, _ in late)])
        table.timing.entered.append(entered)
        return landed

    def _try_a_spare_horse(self, player: Player, entry: list[CardPiece], pose: Pose) -> dict[str, float]:
        spares = [card for card in player.hand if isinstance(card.card, Horse) and card not in entry]
        if not spares:
            return {}
        spare = self._rng.choice(spares)
        landed = player.play([(spare, pose)], "laid")
        self._film.wait_until(landed + self._rng.uniform(0.3, 2))
        player.pick_up([spare])
        self._table.wait_for([player])
        return {spare.card.id: landed}

    def _peek(self, reader: Player, horse: CardPiece) -> None:
        table, rng = self._table, self._rng
        anywhere = table.plan.at(rng.uniform(-0.7, 0.7), rng.uniform(-0.7, 0.7), rng.uniform(0, 360))
        with suppress(NoRoomError):
            elsewhere = table.plan.find([Footprint(anywhere)], 400, avoiding=self.obstacles())
            self.also_avoid.append(Footprint(elsewhere))
            table.wait_until_seen([horse])
            reader.carry([(horse, reader.setting.entry._replace(z=rng.uniform(60, 160), pitch=rng.uniform(10, 50)))])
            reader.free_at += rng.uniform(0.5, 2.5)
            self._film.wait_until(reader.carry([(horse, elsewhere)]))

    def _style(self) -> Habit | None:
        if self._table.does(Habit.ASSIST_BARELY_SHOWING, 0.15):
            return Habit.ASSIST_BARELY_SHOWING
        styles = sorted(self._table.habits & {*_STEPS} - {Habit.ASSIST_BARELY_SHOWING})
        return self._rng.choice(styles) if styles and self._rng.random() < 0.85 else None

    def _find_room(self, seat: int, cards: list[CardPiece], style: Habit | None) -> tuple[Habit | None, list[Pose]]:
        """Where each card goes. If they do not fit in that style they go side by side, or else are fanned."""
        table, usual = self._table, self._table.players[seat].setting.entry
        if (lying := self.left_lying.get(seat)) and lying is not cards[0] and self._rng.random() < 0.25:
            self._clear_left_lying(seat)
        tries: list[tuple[Habit | None, Pose, int | None]] = [(style, usual, seat), (None, usual, seat)]
        if isinstance(cards[0].card, Horse) and table.does(Habit.LONG_REACH, 0.2):
            tries.insert(0, (style, self._towards_neighbour(seat), None))
        for option, centre, nearest_seat in tries:
            poses = self._arrange(table.around(centre, 18, 10), len(cards), option)
            with suppress(NoRoomError):
                shape, obstacles = [Footprint(pose, 66, 90) for pose in poses], self.obstacles()
                within = _FURTHEST if nearest_seat == seat else _FURTHEST / 4
                found = table.plan.find(shape, within, nearest_seat, using=usual, avoiding=obstacles)
                dx, dy = found.x - poses[0].x, found.y - poses[0].y
                if lying is cards[0]:
                    del self.left_lying[seat]
                return option, [pose._replace(x=pose.x + dx, y=pose.y + dy) for pose in poses]
        if lying is cards[0]:  # With nowhere else to lay it again, she takes it in hand first.
            table.players[seat].take_away(self.forget_left_lying(seat))
            table.players[seat].free_at += 0.6
        elif seat in self.left_lying:
            self._clear_left_lying(seat)
            return self._find_room(seat, cards, style)
        style = Habit.ASSIST_FANNED if cards[2:] else None
        return style, self._arrange(usual, len(cards), style)

    def _towards_neighbour(self, seat: int) -> Pose:
        """A little beyond half way from her usual place to the nearest other player's."""
        own, *others = (player.setting.entry for player in self._table.players[seat:] + self._table.players[:seat])
        other, share = min(others, key=own.distance), self._rng.uniform(0.45, 0.58)
        return own._replace(x=own.x + (other.x - own.x) * share, y=own.y + (other.y - own.y) * share)

    def _arrange(self, centre: Pose, count: int, style: Habit | None) -> list[Pose]:
        right, forward, turn = (self._rng.uniform(*span) for span in _STEPS[style])
        side = self._rng.choice((-1, 1))
        steps = [index - (count - 1) / 2 for index in range(count)]
        poses = [centre.moved(side * right * step, forward * step, side * turn * step) for step in steps]
        return [about(pose, self._rng, 1, 2) for pose in poses]

    def _lay(
        self, player: Player, placings: list[tuple[CardPiece, Pose]], style: Habit | None, *, together: bool
    ) -> float:
        """The horse is the first of the placings."""
        table, underneath = self._table, style in _UNDERNEATH
        bottom_up = placings[::-1] if underneath else placings
        if style == Habit.ASSIST_BARELY_SHOWING:
            return player.play(bottom_up, "laid")
        if (underneath or style in (None, Habit.ASSIST_APART)) and table.does(Habit.ASSIST_FIRST):
            for placing in placings[:0:-1]:
                player.play([placing], table.manner())
                player.free_at += self._rng.uniform(0, 1.2)
            return player.play(placings[:1], "laid" if underneath else table.manner())
        if self._rng.random() < 0.4 or together:
            return player.play(bottom_up, table.manner())
        landed = player.play(placings[:1], table.manner())
        for (previous, _), (assist, pose) in pairwise(placings):
            landed = player.tuck(assist, pose, previous) if underneath else player.play([(assist, pose)], "laid")
        return landed

    def _perhaps_cover(self, player: Player, cards: list[CardPiece], landed: float) -> float:
        """She may keep her hand on her horse, or put it back there later. Returns when the horse first shows."""
        if not self._table.does(Habit.RESTING_HAND, 0.25):
            self._table.perhaps_keep_finger(player, max(cards, key=lambda card: card.last.end))
            return landed
        if self._rng.random() < 0.4:
            return player.rest_hand(cards[0].last.target, self._rng.uniform(0.5, 2))
        player.free_at = landed + 1.1
        player.rest_hand(cards[0].last.target, self._rng.uniform(1, 3))
        return landed

    def _clear_left_lying(self, seat: int) -> None:
        face_up = Habit.FACE_UP_STACKS in self._table.habits
        self._table.players[seat].put_on_stack(self.forget_left_lying(seat), face_up=face_up)
