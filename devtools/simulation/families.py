"""Films of a family's games, each with its truth. A seed decides everything."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

from companion.core.bonus_pile import BonusPile
from companion.core.cards import Deck, SymbolCard
from companion.core.match import Match
from companion.decks.loading import load_deck
from companion.games.horse_show.rules import EVENTS, HorseShow
from companion.games.leonardo.rules import CARDS
from companion.simulation.camera import Camera
from companion.simulation.dealing import deal
from companion.simulation.family.floor_plan import NoRoomError, Room
from companion.simulation.family.habits import Habit
from companion.simulation.family.table import FamilyTable, KeyPress
from companion.simulation.games import leonardo, moonlight
from companion.simulation.games.horse_show import demo as horse_show
from companion.simulation.games.horse_show.acting import HorseShowScript
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import LeonardoScript, play_leonardo
from companion.simulation.games.moonlight import act_moonlight, play_moonlight
from companion.simulation.rendering import SceneFilm
from devtools.simulation.counting import CountingScript
from devtools.simulation.mixing import mixed_habits, upset_camera

NAMES = "Ann", "Ben", "Cleo", "Dev", "Eli", "Fay"
_DEALS_FOR_A_PLAYOFF = 40
_PLAYER_COUNTS = {"horse-show": (2, 3, 4), "moonlight": (2, 3, 4), "leonardo": (2, 2, 3, 3, 4, 4, 5, 6)}
_ROOMS = {"horse-show": horse_show.ROOM, "moonlight": moonlight.ROOM, "leonardo": leonardo.ROOM}


@dataclass(frozen=True)
class FilmedGame:
    """A film, and what truly happens in it. Times are seconds of the film."""

    film: SceneFilm
    match: Match[Any]
    habits: frozenset[Habit]
    began: list[float]
    """When each move began."""
    landed: list[float]
    """When each move's last card came to rest, or came out from under the hand that laid it."""
    entered: list[dict[str, float]]
    """For each event of Horse Show, when each card of its entries came to rest there, by its id."""
    presses: list[KeyPress]
    """The keys without which the app cannot know the record."""
    doubtful: frozenset[int]
    """The moves with a card that never shows well, about which a question is the right outcome."""


@dataclass(frozen=True)
class FilmedPile:
    """A film of a bonus pile being counted."""

    film: SceneFilm
    pile: BonusPile
    habits: frozenset[Habit]
    landed: list[float]


def family_game(
    game: str,
    seed: int,
    habits: Iterable[str] | None = None,
    *,
    without: Iterable[str] = (),
    moves: int | None = None,
    players: int | None = None,
    stack: int | None = None,
    camera: Camera | None = None,
    pause: float = 2.2,
    deck: Deck | None = None,
) -> FilmedGame:
    """Whatever is not given is chosen by the seed.

    `moves` cuts the game short, `stack` is each player's cards in Moonlight's Game, and `pause` is about how many
    seconds the family looks at a move before it goes on.
    """
    chosen, rng = _habits(game, seed, habits, without), Random(f"{game} {seed}")
    table = _set_table(game, players, chosen, rng, camera)
    names = NAMES[: len(table.players)]
    deck = deck or load_deck("horse-show" if game == "horse-show" else "symbols")
    match: Match[Any]
    if game == "horse-show":
        match = _horse_show(deck, names, chosen, rng)
        HorseShowScript(table, match, pause).act(moves or len(match.moves))
    elif game == "moonlight":
        dealt = deal(deck, len(names), stack or rng.randint(4, 8), rng)
        match = play_moonlight(deck, names, rng, len(dealt[0]), dealt)
        act_moonlight(table, match, dealt, moves or len(match.moves), pause)
    else:
        dealt = deal(deck, len(names), CARDS, rng)
        match = play_leonardo(deck, names, rng, dealt)
        LeonardoScript(table, match, dealt, pause).act(moves or len(match.moves))
    table.film.wait(2)
    upset_camera(table.film, chosen, Random(seed))
    timing, filmed = table.timing, Match(match.states[0], deck, match.log[:moves])
    times = timing.began, timing.landed, timing.entered
    return FilmedGame(table.film, filmed, chosen, *times, timing.presses, frozenset(timing.doubtful))


def family_pile(seed: int, habits: Iterable[str] | None = None, *, without: Iterable[str] = ()) -> FilmedPile:
    """A pile of 6 to 14 cards, with twins among them."""
    chosen, rng = _habits("count", seed, habits, without), Random(f"count {seed}")
    cards = rng.sample(load_deck("symbols").all(SymbolCard), rng.randint(4, 12))
    cards += rng.choices(cards, k=2)
    rng.shuffle(cards)
    script = CountingScript(cards, chosen, rng)
    script.act()
    upset_camera(script.film, chosen, Random(seed))
    return FilmedPile(script.film, BonusPile(tuple(cards)), chosen, script.landed)


def _habits(game: str, seed: int, habits: Iterable[str] | None, without: Iterable[str]) -> frozenset[Habit]:
    chosen = mixed_habits(game, Random(f"habits {game} {seed}")) if habits is None else frozenset(map(Habit, habits))
    return chosen - set(map(Habit, without))


def _set_table(
    game: str, players: int | None, habits: frozenset[Habit], rng: Random, camera: Camera | None
) -> FamilyTable:
    """Unless their number is given, as many play as there is room for."""
    for count in [players] if players else range(rng.choice(_PLAYER_COUNTS[game]), 1, -1):
        try:
            return FamilyTable(_ROOMS.get(game, Room()), count, habits, rng, camera)
        except NoRoomError:
            continue
    raise NoRoomError(f"The camera shows too little table for {', '.join(sorted(habits))}.")


def _horse_show(deck: Deck, names: tuple[str, ...], habits: frozenset[Habit], rng: Random) -> Match[HorseShow]:
    """A playoff may be out of reach, as when one of two players is short of horses."""
    for _ in range(_DEALS_FOR_A_PLAYOFF if Habit.PLAYOFF in habits else 1):
        match = play_horse_show(
            deck, names, rng, short_of_horses=Habit.SHORT_OF_HORSES in habits, idle_assists=Habit.IDLE_ASSIST in habits
        )
        if len(match.moves) > EVENTS:
            break
    return match
