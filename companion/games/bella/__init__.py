"""Bella's Game, in which one player draws one card."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from companion.core.awards import Feat
from companion.core.match import Match
from companion.core.prompts import Mode
from companion.games.bella.rules import Bella
from companion.games.definition import Definition

if TYPE_CHECKING:
    from companion.core.lessons import Course
    from companion.printing.kit.page import Kit
    from companion.refereeing.referee import Referee


class BellaDefinition(Definition):
    rules = Bella
    reads_messages = True

    def referee(self, mode: Mode) -> "type[Referee[Any]]":
        from companion.games.bella.referee import BellaReferee

        return BellaReferee

    def course(self) -> "Course[Any]":
        from companion.games.bella.lessons import COURSE

        return COURSE

    def feats(self, match: Match[Any]) -> Iterable[Feat]:
        return ()

    def kit(self) -> "Kit":
        from companion.games.bella.kit import KIT

        return KIT
