"""The `count` command's work: choosing the screen, or counting without one."""

import math
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial

from companion.actions.devices import Devices
from companion.cli.commentary import print_addresses, print_new_addresses, rescuing
from companion.cli.output import each_file, emit, has_screen, say, warn
from companion.core.cards import counted, counted_symbols
from companion.core.fields import Json
from companion.counting.messages import PilesJudged
from companion.decks.loading import load_deck
from companion.errors import CompanionError
from companion.session.base import Footage, Update
from companion.session.commands import AddCopy, Command, EndOfSource, NextPile, SaveCount, TypeLine, Undo
from companion.session.count_session import CountSession
from companion.session.game_setup import split_names
from companion.session.opening import check_trace_fits
from companion.session.options import Options
from companion.session.trace_file import TraceFile, is_trace
from companion.storage import counts
from companion.storage.counts import UnfinishedCount
from companion.storage.history import History

_QUIET_SECONDS = 15
"""A count from a camera ends when it has seen no new card for so long."""
_LAST_LOOK_SECONDS = 6
"""For which the pages are still served once the piles on a phone have been counted."""
_UNWATCHED_SECONDS = 20
"""A count of photos that is shared without a screen ends once no page has shown it for so long."""


def count_sources(
    sources: Sequence[str], deck: str | None, names: str, options: Options, *, save: bool, no_sound: bool, as_json: bool
) -> bool:
    """Returns False if a source was bad, or the piles were to be saved and were not."""
    if not sources:
        raise CompanionError("There is nothing to count.", "Name a photo, a video, a camera's number, or phone.")
    players, traced_deck, is_replay = split_names(names), None, len(sources) == 1 and is_trace(sources[0])
    if is_replay:
        trace = TraceFile.named(sources[0])
        check_trace_fits(trace, "count", players)
        players, traced_deck = players or trace.players(), trace.deck()
    session = CountSession(load_deck(deck) if deck else traced_deck or load_deck("symbols"), players)
    on_screen = has_screen() and not as_json and len(sources) == 1 and not is_replay and _is_live(sources[0])
    if players and not (on_screen or is_replay or _is_phone(sources)) and len(sources) != len(players):
        raise CompanionError("Each player's pile needs a source of its own.", "Name them in the order of --players.")
    if save and len(players) not in CountSession.seats_to_save:
        raise CompanionError("Only the piles of 2 to 4 named players make a game.", "Name them: --players Ann,Ben")
    if options.trace:
        session.write_trace(options.trace)
    if on_screen:
        _count_on_screen(session, sources[0], share=options.share, save=save, no_sound=no_sound)
    if not is_replay and (len(players) > 1 or any(map(_is_live, sources))):  # One pile in a file can be counted again.
        session.keep(next(filter(_is_live, sources), ""), save=save)
    piles = [[source] for source in sources] if players else [sources]
    settle = None
    if has_screen() and not (as_json or is_replay):
        settle = partial(_count_on_screen, session, "", share=options.share, save=save, no_sound=no_sound)
    with rescuing(lambda: session.unsaved_game):
        return _count_plainly(session, piles, share=options.share, save=save, as_json=as_json, settle=settle)


def count_to_resume(*, is_named: bool) -> UnfinishedCount | None:
    """The last unfinished count, if it was asked for or no unfinished game was begun after it."""
    count = next(iter(counts.unfinished()), None)
    if is_named and not count:
        raise CompanionError("There is no unfinished count.", "Start one with `companion count`.")
    if count and not is_named and (game_id := History.usual().last_unfinished()):
        return count if count.started > History.usual().load(game_id).started else None
    return count


def resume_count(count: UnfinishedCount, source: str, options: Options, *, no_sound: bool, as_json: bool) -> bool:
    """Without a screen, the source ends the pile in hand. Without a source too, cards are typed on standard input."""
    if options.trace:
        raise CompanionError("A count can be traced only from its start.", "Leave out --trace.")
    session = CountSession.resume(count)
    if has_screen() and not as_json:
        _count_on_screen(session, source, share=options.share, save=count.save, no_sound=no_sound)
    piles = [[source]] if source and len(session.snapshot.standings) < max(1, len(count.players)) else []
    with rescuing(lambda: session.unsaved_game):
        return _count_plainly(session, piles, share=options.share, save=count.save, as_json=as_json, is_resumed=True)


def _count_on_screen(session: CountSession, source: str, *, share: bool, save: bool, no_sound: bool) -> None:
    from companion.tui.app import CompanionApp
    from companion.tui.screens.count import CountScreen

    CompanionApp(lambda: CountScreen(session, source, share=share, save=save), no_sound=no_sound).launch()


def _is_live(source: str) -> bool:
    from companion.sources.opening import is_live

    return is_live(source)


def _is_phone(sources: Sequence[str]) -> bool:
    from companion.sources.opening import PHONE, plain_source

    return list(map(plain_source, sources)) == [PHONE]


