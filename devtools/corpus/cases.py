"""What is done with each input. A case gives lines of text, which are compared with those in `expected`."""

import hashlib
import json
from functools import partial
from pathlib import Path

import pypdfium2

from devtools.corpus.listening import spoken_and_shown
from devtools.corpus.workspace import INPUTS, companion, forget_games, unpacked

_EXPECTED = Path(__file__).parent / "expected"
_GAMES = "horse-show", "moonlight", "leonardo", "bella"
_BOUGHT_SHOW, _BOUGHT_SYMBOLS = "--deck decks/bought-show/deck.csv", "--deck decks/bought-symbols/deck.csv"
_FILMS = {
    "horse-show-covered": "play horse-show --players Ann,Ben,Cleo",
    "horse-show-tilted": "play horse-show --players Ann,Ben",
    "horse-show-bought": f"play horse-show --players Ann,Ben {_BOUGHT_SHOW}",
    "horse-show-shown": "play horse-show --players Ann,Ben --mode show",
    "moonlight": "play moonlight --players Ann,Ben --stacks 6",
    "leonardo": "play leonardo --players Ann,Ben,Cleo",
    "pile-dealt": "count",
    "pile-bought": f"count {_BOUGHT_SYMBOLS}",
}
_PHOTOS = {
    "events": ["scan {event} --json --host 1", "scan photos/event-open.jpg photos/event-slivers.jpg"],
    "piles": ["scan {pile} --json", "count {pile} --players Ann,Ben --json", "count {pile} --players Ann,Ben"],
    "bought": [
        f"scan {{bought}} {_BOUGHT_SYMBOLS} --json",
        f"count {{bought}} {_BOUGHT_SYMBOLS} --players Ann,Ben,Cleo --json",
        f"scan photos/show-bought.jpg {_BOUGHT_SHOW} --json",
    ],
}
_HEARD = "typed", "corrected", "shown", "questions", "unattended", "playoff", "table-1", "pile-1", "two-players"
"""A trace with one of these in its name also has its commentary, its speech and its scoreboard frozen."""


def _inputs(pattern):
    return sorted(path.relative_to(INPUTS) for path in INPUTS.glob(pattern))


def _following(command, source):
    return f"{command} {source}" if command.startswith("count") else f"{command} --source {source}"


def _replaying(game):
    return "count" if game == "count" else f"play {game} --coach"


def _trace(game, packed):
    return companion(f"{_following(_replaying(game), unpacked(packed))} --json")


def _presented(game, packed):
    trace = unpacked(packed)
    commentary = companion(_following(_replaying(game), trace))
    forget_games()
    return commentary + spoken_and_shown(game, trace, add_first="typed-corrected" in trace)


def _piped(game, path):
    return companion(f"play {game} --players Ann,Ben,Cleo --stacks 6 --mode keys --coach", path.read_text("utf-8"))


def _film(name, command):
    """The commentary is of the trace that the film has just left, so writing a trace is checked too."""
    trace = f"{name}.jsonl"
    lines = companion(f"{_following(command, f'films/{name}.mp4')} --trace {trace} --json")
    forget_games()
    return lines + companion(_following(command if command.startswith("count") else f"{command} --coach", trace))


def _photos(commands):
    photos = {
        kind: " ".join(path.as_posix() for path in _inputs(f"photos/{kind}-*")) for kind in ("event", "pile", "bought")
    }
    return [line for command in commands for line in companion(command.format_map(photos))]


def _spread(name):
    return companion(f"teach decks/{name}/deck.csv --source spreads/{name}.jpg --json")


def _pages(pdf):
    """Each page's words, and a digest of its drawing."""
    with pypdfium2.PdfDocument(pdf) as document:
        for number, page in enumerate(document, 1):
            yield f"page {number}: {hashlib.sha256(page.render(1).to_numpy().tobytes()).hexdigest()[:16]}"
            yield from (f"    {line}" for line in page.get_textpage().get_text_range().splitlines())


def _kit(name, arguments):
    return [*companion(f"kit {arguments} -o {name}.pdf"), *_pages(f"{name}.pdf")]


def _league(game):
    """A finished game in the history, on a fixed day, and all that is made of it there."""
    played = json.loads(Path(f"records/{game}.json").read_text("utf-8"))
    Path("record.json").write_text(json.dumps(played | {"started": "2026-03-14T18:30"}))
    commands = "score record.json --save", "history", "history 1", "standings", "standings --json"
    lines = [line for command in (*commands, f"results 1 -o results-{game}.pdf") for line in companion(command)]
    return [*lines, *_pages(f"results-{game}.pdf")]


def _cases():
    for path in _inputs("traces/*/*.xz"):
        game, name = path.parent.name, path.name.partition(".")[0]
        yield f"traces/{game}/{name}", partial(_trace, game, path)
        if any(word in name for word in _HEARD):
            yield f"presented/{game}/{name}", partial(_presented, game, path)
    yield from ((f"piped/{path.stem}", partial(_piped, path.stem, path)) for path in _inputs("piped/*"))
    yield from ((f"league/{path.stem}", partial(_league, path.stem)) for path in _inputs("records/*"))
    kits = {game: game for game in _GAMES} | {"options": "leonardo --players 2 --paper letter --backs --low-ink"}
    yield from ((f"kits/{name}", partial(_kit, name, arguments)) for name, arguments in kits.items())
    yield from ((f"photos/{name}", partial(_photos, commands)) for name, commands in _PHOTOS.items())
    yield from ((f"spreads/{path.stem}", partial(_spread, path.stem)) for path in _inputs("spreads/*"))
    yield from ((f"films/{name}", partial(_film, name, command)) for name, command in _FILMS.items())


CASES = dict(_cases())


def expected_path(name):
    return _EXPECTED / f"{name}.txt"


def expected(name):
    return expected_path(name).read_bytes().decode() if expected_path(name).exists() else ""


def actual(name):
    """Call this inside a workspace."""
    forget_games()
    return "".join(f"{line}\n" for line in CASES[name]())
