"""The best reading of an event from what the camera saw, with whatever is in doubt."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.core.cards import Card
from companion.core.fragments import LaidCard
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.stays import Stay


class Doubt(NamedTuple):
    laid: LaidCard
    """The cards that it may be and the seats whose it may be, each with the best guess first."""
    stay: Stay | None = None
    may_be_held: bool = False
    """Then it must not be named."""
    is_unlikely: bool = False
    """Then she is more likely still choosing her horse."""


@dataclass
class Assessment:
    lineup: Lineup = field(default_factory=Lineup)
    """With the best guess for each doubt."""
    doubts: list[Doubt] = field(default_factory=list)
    settles_at: float = -math.inf
    """The time from which it may be announced, if nothing changes before."""
    unsure: set[Card | None] = field(default_factory=set)
    """Cards that are not to be named yet, because they may be in a hand or another player's."""
    is_conferring: bool = False
    """Whether that is a long wait, in which one more card may come."""
