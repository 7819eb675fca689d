"""The table at which the demos are played."""

from random import Random

from companion.simulation.camera import Camera
from companion.simulation.family.floor_plan import Room
from companion.simulation.family.habits import Habit
from companion.simulation.family.table import FamilyTable

DEMO_PLAYERS = ("Ann", "Ben", "Cleo")
_CAMERA = Camera(size=(1280, 720), table_width=880, tilt=10, noise=2, jpeg=None, uneven=0.2, cloth="dark")
_HABITS = Habit.ROUND_TABLE, Habit.RESTLESS_ARM, Habit.CUP


def demo_table(room: Room, seed: int, *habits: Habit) -> FamilyTable:
    """The seed must give a table on which everyone's cards are in view."""
    return FamilyTable(room, len(DEMO_PLAYERS), frozenset((*_HABITS, *habits)), Random(seed), _CAMERA)
