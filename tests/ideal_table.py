"""A table seen by a perfect reader, for testing referees on traces without pictures. Places are in millimetres."""

import json
import math
from dataclasses import dataclass
from functools import cache
from random import Random

from companion.core.cards import TABLE_CARDS
from companion.core.match import Match
from companion.core.records import new_match, result_of, write_record
from companion.decks.loading import load_deck
from companion.games.registry import DEFINITIONS, GAMES
from companion.session.refereeing import pass_on
from companion.session.seat_moves import with_progress, write_progress
from companion.session.typed import card_named, parse_line
from companion.sightings import EVERYWHERE, Patches, Sighting, View
from companion.tracking.traces import ViewCodec

PLAYERS = ("Ann", "Ben", "Cleo", "Dev")
ANN, BEN, CLEO, DEV = range(4)
_SIZE, _CELL = (1280, 720), 16
_CORNERS = ((-1, 1), (-1, -1), (1, -1), (1, 1))
_SPOTS = {"seat": (325, 200), "pile": (243, 115), "assist": (168, 115), "won": (430, 90), "hand": (200, 260)}
_CAMERA_HEIGHT = 800
_deck = cache(load_deck)


def spot(seat, where="pile"):
    """Players sit at the corners. No seat is the middle of the table."""
    return (0, 0) if seat is None else (_SPOTS[where][0] * _CORNERS[seat][0], _SPOTS[where][1] * _CORNERS[seat][1])


@dataclass(eq=False)
class Thing:
    card: object
    x: float
    y: float
    angle: float = 0
    height: float = 0
    copy: int = 1
    by: str = "qr"
    covered: bool = False
    """By a hand, whose arm hides some of the table too."""
    fingered: bool = False
    """The same, but the card still shows."""
    washed_out: bool = False
    """By glare, so that the reader reports nothing."""
    candidates: tuple = ()
    confidence: float = 1
    scale: float = 1

    def sighting(self, camera):
        cos, sin = (self.scale * f(math.radians(self.angle)) for f in (math.cos, math.sin))
        nearer = _CAMERA_HEIGHT / (_CAMERA_HEIGHT - self.height)
        corners = [(-31.5, -44), (31.5, -44), (31.5, 44), (-31.5, 44)]
        corners = [(self.x + nearer * (u * cos - v * sin), self.y + nearer * (u * sin + v * cos)) for u, v in corners]
        corners = tuple(camera(x, y) for x, y in corners)
        return Sighting(corners, self.by, self.card, self.copy, self.candidates, self.confidence)


class IdealTable:
    def __init__(self, cards, see):
        self.things, self.time, self.dark = [], 0.0, False
        self.camera = lambda x, y: (x + 640, y + 360)
        self._cards, self._see, self._codec = [*cards, *TABLE_CARDS], see, ViewCodec(cards)

    def lay(self, name, seat=None, where="pile", *, at=(0, 0), **details):
        """By a seat, or else in the middle; `at` is from there. No name is a card that cannot be read."""
        x, y = spot(seat, where)
        self.things.append(Thing(name and card_named(name, self._cards), x + at[0], y + at[1], **details))
        return self.things[-1]

    def carry(self, thing, seat=None, where="pile", *, at=(0, 0)):
        """It is seen on its way, and ends on top of whatever lies there."""
        (x, y), start = spot(seat, where), (thing.x, thing.y)
        self.take(thing)
        self.things.append(thing)
        for share, height in ((0.3, 60), (0.7, 60), (1, 0)):
            thing.x, thing.y = (was + share * (to - was) for was, to in zip(start, (x + at[0], y + at[1]), strict=True))
            thing.height = height
            self.wait(0.1)
        return thing

    def take(self, *things):
        self.things = [thing for thing in self.things if thing not in things]

    def clear(self):
        self.take(*(thing for thing in self.things if not (thing.card and thing.card.id.startswith("seat"))))
        self.wait(1)

    def wait(self, seconds=1.5):
        for _ in range(round(seconds * 10)):
            self.time = round(self.time + 0.1, 1)
            self._look(bare=EVERYWHERE if self.dark else self._bare())

    def photograph(self):
        self.time += 1
        self._look(bare=EVERYWHERE, photo=True)

    def _look(self, **details):
        shown = [
            thing.sighting(self.camera)
            for index, thing in enumerate(self.things)
            if not (thing.covered or thing.washed_out or self.dark)
            if all(math.dist((thing.x, thing.y), (over.x, over.y)) > 20 for over in self.things[index + 1 :])
        ]
        self._see(self._codec.encode(View(self.time, _SIZE, tuple(shown), **details))[1])

    def _bare(self):
        columns, rows = (side // _CELL for side in _SIZE)
        cells = bytearray(b"\1" * columns * rows)
        for thing in self.things:
            x, y = (round(value / _CELL) for value in self.camera(thing.x, thing.y))
            arm = 12 * (thing.covered or thing.fingered)
            for row in range(max(y - 3 - arm * (thing.y < 0), 0), min(y + 3 + arm * (thing.y >= 0), rows)):
                for column in range(max(x - 2, 0), min(x + 2, columns)):
                    cells[row * columns + column] = 0
        return Patches(bytes(cells), columns, _CELL)


class Game(IdealTable):
    def __init__(
        self, game, players=2, mode="table", deck=None, *, seats=True, stacks=None, attended=True, start=0.8, rules=None
    ):
        game, names = GAMES[game], PLAYERS[:players]
        head = {"stacks": dict.fromkeys(names, stacks)} if stacks else {}
        self.match = new_match(game, names, _deck(deck or game.deck_kind), head, rules)
        self._mode, self._attended, self._heard = mode, attended, []
        self.restart()
        super().__init__(self.match.deck, lambda view: self.referee.see(view))
        self.seats = [
            self.lay(f"seat-{seat + 1}", seat, "seat") for seat in range(players * (seats and mode == "table"))
        ]
        self.wait(start * (mode != "keys"))

    def restart(self):
        """As after `resume`: the game as it was stored, and a referee who has seen nothing."""
        self.match = with_progress(Match(self.match.states[0], self.match.deck), **write_progress(self.match))
        self.referee = DEFINITIONS[self.match.state.key].referee(self._mode)(
            self.match, self._mode, Random(0), attended=self._attended
        )

    def type(self, *lines):
        for line in lines:
            if line.isdecimal():
                self.referee.answer(self.referee.question.id, int(line))
            else:
                for command in parse_line(line, self.referee):
                    pass_on(command, self.referee)

    def answer(self, label):
        self.type(str(self.answers.index(label) + 1))

    def show(self, *names, seconds=0.5, gap=0.7):
        things = [self.lay(name, at=(80 * index, 0)) for index, name in enumerate(names)]
        self.wait(seconds)
        self.take(*things)
        self.wait(gap)

    @property
    def result(self):
        return result_of(self.match)

    @property
    def record(self):
        return json.loads(json.dumps(write_record(self.match)))

    @property
    def prompt(self):
        return self.referee.prompt.text()

    @property
    def asked(self):
        """The question that holds play up, if any."""
        question = self.referee.question
        return question.text if question and question.holds_play else ""

    @property
    def answers(self):
        return list(self.referee.question.labels)

    @property
    def heard(self):
        self._heard += self.referee.take_announcements()
        return self._heard

    @property
    def said(self):
        return "\n".join(map(str, self.heard))

    @property
    def was_asked(self):
        return any(each.kind == "question" for each in self.heard)
