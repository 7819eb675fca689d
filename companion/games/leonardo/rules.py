"""Leonardo's Game: match the last card played, and be first to empty your hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from companion.core.cards import SymbolCard, counted, symbol_plural
from companion.core.fields import Fields, Json
from companion.core.game import FormField, Game, IllegalMove, Status, leaders

CARDS = 20
HAND = 7


@dataclass(frozen=True)
class Start:
    """The oldest turns up a card from his stack."""

    card: SymbolCard


@dataclass(frozen=True)
class Turn:
    """With neither a draw nor a play, it is a pass."""

    draw: bool = False
    play: SymbolCard | None = None


@dataclass(frozen=True)
class Recount:
    """The table corrects one hand, for draws that the referee missed or imagined. It takes nobody's turn."""

    seat: int
    hand: int


Step = Start | Turn | Recount


@dataclass(frozen=True)
class Leonardo(Game[Step]):
    key = "leonardo"
    title = "Leonardo's Game"
    deck_kind = "symbols"
    seats = range(2, 7)
    move_word = "turn"
    record_keys = ("start", "turns")
    first_seat = "Oldest"
    cards_each = CARDS
    fewest_win = True
    form_fields: ClassVar = {
        "start": FormField("Start", "card"),
        "play": FormField("Play", "card"),
        "recount": FormField("Recount", "player"),
    }

    hands: tuple[int, ...] = ()
    stacks: tuple[int, ...] = ()
    to_match: SymbolCard | None = None
    on_turn: int = 0
    passes_in_a_row: int = 0
    last: Step | None = None

    @classmethod
    def start(cls, head: Fields) -> Self:
        count = len(head.players)
        return cls(head.players, (HAND,) * count, (CARDS - HAND,) * count)

    @property
    def blocked(self) -> bool:
        return self.passes_in_a_row >= len(self.players)

    @property
    def status(self) -> Status:
        return "finished" if self.blocked or 0 in self.hands else "playing"

    @property
    def winners(self) -> tuple[int, ...]:
        return leaders([-hand for hand in self.hands]) if self.status == "finished" else ()

    @property
    def previous(self) -> int:
        """Whose turn it just was."""
        return (self.on_turn - 1) % len(self.players)

    @property
    def idle_turn(self) -> Turn:
        """What the player on turn does when she plays nothing: draw and keep, or pass."""
        return Turn(draw=self.stacks[self.on_turn] > 0)

    @property
    def wanted(self) -> str:
        """What may be played next, in words."""
        return wanted(self.to_match) if self.to_match else "any card"

    def _after(self, move: Step) -> Self:
        if isinstance(move, Start) != (self.to_match is None):
            raise IllegalMove("The game has exactly one start card, before all turns.", 'Give it once, as "start".')
        if isinstance(move, Recount):
            return self._recounted(move)
        if isinstance(move, Start):
            return self._moved(move, hand=0, stack=-1, to_match=move.card)
        self._check(move)
        return self._moved(move, move.draw - (move.play is not None), -move.draw, move.play or self.to_match)

    def _check(self, turn: Turn) -> None:
        player, stack = self.players[self.on_turn], self.stacks[self.on_turn]
        if turn.draw and not stack:
            raise IllegalMove(f"{player} cannot draw from an empty stack.", "Play a card, or pass.")
        if turn == Turn() and stack:
            raise IllegalMove(f"{player} may not pass with {counted(stack, 'card')} in the stack.", "Play or draw.")
        if turn.play and self.to_match and not turn.play.matches(self.to_match):
            raise IllegalMove(
                f"{player}'s {turn.play.name} ({turn.play.symbols}) does not match {self.to_match.symbols}.",
                f"Take it back: it needs {self.wanted}.",
            )

    def _moved(self, move: Step, hand: int, stack: int, to_match: SymbolCard | None) -> Self:
        return replace(
            self,
            hands=_changed(self.hands, self.on_turn, hand),
            stacks=_changed(self.stacks, self.on_turn, stack),
            to_match=to_match,
            on_turn=(self.on_turn + 1) % len(self.players),
            passes_in_a_row=self.passes_in_a_row + 1 if move == Turn() else 0,
            last=move,
        )

    def _recounted(self, recount: Recount) -> Self:
        seat, more = recount.seat, recount.hand - self.hands[recount.seat]
        if not 0 <= recount.hand <= CARDS:
            raise IllegalMove(f"{self.players[seat]} cannot hold {recount.hand} cards.", f"A hand has 0 to {CARDS}.")
        dealt = CARDS - HAND - (seat == 0)
        stack = min(max(self.stacks[seat] - more, 0), dealt)
        return replace(
            self,
            hands=_changed(self.hands, seat, more),
            stacks=_changed(self.stacks, seat, stack - self.stacks[seat]),
            passes_in_a_row=0 if stack > self.stacks[seat] else self.passes_in_a_row,
            last=recount,
        )

    def story(self) -> list[str]:
        player, move = self.players[self.previous], self.last
        if isinstance(move, Recount):
            return [f"{self.players[move.seat]} holds {counted(move.hand, 'card')}."]
        if isinstance(move, Start):
            return [f"{player} turns up {move.card.name}: {move.card.symbols}."]
        assert move
        if move.play:
            return [f"{player} {'draws and ' if move.draw else ''}plays {move.play.name}: {move.play.symbols}."]
        blocked = ["Nobody can play, so the fewest cards win."] if self.blocked else []
        return [f"{player} {'draws and keeps the card' if move.draw else 'passes'}.", *blocked]

    def points(self) -> Sequence[int]:
        return self.hands

    def scores(self) -> list[str]:
        return [f"{counted(hand, 'card')} in hand" for hand in self.hands]

    def report(self) -> Json:
        return {"hands": self.by_name(self.hands), "stacks": self.by_name(self.stacks)}

    @classmethod
    def read_move(cls, fields: Fields) -> Step:
        fields.only("start", "draw", "play", "recount", "hand")
        if fields.has("start"):
            return Start(fields.card(fields.data["start"], SymbolCard))
        if fields.has("recount"):
            return Recount(fields.seat(fields.data["recount"]), fields.get("hand", int))
        play = fields.card(fields.data["play"], SymbolCard) if fields.has("play") else None
        return Turn(fields.get("draw", bool, False), play)

    @classmethod
    def write_move(cls, move: Step, players: Sequence[str]) -> Json:
        if isinstance(move, Start):
            return {"start": move.card.id}
        if isinstance(move, Recount):
            return {"recount": players[move.seat], "hand": move.hand}
        written: Json = {"draw": True} if move.draw else {}
        return written | ({"play": move.play.id} if move.play else {})

    def form(self, written: Json) -> Json:
        return written if written.keys() & {"start", "recount"} else {"draw": False, "play": ""} | written

    @classmethod
    def moves_in(cls, record: Fields) -> list[Fields]:
        start = replace(record, data={"start": record.data.get("start")}, place="start")
        return ([start] if start.has("start") else []) + super().moves_in(record)

    @classmethod
    def listed(cls, written: list[Json]) -> Json:
        started = bool(written) and "start" in written[0]
        return (written[0] if started else {}) | super().listed(written[started:])


def wanted(card: SymbolCard) -> str:
    """What may be played on a card, in words."""
    return f"{symbol_plural(card.symbol)}, or {card.count} of anything" if card.symbol else "nothing"


def _changed(counts: tuple[int, ...], seat: int, by: int) -> tuple[int, ...]:
    return (*counts[:seat], counts[seat] + by, *counts[seat + 1 :])
