"""Random games, and the lines that a family types to play them."""

from random import Random

from companion.decks.loading import load_deck
from companion.games.horse_show.rules import Contest
from companion.games.leonardo.rules import Start, Turn
from companion.games.moonlight.rules import Flip
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.simulation.games.moonlight import play_moonlight

NAMES = ("Ann", "Ben", "Cleo", "Dev", "Eve", "Finn")


def random_match(game, players, seed, **habits):
    play = {"horse-show": play_horse_show, "moonlight": play_moonlight}.get(game)
    deck = load_deck("horse-show" if game == "horse-show" else "symbols")
    return (play or play_leonardo)(deck, NAMES[:players], Random(seed), **habits)


def typed_lines(state, move):
    """What somebody types for this move."""
    names = state.players
    match move:
        case Contest(event, entries, choice, ruling):
            cards = {entry.seat: ", ".join(card.id for card in entry.cards) for entry in entries}
            lines = [f"{names[seat]}: {cards.get(seat, 'pass')}" for seat in state.entrants]
            assert ruling is None
            return [event.id, *[f"choose-{choice}"] * bool(choice), *lines]
        case Flip(cards, tap):
            return [card.id for card in cards] + ([] if tap is None else [str(tap + 1)])
        case Start(card):
            return [card.id]
        case Turn(draw, play):
            return ["1"] * (draw or not play) + ([f"{names[state.on_turn]}: {play.id}"] if play else [])
