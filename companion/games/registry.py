"""The games, by the names that commands and records use."""

from typing import TYPE_CHECKING, Any

from companion.core.awards import Award, share_out_awards
from companion.core.cards import Deck
from companion.core.fields import Json, Malformed, did_you_mean
from companion.core.game import Game, joined
from companion.core.match import AnyMatch
from companion.core.records import check_version, replay_record
from companion.errors import CompanionError
from companion.games.bella import BellaDefinition
from companion.games.definition import Definition
from companion.games.horse_show import HorseShowDefinition
from companion.games.leonardo import LeonardoDefinition
from companion.games.moonlight import MoonlightDefinition

if TYPE_CHECKING:
    from companion.core.prompts import Mode

_ALL: tuple[Definition, ...] = HorseShowDefinition(), MoonlightDefinition(), LeonardoDefinition(), BellaDefinition()
DEFINITIONS = {definition.rules.key: definition for definition in _ALL}
GAMES = {key: definition.rules for key, definition in DEFINITIONS.items()}
"""Each one's rules."""
FIRST_GAME = _ALL[0].rules.key
"""The one that is offered first."""


def game_named(key: str) -> type[Game[Any]]:
    if game := GAMES.get(key.strip().lower()):
        return game
    raise CompanionError(
        f"There is no game {key[:40]!r}.", did_you_mean(key, GAMES) or f"The games are {joined(list(GAMES))}."
    )


def game_of(record: object) -> type[Game[Any]]:
    """Which game a record is of, if this release can read it."""
    if not isinstance(record, dict) or not isinstance(record.get("game"), str):
        raise Malformed("This is not a game record.", 'A record is a JSON object with "game" and "players".')
    check_version(record)
    return game_named(record["game"])


def read_record(record: Json, deck: Deck) -> AnyMatch:
    return replay_record(game_of(record), record, deck)


def rules_text(game: str, mode: "Mode") -> str:
    return DEFINITIONS[game].course().rules.text(mode)


def awards(match: AnyMatch) -> list[Award]:
    return share_out_awards(match, DEFINITIONS[match.state.key].feats(match))
