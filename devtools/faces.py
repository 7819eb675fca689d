"""Draws the built-in cards' faces for the reader, so that no family has to wait for them."""

import zipfile

from companion.vision.printed.templates import LOOKS, SHIPPED, drawn, key_of
from devtools.simulation.reach_scenes import known_cards

if __name__ == "__main__":
    with zipfile.ZipFile(SHIPPED, "w") as archive:
        for look in LOOKS:
            for card in known_cards():
                archive.writestr(zipfile.ZipInfo(key_of(card, look)), drawn(card, look))
