"""What the rules of all games have in common."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

from companion import limits
from companion.core.cards import Card, Deck, DeckKind, fold
from companion.core.fields import Fields, Json
from companion.core.fragments import Fragment
from companion.errors import CompanionError

Status = Literal["playing", "playoff", "finished"]
Move = TypeVar("Move")
RIDER_LEVELS = ("easy", "fair", "hard")


class IllegalMove(CompanionError):
    """A move that is well formed, but against the rules."""


class FormField(NamedTuple):
    """How one field of a move stands in the correction form."""

    label: str
    holds: Literal["card", "player", "text"] = "text"
    kinds: tuple[type[Card], ...] = (Card,)
    """Of the cards that it may hold."""
    words: tuple[str, ...] = ()
    """The texts that it may hold, if there are only a few."""


class HouseRules(NamedTuple):
    """What a family asks for beyond the publisher's rules, as it was typed."""

    rider: str = ""
    """The computer rider's level."""
    head_start: str = ""
    """Such as "Ben=2,Cleo=1"."""
    seed: int = 0
    """It decides the rider's cards."""


class Ribbon(NamedTuple):
    number: int
    """Of its event, from 0."""
    type: str
    horse: str


class LeagueScore(NamedTuple):
    """What one game adds to a player's standing, besides a win."""

    ribbons: int = 0
    symbols: int = 0
    known_ribbons: Sequence[Ribbon] = ()
    """Those whose events were read."""


@dataclass(frozen=True)
class Game(ABC, Generic[Move]):
    """One moment of a game. Players are seat numbers, counted from 0; `players` has their names."""

    key: ClassVar[str]
    title: ClassVar[str]
    deck_kind: ClassVar[DeckKind]
    seats: ClassVar[range]
    """How many may play."""
    move_word: ClassVar[str]
    """What a move is called. Its plural is the record's list of moves."""
    record_keys: ClassVar[tuple[str, ...]]
    """What its record holds besides the game and the players."""
    first_seat: ClassVar[str] = ""
    """What the first player is, if it matters who that is."""
    cards_each: ClassVar[int] = 0
    """How many cards each player is usually dealt, in a game that needs more cards for more players."""
    fewest_win: ClassVar[bool] = False
    """Whether the lowest `points` are the best."""
    is_in_league: ClassVar[bool] = True
    has_sums: ClassVar[bool] = False
    """Whether its results have sums, which children may add up first."""
    modes: ClassVar[tuple[str, ...]] = ("table", "show", "keys")
    """The ways in which its cards can be made known."""
    has_buzzers: ClassVar[bool] = False
    """Whether the players race to tap."""
    has_house_rules: ClassVar[bool] = False
    correction_hint: ClassVar[str] = ""
    form_fields: ClassVar[Mapping[str, FormField]] = {}
    """By their keys in a written move. Any other field is labelled by its key, and holds what was typed."""

    players: tuple[str, ...]

    @classmethod
    def start(cls, head: Fields) -> Self:
        """The game before its first move, from the head of a record."""
        return cls(head.players)

    def head(self, players: Sequence[str]) -> Json:
        """What `start` needs besides the players."""
        return {}

    @classmethod
    def with_house_rules(cls, people: Sequence[str], deck: Deck, rules: HouseRules) -> tuple[Sequence[str], Json]:
        """The players, and what these rules add to the head of a record."""
        if rules.rider or rules.head_start:
            raise CompanionError(f"{cls.title} has no computer rider and no head start.", "Play it without them.")
        return people, {}

    def house_rules(self) -> list[str]:
        """A sentence for each that is on."""
        return []

    @property
    def computer_seat(self) -> int | None:
        """The last, if the computer plays."""
        return None

    @property
    def people(self) -> tuple[str, ...]:
        """The players who sit at the table."""
        return self.players[: self.computer_seat]

    @property
    def computers_cards(self) -> tuple[Card, ...]:
        """They are not in the deck."""
        return ()

    def dealt_again(self, deck: Deck, seed: int) -> Self:
        """The same start for a rematch, with new cards for the computer."""
        return self

    def apply(self, move: Move) -> Self:
        if self.status == "finished":
            raise IllegalMove("The game is already over.", f"Remove this {self.move_word}, or correct an earlier one.")
        return self._after(move)

    @abstractmethod
    def _after(self, move: Move) -> Self: ...

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...]:
        """Empty until the end."""

    @abstractmethod
    def story(self) -> list[str]:
        """The move that led here, in words: a headline, then any details."""

    def is_decided(self, guesses: Mapping[int, Move], gaps: Sequence[tuple[int, Fragment]], deck: Deck) -> bool:
        """Whether this finished game has the same winners however its doubts are settled. Both come with indexes."""
        return False

    def guess_in_words(self, number: int) -> str:
        """The headline of the move that led here, if that is only a guess. Moves are counted from 1."""
        return f"{self.move_word.capitalize()} {number} is a guess: {self.story()[0]}"

    def gap_in_words(self, seen: Fragment) -> str:
        """That a move may have been missed at this point."""
        return f"One {self.move_word} is in doubt: it may have been missed."

    @abstractmethod
    def points(self) -> Sequence[int]:
        """What each player is ranked by. Empty in a game that ranks nobody."""

    def league_score(self, seat: int) -> LeagueScore:
        return LeagueScore()

    def cards_dealt(self) -> int:
        return self.cards_each * len(self.players)

    @abstractmethod
    def scores(self) -> list[str]:
        """How each player stands, in words: "5 ribbons"."""

    @abstractmethod
    def report(self) -> Json:
        """This game's own part of a result."""

    @classmethod
    @abstractmethod
    def read_move(cls, fields: Fields) -> Move: ...

    @classmethod
    @abstractmethod
    def write_move(cls, move: Move, players: Sequence[str]) -> Json: ...

    @abstractmethod
    def form(self, written: Json) -> Json:
        """A written move with its absent fields as blanks, for the user to correct."""

    @classmethod
    def moves_in(cls, record: Fields) -> list[Fields]:
        return record.objects(f"{cls.move_word}s", cls.move_word)

    @classmethod
    def listed(cls, written: list[Json]) -> Json:
        """The reverse of `moves_in`."""
        return {f"{cls.move_word}s": written}

    def ranks(self, winners: Sequence[int]) -> list[int]:
        """The winners come first, since a playoff's winner has no more points than those she beat."""
        sign = -1 if self.fewest_win else 1
        return ranks([(seat in winners, sign * points) for seat, points in enumerate(self.points())])

    def names(self, seats: Iterable[int]) -> str:
        return joined([self.players[seat] for seat in seats])

    def by_name(self, values: Iterable[Any]) -> Json:
        return dict(zip(self.players, values, strict=True))

    def ending(self) -> str:
        """Who has won, in words; empty until somebody has."""
        return ending([self.players[seat] for seat in self.winners])


