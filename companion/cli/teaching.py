"""The command that teaches bought cards."""

import io
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion import text_files
from companion.cli.options import NoSoundOption
from companion.cli.output import BAD_INPUT, AsJson, each_file, emit, examples, has_screen, progress, say, warn
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.frames import Frame
    from companion.teaching.batch import Batch
    from companion.teaching.deck_teacher import DeckTeacher

commands = typer.Typer()
_SETTLING_PICTURES = 6  # about a second and a half, in which a webcam sets its exposure
_NOTHING_TAUGHT = "Nothing was taught, because"
_PHOTOS_NAMED = 12


@commands.command(
    epilog=examples(
        "teach our-cards --source phone",
        "teach our-cards --source photos/",
        "teach our-cards --source photos/ --json",
        "teach our-cards --source photos/ < values.txt",
    )
)
def teach(
    deck: Annotated[str, typer.Argument(metavar="DECK", help="A new or saved deck's name, or a deck file.")],
    source: Annotated[
        str | None, typer.Option(help="A camera number, phone, a stream's URL, a photo or a folder of photos.")
    ] = None,
    as_json: AsJson = False,
    no_sound: NoSoundOption = False,
) -> None:
    """Teach the cards that you own, from photos of up to 20 at a time.

    With --json nothing is saved, and the values that were read off each new card are printed.

    Otherwise, without a terminal, each photo shows one card and standard input gives its values, a line for each
    photo. An empty line skips a photo. If the lines and the photos do not pair up, nothing is taught.
    """
    from companion.storage.settings import recall
    from companion.teaching.deck_teacher import DeckTeacher

    teacher = DeckTeacher(deck)
    if has_screen() and not as_json:
        from companion.tui.app import CompanionApp
        from companion.tui.screens.teach import TeachScreen

        CompanionApp(lambda: TeachScreen(teacher, source or recall("camera", "0")), no_sound=no_sound).launch()
    elif not (_propose if as_json else _teach_photos)(teacher, source):
        raise typer.Exit(BAD_INPUT)


def _propose(teacher: "DeckTeacher", source: str | None) -> bool:
    from companion.sources.photos import load_shrunk
    from companion.teaching.batch import PHOTO_LENGTH, Batch, photos_named
    from companion.vision.text.models import HOW_TO_INSTALL

    if not source:
        raise CompanionError("There is nothing to read.", "Give --source a photo or a folder of photos.")
    batch = Batch(teacher)
    if not batch.reads_print:
        warn(f"Only Bella Sara cards' symbols will be read, and other values left empty. {HOW_TO_INSTALL}")

    def add(name: str) -> float:
        """Gives the file's pixels to one of the picture's."""
        photo, scale = load_shrunk(Path(name), PHOTO_LENGTH) if photos else (_one_picture(name), 1.0)
        with progress(f"Reading {name}") as show:
            if not batch.add_photo(photo, name, show).found:
                warn(f"{name}: no card was found. Lay the cards apart, on a plain table of another colour.")
        return scale

    photos = photos_named(source)
    results = dict(each_file(photos or [source], add))
    batch.read()
    if any(card.text for card in batch.cards) and not any(card.image for card in teacher.deck):
        warn(f"{teacher.deck.name} has no taught card to learn the layout from. Teach one of each kind first.")
    emit([entry for name, result in results.items() for entry in _entries(batch, name, result)])
    return not any(isinstance(result, CompanionError) for result in results.values())


def _entries(batch: "Batch", photo: str, scale: float | CompanionError) -> list[dict[str, object]]:
    if isinstance(scale, CompanionError):
        return [{"file": photo, "error": str(scale)}]
    return [
        {
            "file": photo,
            "center": [round(value * scale) for value in card.centre],
            "row": row,
            "unsure": card.proposal.unsure,
        }
        for card, row in zip(batch.cards, batch.rows(), strict=True)
        if card.photo == photo
    ]


