"""Commands about cards: reading, counting and checking them."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.options import NoSoundOption, ShareOption, SourceOption, TraceOption
from companion.cli.output import (
    BAD_INPUT,
    AsJson,
    DeckOption,
    each_file,
    emit,
    examples,
    progress,
    say,
    warn,
)
from companion.errors import CompanionError

commands = typer.Typer()
_deck_commands = typer.Typer(help="Check a deck, or write it out for editing.", no_args_is_help=True)
commands.add_typer(_deck_commands, name="deck")
_Deck = Annotated[str, typer.Argument(metavar="DECK", help="A built-in or saved deck's name, or a deck file.")]


@commands.command(
    epilog=examples("scan table.jpg", "scan *.jpg --deck ours.csv --json", "scan table.jpg --picture why.png")
)
def scan(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...")],
    deck: DeckOption = None,
    host: Annotated[int | None, typer.Option(min=1, max=6, help="The seat that gets a home advantage.")] = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Draw what each stage of the reader saw in one photo.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Name the cards in photos, and score the event."""
    from companion.actions.scanning import Scan, decks_to_scan, scanner
    from companion.decks.loading import load_deck
    from companion.sources.photos import with_folders_listed

    photos, chosen = with_folders_listed(photos), load_deck(deck) if deck else None
    if picture and len(photos) > 1:
        raise CompanionError(f"--picture draws one photo, but {len(photos)} were given. Scan that one by itself.")
    if picture and picture.suffix.lower() != ".png":
        raise CompanionError(f"{picture}: --picture writes a PNG file. Give it a name that ends in .png.")
    with progress("Learning the cards") as show:
        reader = scanner(chosen, lambda done, total: show(done, total))

    def read(name: str) -> Scan:
        nonlocal show
        with progress("Learning the cards") as show:  # Printed faces are learnt when the first hidden code needs them.
            return Scan.of(name, reader, host and host - 1)

    reports = []
    for name, found in each_file(photos, read):
        reports.append(found.report() if isinstance(found, Scan) else {"file": name, "error": str(found)})
        if isinstance(found, Scan) and not as_json:
            say(*found.lines())
        if isinstance(found, Scan) and picture:
            from companion.actions.stage_picture import draw_stages

            draw_stages(found, decks_to_scan(chosen), picture)
    if as_json:
        emit(reports)
    raise typer.Exit(BAD_INPUT if any("error" in report for report in reports) else 0)


@commands.command(
    epilog=examples(
        "count pile.jpg",
        "count --source phone",
        "count dealing.mp4 --json",
        "count a.jpg b.jpg --players Ann,Ben --save",
    )
)
def count(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="SOURCE...", help="Photos, videos, or a camera.")
    ] = None,
    source: SourceOption = None,
    deck: DeckOption = None,
    players: Annotated[str, typer.Option(help="Count a pile for each, and find the winner.")] = "",
    save: Annotated[bool, typer.Option("--save", help="Add the players' piles to the history as a game.")] = False,
    share: ShareOption = False,
    trace: TraceOption = None,
    no_sound: NoSoundOption = False,
    as_json: AsJson = False,
) -> None:
    """Count the symbols in a bonus pile."""
    from companion.cli.counting import count_sources
    from companion.session.options import Options

    names = [*(sources or ()), *([source] if source is not None else ())]
    if not count_sources(
        names, deck, players, Options(share=share, trace=trace), save=save, no_sound=no_sound, as_json=as_json
    ):
        raise typer.Exit(BAD_INPUT)


@_deck_commands.command(epilog=examples("deck check ours.csv"))
def check(deck: _Deck, as_json: AsJson = False) -> None:
    """List all of a deck's faults at once."""
    from companion.actions.deck_check import check_with_pictures, deck_summary

    with progress("Looking at the pictures") as show:
        checked = check_with_pictures(deck, show)
    warn(*checked.faults)
    if as_json:
        emit(
            {
                "kind": checked.deck.kind,
                "cards": len(checked.deck),
                "faults": checked.faults,
                "warnings": checked.warnings,
            }
        )
    else:
        say(*(f"warning: {warning}" for warning in checked.warnings), deck_summary(checked))
    raise typer.Exit(BAD_INPUT if checked.faults else 0)


@_deck_commands.command(epilog=examples("deck export horse-show -o ours.csv"))
def export(
    deck: _Deck, output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.csv")], as_json: AsJson = False
) -> None:
    """Write a deck out, to edit in a spreadsheet."""
    from companion.decks.loading import load_deck, save_deck

    save_deck(load_deck(deck), output)
    if as_json:
        emit({"written": [str(output)]})
    else:
        say(f"Wrote {output}.")
