"""A bundled game: a sitting that saves nothing, and the film that it is to follow."""

from companion.play.sitting import Plan, Sitting
from companion.rules.games import game_named
from companion.simulation.demos import DEMOS, MOONLIGHT_STACK, PLAYERS
from companion.simulation.film import Film


def demo(game: str) -> tuple[Sitting, Film]:
    rules = game_named(game)
    plan = Plan(rules.key, PLAYERS[: rules.seats[-1]], stacks=str(MOONLIGHT_STACK))
    sitting = Sitting.start(plan, saved=False, attended=False)
    return sitting, DEMOS[rules.key](sitting.match.deck)