def _one_picture(source: str) -> "Frame":
    """A photo from the phone's page, or else a camera's or a film's picture once it has had a moment to settle."""
    from queue import SimpleQueue

    from companion.actions.devices import Devices
    from companion.cli.commentary import print_addresses
    from companion.session.dialogs import Choice, Menu
    from companion.session.preview import PreviewSession

    with closing(Devices()) as devices, closing(PreviewSession()) as session:
        devices.follow(session)
        footage = devices.open(source)
        if devices.is_phone(footage):
            photos: SimpleQueue[Frame] = SimpleQueue()
            choices = [Choice("Take a photo", on_photo=photos.put, look="main")]
            devices.web.offer(Menu("Teaching", choices, "Lay the cards apart, and photograph them from above."))
            print_addresses(devices, phone=True, share=False)
            session.follow(footage)
            return photos.get()
        pictures = (observation.frame for observation in session.read(footage) if observation.frame is not None)
        if settled := list(islice(pictures, _SETTLING_PICTURES)):
            return settled[-1]
    raise CompanionError(f"{source} has no picture.", "Give a photo, a folder of photos or a camera.")


def _teach_photos(teacher: "DeckTeacher", source: str | None) -> bool:
    from companion.core.cards import counted
    from companion.sources.opening import is_live
    from companion.sources.photos import with_folders_listed
    from companion.teaching.deck_teacher import NotOneCard, card_in_photo

    if not source or is_live(source):
        raise CompanionError("Teaching from a camera needs a terminal.", "Run it in one, or give --source FOLDER.")
    lines = _lines_for(with_folders_listed([source]))

    def is_done(name: str) -> bool:
        with _about(name):
            return teacher.is_done(Path(name), lines[name])

    def teach_one(name: str) -> None:
        warn(*(f"{name}: {warning}" for warning in teacher.warnings(crops[name])))
        with _about(name):
            say(f"{name}: taught {teacher.teach(lines[name], crops[name], Path(name)).name}.")

    # A taught photo whose line has changed stops them all, since the lines may have shifted.
    new = [name for name in lines if not is_done(name)]
    found = dict(each_file(new, lambda name: card_in_photo(Path(name))))
    counts = {error.found for error in found.values() if isinstance(error, NotOneCard)}
    if 0 in counts and len(counts) > 1:  # The lines may be one for each card, and so out of step between those photos.
        raise CompanionError(f"{_NOTHING_TAUGHT} some photos have several cards and some none.", "Take those again.")
    crops = {name: crop for name, crop in found.items() if not isinstance(crop, CompanionError)}
    results = [*found.values(), *(result for _, result in each_file(crops, teach_one))]
    say(f"{teacher.deck.name} has {counted(len(teacher.deck), 'card')}, in {teacher.path}.")
    return not any(isinstance(result, CompanionError) for result in results)


def _lines_for(photos: list[str]) -> dict[str, str]:
    """From standard input, by photo. Those whose lines are empty are left out."""
    from companion.core.cards import counted

    text = text_files.decode(sys.stdin.buffer.read())
    lines = [line.strip() for line in io.StringIO(text, newline=None)]
    while len(lines) > len(photos) and not lines[-1]:
        lines.pop()
    if len(lines) != len(photos):
        names = ", ".join(Path(photo).name for photo in photos[:_PHOTOS_NAMED]) + (
            ", …" if len(photos) > _PHOTOS_NAMED else ""
        )
        raise CompanionError(
            f"{_NOTHING_TAUGHT} it got {counted(len(photos), 'photo')} and {counted(len(lines), 'line')} of values.",
            f"Give a line for each photo, or an empty line to skip it, in this order: {names}",
        )
    return {photo: line for photo, line in zip(photos, lines, strict=True) if line}


@contextmanager
def _about(photo: str) -> Iterator[None]:
    try:
        yield
    except CompanionError as error:
        raise CompanionError(f"{photo}: {error.cause}", error.remedy) from None
