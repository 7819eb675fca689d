"""Commands that follow a game, or score one."""

import sys
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.options import AddFirstOption, CoachOption, NoSoundOption, ShareOption, SourceOption, TraceOption
from companion.cli.output import (
    BAD_INPUT,
    AsJson,
    DeckOption,
    each_file,
    emit,
    examples,
    has_screen,
    progress,
    say,
    warn,
)
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.session.base import Footage
    from companion.session.game_session import GameSession
    from companion.session.options import Options

commands = typer.Typer()


class _Mode(StrEnum):
    TABLE = "table"
    SHOW = "show"
    SNAP = "snap"
    KEYS = "keys"


class _Rider(StrEnum):
    EASY = "easy"
    FAIR = "fair"
    HARD = "hard"


_Game = Annotated[str, typer.Argument(metavar="GAME", help="horse-show, moonlight, leonardo or bella.")]
_ModeOption = Annotated[
    _Mode | None,
    typer.Option(
        case_sensitive=False,
        help="Cards lie under the camera (the default), are held up, are photographed once, or are typed.",
    ),
]


@commands.command(epilog=examples("demo", "demo moonlight --json", "demo --coach --share"))
def demo(
    game: _Game = "horse-show",
    coach: CoachOption = None,
    add_first: AddFirstOption = None,
    share: ShareOption = False,
    trace: TraceOption = None,
    no_sound: NoSoundOption = False,
    as_json: AsJson = False,
) -> None:
    """Watch a simulated game, with no camera."""
    from companion.session.demo import demo
    from companion.session.options import Options

    _follow(*demo(game), Options(coach, add_first, share, trace), no_sound=no_sound, as_json=as_json)


@commands.command(
    epilog=examples(
        "play horse-show --players Ann,Ben,Cleo --source phone",
        "play horse-show --players Ann,Ben --mode snap --head-start Ben=2",
        "play horse-show --players Ann --rider easy --mode keys",
        "play moonlight --players Ann,Ben --stacks 12,8 --mode keys",
        "play horse-show --players Ann,Ben --source game.mp4 --json",
        "play horse-show --source last-game.jsonl",
    )
)
def play(
    game: _Game,
    players: Annotated[str, typer.Option(help="Names in seat order, the dealer or oldest first.")] = "",
    deck: DeckOption = None,
    source: SourceOption = None,
    mode: _ModeOption = None,
    stacks: Annotated[str, typer.Option(help="Moonlight's Game: 12, or 12,8, or Ann=12,Ben=8. [default: 20]")] = "",
    rider: Annotated[
        _Rider | None, typer.Option(case_sensitive=False, help="Horse Show: the computer plays too.")
    ] = None,
    head_start: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=POINTS", help="Horse Show: 1 to 3 points in every event, as in Ben=2."),
    ] = None,
    coach: CoachOption = None,
    add_first: AddFirstOption = None,
    share: ShareOption = False,
    trace: TraceOption = None,
    no_sound: NoSoundOption = False,
    as_json: AsJson = False,
) -> None:
    """Follow a game, and save it as it goes."""
    from companion.core.prompts import mode_named
    from companion.games.registry import game_named
    from companion.session.game_session import GameSession
    from companion.session.game_setup import PHONE, GameSetup, split_names, usual_mode
    from companion.session.options import Options
    from companion.session.trace_file import TraceFile, is_trace
    from companion.storage.settings import recall

    rules, options = game_named(game), Options(coach, add_first, share, trace)
    if source is None:
        source = PHONE if mode == "snap" else recall("camera", "0")
    house_rules = str(rider or ""), ",".join(head_start or ())
    setup = GameSetup(
        rules.key, split_names(players), deck or "", mode_named(mode or "table"), source, stacks, *house_rules
    )
    if is_trace(source):
        if any(house_rules):
            warn("A trace is replayed with the house rules that it was made with.")
        replayed = TraceFile.named(source)
        session = GameSession.replay(replayed, rules.key, setup.players, setup.deck, setup.mode if mode else None)
        _follow(session, replayed, options, no_sound=no_sound, as_json=as_json)
    elif setup.players or len(rules.seats) == 1:
        session = GameSession.start(setup, attended=(has_screen() and not as_json) or setup.mode == "keys")
        _follow(session, source, options, no_sound=no_sound, as_json=as_json)
    elif has_screen() and not as_json:
        from companion.tui.app import CompanionApp
        from companion.tui.screens.setup import SetupScreen

        first = setup if mode else replace(setup, mode=usual_mode(rules.key, source))
        CompanionApp(lambda: SetupScreen(first, options), no_sound=no_sound).launch()
    else:
        raise CompanionError("Nobody is playing.", "Name the players: --players Ann,Ben")


