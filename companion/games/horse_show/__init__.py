"""Gamewright's Horse Show."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from companion.core.awards import Best, Feat
from companion.core.match import Match
from companion.core.prompts import Mode
from companion.games.definition import Definition
from companion.games.horse_show.rules import HorseShow

if TYPE_CHECKING:
    from companion.core.lessons import Course
    from companion.printing.kit.page import Kit
    from companion.refereeing.referee import Referee


class HorseShowDefinition(Definition):
    rules = HorseShow

    def referee(self, mode: Mode) -> "type[Referee[Any]]":
        from companion.games.horse_show.modes.show import ShowReferee
        from companion.games.horse_show.modes.snap import SnapReferee
        from companion.games.horse_show.modes.table import TableReferee
        from companion.games.horse_show.referee import HorseShowReferee

        return {"table": TableReferee, "show": ShowReferee, "snap": SnapReferee, "keys": HorseShowReferee}[mode]

    def course(self) -> "Course[Any]":
        from companion.games.horse_show.lessons import COURSE

        return COURSE

    def feats(self, match: Match[Any]) -> Iterable[Feat]:
        from companion.games.horse_show.awards import feats

        return feats(match)

    def bests(self, match: Match[Any]) -> Iterable[Best]:
        from companion.games.horse_show.awards import bests

        return bests(match)

    def kit(self) -> "Kit":
        from companion.games.horse_show.kit import KIT

        return KIT
