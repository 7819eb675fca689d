"""All that the rest of the program knows of a game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from companion.core.awards import Best, Feat
from companion.core.game import Game
from companion.core.match import Match
from companion.core.prompts import Mode

if TYPE_CHECKING:
    from companion.core.lessons import Course
    from companion.printing.kit.page import Kit
    from companion.refereeing.referee import Referee


class Definition(ABC):
    """Each method imports its part when it is called, since scoring a record needs neither NumPy nor a PDF library."""

    rules: ClassVar[type[Game[Any]]]
    reads_messages: ClassVar[bool] = False
    """Whether the words on a card that nobody has taught are read, so that it can be played."""

    @abstractmethod
    def referee(self, mode: Mode) -> "type[Referee[Any]]": ...

    @abstractmethod
    def course(self) -> "Course[Any]":
        """What the coach teaches, and the rules for the help screen."""

    @abstractmethod
    def feats(self, match: Match[Any]) -> Iterable[Feat]:
        """What the players could get awards for, finest first."""

    def bests(self, match: Match[Any]) -> Iterable[Best]:
        """What the players did in a finished game that could stand as a record."""
        return ()

    @abstractmethod
    def kit(self) -> "Kit": ...
