"""Moonlight's Game: everyone flips a card, and the first to tap for a match keeps hers as a bonus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from companion.core.bonus_pile import BonusPile, most_symbols, sure_leaders
from companion.core.cards import Deck, SymbolCard, counted
from companion.core.fields import Fields, Json
from companion.core.fragments import Fragment
from companion.core.game import FormField, Game, IllegalMove, LeagueScore, Status, leaders

STACK_SIZES = range(4, 21)
PASSES = 3


@dataclass(frozen=True)
class Flip:
    cards: tuple[SymbolCard, ...]
    tap: int | None = None

    def may_tap(self, seat: int) -> bool:
        return any(self.cards[seat].matches(card) for other, card in enumerate(self.cards) if other != seat)


@dataclass(frozen=True)
class Stack:
    """One player's cards."""

    size: int
    face_down: int
    passes: int = 0
    """How often she has emptied it."""
    bonus: BonusPile = BonusPile()  # noqa: RUF009 - it is frozen

    @property
    def in_play(self) -> int:
        return self.size - len(self.bonus.cards)

    def flipped(self, won: SymbolCard | None) -> "Stack":
        bonus = self.bonus.plus(won) if won else self.bonus
        return Stack(self.size, self.face_down - 1, self.passes + (self.face_down == 1), bonus)


