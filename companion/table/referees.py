"""Which referee follows which game."""

from typing import Any

from companion.table.bella import BellaReferee
from companion.table.horse_show.referee import HorseShowReferee
from companion.table.leonardo import LeonardoReferee
from companion.table.moonlight import MoonlightReferee
from companion.table.referee import Referee

REFEREES: dict[str, type[Referee[Any]]] = {
    "horse-show": HorseShowReferee,
    "moonlight": MoonlightReferee,
    "leonardo": LeonardoReferee,
    "bella": BellaReferee,
}
