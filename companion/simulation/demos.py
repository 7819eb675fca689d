"""The bundled games that `companion demo` shows. The referee gets nothing of them but the film."""

from collections.abc import Callable
from itertools import count
from random import Random

from companion.rules.cards import Deck, SymbolCard
from companion.simulation.camera import Camera
from companion.simulation.film import Film, Place, printed
from companion.simulation.players import play_horse_show, play_leonardo, play_moonlight
from companion.simulation.show_films import ShowFilm
from companion.simulation.symbol_films import act_leonardo, act_moonlight

PLAYERS = ("Ann", "Ben", "Cleo")
_CAMERA = Camera(size=(1280, 720), table_width=820, tilt=10, jpeg=80, cloth="dark")


def _horse_show(deck: Deck) -> Film:
    """The first seed's game that has a tie and a dealer's choice early on, and a playoff."""
    for seed in count():
        match = play_horse_show(deck, PLAYERS, Random(seed))
        verdicts = match.state.verdicts
        early_tie = any(verdict.by == "tie-breaker" for verdict in verdicts[:4])
        if early_tie and len(verdicts) > 12 and any(verdict.event.type is None for verdict in verdicts[:4]):
            break
    film = Film(_CAMERA)
    ShowFilm(film, pause=3.4).act(match)
    return film


def _moonlight(deck: Deck) -> Film:
    film = Film(_CAMERA)
    act_moonlight(film, play_moonlight(deck, PLAYERS, Random(1), MOONLIGHT_STACK))
    return film


def _leonardo(deck: Deck) -> Film:
    film = Film(_CAMERA)
    act_leonardo(film, play_leonardo(deck, PLAYERS, Random(1)))
    return film


def _bella(deck: Deck) -> Film:
    film = Film(Camera(size=(640, 480), table_width=260, cloth="light"))
    film.wait(2)
    film.lay(printed(Random(1).choice(deck.all(SymbolCard))), Place(0, 0, 6))
    film.wait(3)
    return film


MOONLIGHT_STACK = 6
DEMOS: dict[str, Callable[[Deck], Film]] = {
    "horse-show": _horse_show,
    "moonlight": _moonlight,
    "leonardo": _leonardo,
    "bella": _bella,
}
