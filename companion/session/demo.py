"""A bundled game: a session that saves nothing, and the film that it is to follow."""

from companion.games.registry import game_named
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.simulation.demos import DEMOS
from companion.simulation.family.demo_table import DEMO_PLAYERS
from companion.sources.source import Source


def demo(game: str) -> tuple[GameSession, Source]:
    rules = game_named(game)
    setup = GameSetup(rules.key, DEMO_PLAYERS[: rules.seats[-1]], stacks=DEMOS[rules.key].stacks)
    session = GameSession.start(setup, saved=False, attended=False)
    return session, DEMOS[rules.key].film(session.match.deck)
