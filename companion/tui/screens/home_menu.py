"""The choices of the home screen, on the laptop and on a phone."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from textual.screen import Screen

from companion import extras
from companion.core.cards import counted
from companion.core.game import joined
from companion.dragged import unquoted
from companion.errors import CompanionError
from companion.games.registry import FIRST_GAME, GAMES
from companion.session.count_session import CountSession
from companion.session.dialogs import Choice, Field, Form, Menu, Text, Tick, Values
from companion.session.game_session import GameSession
from companion.session.game_setup import PHONE, GameSetup, usual_deck, usual_mode
from companion.session.setup_form import count_form, known_names
from companion.storage import counts, settings
from companion.storage.counts import UnfinishedCount
from companion.storage.history import History
from companion.tui.base import BaseApp
from companion.tui.screens import jobs
from companion.tui.screens.count import CountScreen
from companion.tui.screens.history import HistoryScreen
from companion.tui.screens.setup import SetupScreen
from companion.tui.screens.standings import StandingsScreen
from companion.tui.screens.table import TableScreen
from companion.web import pairings


class HomeMenu:
    """As things stand now. A family that has yet to play is shown how to begin, and one that has, how to go on."""

    def __init__(self, app: BaseApp) -> None:
        self._app, self._last = app, GameSetup.last()
        next_games = list(self._next_games())
        beginning = [
            _on_laptop("f", "First game", self._kits, "print the kit, with rules and cards"),
            _on_laptop("d", "Demo", self._demos, "watch a game, no camera needed"),
        ]
        trophies = [Choice("Trophy room", StandingsScreen, key="s", link="trophies")]
        shown, tucked_away = (trophies, beginning) if next_games or known_names() else (beginning, trophies)
        self.more = Menu("More", [*tucked_away, *self._seldom_needed()])
        self.front = Menu(
            "Horse Show",
            [
                *next_games,
                Choice("New game", self._set_up, key="n"),
                *shown,
                Choice("Count bonus piles", self._count, key="b"),
                _on_laptop("w", "Use a phone or TV", partial(app.show_address, "phone")),
                Choice("More…", lambda: self.more, key="m", laptop_detail="History, Print cards, Check this machine"),
            ],
        )

    def _seldom_needed(self) -> list[Choice]:
        app = self._app
        return [
            Choice("Make your own horse", _own_horse, key="y"),
            _on_laptop("h", "History", HistoryScreen),
            _on_laptop("p", "Print cards", jobs.print_form),
            _on_laptop("t", "Teach the cards you own", self._teach),
            _on_laptop("o", "Scan a photo", jobs.scan_form),
            _on_laptop("e", "Score a record", jobs.score_form),
            _on_laptop("k", "Check or export a deck", jobs.deck_form),
            _on_laptop("v", "Voice and names", self._voice),
            Choice(f"Turn the sound {'off' if app.sound else 'on'}", app.action_toggle_sound, key="z"),
            _on_laptop("i", "Add an extra", jobs.extras_menu),
            _on_laptop("x", "Check this machine", jobs.doctor_screen),
            _on_laptop("g", "Forget phones", self._forget),
        ]

    def _next_games(self) -> Iterator[Choice]:
        with suppress(CompanionError):  # The trophy room and the history say what is wrong with the database.
            history = History.usual()
            if game_id := history.last_unfinished():
                state = history.load(game_id).match.state
                about = f"{state.title} with {joined(state.players)}"
                yield Choice("Carry on", lambda: TableScreen(GameSession.resume(game_id)), key="c", detail=about)
        if len(unfinished := counts.unfinished()) > 1:
            about = f"{len(unfinished)} unfinished counts"
            yield Choice("Carry on counting", partial(_counts_menu, unfinished), key="u", detail=about)
        elif unfinished:
            yield Choice("Carry on counting", partial(_carry_on, *unfinished), key="u", detail=_whose(*unfinished))
        if self._last:
            setup = replace(self._last, deck=self._last.deck or usual_deck(self._last.game))
            about = f"{GAMES[setup.game].title} with {joined([*setup.players, *['the computer'] * bool(setup.rider)])}"
            yield Choice("Play again", lambda: TableScreen(GameSession.start(setup)), key="a", detail=about)

    def _set_up(self) -> SetupScreen:
        camera = _usual_camera()
        return SetupScreen(self._last or GameSetup(mode=usual_mode(FIRST_GAME, camera), source=camera))

    def _count(self) -> Form:
        from companion.sources.cameras import list_cameras
        from companion.sources.opening import plain_source

        players = self._last.players if self._last and len(self._last.players) > 1 else ()
        return count_form(players, plain_source(_usual_camera()), list_cameras(), CountScreen)

    def _demos(self) -> Menu:
        def show(game: str) -> TableScreen:
            from companion.session.demo import demo

            return TableScreen(*demo(game))

        return Menu("Demo", [Choice(game.title, partial(show, key)) for key, game in GAMES.items()])

    def _kits(self) -> Menu:
        kits = [Choice(game.title, partial(jobs.kit_form, key)) for key, game in GAMES.items()]
        return Menu("A kit for", kits)

    def _voice(self) -> object:
        from companion.tui.screens.voice import voice_form

        return voice_form(self._app, self._last.players if self._last else ())

    def _forget(self) -> Menu:
        from companion.tui.widgets.pairing import forgetting_menu

        return forgetting_menu(self._app, self._app.devices.web)

    def _teach(self) -> Form:
        def begin(values: Values) -> Screen[None]:
            from companion.teaching.deck_teacher import DeckTeacher
            from companion.tui.screens.teach import TeachScreen

            screen = TeachScreen(DeckTeacher(unquoted(values["deck"])), unquoted(values["source"]))
            settings.remember("lesson", values["deck"])
            return screen

        def accept(values: Values) -> object:
            return jobs.add_extra("text", then=partial(begin, values)) if values.get("add") else begin(values)

        hint = "A new name starts a deck; an old one carries it on."
        fields: list[Field] = [
            Text("Deck's name", settings.recall("lesson", "our-cards"), name="deck"),
            Text("Camera or folder", _usual_camera(), name="source"),
        ]
        if not extras.is_installed("text"):
            hint += " Reading the print adds an extra, which needs the internet."
            fields.append(Tick("Read the print", name="add"))
        return Form("Teach the cards you own", fields, accept, hint)


def _on_laptop(key: str, label: str, do: Callable[[], object], detail: str = "") -> Choice:
    return Choice(label, do, key=key, detail=detail, laptop_only=True)


def _carry_on(count: UnfinishedCount) -> CountScreen:
    return CountScreen(CountSession.resume(count), count.source, save=count.save)


def _whose(count: UnfinishedCount) -> str:
    return f"the piles of {joined(count.players)}" if count.players else "a bonus pile"


def _counts_menu(unfinished: list[UnfinishedCount]) -> Menu:
    def choice(count: UnfinishedCount) -> Choice:
        begun, cards = count.started[:16].replace("T", " "), sum(len(pile.cards) for pile in count.piles)
        return Choice(begun, partial(_carry_on, count), detail=f"{_whose(count)}, {counted(cards, 'card')}")

    def throw_away() -> None:
        for count in unfinished[1:]:
            counts.discard(count)

    sure = Menu("Throw the earlier counts away?", [Choice("Keep them", lambda: None), Choice("Yes", throw_away)])
    return Menu("Carry on counting", [*map(choice, unfinished), Choice("Keep only the latest", lambda: sure, key="k")])


def _own_horse() -> Form:
    from companion.actions.own_horse import own_horse_form

    return own_horse_form()


def _usual_camera() -> str:
    return str(settings.recall("camera", PHONE if "phone" in pairings.paired() else "0"))
