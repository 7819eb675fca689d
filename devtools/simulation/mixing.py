"""How a seed mixes a family's habits, and the upsets of its camera."""

from random import Random

from companion.simulation.family.habits import Habit
from companion.simulation.scene import Scene

_SECONDS_BETWEEN_UPSETS = 10, 35


def _between(first: Habit, last: Habit) -> list[Habit]:
    habits = list(Habit)
    return habits[habits.index(first) : habits.index(last) + 1]


_CAMERA = _between(Habit.WOBBLE, Habit.FOREIGN_CODE)
_TABLE = _between(Habit.WOBBLE, Habit.ALL_AT_ONCE)
_WAYS_TO_COUNT = Habit.SPREAD, Habit.DEALT, Habit.HELD_UP

HABITS_OF: dict[str, list[Habit]] = {
    "horse-show": [*_TABLE, *_between(Habit.EVENT_ROW, Habit.PLAYOFF)],
    "moonlight": [
        *(habit for habit in _TABLE if habit not in (Habit.FANS, Habit.OPEN_HAND, Habit.ALL_AT_ONCE)),
        *(Habit.NO_TAP_KEY, Habit.IDENTICAL_TWINS),
    ],
    "leonardo": [*(h for h in _TABLE if h != Habit.ALL_AT_ONCE), *_between(Habit.IDENTICAL_TWINS, Habit.DRAW_KEY)],
    "count": [
        *(habit for habit in _CAMERA if habit != Habit.HOME_PRINTER),
        *(Habit.RESTLESS_ARM, Habit.CUP, Habit.RESTING_HAND, Habit.IDENTICAL_TWINS),
        *_between(Habit.SPREAD, Habit.SHOWN_AGAIN),
    ],
}

_USUAL_CHANCE = 0.3
_CHANCES = {
    Habit.RESTLESS_ARM: 1.0,
    Habit.FANS: 0.6,
    Habit.RIBBONS_IN_VIEW: 0.6,
    Habit.EVENT_ROW: 0.5,
    Habit.ALL_AT_ONCE: 0.5,
    Habit.LOW_CAMERA: 0.15,
    Habit.SHORT_OF_HORSES: 0.15,
    Habit.ASSIST_BARELY_SHOWING: 0.1,
    Habit.HORSE_UNSEEN: 0.1,
    Habit.LONG_REACH: 0.15,
    Habit.EARLY_ENTRIES: 0.05,
    Habit.PLAYOFF: 0.1,
    **dict.fromkeys(_WAYS_TO_COUNT, 0),
}
_RULES_OUT: dict[Habit, set[Habit]] = {
    Habit.ONE_SIDE: {Habit.ROUND_TABLE},
    Habit.EVENT_ROW: {Habit.EVENT_ANYWHERE},
    Habit.EVENTS_STAY: {Habit.EVENT_ANYWHERE, Habit.RIBBON_LAST},
    Habit.EARLY_ENTRIES: {Habit.PEEK, Habit.SLOW_PLAYER, Habit.CHANGE_OF_MIND},
    Habit.ONE_PILE: {Habit.UNSEEN_DRAWS, Habit.TOWARDS_MIDDLE},
    Habit.DEALT: {Habit.IDENTICAL_TWINS},
    Habit.HELD_UP: {Habit.IDENTICAL_TWINS, Habit.SWEPT_UP, Habit.LOW_CAMERA, Habit.RESTING_HAND},
    Habit.SPREAD: {Habit.SHOWN_AGAIN},
}


TIDY = {
    *_between(Habit.ONE_SIDE, Habit.TOWARDS_MIDDLE),
    *(Habit.SLID, Habit.FLIPPED, Habit.ALL_AT_ONCE, Habit.ASSISTS_LAST, Habit.ASSIST_FIRST, Habit.IDLE_ASSIST),
    *(Habit.EVENT_ROW, Habit.RIBBON_LAST, Habit.SHORT_OF_HORSES, Habit.PLAYOFF, Habit.MIRRORED, Habit.TURNED),
}
"""The habits that leave a table tidy: every card that shows has been played, and lies in the open."""
NOT_IN_A_PHOTO = {
    *(Habit.WOBBLE, Habit.BUMPS, Habit.FOCUS_HUNTING, Habit.LIGHT_CHANGES, Habit.LOW_CAMERA, Habit.TURNED),
    *(Habit.REACHING_ACROSS, Habit.RESTING_HAND, Habit.TREMBLING, Habit.PEEK, Habit.QUICK_GRAB, Habit.HORSE_UNSEEN),
}
"""A parent holds the phone, and waits until the entries show. The players wait for the photo."""


def mixed_habits(game: str, rng: Random) -> frozenset[Habit]:
    """Some of a game's habits, by chance."""
    habits = {habit for habit in HABITS_OF[game] if rng.random() < _CHANCES.get(habit, _USUAL_CHANCE)}
    if game == "count":
        habits.add(rng.choice(_WAYS_TO_COUNT))
    for habit, others in _RULES_OUT.items():
        if habit in habits:
            habits -= others
    return frozenset(habits)


def upset_camera(scene: Scene, habits: frozenset[Habit], rng: Random) -> None:
    """Scatters bumps and changes of light over a finished scene."""
    upsets = sorted(habits & {Habit.BUMPS, Habit.LIGHT_CHANGES})
    time = rng.uniform(3, 12)
    while upsets and time < scene.now:
        if rng.choice(upsets) == Habit.BUMPS:
            width, height = scene.camera.size
            shift = rng.uniform(-0.02, 0.02) * width, rng.uniform(-0.02, 0.02) * height
            scene.bump(time, shift, rng.uniform(-1.5, 1.5))
        else:
            scene.change_camera(time, brightness=rng.uniform(0.5, 1.1), warmth=rng.uniform(0, 0.3))
        time += rng.uniform(*_SECONDS_BETWEEN_UPSETS)
