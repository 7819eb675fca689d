"""One-off jobs from the app: a form, then the job's progress and what it has to say."""

import glob
from collections.abc import Callable, Sequence
from functools import partial
from os.path import lexists
from pathlib import Path

from companion import extras
from companion.actions.scoring import outcome, replay_file, story
from companion.actions.viewer import open_in_viewer
from companion.core.cards import SHOW_DECK
from companion.decks.loading import load_deck, save_deck
from companion.dragged import typed_path, unquoted
from companion.errors import CompanionError
from companion.games.registry import GAMES
from companion.session.dialogs import Choice, Form, Menu, Text, Tick, Values
from companion.storage import settings
from companion.storage.export import export
from companion.storage.history import History, SavedGame
from companion.storage.standings import Filter
from companion.tui.background import in_background
from companion.tui.widgets.dialogs import Note, choose
from companion.tui.widgets.words import Words
from companion.workers import stop_if_told

Progress = Callable[[int, int], None]
Report = Sequence[str | Path]
"""Lines to show, and the files to open."""
_PRINT_OPTIONS = Tick("Backs (two-sided)", name="backs"), Tick("Use less ink", name="low_ink")
_USUAL_PLAYERS = 4
_MOST_DIGITS = 4
_ONLINE = "needs the internet"


class JobScreen(Note):
    """Shows a job's progress, and then what it has to say. If the job lacks an extra, that is offered."""

    def __init__(
        self,
        title: str,
        job: Callable[[Progress], Report],
        waiting: str = "Working…",
        then: Callable[[], object] | None = None,
    ) -> None:
        """What `then` returns is opened in this screen's place, once the job is done."""
        super().__init__(title, waiting)
        self._job, self._then = job, then

    def on_mount(self) -> None:
        show = self.query_one(Words).show

        def progress(done: int, total: int) -> None:
            stop_if_told()
            bar = "█" * (30 * done // max(total, 1))
            self.call_later(show, f"Working… {bar:░<30} {done} of {total}")

        def work() -> Report | extras.MissingExtra:
            try:
                return self._job(progress)
            except extras.MissingExtra as missing:
                return missing

        in_background(self, work, self._finish, show)

    def _finish(self, report: Report | extras.MissingExtra) -> None:
        if isinstance(report, extras.MissingExtra):
            again = partial(JobScreen, self._title, self._job)
            add = Choice("Add it now, and carry on", partial(add_extra, report.extra, again), detail=_ONLINE)
            lines = [str(report)]
            self._then = partial(Menu, self._title, [add, Choice("Not now", lambda: None)], report.cause)
        else:
            files = [] if self.app.is_headless else [part for part in report if isinstance(part, Path)]
            lines = [part for part in report if isinstance(part, str)]
            lines += [line for file in files for line in open_in_viewer(file)]
        self.query_one(Words).show("\n".join(lines))
        if self._then and self.is_active:
            self.dismiss()
            choose(self.app, Choice("", self._then))


def extras_menu() -> Menu:
    missing = {name: extra for name, extra in extras.EXTRAS.items() if not extras.is_installed(name)}
    choices = [Choice(name, partial(add_extra, name), detail=extra.purpose) for name, extra in missing.items()]
    if not choices:
        return Menu("Add an extra", [Choice("Close", lambda: None)], "Every extra is here already.")
    return Menu("Add an extra", choices, f"These libraries are optional. Adding one {_ONLINE}.")


def add_extra(name: str, then: Callable[[], object] | None = None) -> JobScreen:
    waiting = "Fetching its libraries, which may take a few minutes…"
    return JobScreen(f"Adding the [{name}] extra", lambda _: [extras.install(name)], waiting, then)


def _form(title: str, hint: str, fields: Sequence[Text | Tick], job: Callable[[Values, Progress], Report]) -> Form:
    return Form(title, fields, lambda values: JobScreen(title, partial(job, values)), hint)


def _paper() -> Text:
    return Text("Paper: a4 or letter", settings.recall("paper", "a4"), name="paper")


def _paths(text: str) -> list[str]:
    """A name that exists is no pattern, even if it holds brackets."""
    name = str(typed_path(text))
    return [name] if lexists(name) else sorted(glob.glob(name)) or [name]  # noqa: PTH207 - the pattern is absolute


def _for_each(names: Sequence[str], job: Callable[[str], list[str]], progress: Progress) -> list[str]:
    lines = []
    for done, name in enumerate(names, 1):
        try:
            lines += job(name)
        except extras.MissingExtra:
            raise
        except CompanionError as error:
            lines.append(str(error))
        progress(done, len(names))
    return lines


def _number(text: str, of_what: str) -> int:
    if not (text.isdecimal() and len(text) <= _MOST_DIGITS):
        raise CompanionError(f"{text[:20]!r} is not a number of {of_what}.", "Type a whole number.")
    return int(text)


def kit_form(game: str) -> Form:
    def job(values: Values, progress: Progress) -> Report:
        from companion.actions.printouts import print_kit

        players, paper, file, backs, low_ink = values.values()
        pdf, players = typed_path(file), _number(players, "players")
        done, warnings = print_kit(game, pdf, players, paper, backs=backs, low_ink=low_ink, progress=progress)
        settings.remember("paper", paper)
        return [*done, *warnings, pdf]

    players = Text("Players", str(min(_USUAL_PLAYERS, GAMES[game].seats[-1])))
    fields: list[Text | Tick] = [players, _paper(), Text("File", f"{game}-kit.pdf"), *_PRINT_OPTIONS]
    hint = "The rules, how to hold a phone over the table, and all the cards, in one file to print."
    return _form(f"Print the kit for {GAMES[game].title}", hint, fields, job)


def print_form() -> Form:
    def job(values: Values, progress: Progress) -> Report:
        from companion.actions.printouts import print_cards

        deck, copies, paper, folder, with_table, backs, low_ink = values.values()
        decks = {unquoted(deck): _number(copies, "copies")} | ({"table": 1} if with_table and deck != "table" else {})
        lines: list[str | Path] = []
        for name, times in decks.items():
            pdf = typed_path(folder) / f"{Path(name).stem}.pdf"
            done, warnings = print_cards(name, pdf, None, paper, times, progress, backs=backs, low_ink=low_ink)
            lines += [*done, *warnings, pdf]
        settings.remember("paper", paper)
        return lines

    fields: list[Text | Tick] = [
        Text("Deck", SHOW_DECK),
        Text("Copies", "1"),
        _paper(),
        Text("Into the folder", "."),
        Tick("Seat cards too", True),
        *_PRINT_OPTIONS,
    ]
    return _form("Print cards", "The deck is horse-show, symbols, one of yours, or a deck file.", fields, job)


def scan_form() -> Form:
    def job(values: Values, progress: Progress) -> Report:
        from companion.actions.scanning import Scan, scanner
        from companion.sources.photos import with_folders_listed

        place, deck, seat = values.values()
        photos, reader = with_folders_listed(_paths(place)), scanner(load_deck(deck) if deck else None, progress)
        host = _number(seat, "a seat") - 1 if seat else None
        return _for_each(photos, lambda photo: Scan.of(photo, reader, host).lines(), progress)

    hint = "Leave the deck empty for the built-in ones. The host's seat is needed only for a home advantage."
    return _form("Scan a photo", hint, [Text("Photo or folder"), Text("Deck"), Text("Host's seat (--host)")], job)


def score_form() -> Form:
    def job(values: Values, progress: Progress) -> Report:
        files, deck_name, save = values.values()
        deck = load_deck(deck_name) if deck_name else None

        def score(name: str) -> list[str]:
            game = replay_file(Path(name), deck)
            left_out = History.usual().add([game]) if save else []
            return [
                f"{name}{' (saved)' if save and not left_out else ''}",
                *left_out,
                *story(game.match),
                *outcome(game.match),
            ]

        return _for_each(_paths(files), score, progress)

    fields: list[Text | Tick] = [Text("Record file"), Text("Deck"), Tick("Add to the history")]
    return _form("Score a record", "Leave the deck empty for the record's own.", fields, job)


def deck_form() -> Form:
    def job(values: Values, progress: Progress) -> Report:
        from companion.actions.deck_check import check_with_pictures, deck_summary

        deck, file = values.values()
        checked = check_with_pictures(deck, progress)
        lines = [deck_summary(checked), *checked.faults, *(f"warning: {warning}" for warning in checked.warnings)]
        if file and not checked.faults:
            save_deck(checked.deck, typed_path(file))
            lines.append(f"Wrote {typed_path(file)}.")
        return lines

    hint = "To edit a deck in a spreadsheet, also name a .csv file to write it to."
    return _form("Check or export a deck", hint, [Text("Deck", SHOW_DECK), Text("Export to")], job)


def export_form(only: Filter) -> Form:
    def job(values: Values, progress: Progress) -> Report:
        return [export(History.usual(), typed_path(values["Into the folder"]), only, progress)]

    return _form(
        "Export", "Standings and games as CSV, and each game's record.", [Text("Into the folder", "our-games")], job
    )


def results_form(game: SavedGame) -> Form:
    def job(values: Values, _: Progress) -> Report:
        from companion.actions.printouts import print_results

        pdf = typed_path(values["File"])
        return [*print_results(game, pdf, values["paper"]), pdf]

    fields = [Text("File", f"results-{game.id or 'demo'}.pdf"), _paper()]
    return _form("Print the results", "A sheet with a rosette for every player.", fields, job)


def doctor_screen() -> JobScreen:
    from companion.actions.reports import all_findings, findings_in_words

    return JobScreen("This machine", lambda _: findings_in_words(all_findings()))
