"""Counting, teaching and playing with Bella Sara cards. Every photo and film is simulated.

Run it as `python -m devtools.benchmarks.symbols [--quick] [counting] [collection]`. The cards are our own drawings in
that layout and, if COMPANION_REAL_PICTURES has them, the publisher's pictures.
"""

import asyncio
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import cv2

from companion.core.cards import SymbolCard
from companion.decks.loading import load_deck
from companion.simulation import faces as simulated_faces
from companion.simulation.camera import Camera
from companion.sources.photos import load_photo, save_photo
from companion.teaching.batch import Batch
from companion.teaching.deck_teacher import DeckTeacher
from companion.tui.screens.teach import TeachScreen
from companion.vision.artwork.spread import find_spread
from companion.vision.symbols.faces import read_faces
from companion.vision.text import captions, models
from devtools.benchmarks.real_pictures import BELLA_SARA
from devtools.driving.app import running
from devtools.driving.parent import teach_all
from devtools.simulation import bordered
from devtools.simulation.families import family_game
from devtools.simulation.films import save_film

_SEED = 9000
"""The reader was tuned on seeds below 1,000."""
_SET_ASIDE = "Ancient Lights"
_LEGIBLE = 300  # pixels across a published picture


def main(quick=False, parts=("counting", "collection")):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANION_HOME"] = folder
        _run("count", Path(__file__).parents[2] / "samples" / "bonus-pile.jpg")  # It fills the caches.
        if "counting" in parts:
            _counting(Path(folder), 2 if quick else 8)
        if "collection" in parts:
            _collection(Path(folder), 100 if quick else 300)


def _pools():
    """By title, faces with their cards."""
    pools = {"Our own drawings": [(bordered.face_of(*pair), pair[0]) for pair in bordered.collection(48, _SEED)]}
    if BELLA_SARA.is_dir():
        for file, truth in json.loads((BELLA_SARA / "truth.json").read_text())["faces"].items():
            card = SymbolCard(file, truth["name"], truth["symbol"], truth["count"], truth["message"] or "")
            title = f"Published, {_SET_ASIDE}" if _SET_ASIDE in truth["series"] else "Published, three other series"
            pools.setdefault(title, []).append((load_photo(BELLA_SARA / "faces" / file), card))
    return pools


def _scene(chance):
    cloth = chance.choice(["wood", "dark", "light", "patterned", "wood"])
    light = {"brightness": chance.uniform(0.7, 1.1), "warmth": chance.uniform(0, 0.3), "glare": chance.uniform(0, 0.4)}
    lens = {"tilt": chance.uniform(0, 25), "blur": chance.uniform(0.7, 1.4), "noise": chance.uniform(2, 5)}
    return {"cloth": cloth, "gap": chance.uniform(2, 12), "jpeg": chance.randint(75, 92), **light, **lens}


