"""A bonus pile shown to the camera: spread out, dealt card on card, or held up."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from companion.core.cards import SymbolCard
from companion.simulation.family.cameras import camera_faults, family_camera
from companion.simulation.family.distractions import Distractions
from companion.simulation.family.floor_plan import FloorPlan, Footprint, Setting
from companion.simulation.family.habits import Habit
from companion.simulation.family.player import REACH, Player, about
from companion.simulation.motion import Pose, Sway
from companion.simulation.pieces import CardPiece
from companion.simulation.rendering import SceneFilm


class CountingScript:
    """One person shows a pile. `landed` says when each card could first be read."""

    def __init__(self, cards: Sequence[SymbolCard], habits: frozenset[Habit], rng: Random) -> None:
        self._habits, self._rng = habits, rng
        self._spread = not habits & {Habit.DEALT, Habit.HELD_UP}
        width = rng.uniform(780, 880) if self._spread else rng.uniform(600, 800)
        size = (1920, 1080) if self._spread and Habit.LOW_CAMERA in habits else (1280, 720)
        camera = family_camera(habits, rng, size, width)
        self.film = SceneFilm(camera, camera_faults(habits, rng))
        self.landed: list[float] = []
        self._plan = FloorPlan(camera)
        self._middle = self._plan.at(0, 0.2)
        self._player = Player(self.film, Setting(self._plan.at(0, 1), "hidden", self._middle), rng)
        copies: Counter[SymbolCard] = Counter()
        self._pieces = []
        for card in cards:
            copies[card] += 1
            copy = 1 if Habit.IDENTICAL_TWINS in habits else copies[card]
            self._pieces.append(CardPiece(card, copy, curl=rng.uniform(1, 6) if Habit.CURL in habits else 0))
            self._player.keep(self._pieces[-1])

    def act(self) -> None:
        film, rng, player = self.film, self._rng, self._player
        if self._spread:
            poses = [self._plan.claim(Footprint(self._middle, 68, 92), 900) for _ in self._pieces]
            poses.sort(key=lambda pose: pose.y)
        else:
            self._plan.reserve(Footprint(self._middle, 200, 200))
            poses = [about(self._middle, rng, 14, 25) for _ in self._pieces]
        distractions = Distractions(film, self._plan, [player], [], self._habits, rng)
        film.wait(1)
        for piece, pose in zip(self._pieces, poses, strict=True):
            distractions.before_move()
            self.landed.append(self._show(piece, pose))
            if Habit.RESTING_HAND in self._habits and rng.random() < 0.2:
                film.wait_until(self.landed[-1] + 0.9)
                film.wait_until(player.rest_hand(pose, rng.uniform(0.5, 2)) + 0.5)
        if Habit.SHOWN_AGAIN in self._habits:
            again = rng.choice(self._pieces[:-1])
            if Habit.DEALT in self._habits:
                player.take_away([again])
            self._show(again, about(self._middle, rng, 14, 25))
        film.wait(2)
        if Habit.SWEPT_UP in self._habits:
            player.carry([(piece, about(self._middle, rng, 30, 30)) for piece in self._pieces], arc=0)
            player.take_away(self._pieces)
            film.wait_until(player.free_at + 1)

    def _show(self, piece: CardPiece, pose: Pose) -> float:
        film, rng = self.film, self._rng
        shows_for = rng.uniform(1.0, 1.5) + 0.8 * film.faults.hunts_focus
        if Habit.HELD_UP not in self._habits:
            landed = self._player.play([(piece, about(pose, rng, 1, 3))], "laid")
            film.wait_until(landed + (0 if self._spread else shows_for))
            return landed
        x, y, z = film.camera.eye
        share = rng.uniform(0.35, 0.55)
        held = Pose(pose.x + (x - pose.x) * share, pose.y + (y - pose.y) * share, pose.angle, z * share)
        held = held._replace(pitch=rng.uniform(-10, 25), roll=rng.uniform(-15, 15))
        arm, sway = self._player.new_arm(), Sway(Pose(5, 5, 3, 6, 4, 4), rng)
        film.move(piece, held, film.now, 0.5, sway=sway)
        film.move(arm, self._player.fingers_on(held, 36, 30), film.now, 0.5, sway=sway)
        landed = film.now + 0.5
        film.wait_until(landed + (10 if rng.random() < 0.06 else shows_for))
        self._player.withdraw(arm, film.now)
        film.move(piece, arm.last.target._replace(z=30), film.now, 1.5 * REACH, leaves=True, thrown=True)
        film.wait(rng.uniform(0.4, 0.9))
        return landed
