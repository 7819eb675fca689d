"""Leonardo's Game, in which only the cards that are played can be seen."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from companion.core.awards import Best, Feat
from companion.core.match import Match
from companion.core.prompts import Mode
from companion.games.definition import Definition
from companion.games.leonardo.rules import Leonardo

if TYPE_CHECKING:
    from companion.core.lessons import Course
    from companion.printing.kit.page import Kit
    from companion.refereeing.referee import Referee


class LeonardoDefinition(Definition):
    rules = Leonardo

    def referee(self, mode: Mode) -> "type[Referee[Any]]":
        from companion.games.leonardo.referee import LeonardoReferee

        return LeonardoReferee

    def course(self) -> "Course[Any]":
        from companion.games.leonardo.lessons import COURSE

        return COURSE

    def feats(self, match: Match[Any]) -> Iterable[Feat]:
        from companion.games.leonardo.awards import feats

        return feats(match)

    def bests(self, match: Match[Any]) -> Iterable[Best]:
        from companion.games.leonardo.awards import bests

        return bests(match)

    def kit(self) -> "Kit":
        from companion.games.leonardo.kit import KIT

        return KIT