def _counting(folder, photos):
    print("| Cards, 20 to a photo | Right | Unread | Wrong | Not seen | Names | Wrong text unmarked | Most CPU |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for title, pool in _pools().items():
        tally, seconds = Counter(), 0
        for seed in range(_SEED, _SEED + photos):
            chance = random.Random(seed)
            pile = chance.choices(pool, k=20)
            photo, centres = bordered.photograph([face for face, _ in pile], seed, 350, **_scene(chance))
            save_photo(photo, folder / "pile.jpg")
            seconds = max(seconds, _run("count", folder / "pile.jpg")[0])
            found = read_faces(photo, find_spread(photo))
            for (face, card), centre in zip(pile, centres, strict=True):
                seen = next((seen for seen in found if math.dist(seen.corners.mean(axis=0), centre) < 150), None)
                is_right = seen and seen.card and seen.card.symbols == card.symbols
                tally["right" if is_right else "unseen" if not seen else "wrong" if seen.card else "unread"] += 1
                if seen and seen.pose and face.shape[1] >= _LEGIBLE and models.is_installed():
                    name, message = captions.read_captions(seen.pose)
                    truths = (name, card.name), (message, card.message.replace("\n", " "))
                    tally.update(names=1, named=name.text == card.name)
                    for read, truth in truths:
                        if read.is_sure and read.text != truth:
                            tally["unmarked"] += 1
                            print(f"{read.text!r} for {truth!r}", file=sys.stderr)
        print(
            f"| {title} | {tally['right']} of {20 * photos} | {tally['unread']} | {tally['wrong']} | {tally['unseen']} "
            f"| {tally['named']} of {tally['names']} | {tally['unmarked']} | {seconds:.1f} s |",
            flush=True,
        )


class _Photos:
    """Of 20 cards each, and which card lies where."""

    def __init__(self, cards, folder, seed):
        self.folder, self._places = folder, {}
        for start in range(0, len(cards), 20):
            some = cards[start : start + 20]
            photo, centres = bordered.photograph([bordered.face_of(*pair) for pair in some], seed + start, 380, tilt=10)
            save_photo(photo, folder / f"{start}.jpg")
            self._places[f"{start}.jpg"] = {centre: card for centre, (card, _) in zip(centres, some, strict=True)}

    def card_at(self, photo, centre):
        return self._places[photo][min(self._places[photo], key=lambda place: math.dist(place, centre))]


def _collection(folder, size):
    """The first hundred are taught on the screen, and the rest by the same code without one."""
    cards, teacher = bordered.collection(size, _SEED), DeckTeacher("collection")

    async def on_screen():
        photos = _Photos(cards[:100], folder / "first", _SEED)
        async with running(lambda: TeachScreen(teacher, str(photos.folder))) as pilot:
            return await teach_all(pilot, photos, patience=900)

    print(f"\nKeys for the first hundred cards: {asyncio.run(on_screen())}", flush=True)
    batch, rest = Batch(teacher), _Photos(cards[100:], folder / "rest", _SEED + 100)
    for photo in sorted(rest.folder.glob("*.jpg")):
        batch.add_photo(load_photo(photo), photo.name)
    batch.read()
    batch.save_unmarked()
    taught = {card.name: card for card in teacher.deck}
    right = sum(card.name in taught and taught[card.name].symbols == card.symbols for card, _ in cards)
    print(f"Taught {len(teacher.deck)} of {size}; {right} with the right name and symbols.", flush=True)
    _play(
        folder, {taught[card.name]: bordered.face_of(card, series, 1) for card, series in cards if card.name in taught}
    )


def _play(folder, faces):
    """Other copies of the taught cards, under a 1080p camera that sees the whole table."""
    deck, film = load_deck("collection"), folder / "game.mp4"
    camera = Camera((1920, 1080), 900, tilt=15, seed=_SEED, jpeg=None)

    def render(card, *arguments, **options):
        own = faces.get(card)
        return render_face(card, *arguments, **options) if own is None else cv2.resize(own, (273, 381))[:, :, ::-1]

    render_face = simulated_faces.render_face
    with mock.patch.object(simulated_faces, "render_face", render):
        game = family_game("moonlight", _SEED, ["restless-arm"], moves=8, players=3, camera=camera, deck=deck)
        save_film(game.film, film, per_second=10)
    truth = [sorted(card.id for card in entry.move.cards) for entry in game.match.moves]
    for run in ("first", "again"):
        players = ",".join(game.match.players)
        seconds, result = _run("play", "moonlight", "--players", players, "--deck", "collection", "--source", film)
        flips = [sorted(flip["cards"].values()) for flip in result["record"]["rounds"]]
        right = sum(flip in truth for flip in flips)
        print(
            f"`play`, {run}: {seconds / game.film.now:.2f} of a core, {right} of {len(truth)} flips right", flush=True
        )


def _run(*arguments):
    """The CPU seconds of a command, and its JSON."""
    before = sum(os.times()[2:4])
    command = [sys.executable, "-m", "companion", *arguments, "--json"]
    # An installed program has its modules compiled.
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""})
    return sum(os.times()[2:4]) - before, json.loads(done.stdout)


if __name__ == "__main__":
    main("--quick" in sys.argv, [name for name in sys.argv[1:] if name != "--quick"] or ("counting", "collection"))
