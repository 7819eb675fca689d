"""What a card's horse looks like: its coat from its tags, and the rest by chance."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from companion.core.cards import fold
from companion.printing.pen import mix

MARKING = "#fffaf0"


@dataclass(frozen=True)
class Coat:
    """A horse's colours and markings."""

    body: str
    hair: str
    points: str = ""
    """The colour of the lower legs, where it differs."""
    pattern: Literal["plain", "dapples", "patches", "spots"] = "plain"
    face: str = ""
    """A blaze, stripe or star; anything else is none."""
    socks: tuple[int, ...] = (0, 0, 0, 0)
    """How far the white reaches up each leg."""


COATS = {
    "bay": Coat("#a85a2c", "#33242a", "#33242a"),
    "chestnut": Coat("#cf6e30", "#8f3c1a"),
    "grey": Coat("#c5c9d4", "#f6f4f8", "#777b8e", "dapples"),
    "black": Coat("#45424f", "#24222e"),
    "palomino": Coat("#ecb658", "#fff4d8"),
    "pinto": Coat("#96532e", "#46302a", pattern="patches"),
    "dun": Coat("#d9ad72", "#45312a", "#45312a"),
    "appaloosa": Coat("#f4ede4", "#66493f", "#8a7168", "spots"),
    "white": Coat("#fbf8f6", "#e4dcee"),
    "brown": Coat("#70452e", "#33242a"),
    "roan": Coat("#c99484", "#7d3f2c", "#8f4c36", "dapples"),
    "piebald": Coat("#45424f", "#24222e", pattern="patches"),
}
ALSO_CALLED = {
    "gray": "grey",
    "dapple": "grey",
    "dappled": "grey",
    "sorrel": "chestnut",
    "paint": "pinto",
    "skewbald": "pinto",
    "buckskin": "dun",
    "spotted": "appaloosa",
    "cream": "white",
}
_FACES = ("blaze", "stripe", "star")


def coat_for(tags: Sequence[str], chance: Random) -> Coat:
    words = [ALSO_CALLED.get(word, word) for word in re.findall(r"\w+", fold(" ".join(tags)))]
    coat = next((COATS[word] for word in words if word in COATS), None) or chance.choice(list(COATS.values()))
    return replace(
        coat,
        body=mix(coat.body, chance.choice(("#ffe6c4", "#3a2020")), chance.uniform(0, 0.1)),
        face=next((word for word in words if word in _FACES), None) or chance.choice((*_FACES, "blaze", "none")),
        socks=tuple(chance.choice((17, 17, 11) if coat.pattern == "patches" else (0, 0, 6, 11)) for _ in range(4)),
    )
