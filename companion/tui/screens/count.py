"""Counting bonus piles: one, or each player's in turn."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Footer

from companion.core.cards import counted
from companion.core.game import joined
from companion.counting import board
from companion.counting.board import CountDetails
from companion.counting.messages import RULES, UNREAD_DECIDES
from companion.decks.loading import BUILT_IN
from companion.errors import CompanionError
from companion.session import commands
from companion.session.base import Update
from companion.session.count_menu import count_menu
from companion.session.count_session import CountSession
from companion.session.dialogs import Choice, Menu
from companion.session.pipeline import Observation
from companion.session.snapshot import Ceremony, Snapshot
from companion.tui.background import paced
from companion.tui.base import SessionPage
from companion.tui.keys import function_key, key_name
from companion.tui.screens.ceremony import CeremonyScreen
from companion.tui.theme import GOLD, GREEN, RED, symbol_style
from companion.tui.widgets.announcer import latest_news, news_text
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.picture import Mark, Picture
from companion.tui.widgets.words import CardLine, Words

_FAMILY_DECK = "bella-sara"
"""Where counted cards are kept, unless the count was given a deck of the family's own."""
_MOST_PLACES = 3
"""Of unread cards, for how many it is said where they lie."""


class CountScreen(SessionPage[CountSession]):
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(function_key(2, "add_copy", "One more", tooltip="One more of the last card"), key_display="+"),
        Binding("ctrl+z", "undo", "Take off", key_display="-", priority=True, tooltip="Take off the last card"),
        function_key(3, "no_card", "No card", tooltip="What was not read is no card of the pile"),
        function_key(4, "keep", "Keep cards", tooltip="Add the cards that were counted to the family's own"),
        function_key(5, "next_pile", "Next pile"),
        function_key(6, "save", "Save", tooltip="Save as a game"),
        function_key(7, "share", "Share", tooltip="Scoreboard on a TV or tablet"),
        Binding("escape", "leave", "Home"),
    ]

    def __init__(self, session: CountSession, source: str, *, share: bool = False, save: bool = False) -> None:
        """Without a source, cards are typed. With `save`, the piles are saved as soon as all are counted."""
        super().__init__(session)
        self._source, self._share, self._save = source, share, save
        self._celebrated: Ceremony | None = None
        session.keep(source, save=save)

    def compose(self) -> ComposeResult:
        yield Words(id="heading", classes="heading")
        with Horizontal(id="middle"):
            with Vertical(id="totals"):
                yield BigText()
                yield Words(id="tally")
            yield Picture(id="camera")
            yield Picture(id="unread")
        yield Words(id="trouble", classes="hint")
        yield Words(self.session.snapshot.prompt if self._source else "", id="news")
        yield CardLine(
            lambda: self.session.deck.cards, self._hotkey, self._take, "Type a card, or its symbols: 3 hearts"
        )
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show()
        self.session.watch_frames(paced(self, self._see))
        self.follow(self._source or None)
        if self._share and self.app.screen is self:
            self.action_share()

    def offer(self) -> Menu:
        if self.session.snapshot.status == "finished":
            return count_menu(self.session, [Choice("Home", self.action_leave)])
        return count_menu(self.session, more=[Choice("Leave the count", self.action_leave)])

    def rules(self) -> str:
        return RULES.text("show" if self._source else "keys")

    def typed_keys(self) -> Iterable[tuple[str, str]]:
        return [("app Enter", "Type a card's first letters, or 3 hearts")]

    def hear(self, update: Update) -> None:
        if news := latest_news(update.said):
            self.query_one("#news", Words).show(news)
        self._show()

    def _see(self, observation: Observation) -> None:
        if self.session.close_ups.photo is None:
            self.query_one("#camera", Picture).show_observation(observation)

    def _show_pictures(self, pile: CountDetails) -> None:
        camera, close_up = self.query_one("#camera", Picture), self.query_one("#unread", Picture)
        photo, unread = self.session.close_ups.photo, self.session.unread_picture
        camera.display, close_up.display = bool(self._source) or photo is not None, unread is not None
        close_up.show(unread)
        if photo is not None:
            camera.show(photo, [_mark(mark, photo.shape[1], photo.shape[0]) for mark in pile.marks])

    def _show(self) -> None:
        count = self.session.snapshot
        pile = count.details
        assert isinstance(pile, CountDetails)
        done = [Text(f"{placing.player}: {placing.score_text}") for placing in count.standings]
        if count.status == "finished":
            heading, big, lines = count.prompt, " + ".join(p.player for p in count.standings if p.rank == 1), done
        elif count.standings and pile.seat is None:
            heading, big, lines = UNREAD_DECIDES, "?", [Text(count.prompt, f"bold {RED}"), *done]
        else:
            heading, big, lines = _heading(count), str(pile.symbols), [*_tally(pile), *done]
        self.query_one("#heading", Words).show(heading)
        self.query_one(BigText).show(big, GOLD)
        self.query_one("#tally", Words).show(Text("\n").join(lines))
        asked = f"{pile.asked} Type them, or {key_name(3)} if it is no card." if pile.asked else ""
        self.query_one("#trouble", Words).show("\n".join(filter(None, (count.trouble, pile.advice, asked))))
        self._show_pictures(pile)
        self.refresh_bindings()
        if count.ceremony is not self._celebrated and isinstance(self.app.screen, CeremonyScreen):
            self.app.pop_screen()  # A phone has changed or saved the count.
        if count.ceremony and count.ceremony is not self._celebrated and self.app.screen is self:
            self._celebrated = count.ceremony
            if self._save and pile.can_save and self._send(commands.SaveCount(), seen=count.revision):
                return  # The ceremony that follows says what the game has changed in the trophy room.
            actions = ["leave", *["save"] * pile.can_save, *["keep"] * bool(pile.untaught)]
            self.app.push_screen(CeremonyScreen(count.ceremony, actions), self.run_chosen)

    def _send(self, command: commands.Command, control: Hashable = None, seen: str | None = None) -> bool:
        try:
            self.send(command, control, seen=seen)
        except CompanionError as error:
            self.call_later(self.query_one("#news", Words).show, news_text("warning", str(error)))
            return False
        self._show()
        return True

    def _take(self, line: str) -> bool:
        return self._send(commands.TypeLine(line))

    def _hotkey(self, key: str) -> bool:
        action = {"+": self.action_add_copy, "=": self.action_add_copy, "-": self.action_undo}.get(key)
        if action:
            action()
        return action is not None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        pile = self.session.snapshot.details
        assert isinstance(pile, CountDetails)
        return bool({"save": pile.can_save, "no_card": pile.asked, "keep": pile.untaught}.get(action, True))

    def action_no_card(self) -> None:
        self._send(commands.NoCard(), "no card")

    def action_keep(self) -> None:
        from companion.teaching.deck_teacher import DeckTeacher
        from companion.tui.screens.teach import TeachScreen

        deck = self.session.deck
        try:
            teacher = DeckTeacher(_FAMILY_DECK if deck.name in BUILT_IN else deck.origin or deck.name)
        except CompanionError as error:
            self.complain(error)
            return
        self.app.push_screen(TeachScreen(teacher, "", counted=list(self.session.close_ups.untaught.values())))

    def action_add_copy(self) -> None:
        self._send(commands.AddCopy(), "add")

    def action_undo(self) -> None:
        self._send(commands.Undo(), "undo")

    def action_next_pile(self) -> None:
        self._send(commands.NextPile(), "next")

    def action_save(self) -> None:
        self._send(commands.SaveCount())

    def action_share(self) -> None:
        self.app.show_address("scoreboard")


def _mark(mark: board.Mark, width: int, height: int) -> Mark:
    x, y = (sum(axis) / 4 for axis in zip(*mark.corners, strict=True))
    if mark.count is None:
        return Mark((x * width, y * height), "?", GOLD if mark.is_asked else RED)
    return Mark((x * width, y * height), str(mark.count)[:1], GREEN)


def _heading(count: Snapshot) -> str:
    return f"Counting {count.stage}. {key_name(5)} when it is all counted." if count.stage else count.title


def _tally(pile: CountDetails) -> list[Text]:
    lines = [Text(f"{counted(pile.symbols, 'symbol')} on {counted(len(pile.cards), 'card')}", "bold")]
    for symbol, words in pile.tally().items():
        mark, colour = symbol_style(symbol)
        lines.append(Text(f"{mark} {words}", colour))
    if pile.unread:
        places = joined(pile.unread[:_MOST_PLACES])
        lines.append(Text(f"? {counted(len(pile.unread), 'card')} not read: {places}", f"bold {RED}"))
    return lines
