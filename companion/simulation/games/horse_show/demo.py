"""The demo of Horse Show."""

from itertools import count
from random import Random

from companion.core.cards import Deck
from companion.games.horse_show.rules import EVENTS
from companion.simulation.family.demo_table import DEMO_PLAYERS, demo_table
from companion.simulation.family.floor_plan import Room
from companion.simulation.family.habits import Habit
from companion.simulation.games.horse_show.acting import HorseShowScript
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.rendering import SceneFilm

ROOM = Room(entry_width=140, has_event_row=True)
_EARLY = 4
"""Events within which a visitor should have seen a tie and a dealer's choice."""


def demo(deck: Deck) -> SceneFilm:
    """The first seed's game that has a tie and a dealer's choice early on, and a playoff."""
    for seed in count():
        match = play_horse_show(deck, DEMO_PLAYERS, Random(seed))
        early = match.state.verdicts[:_EARLY]
        early_tie = any(verdict.by == "tie-breaker" for verdict in early)
        if early_tie and len(match.moves) > EVENTS and any(verdict.event.type is None for verdict in early):
            break
    table = demo_table(ROOM, 18, Habit.FANS, Habit.EVENT_ROW, Habit.ALL_AT_ONCE, Habit.RIBBONS_IN_VIEW)
    HorseShowScript(table, match, pause=3.4).act(len(match.moves))
    return table.film
