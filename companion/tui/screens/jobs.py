"""One-off jobs from the app: a form, then the job's progress and what it has to say."""

import glob
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from os.path import lexists
from pathlib import Path
from typing import Any

from textual.app import App

from companion.actions.scoring import outcome, replay_file, story
from companion.core.cards import SHOW_DECK
from companion.decks.loading import load_deck, save_deck
from companion.dragged import typed_path, unquoted
from companion.errors import CompanionError
from companion.games.registry import GAMES
from companion.storage import settings
from companion.storage.export import export
from companion.storage.history import History, SavedGame
from companion.storage.standings import Filter
from companion.tui.background import in_background
from companion.tui.widgets.dialogs import Form, Note
from companion.tui.widgets.words import Words
from companion.workers import stop_if_told

Progress = Callable[[int, int], None]
Job = Callable[[Sequence[str], Progress], Sequence[str]]
_PRINT_OPTIONS = {"Backs (two-sided)": False, "Use less ink": False}
_USUAL_PLAYERS = 4
_MOST_DIGITS = 4


class JobScreen(Note):
    """Shows a job's progress, and then what it has to say."""

    def __init__(self, title: str, job: Callable[[Progress], Sequence[str]]) -> None:
        super().__init__(title, "Working…")
        self._job = job

    def on_mount(self) -> None:
        show = self.query_one(Words).show

        def progress(done: int, total: int) -> None:
            stop_if_told()
            bar = "█" * (30 * done // max(total, 1))
            self.call_later(show, f"Working… {bar:░<30} {done} of {total}")

        in_background(self, lambda: "\n".join(self._job(progress)), show, show)


def _form(app: App[Any], title: str, hint: str, fields: Mapping[str, str | bool], job: Job) -> Form:
    return Form(
        title, hint, fields, lambda values: app.call_later(app.push_screen, JobScreen(title, partial(job, values)))
    )


def _paths(text: str) -> list[str]:
    """A name that exists is no pattern, even if it holds brackets."""
    name = str(typed_path(text))
    return [name] if lexists(name) else sorted(glob.glob(name)) or [name]  # noqa: PTH207 - the pattern is absolute


def _for_each(names: Sequence[str], job: Callable[[str], list[str]], progress: Progress) -> list[str]:
    lines = []
    for done, name in enumerate(names, 1):
        try:
            lines += job(name)
        except CompanionError as error:
            lines.append(str(error))
        progress(done, len(names))
    return lines


def _number(text: str, of_what: str) -> int:
    if not (text.isdecimal() and len(text) <= _MOST_DIGITS):
        raise CompanionError(f"{text[:20]!r} is not a number of {of_what}.", "Type a whole number.")
    return int(text)


def kit_form(app: App[Any], game: str) -> Form:
    def job(values: Sequence[str], progress: Progress) -> list[str]:
        from companion.actions.printouts import print_kit

        players, paper, file, backs, low_ink = values
        done, warnings = print_kit(
            game,
            typed_path(file),
            _number(players, "players"),
            paper,
            backs=bool(backs),
            low_ink=bool(low_ink),
            progress=progress,
        )
        settings.remember("paper", paper)
        return done + warnings

    fields: dict[str, str | bool] = {
        "Players": str(min(_USUAL_PLAYERS, GAMES[game].seats[-1])),
        "Paper: a4 or letter": settings.recall("paper", "a4"),
        "File": f"{game}-kit.pdf",
        **_PRINT_OPTIONS,
    }
    hint = "The rules, how to hold a phone over the table, and all the cards, in one file to print."
    return _form(app, f"Print the kit for {GAMES[game].title}", hint, fields, job)


def print_form(app: App[Any]) -> Form:
    def job(values: Sequence[str], progress: Progress) -> list[str]:
        from companion.actions.printouts import print_cards

        deck, copies, paper, folder, with_table, backs, low_ink = values
        decks = {unquoted(deck): _number(copies, "copies")} | ({"table": 1} if with_table and deck != "table" else {})
        lines = []
        for name, times in decks.items():
            pdf = typed_path(folder) / f"{Path(name).stem}.pdf"
            done, warnings = print_cards(
                name, pdf, None, paper, times, progress, backs=bool(backs), low_ink=bool(low_ink)
            )
            lines += done + warnings
        settings.remember("paper", paper)
        return lines

    fields: dict[str, str | bool] = {
        "Deck": SHOW_DECK,
        "Copies": "1",
        "Paper: a4 or letter": settings.recall("paper", "a4"),
        "Into the folder": ".",
        "Seat cards too": True,
        **_PRINT_OPTIONS,
    }
    return _form(app, "Print cards", "The deck is horse-show, symbols, one of yours, or a deck file.", fields, job)


def scan_form(app: App[Any]) -> Form:
    def job(values: Sequence[str], progress: Progress) -> list[str]:
        from companion.actions.scanning import Scan, scanner
        from companion.sources.photos import with_folders_listed

        photos, reader = (
            with_folders_listed(_paths(values[0])),
            scanner(load_deck(values[1]) if values[1] else None, progress),
        )
        host = _number(values[2], "a seat") - 1 if values[2] else None
        return _for_each(photos, lambda photo: Scan.of(photo, reader, host).lines(), progress)

    hint = "Leave the deck empty for the built-in ones. The host's seat is needed only for a home advantage."
    return _form(app, "Scan a photo", hint, {"Photo or folder": "", "Deck": "", "Host's seat (--host)": ""}, job)


def score_form(app: App[Any]) -> Form:
    def job(values: Sequence[str], progress: Progress) -> list[str]:
        deck = load_deck(values[1]) if values[1] else None

        def score(name: str) -> list[str]:
            game = replay_file(Path(name), deck)
            left_out = History.usual().add([game]) if values[2] else []
            return [
                f"{name}{' (saved)' if values[2] and not left_out else ''}",
                *left_out,
                *story(game.match),
                *outcome(game.match),
            ]

        return _for_each(_paths(values[0]), score, progress)

    fields: dict[str, str | bool] = {"Record file": "", "Deck": "", "Add to the history": False}
    return _form(app, "Score a record", "Leave the deck empty for the record's own.", fields, job)


def deck_form(app: App[Any]) -> Form:
    def job(values: Sequence[str], progress: Progress) -> list[str]:
        from companion.actions.deck_check import check_with_pictures, deck_summary

        checked = check_with_pictures(values[0], progress)
        lines = [deck_summary(checked), *checked.faults, *(f"warning: {warning}" for warning in checked.warnings)]
        if values[1] and not checked.faults:
            save_deck(checked.deck, typed_path(values[1]))
            lines.append(f"Wrote {typed_path(values[1])}.")
        return lines

    hint = "To edit a deck in a spreadsheet, also name a .csv file to write it to."
    return _form(app, "Check or export a deck", hint, {"Deck": SHOW_DECK, "Export to": ""}, job)


def export_form(app: App[Any], only: Filter) -> Form:
    def job(values: Sequence[str], progress: Progress) -> list[str]:
        return [export(History.usual(), typed_path(values[0]), only, progress)]

    return _form(
        app, "Export", "Standings and games as CSV, and each game's record.", {"Into the folder": "our-games"}, job
    )


def results_form(app: App[Any], game: SavedGame) -> Form:
    def job(values: Sequence[str], _: Progress) -> list[str]:
        from companion.actions.printouts import print_results

        return print_results(game, typed_path(values[0]), values[1])

    fields = {"File": f"results-{game.id or 'demo'}.pdf", "Paper: a4 or letter": settings.recall("paper", "a4")}
    return _form(app, "Print the results", "A sheet with a rosette for every player.", fields, job)


def doctor_screen() -> JobScreen:
    from companion.actions.reports import all_findings, findings_in_words

    return JobScreen("This machine", lambda _: findings_in_words(all_findings()))
