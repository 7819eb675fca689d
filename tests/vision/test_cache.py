"""No damage to the cache changes what is read."""

import pytest

from companion.core.cards import Card
from companion.sources.photos import save_photo
from companion.vision.artwork.quality import picture_warning
from companion.vision.reader import DeckReader
from devtools.simulation.bought import bought_face

DAMAGE = {
    "zeroed": lambda own, other: bytes(len(own)),
    "emptied": lambda own, other: b"",
    "cut short": lambda own, other: own[:-1],
    "swapped": lambda own, other: other,
    "one bit flipped": lambda own, other: own[:-1] + bytes([own[-1] ^ 1]),
}


def use(cards, cache):
    DeckReader(cards, cache).prepare()
    assert [picture_warning(card, card.image, cache) for card in cards] == [None, None]


@pytest.mark.parametrize("damage", DAMAGE)
def test_every_damaged_entry_is_made_again(tmp_path, damage):
    cards, cache = [Card(f"c{seed}", "Star", image=tmp_path / f"{seed}.png") for seed in range(2)], tmp_path / "cache"
    for seed, card in enumerate(cards):
        save_photo(bought_face(seed), card.image)
    use(cards, cache)
    sound = {path: path.read_bytes() for path in sorted(cache.rglob("*")) if path.is_file()}
    paths = list(sound)
    assert len(paths) == 28  # Two pictures, what `deck check` says of each, and the table cards in both inks.
    for path, other in zip(paths, paths[1:] + paths[:1], strict=True):
        path.write_bytes(DAMAGE[damage](sound[path], sound[other]))
    use(cards, cache)
    assert {path: path.read_bytes() for path in paths} == sound
