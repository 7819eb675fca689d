"""The bundled games that `companion demo` shows. The referee gets nothing of them but the film."""

from collections.abc import Callable
from itertools import count
from random import Random

from companion.core.cards import Deck, SymbolCard
from companion.games.horse_show.rules import EVENTS
from companion.games.leonardo.rules import CARDS
from companion.simulation.camera import Camera
from companion.simulation.family.floor_plan import Setting
from companion.simulation.family.habits import Habit
from companion.simulation.family.horse_show import HorseShowScript
from companion.simulation.family.player import Player
from companion.simulation.family.symbol_games import LeonardoScript, act_moonlight
from companion.simulation.family.table import FamilyTable
from companion.simulation.motion import FACE_DOWN, Pose
from companion.simulation.pieces import CardPiece
from companion.simulation.players import deal, play_horse_show, play_leonardo, play_moonlight
from companion.simulation.rendering import SceneFilm

PLAYERS = ("Ann", "Ben", "Cleo")
MOONLIGHT_STACK = 6
_CAMERA = Camera(size=(1280, 720), table_width=880, tilt=10, noise=2, jpeg=None, uneven=0.2, cloth="dark")
_HABITS = Habit.ROUND_TABLE, Habit.RESTLESS_ARM, Habit.CUP
_SEEDS = {"horse-show": 18, "moonlight": 2, "leonardo": 2}
"""These give tables on which everyone's cards are in view."""
_EARLY = 4
"""Events within which a visitor should have seen a tie and a dealer's choice."""


def _table(game: str, *habits: Habit) -> FamilyTable:
    return FamilyTable(game, len(PLAYERS), frozenset((*_HABITS, *habits)), Random(_SEEDS[game]), _CAMERA)


def _horse_show(deck: Deck) -> SceneFilm:
    """The first seed's game that has a tie and a dealer's choice early on, and a playoff."""
    for seed in count():
        match = play_horse_show(deck, PLAYERS, Random(seed))
        early = match.state.verdicts[:_EARLY]
        early_tie = any(verdict.by == "tie-breaker" for verdict in early)
        if early_tie and len(match.moves) > EVENTS and any(verdict.event.type is None for verdict in early):
            break
    table = _table("horse-show", Habit.FANS, Habit.EVENT_ROW, Habit.ALL_AT_ONCE, Habit.RIBBONS_IN_VIEW)
    HorseShowScript(table, match, pause=3.4).act(len(match.moves))
    return table.film


def _moonlight(deck: Deck) -> SceneFilm:
    table, rng = _table("moonlight", Habit.NO_TAP_KEY), Random(1)
    dealt = deal(deck, len(PLAYERS), MOONLIGHT_STACK, rng)
    match = play_moonlight(deck, PLAYERS, rng, MOONLIGHT_STACK, dealt)
    act_moonlight(table, match, dealt, len(match.moves), pause=2.2)
    table.film.wait(2)
    return table.film


def _leonardo(deck: Deck) -> SceneFilm:
    table, rng = _table("leonardo", Habit.FANS), Random(1)
    dealt = deal(deck, len(PLAYERS), CARDS, rng)
    match = play_leonardo(deck, PLAYERS, rng, dealt)
    LeonardoScript(table, match, dealt, pause=2.8).act(len(match.moves))
    table.film.wait(2)
    return table.film


def _bella(deck: Deck) -> SceneFilm:
    """Four cards lie face down, and one is turned up."""
    film, rng = SceneFilm(Camera(size=(640, 480), table_width=340, noise=2, jpeg=None, cloth="dark")), Random(1)
    player = Player(film, Setting(Pose(0, 120), "hidden", Pose(0, 50, 6)), rng)
    cards = [CardPiece(card) for card in rng.sample(deck.all(SymbolCard), 4)]
    for index, card in enumerate(cards):
        film.place(card, Pose(75 * index - 112, -60, rng.uniform(-5, 5), roll=FACE_DOWN))
    film.wait(1.5)
    film.wait_until(player.play([(cards[0], player.setting.entry)], "laid") + 3)
    return film


DEMOS: dict[str, Callable[[Deck], SceneFilm]] = {
    "horse-show": _horse_show,
    "moonlight": _moonlight,
    "leonardo": _leonardo,
    "bella": _bella,
}
