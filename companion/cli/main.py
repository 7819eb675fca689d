"""The `companion` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from companion import native
from companion.cli import cards, games, league, printing, teaching, voice
from companion.cli.output import BAD_INPUT, examples, has_screen, say, warn
from companion.errors import CompanionError
from companion.invocation import command
from companion.workers import stopped_at_exit

_OBJECTS_BETWEEN_COLLECTIONS = 5000
"""At Python's own 700, collecting garbage takes a tenth of the start, where there is hardly any."""

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (games.commands, cards.commands, printing.commands, teaching.commands, voice.commands, league.commands):
    app.add_typer(commands)


@app.callback(
    invoke_without_command=True,
    epilog=examples(
        "                       open the home screen",
        "demo                   watch a whole game, with no camera",
        "kit horse-show -o kit.pdf",
        "play horse-show --players Ann,Ben,Cleo --source phone",
    ),
)
def home(
    context: typer.Context,
    sound: Annotated[bool | None, typer.Option("--sound/--no-sound", help="Turn sound on or off, from now on.")] = None,
    phone: Annotated[bool, typer.Option("--phone", help="Open the home screen with the phone's code on it.")] = False,
) -> None:
    """A webcam referee for Horse Show and three Bella Sara card games."""
    if sound is not None:
        from companion.storage.settings import remember

        remember("sound", sound)
    if context.invoked_subcommand:
        return
    if not has_screen():
        say(context.get_help())
        return
    from companion.tui.app import CompanionApp

    companion = CompanionApp()
    if phone:
        companion.call_later(companion.show_address, "phone")
    companion.launch()


def main() -> None:
    native.hush()
    native.keep_freed_memory()
    # Our matrices and pictures are small: pools of threads would cost more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _use_utf8_in_pipes()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a result is printed, as after Ctrl-C
    with native.native_output_hidden(), stopped_at_exit():
        run()


def _use_utf8_in_pipes() -> None:
    """On Windows a pipe would get the old code page, which has no − and few of the world's names."""
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="replace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(newline=None)  # A Mac's Excel ends each line with a carriage return alone.


def run(arguments: list[str] | None = None) -> None:
    """Always ends in SystemExit. Typer expands *.jpg and ~ on Windows only if it fetches the arguments itself."""
    try:
        app(arguments, prog_name=command())
    except CompanionError as error:
        warn(error)
        sys.exit(BAD_INPUT)
    except ImportError as error:
        from companion.doctor import opencv_remedy

        is_opencv = "cv2" in f"{error.name} {error.path}"
        warn(f"A library is missing: {error}.", opencv_remedy(error) if is_opencv else f"Run `{command('doctor')}`.")
        sys.exit(1)
