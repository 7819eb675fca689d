"""The bundled games that `companion demo` shows. The referee gets nothing of them but the film."""

from collections.abc import Callable
from typing import NamedTuple

from companion.core.cards import Deck
from companion.simulation.games import bella, leonardo, moonlight
from companion.simulation.games.horse_show import demo as horse_show
from companion.simulation.rendering import SceneFilm


class Demo(NamedTuple):
    film: Callable[[Deck], SceneFilm]
    stacks: str = ""


DEMOS = {
    "horse-show": Demo(horse_show.demo),
    "moonlight": Demo(moonlight.demo, stacks=str(moonlight.DEMO_STACK)),
    "leonardo": Demo(leonardo.demo),
    "bella": Demo(bella.demo),
}
