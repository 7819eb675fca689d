"""Moonlight's Game. Nothing here may hint at a match before somebody has tapped."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from companion.core.awards import Best, Feat
from companion.core.match import Match
from companion.core.prompts import Mode
from companion.games.definition import Definition
from companion.games.moonlight.rules import Moonlight

if TYPE_CHECKING:
    from companion.core.lessons import Course
    from companion.printing.kit.page import Kit
    from companion.refereeing.referee import Referee


class MoonlightDefinition(Definition):
    rules = Moonlight

    def referee(self, mode: Mode) -> "type[Referee[Any]]":
        from companion.games.moonlight.referee import MoonlightReferee

        return MoonlightReferee

    def course(self) -> "Course[Any]":
        from companion.games.moonlight.lessons import COURSE

        return COURSE

    def feats(self, match: Match[Any]) -> Iterable[Feat]:
        from companion.games.moonlight.awards import feats

        return feats(match)

    def bests(self, match: Match[Any]) -> Iterable[Best]:
        from companion.games.moonlight.awards import bests

        return bests(match)

    def kit(self) -> "Kit":
        from companion.games.moonlight.kit import KIT

        return KIT