@dataclass(frozen=True)
class Moonlight(Game[Flip]):
    key = "moonlight"
    title = "Moonlight's Game"
    deck_kind = "symbols"
    seats = range(2, 5)
    move_word = "round"
    has_buzzers = True
    record_keys = ("stacks", "rounds", "piles")
    cards_each = STACK_SIZES[-1]
    form_fields: ClassVar = {"cards": FormField("card", "card"), "tap": FormField("First to tap", "player")}

    stacks: tuple[Stack, ...] = ()
    last: Flip | None = None
    shuffle_due: bool = False
    """The last flip emptied a stack."""
    only_counted: bool = False
    """The game was not followed: all that is known is the bonus piles at its end."""

    @classmethod
    def start(cls, head: Fields) -> Self:
        if head.has("piles"):
            return cls._from_piles(head)
        given = dict(head.by_seat("stacks")) if head.has("stacks") else {}
        stacks = []
        for seat, player in enumerate(head.players):
            if given and seat not in given:
                head.refuse(f"{player} has no stack.", "Give a size for each player.")
            size = head.checked(given.get(seat, STACK_SIZES[-1]), int, f"{player}'s stack")
            if size not in STACK_SIZES:
                head.refuse(f"{player}'s stack has {counted(size, 'card')}.", "Each player needs 4 to 20.")
            stacks.append(Stack(size, size))
        return cls(head.players, tuple(stacks))

    @classmethod
    def _from_piles(cls, head: Fields) -> Self:
        piles, stacks = dict(head.by_seat("piles")), []
        for seat, player in enumerate(head.players):
            if seat not in piles:
                head.refuse(f"{player} has no pile.", "List each player's bonus cards, or give [] for none.")
            ids = head.checked(piles[seat], list, f"{player}'s pile")
            stacks.append(Stack(len(ids), 0, bonus=BonusPile(tuple(head.card(card_id, SymbolCard) for card_id in ids))))
        return cls(head.players, tuple(stacks), only_counted=True)

    def head(self, players: Sequence[str]) -> Json:
        if self.only_counted:
            piles = ([card.id for card in stack.bonus.cards] for stack in self.stacks)
            return {"piles": dict(zip(players, piles, strict=True))}
        return {"stacks": {player: stack.size for player, stack in zip(players, self.stacks, strict=True)}}

    @property
    def status(self) -> Status:
        return "finished" if any(stack.passes >= PASSES or not stack.in_play for stack in self.stacks) else "playing"

    @property
    def winners(self) -> tuple[int, ...]:
        return leaders(self.points()) if self.status == "finished" else ()

    def is_decided(self, guesses: Mapping[int, Flip], gaps: Sequence[tuple[int, Fragment]], deck: Deck) -> bool:
        least = list(self.points())
        most, swing = least.copy(), most_symbols(deck)
        for seat in range(len(self.players)):
            for flip in guesses.values():
                least[seat] -= flip.cards[seat].count if flip.tap == seat else 0
                most[seat] += flip.cards[seat].count if flip.tap != seat and flip.may_tap(seat) else 0
            if self.only_counted:
                most[seat] += swing * sum(seat in laid.seats for _, seen in gaps for laid in seen)
            else:  # Anyone may have won a missed flip, which would also push the last one out of the game.
                most[seat] += swing * len(gaps)
                least[seat] = max(0, least[seat] - swing * len(gaps))
        return bool(sure_leaders(least, most))

    def _after(self, move: Flip) -> Self:
        if move.tap is not None and not move.may_tap(move.tap):
            card = move.cards[move.tap]
            raise IllegalMove(
                f"{self.players[move.tap]} may not tap: {card.name} ({card.symbols}) matches no other card.",
                "Only a card with the same kind or number of symbols as another wins a flip.",
            )
        stacks = [
            stack.flipped(move.cards[seat] if seat == move.tap else None) for seat, stack in enumerate(self.stacks)
        ]
        if shuffle_due := any(stack.face_down == 0 for stack in stacks):
            stacks = [replace(stack, face_down=stack.in_play) for stack in stacks]
        return replace(self, stacks=tuple(stacks), last=move, shuffle_due=shuffle_due)

    def story(self) -> list[str]:
        assert self.last
        flip = " · ".join(f"{name} {card.symbols}" for name, card in zip(self.players, self.last.cards, strict=True))
        story = [flip]
        if (tap := self.last.tap) is not None:
            story = [f"{self.players[tap]} wins the flip with {self.last.cards[tap].symbols}!", flip]
        if self.shuffle_due and self.status != "finished":
            story.append("A stack is empty: shuffle everything but the bonus piles.")
        return story

    def guess_in_words(self, number: int) -> str:
        return f"Flip {number} is in doubt: it is not known who tapped."

    def gap_in_words(self, seen: Fragment) -> str:
        if self.only_counted:
            return (
                f"{self.names(seat for laid in seen for seat in laid.seats)}'s pile is in doubt: a card was not read."
            )
        return "A flip is in doubt: not all of its cards were read."

    def points(self) -> Sequence[int]:
        return [stack.bonus.symbols for stack in self.stacks]

    def league_score(self, seat: int) -> LeagueScore:
        return LeagueScore(symbols=self.stacks[seat].bonus.symbols)

    def cards_dealt(self) -> int:
        return sum(stack.size for stack in self.stacks)

    def scores(self) -> list[str]:
        return [str(stack.bonus) for stack in self.stacks]

    def report(self) -> Json:
        return {"bonus": self.by_name(stack.bonus.report() for stack in self.stacks)}

    @classmethod
    def read_move(cls, fields: Fields) -> Flip:
        fields.only("cards", "tap")
        cards = {seat: fields.card(card_id, SymbolCard) for seat, card_id in fields.by_seat("cards")}
        for seat, player in enumerate(fields.players):
            if seat not in cards:
                fields.refuse(f"{player} has no card.", "Every player flips one card in every round.")
        tap = fields.seat(fields.data["tap"]) if fields.has("tap") else None
        return Flip(tuple(cards[seat] for seat in sorted(cards)), tap)

    @classmethod
    def write_move(cls, move: Flip, players: Sequence[str]) -> Json:
        cards = {player: card.id for player, card in zip(players, move.cards, strict=True)}
        return {"cards": cards} if move.tap is None else {"cards": cards, "tap": players[move.tap]}

    def form(self, written: Json) -> Json:
        return {"cards": {}, "tap": ""} | written
