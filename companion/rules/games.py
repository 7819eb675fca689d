"""The games, by the names that commands and records use."""

from typing import Any

from companion.errors import CompanionError
from companion.rules.bella import Bella
from companion.rules.fields import did_you_mean
from companion.rules.game import Game, joined
from companion.rules.horse_show import HorseShow
from companion.rules.leonardo import Leonardo
from companion.rules.moonlight import Moonlight

_ALL: tuple[type[Game[Any]], ...] = (HorseShow, Moonlight, Leonardo, Bella)
GAMES = {game.key: game for game in _ALL}


def game_named(key: str) -> type[Game[Any]]:
    if game := GAMES.get(key.strip().lower()):
        return game
    raise CompanionError(
        f"There is no game {key[:40]!r}.", did_you_mean(key, GAMES) or f"The games are {joined(list(GAMES))}."
    )