def _count_plainly(
    session: CountSession,
    piles: Sequence[Sequence[str]],
    *,
    share: bool,
    save: bool,
    as_json: bool,
    is_resumed: bool = False,
    settle: Callable[[], object] | None = None,
) -> bool:
    """`piles` has the sources of each player's pile, or of the only one. With none, cards are typed.

    `settle` opens the screen. It is called if the count is to be shared, or an unread card's picture could be shown.
    """

    is_to_be_shared, refusal = share and not settle, ""
    errors: list[Json] = []
    """With any, a pile lacks some cards, so nobody has won."""

    def tell(update: Update) -> None:
        with suppress(BrokenPipeError):
            for said in update.said:
                if said.kind == "warning":
                    warn(": ".join(filter(None, [update.snapshot.source, said.text])))
                elif not (as_json or (errors and isinstance(said.announcement, PilesJudged))):
                    say(said.text)

    def count_one(name: str) -> None:
        nonlocal is_to_be_shared
        footage = devices.open(name)
        print_addresses(devices, phone=devices.is_phone(footage), share=is_to_be_shared)
        is_to_be_shared = False
        _count(session, footage, devices)

    stop_telling = session.subscribe(tell, essential=True)
    with closing(Devices()) as devices:
        with closing(session):
            devices.follow(session)
            for sources in piles:
                done = each_file(_with_folders_listed(sources), count_one)
                errors += [{"file": name, "error": str(error)} for name, error in done if error]
                if len(piles) > 1 or (is_resumed and session.snapshot.players and not (errors or session.is_over)):
                    session.send(NextPile())
            if not piles:
                _type_cards(session)
            if settle and not errors and (share or session.unread_picture is not None):
                stop_telling()
                devices.close()
                settle()
            if not is_resumed and (errors or len(piles) == 1):
                session.stop_keeping()
            if save and errors:
                warn("Not saved, since a source could not be read.")
            elif save and not session.is_saved:
                try:
                    session.send(SaveCount())
                except CompanionError as error:
                    warn(error)
                    refusal = str(error)
        if as_json:
            result = session.result() | ({"errors": errors} if errors else {})
            emit(result | ({"winners": []} if errors and "winners" in result else {}))
        elif not session.snapshot.standings:
            say(_pile_text(session.result()))
        if share and piles and not errors and not any(_is_live(source) for sources in piles for source in sources):
            _serve_while_watched(devices)
    return not (errors or refusal)


def _serve_while_watched(devices: Devices) -> None:
    """Photos are counted before anybody could have opened the scoreboard."""
    warn(f"The scoreboard is served until Ctrl+C, or until it has not been open for {_UNWATCHED_SECONDS} seconds.")
    last_watched = time.monotonic()
    with suppress(KeyboardInterrupt):
        while time.monotonic() - last_watched < _UNWATCHED_SECONDS:
            time.sleep(0.2)
            last_watched = time.monotonic() if devices.web.is_watched else last_watched


def _type_cards(session: CountSession) -> None:
    keys: dict[str, Command] = {"-": Undo(), "+": AddCopy(), "next": NextPile()}
    for line in filter(None, map(str.strip, sys.stdin or ())):
        try:
            session.send(keys.get(line) or TypeLine(line))
        except CompanionError as error:
            warn(error)


def _with_folders_listed(sources: Sequence[str]) -> list[str]:
    if all(map(is_trace, sources)):  # The module of photos needs OpenCV, and traces do not.
        return list(sources)
    from companion.sources.photos import with_folders_listed

    return with_folders_listed(list(sources))


def _count(session: CountSession, footage: Footage, devices: Devices) -> None:
    is_phone = devices.is_phone(footage)
    if isinstance(footage, TraceFile):
        check_trace_fits(footage, "count", ())
        footage.check(session.deck)
    # A phone has to be paired and aimed before its first card, and may be locked after it.
    last_card_at, cards, trouble = math.inf if is_phone else session.now, session.snapshot.moves, ""
    over_at = math.inf
    with suppress(KeyboardInterrupt):
        for observation in session.read(footage, follows_on=True):
            print_new_addresses(devices)
            if is_phone and observation.trouble not in ("", trouble):
                warn(observation.trouble)
            trouble = observation.trouble if is_phone or not observation.view else ""
            if session.snapshot.moves != cards or (is_phone and not observation.view and last_card_at < math.inf):
                last_card_at, cards = observation.time, session.snapshot.moves
            # On the phone's page, somebody says when each player's pile is done.
            over_at = min(over_at, observation.time) if is_phone and session.is_over else math.inf
            is_quiet = observation.time > last_card_at + _QUIET_SECONDS and not (is_phone and session.snapshot.players)
            if footage.kind == "camera" and (is_quiet or observation.time > over_at + _LAST_LOOK_SECONDS):
                break
    if footage.kind == "camera":
        session.send(EndOfSource())
    if trouble and not is_phone:
        raise CompanionError(trouble)


def _pile_text(pile: Json) -> str:
    total = f"{counted(pile['symbols'], 'symbol')} on {counted(pile['cards'], 'card')}"
    tally = ", ".join(counted_symbols(number, symbol) for symbol, number in pile["by_symbol"].items())
    unread = f" Not counted: {counted(pile['unread'], 'unread card')}." if pile["unread"] else ""
    return f"{total}{': ' if tally else ''}{tally}.{unread}"
