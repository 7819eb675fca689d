"""What a reader saw of a simulated family's game, with the truth, kept in a folder so that it is read only once."""

import hashlib
import json
import math
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

import companion
from companion.core.bonus_pile import BonusPile
from companion.core.records import write_record
from companion.counting.counter import LOOKS_A_SECOND
from companion.decks.loading import load_deck
from companion.games.registry import DEFINITIONS, read_record
from companion.session.readers import reader_for
from companion.sightings import View
from companion.simulation.family.table import KeyPress
from companion.tracking.traces import ViewCodec, header_line, read_header, read_lines
from companion.vision.watcher import Watcher
from devtools.simulation.families import family_game, family_pile
from devtools.simulation.ideal_reader import ideal_views

_PHOTO_SIZE, _PHOTO_AFTER = (2048, 1536), 0.9
"""In pixels, and in seconds from the last card's landing."""


@dataclass(frozen=True)
class Case:
    """One simulated game, and how it is read."""

    game: str
    seed: int
    habits: tuple[str, ...] | None = None
    without: tuple[str, ...] = ()
    moves: int | None = None
    ideal: bool = False
    snap: bool = False
    """Whether there is one photo of each event, in place of a film."""

    def filmed(self):
        if self.game == "count":
            return family_pile(self.seed, self.habits, without=self.without)
        return family_game(self.game, self.seed, self.habits, without=self.without, moves=self.moves)

    @property
    def file_name(self):
        variant = repr((self.habits, self.without, self.moves))
        suffix = "" if variant == repr((None, (), None)) else "-" + hashlib.sha1(variant.encode()).hexdigest()[:8]
        return f"{self.game}-{self.seed}{suffix}{'-ideal' * self.ideal}{'-snap' * self.snap}.jsonl"


@dataclass
class Traced:
    """The views of a film, and its truth: a match with its times, or a pile."""

    views: list
    habits: list[str]
    landed: list[float]
    pile: BonusPile | None = None
    match: object = None
    began: list[float] = field(default_factory=list)
    entered: list[dict[str, float]] = field(default_factory=list)
    presses: list[KeyPress] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)


def traced(case, folder, *, cached_only=False):
    """With `cached_only`, a trace is used even if the code has changed since, and a missing one is None."""
    path, deck = Path(folder) / case.file_name, load_deck("horse-show" if case.game == "horse-show" else "symbols")
    lines = path.read_text().splitlines() if path.exists() else []
    if not cached_only and (not lines or read_header(lines[0])["made_by"] != _fingerprint(case.ideal)):
        lines = _trace(case, deck)
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")  # A run that is stopped must leave no half trace.
        unfinished.write_text("".join(lines))
        unfinished.replace(path)
    if not lines:
        return None
    truth = json.loads(lines[0])["truth"]
    if case.game == "count":
        truth["pile"] = BonusPile(tuple(map(deck.get, truth["pile"])))
    else:
        truth |= {"match": read_record(truth["match"], deck), "presses": [KeyPress(*each) for each in truth["presses"]]}
    return Traced(list(read_lines(lines[1:], deck)), **truth)


def _trace(case, deck):
    filmed, counting = case.filmed(), case.game == "count"
    truth = {"habits": sorted(filmed.habits), "landed": filmed.landed}
    if counting:
        truth["pile"] = [card.id for card in filmed.pile.cards]
    else:
        truth |= {"match": write_record(filmed.match), "began": filmed.began, "presses": filmed.presses}
        truth |= {"doubtful": sorted(filmed.doubtful), "entered": filmed.entered}
    rate = LOOKS_A_SECOND if counting else DEFINITIONS[case.game].referee("table").looks_a_second
    if case.snap:
        views = _photos(filmed, Watcher(_reader(deck)), Random(case.seed))
    elif case.ideal:
        views = ideal_views(filmed.film, rate)
    else:
        watcher = Watcher(_reader(deck), handheld=counting)
        views = (watcher.look(each.frame, each.time) for each in filmed.film.frames(rate))
    codec = ViewCodec(deck)
    header = header_line({"game": case.game, "made_by": _fingerprint(case.ideal), "truth": truth})
    return [header, *(codec.encode(view)[0] for view in views)]


def _photos(filmed, watcher, rng):
    """A parent takes each from another side. The blank views between them only keep the clock going."""
    film, across = (
        filmed.film,
        filmed.film.camera.table_width / filmed.film.camera.size[0] * math.hypot(*filmed.film.camera.size),
    )
    for landed in filmed.landed:
        stance = {"turn": rng.uniform(0, 360), "tilt": rng.uniform(0, 30), "roll": 0, "mirrored": False}
        film.change_camera(landed, size=_PHOTO_SIZE, table_width=across * rng.uniform(1.15, 1.3), **stance)
        yield watcher.look_at_photo(film.frame(landed + _PHOTO_AFTER), landed + _PHOTO_AFTER)
        yield from (View(landed + _PHOTO_AFTER + step / 5, _PHOTO_SIZE, ()) for step in range(1, 11))


_reader = cache(reader_for)


@cache
def _fingerprint(ideal):
    """Of the code on which a trace depends."""
    root, digest = Path(companion.__file__).parent, hashlib.sha1()
    paths = [Path(__file__).with_name(f"{name}.py") for name in ("families", "mixing", "counting", "ideal_reader")]
    for folder in ["simulation"] if ideal else ["simulation", "vision"]:
        paths += sorted(path for path in (root / folder).rglob("*.*") if path.suffix != ".pyc")
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
