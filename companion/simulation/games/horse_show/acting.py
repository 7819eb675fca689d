"""Horse Show, acted out by a family."""

from collections.abc import Sequence
from contextlib import suppress

from companion.core.cards import CHOICE_CARDS, PASS, Assist, Card, Event, Horse
from companion.core.match import Match
from companion.games.horse_show.judging import Verdict
from companion.games.horse_show.rules import EVENTS, EVENTS_A_SHOW, HorseShow
from companion.simulation.family.floor_plan import Footprint, NoRoomError
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import REACH, Player, about
from companion.simulation.family.table import FamilyTable
from companion.simulation.games.horse_show.entries import EntryActor
from companion.simulation.motion import FACE_DOWN, Pose
from companion.simulation.pieces import CardPiece

_HAND = 5
_QUICK_GRAB = 1.0
"""Seconds from the last card's landing until the first is picked up."""


class HorseShowScript:
    """Deals each player the cards that she plays in a match, and others, and acts the match out with them."""

    def __init__(self, table: FamilyTable, match: Match[HorseShow], pause: float) -> None:
        """The cards of an event lie for about `pause` seconds once all are down."""
        self._table, self._film, self._rng, self._players = table, table.film, table.rng, table.players
        self._match, self._verdicts, self._pause = match, match.state.verdicts, pause
        self._pieces = {card: table.piece(card, table.players[0]) for card in match.deck}
        self._entries = EntryActor(table, self._pieces)
        self._stables: list[list[Card]] = []
        self._winnings: list[list[CardPiece]] = [[] for _ in table.players]
        self._ribbons_lying: list[Verdict] = []
        self._in_row = bool(table.habits & {Habit.EVENT_ROW, Habit.EVENTS_STAY})
        self._face_up = Habit.FACE_UP_STACKS in table.habits

    def act(self, moves: int) -> None:
        self._deal(self._verdicts[:EVENTS])
        for number, verdict in enumerate(self._verdicts[:moves]):
            state = self._match.states[number]
            if number % EVENTS_A_SHOW == 0:
                self._begin_show(state, self._verdicts[number : number + EVENTS_A_SHOW])
            self._table.begin_move()
            host, late_choice = self._players[state.host], self._table.does(Habit.LATE_CHOICE, 0.8)
            is_early = self._table.does(Habit.EARLY_ENTRIES, 0.3) and self._in_row and verdict.event.type is not None
            self._entries.also_avoid = []
            if not is_early:
                self._open_event(verdict, host, number % EVENTS_A_SHOW)
            choice = [] if late_choice else self._choose(verdict, host)
            passes = {
                seat: self._table.table_card(PASS, self._players[seat])
                for seat in state.entrants
                if all(own.entry.seat != seat for own in verdict.sums)
            }
            landed = self._entries.act([own.entry for own in verdict.sums], passes)
            if is_early:
                self._open_event(verdict, host, number % EVENTS_A_SHOW)
                landed = self._pieces[verdict.event].last.end
            choice = self._choose(verdict, host) if late_choice else choice
            self._table.timing.landed.append(max([landed, *(card.last.end for card in choice)]))
            self._clear(verdict)
            host.take_away(choice)
            for seat, card in passes.items():
                self._players[seat].take_away([card])
            self._finish_event()

    def _deal(self, verdicts: Sequence[Verdict]) -> None:
        """A player who sits an event out is dealt no horse that she does not play."""
        entries = [own.entry for verdict in verdicts for own in verdict.sums]
        played = [[entry for entry in entries if entry.seat == seat] for seat in range(len(self._players))]
        self._stables = [list(dict.fromkeys(card for entry in own for card in entry.cards)) for own in played]
        cards = [card for card in self._match.deck if not isinstance(card, Event)]
        spare = [card for card in cards if not any(card in stable for stable in self._stables)]
        for card in self._rng.sample(spare, len(spare)):
            takers = [
                stable
                for stable, own in zip(self._stables, played, strict=True)
                if len(stable) < len(cards) // len(played) and (isinstance(card, Assist) or len(own) == len(verdicts))
            ]
            if takers:
                min(takers, key=len).append(card)

    def _begin_show(self, state: HorseShow, verdicts: Sequence[Verdict]) -> None:
        for verdict in self._ribbons_lying:
            self._take_ribbon(verdict)
        self._ribbons_lying = []
        if playoff := state.status == "playoff":
            for seat, player in enumerate(self._players):
                player.take_away([*self._winnings[seat], *self._entries.forget_left_lying(seat)])
            self._deal(verdicts)
        for player in self._players:
            player.put_hand_away()
            player.take_away([card for card in player.stack if not card.last.leaves])
            player.stack = []
        self._table.wait_for(self._players, 1.5 if playoff else 0.2)
        for seat in state.entrants:
            self._pick_hand(seat, state, verdicts)
        self._entries.tidy_before(verdicts)
        if self._in_row:
            row = [(self._pieces[v.event], self._table.middle[place]) for place, v in enumerate(verdicts)]
            for card, _ in row:
                self._players[state.host].keep(card)
            self._players[state.host].carry([(card, pose._replace(roll=FACE_DOWN)) for card, pose in row])
        self._table.wait_for(self._players, self._rng.uniform(0.6, 1.5))

    def _pick_hand(self, seat: int, state: HorseShow, verdicts: Sequence[Verdict]) -> None:
        player = self._players[seat]
        played = [card for v in verdicts for own in v.sums if own.entry.seat == seat for card in own.entry.cards]
        stable = [card for card in self._stables[seat] if card not in played and not state.violation(card, seat)]
        lying = self._entries.left_lying.get(seat)
        others = [self._pieces[card] for card in self._rng.sample(stable, len(stable))]
        others = [piece for piece in others if piece is not lying]
        unplayed = max(0, _HAND - len(played))
        hand = [*(self._pieces[card] for card in played if self._pieces[card] is not lying), *others[:unplayed]]
        for piece in (*hand, *others):
            player.keep(piece)
        player.put_on_stack(others[unplayed:], face_up=self._face_up)
        player.pick_up(hand)

    def _open_event(self, verdict: Verdict, host: Player, place: int) -> None:
        table, card = self._table, self._pieces[verdict.event]
        if self._in_row:
            host.carry([(card, about(table.middle[place], self._rng, 2, 4))])
        else:
            host.keep(card)
            host.play([(card, self._in_view(table.middle[0], host))], table.manner())
        self._entries.also_avoid = [Footprint(card.last.target)]
        table.wait_until_seen([card])
        self._film.wait(self._rng.uniform(0, 0.9))

    def _choose(self, verdict: Verdict, host: Player) -> list[CardPiece]:
        """Lays the card for a dealer's choice, if this is one."""
        if verdict.event.type:
            return []
        choice = self._table.table_card(next(card for card in CHOICE_CARDS if card.type == verdict.type), host)
        host.play([(choice, self._in_view(self._table.middle[-1], host))], "laid")
        self._entries.also_avoid.append(Footprint(choice.last.target))
        self._table.wait_until_seen([choice])
        return [choice]

    def _in_view(self, usual: Pose, host: Player) -> Pose:
        """Where the host lays a card that is nobody's."""
        plan, rng = self._table.plan, self._rng
        if self._table.does(Habit.EVENT_ANYWHERE, 0.8):
            anywhere = plan.at(rng.uniform(-1, 1), rng.uniform(-1, 1), host.setting.seat.angle)
            with suppress(NoRoomError):
                usual = plan.find([Footprint(anywhere)], 400, avoiding=self._entries.obstacles())
        return about(usual, rng, 3, 5)

    def _clear(self, verdict: Verdict) -> None:
        table, winner = self._table, verdict.winner
        lies = _QUICK_GRAB - REACH if table.does(Habit.QUICK_GRAB) else self._pause * self._rng.uniform(0.7, 1.2)
        self._film.wait_until(table.timing.landed[-1] + lies)
        stays, last = Habit.EVENTS_STAY in table.habits, table.does(Habit.RIBBON_LAST, 0.7)
        ribbon_first = verdict.by == "ruling" or not (stays or last)
        if ribbon_first:
            self._take_ribbon(verdict)
        for own in verdict.sums:
            seat, player = own.entry.seat, self._players[own.entry.seat]
            trophy = verdict.trophy if own.entry is winner else ()
            self._keep_trophy(seat, trophy, self._pieces[verdict.event] if ribbon_first else None)
            returned = [self._pieces[card] for card in own.entry.cards if card not in trophy]
            may_stay = not trophy and seat not in self._entries.left_lying and not returned[0].last.leaves
            if may_stay and table.does(Habit.HORSE_LEFT_LYING, 0.4):
                self._entries.left_lying[seat] = returned.pop(0)
            player.put_on_stack(returned, face_up=self._face_up)
        if not ribbon_first:
            self._ribbons_lying.append(verdict)

    def _finish_event(self) -> None:
        if self._ribbons_lying and Habit.EVENTS_STAY not in self._table.habits:
            self._table.wait_for(self._players, self._rng.uniform(1, 3))
            self._take_ribbon(self._ribbons_lying.pop())
        self._table.wait_for(self._players, self._rng.uniform(0.2, 1))

    def _take_ribbon(self, verdict: Verdict) -> None:
        seat, ribbon = verdict.winner.seat if verdict.winner else verdict.host or 0, self._pieces[verdict.event]
        player = self._players[seat]
        if player.setting.won and verdict.winner:
            player.carry([(ribbon, about(player.setting.won.moved(forward=-self._showing(seat) / 2), self._rng))])
            self._winnings[seat].append(ribbon)
        else:
            player.take_away([ribbon])

    def _keep_trophy(self, seat: int, cards: Sequence[Card], ribbon: CardPiece | None) -> None:
        """The winning horse and its assists go under their ribbon, or to where it will lie."""
        player = self._players[seat]
        trophy = [self._pieces[card] for card in sorted(cards, key=lambda card: isinstance(card, Horse))]
        if player.setting.won and trophy:
            pose = player.setting.won.moved(forward=self._showing(seat) / 2)
            player.carry([(piece, about(pose, self._rng)) for piece in trophy], under=ribbon)
            self._winnings[seat] += trophy
        else:
            player.take_away(trophy)

    @staticmethod
    def _showing(seat: int) -> float:
        """Millimetres by which a won horse sticks out beyond its ribbon. Some show its picture, and some its code."""
        return (38, -44, 24, 42)[seat]
