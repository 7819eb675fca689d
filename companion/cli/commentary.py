"""Following a game without a screen."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import takewhile

from companion import native
from companion.actions.devices import Devices
from companion.actions.scoring import outcome
from companion.cli.output import NOT_SAVED, emit, say, warn
from companion.errors import CompanionError
from companion.session.base import Footage, Said, Update
from companion.session.commands import SetAddFirst, SetCoach, TypeLine
from companion.session.game_session import GameSession
from companion.session.options import Options
from companion.session.pipeline import Observation
from companion.session.snapshot import Snapshot
from companion.storage.history import SavedGame
from companion.storage.record_files import rescue
from companion.web.pairings import PAGES

# A camera has no end, so these many seconds end the commentary instead.
_AFTER_THE_GAME = 6
_NO_FIRST_PICTURE = 8
_NO_MORE_PICTURES = 30
_MOVED = "The laptop's address has changed, so old bookmarks fail. Open the new one."


class Commentary:
    """A listener that prints a game as it goes, and keeps all that was said."""

    def __init__(self, *, warnings_only: bool) -> None:
        self.said: list[Said] = []
        self.has_reader = True
        """False once the pipe has been closed, as `head` does."""
        self._warnings_only = warnings_only
        self._before = Snapshot("", "")

    def __call__(self, update: Update) -> None:
        self.said += update.said
        try:
            self._print(update)
        except BrokenPipeError:
            self.has_reader = False

    def _print(self, update: Update) -> None:
        snapshot, before, self._before = update.snapshot, self._before, update.snapshot
        if snapshot.trouble not in ("", before.trouble):
            warn(snapshot.trouble)
        for said in update.said:
            if said.kind == "warning":
                warn(said.text)
            elif said.kind != "question" and not self._warnings_only:
                say(("Coach: " if said.kind == "coach" else "") + said.text.replace("\n", "\n    "))
        if self._warnings_only:
            return
        if snapshot.mode != "table" and snapshot.prompt != before.prompt and snapshot.status != "finished":
            say(snapshot.prompt)
        if snapshot.question != before.question and (question := _question_text(snapshot)):
            say(question)


def follow_plainly(
    session: GameSession, footage: Footage | None, devices: Devices, options: Options, *, as_json: bool
) -> None:
    """Without footage, cards are read from standard input, a line at a time."""
    commentary = Commentary(warnings_only=as_json)
    session.subscribe(commentary, essential=True)
    with rescuing(lambda: session.unsaved_game):
        with closing(session), suppress(KeyboardInterrupt):
            print_addresses(devices, phone=devices.is_phone(footage), share=options.share)
            session.send(SetAddFirst(bool(options.add_first)))
            session.send(SetCoach(bool(options.coach)))
            if footage is None:
                _type_lines(session)
            else:
                _watch(session, footage, commentary, devices)
        if as_json:
            last = session.snapshot
            waiting = "" if last.status == "finished" else f"{last.prompt} {_question_text(last)}".strip()
            said = [{"at": news.at, "kind": news.kind, "text": news.text} for news in commentary.said]
            emit(session.result() | {"waiting": waiting, "said": said})
        else:
            say(*outcome(session.match))


@contextmanager
def rescuing(unsaved_game: Callable[[], SavedGame | None]) -> Iterator[None]:
    """However the block ends, a game that is not in the history then is kept as a record, and the command fails."""
    try:
        yield
    finally:
        if game := unsaved_game():
            warn(rescue(game))
    if game:
        sys.exit(NOT_SAVED)


def print_addresses(devices: Devices, *, phone: bool, share: bool) -> None:
    pages = PAGES if phone else PAGES[1:] if share else ()
    warn(*(f"{page}: {devices.web.url(page)}" for page in pages))
    if pages:
        warn(*devices.web.port_notices, *([_MOVED] if any(map(devices.web.has_moved, pages)) else []))


def print_new_addresses(devices: Devices) -> None:
    """For a loop that follows a camera, during which the laptop may change its network."""
    for page in devices.moved_pages():
        warn(f"{page}: {devices.web.url(page)}", _MOVED)


def _type_lines(session: GameSession) -> None:
    session.follow(None)
    for line in sys.stdin or ():
        try:
            session.send(TypeLine(line))
        except CompanionError as error:
            warn(error)
    session.end_of_input()


def _watch(session: GameSession, footage: Footage, commentary: Commentary, devices: Devices) -> None:
    observations = takewhile(lambda _: commentary.has_reader, session.read(footage))
    if footage.kind == "camera":
        _watch_camera(session, observations, footage, devices)
    else:
        for _ in observations:
            pass


def _watch_camera(session: GameSession, observations: Iterable[Observation], camera: Footage, devices: Devices) -> None:
    """A phone takes minutes to pair, and may be locked in the middle of a game, so it is waited for."""
    start = last_unfinished = session.now
    last_picture = -math.inf
    for observation in observations:
        native.notice_new_cameras()
        print_new_addresses(devices)
        now = observation.time
        if observation.view:
            last_picture = now
        if session.snapshot.status != "finished":
            last_unfinished = now
        if now > last_unfinished + _AFTER_THE_GAME:
            return
        if devices.is_phone(camera):
            continue
        if last_picture < start and now > start + _NO_FIRST_PICTURE:
            raise CompanionError(f"No picture came from {camera.name}.", "Choose another --source, or --mode keys.")
        if start <= last_picture < now - _NO_MORE_PICTURES:
            return


def _question_text(snapshot: Snapshot) -> str:
    """Answers can be typed only in keys mode, so elsewhere only a question that holds play is worth a line."""
    question = snapshot.question
    if question and snapshot.mode == "keys":
        return " ".join([question.text, *(f"[{number}] {answer}" for number, answer in enumerate(question.answers, 1))])
    return question.text if question and question.holds_play else ""
