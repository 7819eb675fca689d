"""Traces of simulated games, written by a real session while a simulated parent works the keys."""

import lzma
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import cycle
from random import Random

from companion import CompanionError, load_deck, paths
from companion.core.cards import DRAW, PASS, TABLE_CARDS
from companion.games.horse_show.rules import Contest
from companion.games.leonardo.rules import Start
from companion.games.moonlight.rules import Flip
from companion.session import commands
from companion.session.count_session import CountSession
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.session.trace_file import TraceFile
from companion.simulation.family.habits import Habit
from companion.simulation.family.table import KeyPress
from companion.tracking.traces import ViewCodec, header_line
from devtools.simulation.counting import CountingScript
from devtools.simulation.families import family_game, family_pile
from devtools.simulation.ideal_reader import ideal_views
from devtools.simulation.typing_family import random_match, typed_lines

_ANSWERS_AFTER, _MEDDLES_EVERY = 1.5, 17
"""Seconds."""
_STACK = 6


class _Parent:
    """She presses the keys that the game needs, and answers 1 and 2 in turn. If she meddles, she also edits the log."""

    def __init__(self, session, presses=(), *, answers=True, meddles=False):
        self._session, self._presses, self._answers = session, list(presses), answers
        self._numbers, self._question, self._asked_at = cycle((1, 2)), None, 0
        self._meddles_at, self._edits = _MEDDLES_EVERY if meddles else float("inf"), self._edits_in_turn()

    def attend(self):
        now, question = self._session.now, self._session.snapshot.question
        if question != self._question:
            self._question, self._asked_at = question, now
        elif self._answers and question and question.holds_play and now >= self._asked_at + _ANSWERS_AFTER:
            self.send(commands.Answer(question.id, next(self._numbers)))
        while self._presses and self._presses[0].time <= now:
            _, what, seat = self._presses.pop(0)
            card = DRAW if what == "draw" else PASS
            self.send(commands.TypeLine(str(seat + 1)) if what == "tap" else commands.OfferCards((card.id,), seat))
        if now >= self._meddles_at and self._session.match.moves:
            self._meddles_at = now + _MEDDLES_EVERY
            for command in next(self._edits, ()):
                self.send(command)

    def send(self, command):
        with suppress(CompanionError):
            self._session.send(command)

    def _edits_in_turn(self):
        yield commands.Undo(), commands.Redo()
        match = self._session.match
        seats = [str(seat) for seat in range(1, len(match.players) + 1)]
        first = match.state.write_move(match.moves[0].move, seats)
        yield commands.Strike(0), commands.Undo()
        yield commands.Correct(0, {"winner": "2"} if "event" in first else first), commands.GiveRibbon(0)
        yield commands.Undo(), commands.Undo()
        yield commands.Strike(0), commands.Insert(0, first)
        yield (commands.Undo(),)


@contextmanager
def _tracing(session, path):
    written = paths.data_folder() / "written.jsonl"
    session.write_trace(written)
    with closing(session):
        yield session
    path.write_bytes(lzma.compress(written.read_bytes()))


def _session(game, players, mode="table", attended=True):
    return GameSession.start(GameSetup(game, players, mode=mode, stacks=str(_STACK)), saved=False, attended=attended)


def _watch(session, film, parent, pixels):
    if not pixels:
        views, codec = paths.data_folder() / "views.jsonl", ViewCodec(session.deck)
        views.write_text(header_line({}) + "".join(codec.encode(view)[0] for view in ideal_views(film)))
    for _ in session.read(film if pixels else TraceFile(views)):
        parent.attend()
    if not pixels:
        session.send(commands.EndOfSource())


def _table(path, game, seed, *, habits=None, moves=None, pixels=False, attended=True, meddles=False):
    filmed = family_game(game, seed, habits, moves=moves, stack=_STACK)
    with _tracing(_session(game, filmed.match.players, attended=attended), path) as session:
        _watch(session, filmed.film, _Parent(session, filmed.presses, answers=attended, meddles=meddles), pixels)


def _cards_to_show(state, move):
    table_cards = {card.id: card for card in TABLE_CARDS}
    match move:
        case Contest(event, entries, choice, _):
            entered = {entry.seat: entry.cards for entry in entries}
            chosen = [table_cards[f"choose-{choice}"]] if choice else []
            return [event, *chosen, *(card for seat in state.entrants for card in entered.get(seat, [PASS]))]
        case Flip(cards, _):
            return list(cards)
        case Start(card):
            return [card]
    return [
        card
        for card, shown in ((DRAW, move.draw), (move.play, move.play), (PASS, not move.draw and not move.play))
        if shown
    ]


def held_up(match, moves, habits=()):
    """A film of each card in turn before the camera, and the taps."""
    turns = [
        (line.move, _cards_to_show(state, line.move))
        for state, line in zip(match.states, match.moves[:moves], strict=False)
    ]
    cards = [card for _, shown in turns for card in shown]
    script = CountingScript(cards, frozenset({Habit.HELD_UP, *map(Habit, habits)}), Random(len(cards)))
    script.act()
    presses, shown_so_far = [], 0
    for move, shown in turns:
        shown_so_far += len(shown)
        if isinstance(move, Flip) and move.tap is not None:
            presses.append(KeyPress(script.landed[shown_so_far - 1] + 1.2, "tap", move.tap))
    return script.film, presses


def _match(game, players, seed):
    return random_match(game, players, seed, **{"cards_each": _STACK} if game == "moonlight" else {})


