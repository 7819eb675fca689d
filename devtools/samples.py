"""Makes the samples. Pictures are simulated, and each result is the simulation's own truth."""

import json
from pathlib import Path
from random import Random

import cv2

from companion.core.bonus_pile import BonusPile
from companion.core.cards import SEAT_CARDS
from companion.core.match import Match
from companion.core.records import result_of, write_record
from companion.decks.loading import load_deck
from companion.simulation.faces import printed
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import about
from companion.simulation.family.table import FamilyTable
from companion.simulation.games.horse_show.acting import HorseShowScript
from companion.simulation.games.horse_show.demo import ROOM
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.simulation.games.leonardo import play_leonardo
from companion.simulation.games.moonlight import play_moonlight
from companion.simulation.motion import Pose
from devtools.simulation import bordered
from devtools.simulation.films import save_film
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

SAMPLES = Path(__file__).parents[1] / "samples"
PLAYERS = ("Ann", "Ben", "Cleo")
SHOW, SYMBOLS = load_deck("horse-show"), load_deck("symbols")
SEATS = Pose(-300, 160), Pose(-300, -160, 180), Pose(300, -160, 180)


def write(name, data):
    (SAMPLES / name).write_text(json.dumps(data, indent=1) + "\n")


def records(show):
    games = {
        "horse-show": show,
        "moonlight": play_moonlight(SYMBOLS, PLAYERS, Random(2), 6),
        "leonardo": play_leonardo(SYMBOLS, PLAYERS, Random(2)),
    }
    for name, match in games.items():
        write(f"{name}.json", write_record(match))
        write(f"{name}.result.json", result_of(match))


def photograph(camera, cards, name):
    """`cards` gives the place of each card and copy."""
    rng = Random(name)
    laid = [Laid(printed(*card), *about(pose, rng)[:3]) for card, pose in cards.items()]
    cv2.imwrite(str(SAMPLES / f"{name}.jpg"), camera.photograph(laid), (cv2.IMWRITE_JPEG_QUALITY, 80))


def event_photo(show):
    verdict = next(each for each in show.state.verdicts if each.event.type and not each.event.home and each.trophy[1:])
    cards = {verdict.event: Pose(0, 0)} | dict(zip(SEAT_CARDS, SEATS, strict=False))
    for each in verdict.sums:
        seat = SEATS[each.entry.seat]
        for number, card in enumerate(each.entry.cards, 1):
            cards[card] = seat.moved(forward=30)._replace(x=seat.x * (1 - 0.26 * number))
    photograph(Camera((960, 540), 800, tilt=12, noise=1.5), {(card, 1): pose for card, pose in cards.items()}, "event")
    totals = {f"Seat {each.entry.seat + 1}": each.total for each in verdict.sums}
    ids = sorted(card.id for card in cards)
    write("event.result.json", {"cards": ids, "totals": totals, "winner": f"Seat {verdict.winner.seat + 1}"})


def pile_photo():
    cards = Random(3).sample(SYMBOLS.cards, 9)
    twins = [*((card, 1) for card in cards), (cards[0], 2)]
    places = {twin: Pose(index % 5 * 92 - 184, index // 5 * 130 - 65) for index, twin in enumerate(twins)}
    photograph(Camera((800, 600), 520, tilt=8, noise=1.5, cloth="dark"), places, "bonus-pile")
    pile = BonusPile(tuple(card for card, _ in twins))
    write("bonus-pile.result.json", pile.report() | {"by_symbol": pile.by_symbol})


def bought_pile_photo():
    cards = bordered.collection(6)
    photo, _ = bordered.photograph([bordered.face_of(*pair) for pair in cards], width=300, cloth="dark", noise=0)
    cv2.imwrite(str(SAMPLES / "bought-pile.jpg"), photo, (cv2.IMWRITE_JPEG_QUALITY, 75))
    pile = BonusPile(tuple(card for card, _ in cards))
    write("bought-pile.result.json", pile.report() | {"by_symbol": pile.by_symbol})


def recording(show):
    camera = Camera((960, 540), 720, tilt=12, noise=0, jpeg=None, cloth="dark")
    table = FamilyTable(ROOM, len(PLAYERS), frozenset({Habit.ALL_AT_ONCE}), Random(1), camera)
    HorseShowScript(table, show, pause=1.3).act(3)
    save_film(table.film, SAMPLES / "first-show.mp4", per_second=5)
    first_show = Match(show.states[0], SHOW, show.log[:3])
    write("first-show.result.json", result_of(first_show) | {"record": write_record(first_show)})


if __name__ == "__main__":
    game = play_horse_show(SHOW, PLAYERS, Random(1))
    records(game)
    event_photo(game)
    pile_photo()
    bought_pile_photo()
    recording(game)
