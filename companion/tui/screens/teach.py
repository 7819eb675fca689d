"""Teaching bought cards: photograph a spread, type in one of each kind, and confirm what is read off the rest."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Footer

from companion.core.cards import Card, counted
from companion.decks.rows import Cells
from companion.errors import CompanionError
from companion.frames import Frame
from companion.session.base import Update
from companion.session.dialogs import Choice, Menu
from companion.session.pipeline import Observation
from companion.session.preview import PreviewSession
from companion.sources.opening import PHONE, plain_source
from companion.sources.photos import load_photo
from companion.teaching.batch import PHOTO_LENGTH, Batch, NewCard, photos_named
from companion.teaching.deck_teacher import DeckTeacher, picture_warnings
from companion.tui.background import in_background, paced
from companion.tui.base import SessionPage
from companion.tui.screens.teach_form import CardForm
from companion.tui.screens.teach_grid import CardGrid, cells_in_form, values_text
from companion.tui.theme import DIM
from companion.tui.widgets.announcer import news_text
from companion.tui.widgets.dialogs import MenuScreen
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.words import Words
from companion.vision.artwork.cropping import straighten
from companion.vision.text.models import HOW_TO_INSTALL

_SHOWN_LENGTH = 300  # pixels of a saved card's picture; a terminal shows fewer


def unknown_card(observation: Observation) -> Frame | None:
    """The crop of a card on the table that nobody has taught."""
    sightings = observation.view.sightings if observation.view else ()
    unknown = [sighting for sighting in sightings if not sighting.card and sighting.stock == "bought deck"]
    # One that the reader has no name for at all comes before one that it is only unsure of.
    best = min(unknown, key=lambda sighting: (bool(sighting.candidates), -sighting.confidence), default=None)
    return straighten(observation.frame, best.corners) if best and observation.frame is not None else None


class TeachScreen(SessionPage[PreviewSession]):
    about = (
        "Lay out up to 20 cards, a finger's width apart, and take a close photo. Bella Sara cards are read at once. "
        "Of others, type in the first of each kind, and the rest are read for you. "
        "Check the values that have a question mark, then save them all."
    )
    AUTO_FOCUS = "CardGrid"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "photograph", "Take a photo"),
        Binding("enter", "check", "Check", priority=True, tooltip="Check or correct the chosen card"),
        Binding("s", "save", "Save all", tooltip="Save every card that has no question mark"),
        Binding("delete,backspace", "remove", "Remove", key_display="del"),
        Binding("escape", "leave", "Done"),
    ]
    DEFAULT_CSS = """
    TeachScreen CardGrid { width: 1fr; height: 1fr; overflow-x: hidden; scrollbar-size: 0 1; }
    TeachScreen CardGrid > .datatable--cursor { background: $focus; color: $foreground; }
    TeachScreen #pictures { width: 22%; margin-left: 1; }
    TeachScreen.-wide #pictures, TeachScreen.-widest #pictures { width: 36%; }
    TeachScreen.aiming #pictures { width: 100%; }
    TeachScreen.aiming CardGrid, TeachScreen.aiming #crop { width: 0; height: 0; }
    TeachScreen #crop { height: 2fr; }
    TeachScreen #chosen { height: 2; padding: 0 1; background: $surface; }
    TeachScreen #advice-line { height: 3; padding: 0 1; }
    """

    def __init__(
        self,
        teacher: DeckTeacher,
        source: str,
        crop: Frame | None = None,
        *,
        just_one: bool = False,
        counted: Sequence[Frame] = (),
    ) -> None:
        """`crop` is a card to start with. `just_one` leaves as soon as a card is saved.

        `counted` are the close-ups of a count, which take the place of a source and are saved at once.
        """
        super().__init__(PreviewSession())
        self._batch = Batch(teacher)
        self._source, self._crop, self._just_one = source, crop, just_one
        self._counted = counted
        self._photos = [] if counted else photos_named(source)
        self._has_camera = not (self._photos or counted)
        self._frame: Frame | None = None
        self._photos_taken = 0
        self._jobs: deque[Callable[[], str]] = deque()
        """Work on the batch, which is done one piece at a time, off the screen's thread. Each gives its news."""
        self._news: list[str] = []
        self._said = self._trouble = ""

    @property
    def is_reading(self) -> bool:
        return bool(self._jobs)

    def compose(self) -> ComposeResult:
        yield Words(id="heading", classes="heading")
        with Horizontal(id="middle"):
            yield CardGrid()
            with Vertical(id="pictures"):
                yield Picture(id="crop")
                yield Picture(id="camera")
        yield Words(id="chosen")
        yield Words(id="advice-line")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.query_one("#camera").display = self._has_camera
        self._show()
        if self._crop is not None:
            self._queue(partial(self._add_crop, self._crop))
        elif self._counted:
            self._queue(self._keep_counted)
        else:
            self._queue(*(partial(self._add_file, Path(name)) for name in self._photos))
        if self._has_camera:
            self.session.watch_frames(paced(self, self._see))
            self.follow(self._source)

    def offer(self) -> Menu:
        choices = [
            Choice("Take a photo", on_photo=partial(self.call_later, self._take), look="main"),
            Choice("Done", self.action_leave, look="tool"),
        ]
        return Menu(f"Teaching {self._batch.teacher.deck.name}", choices, self._said)

    def hear(self, update: Update) -> None:
        trouble, before = update.snapshot.trouble, self._trouble
        self._trouble = trouble
        if trouble != before and not self._batch.cards and not self.is_reading:
            self._say(trouble or self._said, is_warning=bool(trouble))

    def _see(self, observation: Observation) -> None:
        self.query_one("#camera", Picture).show(observation.frame)
        self._frame = observation.frame if observation.frame is not None else self._frame

    def action_photograph(self) -> None:
        if self._frame is None:
            self._say("The camera has no picture yet.", is_warning=True)
        else:
            self._take(self._frame)

    def _take(self, photo: Frame) -> None:
        self._photos_taken += 1
        if self.app.devices.caller:
            self.app.devices.caller.chime()
        self._queue(partial(self._add_photo, photo, f"photo {self._photos_taken}"))

    def _add_crop(self, crop: Frame) -> str:
        self._batch.add_crop(crop)
        return ""

    def _keep_counted(self) -> str:
        batch = self._batch
        batch.add_counted(self._counted, partial(self._show_progress, "the pile"))
        batch.read()
        saved, name = batch.save_unmarked(), batch.teacher.deck.name
        return f"Added {counted(len(saved), 'new card')}. To play with them, choose the deck {name}."

    def _show_progress(self, name: str, done: int, total: int) -> None:
        self.call_later(self._say, f"Reading {name}: card {done + 1} of {total}…")

    def _add_file(self, path: Path) -> str:
        return self._add_photo(load_photo(path, PHOTO_LENGTH), path.name)

    def _add_photo(self, photo: Frame, name: str) -> str:
        found, new = self._batch.add_photo(photo, name, partial(self._show_progress, name))
        if not found:
            return f"No card was found in {name}. Lay them apart, on a plain table of another colour."
        return f"Found {counted(found, 'card')} in {name}{f', {found - new} of them taught already' * (new < found)}."

    def _read(self) -> str:
        self._batch.read()
        return ""

    def _queue(self, *jobs: Callable[[], str]) -> None:
        """The print is read afresh after them."""
        was_idle = not self._jobs
        self._jobs.extend((*jobs, self._read))
        if was_idle:
            self._work()

    def _work(self) -> None:
        if isinstance(self.app.screen, CardForm | MenuScreen):
            self.set_timer(0.2, self._work)  # a photo from the phone waits, since the open form will change the batch
            return
        self._say("Reading…")
        in_background(self, self._jobs[0], self._done, self._done)

    def _done(self, news: str) -> None:
        self._jobs.popleft()
        if news:
            self._news.append(news)
        if self._jobs:
            self._work()
        else:
            self._carry_on()

    def _carry_on(self) -> None:
        """Shows the batch, and opens the form of the first card that has to be typed in."""
        blank = next((card for card in self._batch.cards if card.proposal.needs_form or self._just_one), None)
        marked = next((card for card in self._batch.cards if card.proposal.unsure), None)
        self._show(blank or marked or next(iter(self._batch.cards), None))
        if blank and self.is_current and (not self._just_one or len(self._batch.cards) == 1):
            self.action_check()

    def _show(self, chosen: NewCard | Card | None = None) -> None:
        deck, new = self._batch.teacher.deck, self._batch.cards
        marked = sum(bool(card.proposal.unsure) for card in new)
        counts = (
            f"{len(deck)} saved",
            f"{len(new) - marked} read" if len(new) > marked else "",
            f"{marked} to check" if marked else "",
        )
        self.query_one("#heading", Words).show(" · ".join(filter(None, (f"Teaching {deck.name}", *counts))))
        self.set_class(self._has_camera and not (new or deck.cards), "aiming")
        self.query_one(CardGrid).show(new, deck, chosen)
        self._show_chosen()
        news, self._news = self._news, []
        # With many photos there is no room for them all, and those without a card matter most.
        news = sorted(news, key=lambda line: line.startswith("Found"))[:3]
        self._say("\n".join([self._next_step(marked), " ".join(news)]))

    def _next_step(self, marked: int) -> str:
        if marked and all(card.can_be_saved for card in self._batch.cards):
            return "S saves them all, without the messages that have a question mark. Enter checks a card."
        if marked:
            return "Enter checks a card that has a question mark. S saves all the others."
        if self._batch.cards:
            return "Look the values over. Enter corrects a card, and S saves them all."
        if not self._has_camera:
            return f"Those are all the {'photos' if self._photos else 'cards'}. The deck is {self._batch.teacher.path}"
        how = "tap Take a photo on the phone" if plain_source(self._source) == PHONE else "press Space"
        return f"Lay out up to 20 cards, a finger's width apart, so that they fill the picture. Then {how}."

    def _say(self, text: str, *, is_warning: bool = False) -> None:
        self.query_one("#advice-line", Words).show(news_text("warning", text) if is_warning else Text(text))
        if not is_warning:  # The phone shows the camera's troubles itself.
            self._said = text
            self.app.devices.offer_front()

    def on_data_table_row_highlighted(self) -> None:
        self._show_chosen()

    def on_data_table_row_selected(self) -> None:
        self.action_check()

    def _show_chosen(self) -> None:
        card, picture, text = self.query_one(CardGrid).chosen, self.query_one("#crop", Picture), Text()
        if isinstance(card, NewCard):
            picture.show(card.crop)
            cells, unsure = ({}, []) if card.proposal.needs_form else (card.proposal.cells, card.proposal.unsure)
            notes = Text(" ".join([" ", f"({card.place})" if card.place else "", *picture_warnings(card.crop)]), DIM)
            text = Text.assemble((cells.get("name", "A new card"), "bold"), "  ", values_text(cells, unsure), notes)
        elif card:
            picture.show_card(card)
            text = Text.assemble((card.name, "bold"), "  ", values_text(cells_in_form(card)))
        else:
            picture.show(None)
        self.query_one("#chosen", Words).show(text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "photograph" or self._has_camera

    def action_check(self) -> None:
        card, teacher = self.query_one(CardGrid).chosen, self._batch.teacher
        if card is None or self.is_reading:
            return
        kind = teacher.deck.kind if teacher.deck.cards else None
        if isinstance(card, NewCard):
            cells, unsure, close_ups = card.proposal.cells, card.proposal.unsure, card.proposal.close_ups
            title, confirm = _whereabouts(card), partial(self._confirm, card)
            form = CardForm(
                title, self._advice(card), card.crop, cells, kind, confirm, teacher.slips, unsure, close_ups
            )
        else:
            save, slips = partial(teacher.edit, card), partial(teacher.slips, old=card)
            form = CardForm(card.name, "Correct what is wrong.", _picture(card), cells_in_form(card), kind, save, slips)
        self.app.push_screen(form, self._form_closed)

    def _advice(self, card: NewCard) -> str:
        if not self._batch.reads_print:
            return f"Type what the card says. {HOW_TO_INSTALL}"
        if card.proposal.needs_form and not self._just_one:
            return "Type what this card says, and the others like it will be read for you."
        return "Compare the values with the card, above all those that have a question mark."

    def _confirm(self, card: NewCard, cells: Cells) -> None:
        self._news.append(f"Saved {self._batch.confirm(card, cells).name}.")

    def _form_closed(self, is_saved: bool | None) -> None:
        if not is_saved:
            self._show()  # Another copy's changes may have come in.
        elif self._just_one:
            self.dismiss()
        elif self._batch.has_more_to_learn or self.is_reading:
            self._queue()
        else:
            self._carry_on()

    def action_save(self) -> None:
        if self.is_reading:
            return
        try:
            saved = self._batch.save_unmarked()
        except CompanionError as error:
            self._say(str(error), is_warning=True)
            return
        self._news.append(f"Saved {counted(len(saved), 'card')}.")
        self._show(next(iter(self._batch.cards), None))
        if saved and self._just_one:
            self.dismiss()

    def action_remove(self) -> None:
        card = self.query_one(CardGrid).chosen
        if self.is_repeat("remove"):
            return
        if isinstance(card, NewCard) and not self.is_reading:
            self._batch.discard(card)
            self._show()
        elif isinstance(card, Card) and not self.is_reading:
            choices = [Choice("Keep it", self._show), Choice("Remove it", partial(self._remove, card))]
            self.app.push_screen(MenuScreen(Menu(f"Remove {card.name}?", choices)))

    def _remove(self, card: Card) -> None:
        try:
            self._batch.remove(card)
        except CompanionError as error:
            self._show()
            self._say(str(error), is_warning=True)
        else:
            self._news.append(f"Removed {card.name}.")
            self._show()

    def before_leaving(self, leave: Callable[[], object]) -> None:
        # The one card that a game handed over is still on the table, so leaving it loses nothing.
        unsaved = [card for card in self._batch.cards if card.photo]
        if not unsaved and not (self.is_reading and self._photos_taken):
            leave()
            return
        title = f"{counted(len(unsaved), 'card')} not saved yet" if unsaved else "A photo is still being read"
        choices = [Choice("Stay here", self._show), Choice("Leave without saving", leave)]
        self.app.push_screen(MenuScreen(Menu(title, choices, shared=True)))


def _whereabouts(card: NewCard) -> str:
    """A terminal's picture is too coarse to read, so the parent has to find the card on the table."""
    return ", ".join(filter(None, (f"A new card in {card.photo}" if card.photo else "A new card", card.place)))


def _picture(card: Card) -> Frame | None:
    try:
        return load_photo(card.image, _SHOWN_LENGTH) if card.image else None
    except CompanionError:
        return None
