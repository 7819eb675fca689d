"""Bella's Game: draw one card and take in its message. Nobody wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from companion.core.cards import SymbolCard
from companion.core.fields import Fields, Json
from companion.core.game import FormField, Game, Status
from companion.core.prompts import MODES


@dataclass(frozen=True)
class Bella(Game[SymbolCard]):
    key = "bella"
    title = "Bella's Game"
    deck_kind = "symbols"
    seats = range(1, 2)
    move_word = "card"
    record_keys = ("card",)
    is_in_league = False
    modes = MODES
    form_fields: ClassVar = {"card": FormField("Card", "card")}

    card: SymbolCard | None = None

    @property
    def status(self) -> Status:
        return "finished" if self.card else "playing"

    @property
    def winners(self) -> tuple[int, ...]:
        return ()

    def _after(self, move: SymbolCard) -> Self:
        return replace(self, card=move)

    def story(self) -> list[str]:
        assert self.card
        return [f"{self.players[0]} draws {self.card.name}.", *filter(None, [self.card.message])]

    def points(self) -> Sequence[int]:
        return ()

    def scores(self) -> list[str]:
        return [""]

    def report(self) -> Json:
        return {"card": self.card.id, "name": self.card.name, "message": self.card.message} if self.card else {}

    @classmethod
    def read_move(cls, fields: Fields) -> SymbolCard:
        return fields.card(fields.get("card", str), SymbolCard)

    @classmethod
    def write_move(cls, move: SymbolCard, players: Sequence[str]) -> Json:
        return {"card": move.id}

    def form(self, written: Json) -> Json:
        return written

    @classmethod
    def moves_in(cls, record: Fields) -> list[Fields]:
        return [record] if record.has("card") else []

    @classmethod
    def listed(cls, written: list[Json]) -> Json:
        return written[0] if written else {}
