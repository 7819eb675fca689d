"""Commands that make things to print."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.output import AsJson, DeckOption, Opening, emit, examples, progress, say, show_pdf, warn

commands = typer.Typer()
_Paper = Annotated[str, typer.Option(metavar="a4|letter")]
_Backs = Annotated[bool, typer.Option("--backs", help="Add patterned backs, for two-sided printing.")]
_LowInk = Annotated[bool, typer.Option("--low-ink", help="Leave out the backgrounds, to save ink.")]


@commands.command(
    epilog=examples("kit horse-show -o kit.pdf", "kit leonardo -o kit.pdf --players 6 --paper letter --backs --low-ink")
)
def kit(
    game: Annotated[str, typer.Argument(metavar="GAME", help="horse-show, moonlight, leonardo or bella.")],
    pdf: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.pdf")],
    deck: DeckOption = None,
    players: Annotated[int | None, typer.Option(metavar="N", help="How many will play; four unless you say.")] = None,
    paper: _Paper = "a4",
    backs: _Backs = False,
    low_ink: _LowInk = False,
    opening: Opening = True,
    as_json: AsJson = False,
) -> None:
    """Make all that a game needs: rules, set-up and cards."""
    from companion.actions.printouts import print_kit

    with progress("Drawing cards") as show:
        done, warnings = print_kit(game, pdf, players, paper, deck=deck, backs=backs, low_ink=low_ink, progress=show)
    _report([pdf], done, warnings, pdf if opening else None, as_json)


@commands.command(
    "print",
    epilog=examples(
        "print horse-show -o cards.pdf",
        "print table -o table.pdf --paper letter",
        "print symbols --png faces --copies 3",
    ),
)
def print_(
    deck: Annotated[
        str, typer.Argument(metavar="DECK|table", help="A deck, or `table` for the seat and choice cards.")
    ],
    pdf: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE.pdf", help="Sheets to cut out.")] = None,
    png: Annotated[Path | None, typer.Option(metavar="DIR", help="One 300 dpi picture for each face.")] = None,
    paper: _Paper = "a4",
    copies: Annotated[int, typer.Option(help="Each twin gets a code of its own.")] = 1,
    backs: _Backs = False,
    low_ink: _LowInk = False,
    opening: Opening = True,
    as_json: AsJson = False,
) -> None:
    """Make sheets of cards to print and cut out."""
    from companion.actions.printouts import print_cards

    with progress("Drawing cards") as show:
        done, warnings = print_cards(deck, pdf, png, paper, copies, show, backs=backs, low_ink=low_ink)
    _report([path for path in (pdf, png) if path], done, warnings, pdf if opening else None, as_json)


def _report(written: list[Path], done: list[str], warnings: list[str], to_open: Path | None, as_json: bool) -> None:
    warn(*warnings)
    if as_json:
        emit({"written": [str(path) for path in written], "warnings": warnings})
    else:
        say(*done)
        if to_open:
            show_pdf(to_open)
