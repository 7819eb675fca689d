"""No damage to the cache changes what is read."""

import io
import zipfile
from itertools import cycle

import pytest
from PIL import Image, ImageChops

from companion.core.cards import Card
from companion.sources.photos import save_photo
from companion.vision.artwork.quality import picture_warning
from companion.vision.printed.templates import LOOKS, SHIPPED, drawn, key_of
from companion.vision.reader import DeckReader
from devtools.simulation.bought import bought_face
from devtools.simulation.reach_scenes import known_cards

DAMAGE = {
    "zeroed": lambda own, other: bytes(len(own)),
    "emptied": lambda own, other: b"",
    "cut short": lambda own, other: own[:-1],
    "swapped": lambda own, other: other,
    "one bit flipped": lambda own, other: own[:-1] + bytes([own[-1] ^ 1]),
}


def use(cards, cache):
    DeckReader([*cards, Card("printed", "Moon")], cache).prepare()
    assert [picture_warning(card, card.image, cache) for card in cards] == [None, None]


@pytest.mark.parametrize("damage", DAMAGE)
def test_every_damaged_entry_is_made_again(tmp_path, damage):
    cards, cache = [Card(f"c{seed}", "Star", image=tmp_path / f"{seed}.png") for seed in range(2)], tmp_path / "cache"
    for seed, card in enumerate(cards):
        save_photo(bought_face(seed), card.image)
    use(cards, cache)
    sound = {path: path.read_bytes() for path in sorted(cache.rglob("*")) if path.is_file()}
    paths = list(sound)
    assert len(paths) == 8  # Two pictures, what `deck check` says of each, and a printed card in four looks.
    for path, other in zip(paths, paths[1:] + paths[:1], strict=True):
        path.write_bytes(DAMAGE[damage](sound[path], sound[other]))
    use(cards, cache)
    assert {path: path.read_bytes() for path in paths} == sound


def test_the_built_in_faces_ship_as_they_are_drawn(tmp_path):
    """If this fails, run `python -m devtools.faces`."""
    DeckReader(known_cards(), tmp_path).prepare()
    assert list(tmp_path.iterdir()) == []
    with zipfile.ZipFile(SHIPPED) as archive:
        for card, look in zip(known_cards()[::3], cycle(LOOKS)):
            shipped, now = (
                Image.open(io.BytesIO(jpeg)) for jpeg in (archive.read(key_of(card, look)), drawn(card, look))
            )
            assert ImageChops.difference(shipped, now).getextrema()[1] < 24
