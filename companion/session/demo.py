"""A bundled game: a session that saves nothing, and the film that it is to follow."""

from companion.games.registry import game_named
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.simulation.demos import DEMOS, MOONLIGHT_STACK, PLAYERS
from companion.sources.source import Source


def demo(game: str) -> tuple[GameSession, Source]:
    rules = game_named(game)
    setup = GameSetup(rules.key, PLAYERS[: rules.seats[-1]], stacks=str(MOONLIGHT_STACK))
    session = GameSession.start(setup, saved=False, attended=False)
    return session, DEMOS[rules.key](session.match.deck)