def ending(winners: Sequence[str]) -> str:
    return f"{joined(winners)} {'wins the game' if len(winners) == 1 else 'share the win'}!" if winners else ""


def leaders(scores: Sequence[int]) -> tuple[int, ...]:
    return tuple(seat for seat, score in enumerate(scores) if score == max(scores))


def ranks(merits: Sequence[Any]) -> list[int]:
    """The greatest is 1. Those that are level share a rank, and the next one is left out: 1, 2, 2, 4."""
    return [1 + sum(other > own for other in merits) for own in merits]


def joined(words: Sequence[str], link: str = "and") -> str:
    """A list in words: "Ann, Ben and Cleo"."""
    return f" {link} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def player_name(text: str) -> str:
    """A name tidied, or refused."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not name:
        raise CompanionError("A player's name is empty.", "Give every player a name.")
    if len(name) > limits.PLAYER_NAME:
        raise CompanionError(f"The name {name[:20]!r}… is over {limits.PLAYER_NAME} characters.", "Shorten it.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise CompanionError(f"The name {name!r} holds a character that cannot be shown.", "Type it again.")
    return name


def seated(game: type[Game[Any]], names: Sequence[str]) -> tuple[str, ...]:
    """The players' names, checked for this game."""
    if len(names) not in game.seats:
        fewest, most = game.seats[0], game.seats[-1]
        allowed = "1 player" if most == 1 else f"{fewest} to {most} players"
        can_ride = game.has_house_rules and len(names) == 1
        remedy = "Change the list of players, or let the computer ride" if can_ride else "Change the list of players"
        raise CompanionError(f"{game.title} is for {allowed}, not {len(names)}.", f"{remedy}.")
    players = tuple(player_name(name) for name in names)
    for seat, name in enumerate(players):
        if fold(name) in map(fold, players[:seat]):
            raise CompanionError(f"{name} is named twice.", "Give each player a different name; case does not count.")
    return players