def _shown(path, game, players, seed, *, moves=None, habits=(), meddles=False):
    match = _match(game, players, seed)
    film, presses = held_up(match, moves, habits)
    with _tracing(_session(game, match.players, "show"), path) as session:
        _watch(session, film, _Parent(session, presses, meddles=meddles), pixels=False)


def _lines(match):
    return [
        line
        for state, logged in zip(match.states, match.moves, strict=False)
        for line in typed_lines(state, logged.move)
    ]


def _typed(path, game, players, seed, *, meddles=False):
    match = _match(game, players, seed)
    with _tracing(_session(game, match.players, "keys"), path) as session:
        parent = _Parent(session, meddles=meddles)
        for line in _lines(match):
            parent.send(commands.TypeLine(line))
            for _ in range(2):
                parent.attend()
                session.now += _ANSWERS_AFTER


def _piped(path, game):
    """With a slip of the fingers after every seventh line."""
    lines, slips = _lines(_match(game, 3, 9)), ["no such card", "Zed: pass", "9", "s", "Ben: ribbon", "Ann: 4"]
    for place, slip in zip(range(7, len(lines), 8), slips, strict=False):
        lines.insert(place, slip)
    path.write_text("\n".join(lines) + "\n")


def _bella(path, mode):
    with _tracing(_session("bella", ("Ann",), mode), path) as session:
        cards = Random(mode).sample(session.deck.cards, 2)
        if mode == "keys":
            for command in (commands.TypeLine(cards[0].name), commands.Undo(), commands.TypeLine(cards[1].id)):
                session.send(command)
        else:
            script = CountingScript(cards, frozenset({Habit.HELD_UP if mode == "show" else Habit.DEALT}), Random(1))
            script.act()
            _watch(session, script.film, _Parent(session), pixels=False)


def _count(path, seed, *, habits=None, players=(), pixels=False):
    with _tracing(CountSession(load_deck("symbols"), players), path) as session:
        _watch(session, family_pile(seed, habits).film, _Parent(session), pixels)
        if players:
            for command in (commands.AddCopy(), commands.NextPile(), commands.TypeLine("S01, S12, S20")):
                session.send(command)
            session.send(commands.Undo())
            session.send(commands.NextPile())


_HARD = "restless-arm", "assist-barely-showing", "horse-unseen", "long-reach", "late-choice", "fans", "quick-grab"
_TRACES = {
    **{f"horse-show/table-{seed}": partial(_table, game="horse-show", seed=seed) for seed in (1, 2, 3)},
    **{f"horse-show/part-{seed}": partial(_table, game="horse-show", seed=seed, moves=4) for seed in range(10, 16)},
    "horse-show/questions": partial(_table, game="horse-show", seed=4, habits=_HARD, moves=7),
    "horse-show/unattended": partial(_table, game="horse-show", seed=5, habits=_HARD, moves=7, attended=False),
    "horse-show/playoff": partial(_table, game="horse-show", seed=6, habits=("playoff", "event-row", "thrown")),
    "horse-show/corrected": partial(_table, game="horse-show", seed=7, meddles=True),
    "horse-show/shown": partial(_shown, game="horse-show", players=2, seed=1),
    "horse-show/shown-corrected": partial(_shown, game="horse-show", players=3, seed=2, moves=6, meddles=True),
    **{f"moonlight/table-{seed}": partial(_table, game="moonlight", seed=seed) for seed in range(1, 6)},
    **{f"leonardo/table-{seed}": partial(_table, game="leonardo", seed=seed) for seed in range(1, 5)},
    "leonardo/one-pile": partial(_table, game="leonardo", seed=5, habits=("one-pile", "restless-arm", "thrown")),
    **{
        f"{game}/{name}": recipe
        for game in ("moonlight", "leonardo")
        for name, recipe in {
            "unattended": partial(_table, game=game, seed=6, attended=False),
            "corrected": partial(_table, game=game, seed=7, meddles=True),
            "shown": partial(_shown, game=game, players=2, seed=1, habits=("wobble",)),
        }.items()
    },
    **{
        f"{game}/{name}": recipe
        for game in ("horse-show", "moonlight", "leonardo")
        for name, recipe in {
            "typed": partial(_typed, game=game, players=4, seed=3),
            "typed-corrected": partial(_typed, game=game, players=3, seed=4, meddles=True),
        }.items()
    },
    **{
        f"bella/{name}": partial(_bella, mode=mode)
        for name, mode in {"table": "table", "shown": "show", "typed": "keys"}.items()
    },
    **{f"count/pile-{seed}": partial(_count, seed=seed) for seed in range(1, 6)},
    "count/two-players": partial(_count, seed=6, players=("Ann", "Ben")),
    "horse-show/pixels-20": partial(_table, game="horse-show", seed=20, pixels=True),
    "horse-show/pixels-21": partial(_table, game="horse-show", seed=21, moves=4, pixels=True),
    "moonlight/pixels-20": partial(_table, game="moonlight", seed=20, pixels=True),
    "leonardo/pixels-20": partial(_table, game="leonardo", seed=20, moves=14, pixels=True),
    "count/pixels-20": partial(_count, seed=20, pixels=True),
}
RECIPES = {f"traces/{name}.jsonl.xz": recipe for name, recipe in _TRACES.items()} | {
    f"piped/{game}.txt": partial(_piped, game=game) for game in ("horse-show", "moonlight", "leonardo")
}