@commands.command(epilog=examples("resume", "resume 12 --mode keys", "resume count"))
def resume(
    game_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A game's number, or count. By default, the last one.")
    ] = None,
    source: SourceOption = None,
    mode: _ModeOption = None,
    coach: CoachOption = None,
    add_first: AddFirstOption = None,
    share: ShareOption = False,
    trace: TraceOption = None,
    no_sound: NoSoundOption = False,
    as_json: AsJson = False,
) -> None:
    """Carry on an unfinished game or count."""
    from companion.cli.counting import count_to_resume, resume_count
    from companion.core.prompts import mode_named
    from companion.session.game_session import GameSession
    from companion.session.options import Options
    from companion.session.trace_file import TraceFile, is_trace

    options = Options(coach, add_first, share, trace)
    if game_id in (None, "count") and (count := count_to_resume(is_named=bool(game_id))):
        source = "" if mode == "keys" else source or count.source
        raise typer.Exit(0 if resume_count(count, source, options, no_sound=no_sound, as_json=as_json) else BAD_INPUT)
    try:
        number = None if game_id is None else int(game_id)
    except ValueError:
        raise CompanionError(f"There is no game {game_id!r:.40}.", "`companion history` lists the games.") from None
    replayed = TraceFile.named(source) if source and is_trace(source) else None
    session = GameSession.resume(
        number, mode_named(mode) if mode else None, replayed or source, on_screen=has_screen() and not as_json
    )
    _follow(session, replayed or session.source, options, no_sound=no_sound, as_json=as_json)


@commands.command(epilog=examples("score game.json", "score *.json --deck ours.csv --save"))
def score(
    records: Annotated[list[str], typer.Argument(metavar="RECORD...")],
    deck: DeckOption = None,
    save: Annotated[bool, typer.Option("--save", help="Add the games to the history.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check and score game records."""
    from companion.actions.scoring import outcome, replay_file, story
    from companion.core.records import result_of
    from companion.decks.loading import load_deck
    from companion.storage.history import History

    cards, results, games = load_deck(deck) if deck else None, [], []
    with progress("Scoring records") as show:
        for name, game in each_file(records, lambda name: replay_file(Path(name), cards)):
            if isinstance(game, CompanionError):
                results.append({"file": name, "error": str(game)})
                continue
            if save:
                games.append(game)
            results.append(result_of(game.match))
            if as_json or not sys.stdout.isatty():  # Otherwise the stories themselves show how far it is.
                show(len(results), len(records))
            if not as_json:
                say(f"{name}: {game.match.state.title}", *story(game.match), *outcome(game.match))
    if as_json:
        emit(results)
    if games:
        with progress("Saving games") as show:
            left_out = History.usual().add(games, show)
        warn(*left_out, f"Saved to the history: {len(games) - len(left_out)} of {len(records)}.")
    raise typer.Exit(BAD_INPUT if any("error" in result for result in results) else 0)


def _follow(
    session: "GameSession", source: "Footage | str", options: "Options", *, no_sound: bool, as_json: bool
) -> None:
    from companion.actions.devices import Devices
    from companion.storage.settings import recall

    with closing(Devices()) as devices:
        footage: Footage | None = None
        if not isinstance(source, str):
            footage = source
        elif session.snapshot.mode != "keys":
            footage = devices.open(source, session.snapshot.mode)
        if options.trace:
            session.write_trace(options.trace)
        if has_screen() and not as_json:
            from companion.tui.app import CompanionApp
            from companion.tui.screens.table import TableScreen

            CompanionApp(lambda: TableScreen(session, footage, options), devices=devices, no_sound=no_sound).launch()
        from companion.cli.commentary import follow_plainly

        devices.follow(session)
        # A film is read faster than anyone could speak.
        if footage and footage.kind == "camera" and not (as_json or no_sound) and recall("sound", True):
            devices.speak(True)
        follow_plainly(session, footage, devices, options, as_json=as_json)
