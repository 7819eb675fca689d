"""The demo of Bella's Game."""

from random import Random

from companion.core.cards import Deck, SymbolCard
from companion.simulation.camera import Camera
from companion.simulation.family.floor_plan import Setting
from companion.simulation.family.player import Player
from companion.simulation.motion import FACE_DOWN, Pose
from companion.simulation.pieces import CardPiece
from companion.simulation.rendering import SceneFilm


def demo(deck: Deck) -> SceneFilm:
    """Four cards lie face down, and one is turned up."""
    film, rng = SceneFilm(Camera(size=(640, 480), table_width=340, noise=2, jpeg=None, cloth="dark")), Random(1)
    player = Player(film, Setting(Pose(0, 120), "hidden", Pose(0, 50, 6)), rng)
    cards = [CardPiece(card) for card in rng.sample(deck.all(SymbolCard), 4)]
    for index, card in enumerate(cards):
        film.place(card, Pose(75 * index - 112, -60, rng.uniform(-5, 5), roll=FACE_DOWN))
    film.wait(1.5)
    film.wait_until(player.play([(cards[0], player.setting.entry)], "laid") + 3)
    return film
