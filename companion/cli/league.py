"""Commands about the family's games and its machine."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.output import AsJson, Opening, emit, examples, progress, say, show_pdf, warn
from companion.invocation import command

if TYPE_CHECKING:
    from companion.storage.standings import Filter

commands = typer.Typer()
_STANDING_KEYS = "player", "games", "wins", "ribbons", "best_bonus_pile", "ribbons_by_type", "head_to_head"
_Game = Annotated[str, typer.Option(help="Only this game, such as horse-show.")]
_Since = Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="Only from this day on.")]
_Until = Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="Only up to this day.")]
_Id = Annotated[int, typer.Argument(metavar="ID", help="As the history lists it.")]


@commands.command(epilog=examples("standings", "standings --game horse-show --since 2026-01-01"))
def standings(game: _Game = "", since: _Since = "", until: _Until = "", as_json: AsJson = False) -> None:
    """Show the trophy room and the family's league."""
    from companion.storage.history import History
    from companion.storage.standings import league

    found = league(History.usual().database, _filter(game, since, until))
    if as_json:
        emit([{key: getattr(standing, key) for key in _STANDING_KEYS} for standing in found.standings])
        return
    from rich.console import Console

    from companion.actions.league_tables import NO_GAMES, pages

    console = Console()
    for title, page in pages(found, min(console.width, 120), 12).items() if found.standings else [(NO_GAMES, "")]:
        console.print(title, style="bold")
        console.print(page, "")


@commands.command(epilog=examples("history", "history 12", "history --json"))
def history(
    game_id: Annotated[int | None, typer.Argument(metavar="[ID]", help="Tell this game move by move.")] = None,
    game: _Game = "",
    since: _Since = "",
    until: _Until = "",
    as_json: AsJson = False,
) -> None:
    """List past games, or replay one."""
    from companion.storage.history import History

    games = History.usual()
    match = None if game_id is None else games.load(game_id).match
    listings = [listing for listing in games.listings(_filter(game, since, until)) if game_id in (None, listing.id)]
    if as_json:
        # The records are JSON already, and parsing ten thousand of them would take most of a second.
        entries = (
            f'{{"id": {listing.id}, "game": "{listing.game}", "status": "{listing.status}", '
            f'"started": "{listing.started}", "record": {record}}}'
            for listing, record in zip(listings, games.records(listings), strict=True)
        )
        say(f"[{', '.join(entries)}]")
    elif match:
        from companion.actions.scoring import outcome, story

        say(match.state.title, *match.state.house_rules(), *story(match), *outcome(match))
    else:
        lines = [
            f"{listing.id:>5}  {listing.started[:16].replace('T', ' ')}  {listing.game:<10}  "
            f"{', '.join(listing.players)}: {listing.outcome}{listing.house_rules and '. '}{listing.house_rules}"
            for listing in listings
        ]
        say("\n".join(lines) or f"There are no games yet. Type `{command()}`, and choose a new game.")


@commands.command(epilog=examples("void 12", "void 12 --restore"))
def void(game_id: _Id, restore: Annotated[bool, typer.Option("--restore", help="Count it again.")] = False) -> None:
    """Leave a game out of the standings."""
    from companion.storage.history import History

    games = History.usual()
    games.set_void(games.load(game_id), void=not restore)
    say(f"Game {game_id} {'counts again' if restore else 'is void. It stays in the history'}.")


@commands.command(epilog=examples("rename Ann Annie", "rename Benny Ben --merge"))
def rename(
    old: str, new: str, merge: Annotated[bool, typer.Option("--merge", help="The two are one person.")] = False
) -> None:
    """Rename a player, or merge two."""
    from companion.storage import players
    from companion.storage.history import History

    players.rename(History.usual().database, old, new, merge=merge)
    say(f"{old} is now {new}.")


@commands.command(epilog=examples("export our-games"))
def export(folder: Path, game: _Game = "", since: _Since = "", until: _Until = "") -> None:
    """Write standings and games as CSV and records."""
    from companion.storage.export import export
    from companion.storage.history import History

    with progress("Writing records") as show:
        say(export(History.usual(), folder, _filter(game, since, until), show))


@commands.command(epilog=examples("results 12 -o rosette.pdf"))
def results(
    game_id: _Id,
    pdf: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.pdf")],
    paper: Annotated[str, typer.Option(metavar="a4|letter")] = "a4",
    opening: Opening = True,
) -> None:
    """Make a game's results sheet, with a rosette."""
    from companion.actions.printouts import print_results
    from companion.storage.history import History

    say(*print_results(History.usual().load(game_id), pdf, paper))
    if opening:
        show_pdf(pdf)


@commands.command(epilog=examples("doctor"))
def doctor(as_json: AsJson = False) -> None:
    """Say what works here, and how to mend the rest."""
    from companion.actions.reports import all_findings, findings_in_words

    findings = all_findings()
    if as_json:
        emit([vars(finding) for finding in findings])
    else:
        say(*findings_in_words(findings))


@commands.command(epilog=examples("install voice", "install text heic"))
def install(names: Annotated[list[str], typer.Argument(metavar="EXTRA...", help="voice, text or heic.")]) -> None:
    """Add an extra: a natural voice, print reading or HEIC."""
    from companion import extras

    for name in names:
        if name in extras.EXTRAS:
            warn(f"Fetching the libraries for {extras.EXTRAS[name].purpose}…")
        say(extras.install(name))


def _filter(game: str, since: str, until: str) -> "Filter":
    from companion.storage.standings import Filter

    return Filter.of(game, since, until)
