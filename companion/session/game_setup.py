"""What the family chooses before a game, which is remembered for the next one."""

import hashlib
import os
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec

from companion.core.cards import Deck, fold
from companion.core.fields import Json
from companion.core.game import HouseRules
from companion.core.match import AnyMatch
from companion.core.prompts import Mode
from companion.core.records import new_match
from companion.decks.loading import load_deck, saved_decks
from companion.errors import CompanionError
from companion.games.registry import FIRST_GAME, GAMES, game_named
from companion.storage import settings

PHONE = "phone"
"""The source that is a phone's browser."""
_SAMPLE_BYTES = 100_000
"""With its size, this much of a file's start tells it from any other."""


@dataclass(frozen=True)
class GameSetup:
    """What the family has chosen to play."""

    game: str = FIRST_GAME
    players: Sequence[str] = ()
    deck: str = ""
    """Empty is the game's built-in deck."""
    mode: Mode = "table"
    source: str = "0"
    stacks: str = ""
    """For a game with stacks of any size: one size for all, or one each, with or without names."""
    rider: str = ""
    """The computer rider's level, if it plays."""
    head_start: str = ""
    """Such as "Ben=2,Cleo=1"."""

    @classmethod
    def last(cls) -> "GameSetup | None":
        try:
            setup = msgspec.convert(settings.recall("plan", {}) or None, cls)
        except msgspec.ValidationError:
            return None
        return setup if setup.game in GAMES else None

    def remember(self) -> None:
        settings.remember("plan", asdict(self))
        decks, kind = settings.recall("decks", {}), GAMES[self.game].deck_kind
        if decks.get(kind, "") != self.deck:
            settings.remember("decks", decks | {kind: self.deck})
        if GAMES[self.game].has_house_rules and (ahead := self._everybodys_head_starts()) != _kept_head_starts():
            settings.remember("head_starts", ahead)
        is_camera = self.source.isdecimal() or self.source.startswith("Camera ") or self.source == PHONE
        if self.mode != "keys" and (is_camera or "://" in self.source):
            settings.remember("camera", self.source)

    def match(self, deck: Deck | None = None) -> AnyMatch:
        game = game_named(self.game)
        deck = deck or load_deck(self.deck or game.deck_kind, "playing")
        return new_match(
            game,
            self.players or (["Rider"] if len(game.seats) == 1 else []),
            deck,
            {"stacks": self._stacks()} if self.stacks.strip() else {},
            HouseRules(self.rider, self.head_start, self._seed()),
        )

    def head_starts(self) -> dict[str, int]:
        """By folded name: its own, and those that other players had in their last games."""
        return _kept_head_starts() | self._own_head_starts()

    def shortfall(self, deck: Deck) -> str:
        """A reminder, if more cards are to be dealt than one printing of the deck has."""
        try:
            state = self.match(deck).state
        except CompanionError:
            return ""
        dealt = state.cards_dealt()
        remedy = f"The kit for {len(state.players)} players adds twins."
        return f"You will deal {dealt} cards, and this deck has {len(deck)}. {remedy}" if dealt > len(deck) else ""

    def _own_head_starts(self) -> dict[str, int]:
        """`match` is what refuses a text that is not clear."""
        parts = (part.replace(":", "=").rpartition("=") for part in self.head_start.split(","))
        digits = ((fold(name), points.strip(" +")) for name, _, points in parts)
        return {name: int(points) for name, points in digits if points.isdecimal() and len(points) == 1}

    def _everybodys_head_starts(self) -> dict[str, int]:
        playing = set(map(fold, self.players))
        return {name: points for name, points in _kept_head_starts().items() if name not in playing} | (
            self._own_head_starts()
        )

    def _seed(self) -> int:
        """A film or a folder of photos gives the same game each time, the computer rider's cards included."""
        if self.rider and self.mode != "keys" and is_recording(name := lasting_name(self.source)):
            return int(_digest(name, "")[:8], 16)
        return random.getrandbits(32)

    def _stacks(self) -> Json:
        parts = [part.replace(":", "=").rpartition("=") for part in self.stacks.split(",")]
        parts *= len(self.players) if len(parts) == 1 and not parts[0][0] else 1
        unnamed = any(not name for name, _, _ in parts)
        if (unnamed and len(parts) != len(self.players)) or not all(
            size.strip().isdecimal() and len(size) < 9 for *_, size in parts
        ):
            raise CompanionError(
                f"The stacks {self.stacks[:60]!r} are not clear.",
                "Give one size for everyone (12), or one for each player (12,8 or Ann=12,Ben=8).",
            )
        return {name or self.players[seat]: int(size) for seat, (name, _, size) in enumerate(parts)}


def usual_mode(game: str, source: str) -> Mode:
    """The one that set-up offers first. With a phone, it is the one that needs no stand."""
    return "snap" if source == PHONE and "snap" in GAMES[game].modes else "table"


def usual_deck(game: str) -> str:
    """The last one that was played with, of the kind that this game needs.

    In place of a built-in deck comes the family's own copy, if it has one, which also holds the cards that it has made.
    """
    kind = GAMES[game].deck_kind
    last = settings.recall("decks", {}).get(kind)
    if isinstance(last, str) and last:
        return last
    return _own_copy(kind) if _own_copy(kind) in saved_decks() else ""


def with_new_drawings(deck: Deck) -> Deck:
    """A game's deck, with the cards that the family has drawn for it since that game began."""
    name = _own_copy(deck.kind) if deck.origin == deck.kind else deck.origin
    if name and (name == deck.origin or name in saved_decks()):
        with suppress(CompanionError):  # A game does not need its deck's file.
            own = load_deck(name)
            known = {word for card in deck for word in (card.id, fold(card.name))}
            new = [card for card in own if card.drawing and not {card.id, fold(card.name)} & known]
            if new and own.kind == deck.kind:
                return replace(own, cards=(*deck.cards, *new))
    return deck


def _own_copy(kind: str) -> str:
    """Of a built-in deck, which is itself never changed."""
    return f"my-{kind}"


def _kept_head_starts() -> dict[str, int]:
    return {name: points for name, points in settings.recall("head_starts", {}).items() if isinstance(points, int)}


def lasting_name(source: str) -> str:
    """A camera's name or a file's full path, so that the game can be resumed on any day and from any folder."""
    if source in ("", PHONE):
        return source
    from companion.sources.opening import lasting_source  # OpenCV is slow to import.

    return lasting_source(source)


def is_recording(source: str) -> bool:
    """Whether a source's lasting name is that of a film or of photos."""
    return os.path.isabs(source) and (os.path.isfile(source) or os.path.isdir(source))  # noqa: PTH112, PTH113, PTH117


def key_of_recording(source: str, match: AnyMatch) -> str:
    """The same whenever these players' game is read from that film or those photos, under any file name."""
    return _digest(source, ascii((match.state.key, [*map(fold, match.players)])))


def _digest(source: str, label: str) -> str:
    digest, path = hashlib.sha256(label.encode()), Path(source)
    with suppress(OSError):
        for part in sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]:
            with part.open("rb") as file:
                digest.update(b"%d" % part.stat().st_size + file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:32]


def split_names(text: str) -> list[str]:
    return [name.strip() for name in text.strip(", ").split(",")] if text.strip(", ") else []
