"""What commands print. With --json, standard output is one JSON document and all else goes to standard error."""

import errno
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO, TypeVar

import typer

from companion.errors import CompanionError
from companion.invocation import command

NOT_SAVED, BAD_INPUT = 1, 2
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document, and open no screen.")]
DeckOption = Annotated[
    str | None, typer.Option("--deck", metavar="DECK", help="A built-in or saved deck's name, or a deck file.")
]
Opening = Annotated[bool, typer.Option("--open/--no-open", help="In a terminal, open the PDF once it is made.")]
_Result = TypeVar("_Result")


def has_screen() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def show_pdf(pdf: Path) -> None:
    """Only for a person at a terminal, and never for a script."""
    if has_screen():
        from companion.actions.viewer import open_in_viewer

        say(*open_in_viewer(pdf))


def emit(document: object) -> None:
    say(json.dumps(document))


def say(*lines: str) -> None:
    _print(lines, sys.stdout)


def warn(*lines: object) -> None:
    _print(lines, sys.stderr)


def _print(lines: Iterable[object], stream: TextIO) -> None:
    """Raises BrokenPipeError on every system if the reader has gone. Windows calls that an invalid argument."""
    try:
        for line in lines:
            print(line, file=stream, flush=True)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or the flush at exit would fail too
        raise BrokenPipeError(errno.EPIPE, error.strerror) from None


def examples(*commands: str) -> str:
    """A help text's closing lines; the \\b keeps them from being rewrapped."""
    program = command()
    return "\b\nExamples:\n" + "\n".join(f"  {program} {arguments}".rstrip() for arguments in commands)


def each_file(names: Iterable[str], job: Callable[[str], _Result]) -> Iterator[tuple[str, _Result | CompanionError]]:
    """A bad file is reported, and does not stop the rest."""
    for name in names:
        try:
            yield name, job(name)
        except CompanionError as error:
            warn(error)
            yield name, error


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int], None]]:
    """A line that counts up, for someone who is watching."""
    shown = False

    def show(done: int, total: int) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            shown = True
            print(f"\r{what}: {done} of {total}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * (len(what) + 24)}\r", end="", file=sys.stderr, flush=True)
