"""Counting bonus piles: one, or each player's in turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.core.announcements import Announcement, Refused, Undone
from companion.core.board import Term, symbol_card
from companion.core.bonus_pile import BonusPile, most_symbols, sure_leaders
from companion.core.cards import Deck, SymbolCard, counted
from companion.core.fields import Json
from companion.core.fragments import LaidCard
from companion.core.game import ending, player_name, ranks, seated
from companion.core.match import AnyMatch
from companion.core.plain_cards import is_plain, with_plain_cards
from companion.core.records import check_deck_kind, new_match
from companion.counting.board import CountDetails
from companion.counting.counter import LOOKS_A_SECOND, PileCounter, PileSoFar
from companion.counting.messages import (
    ADD_TO_THE_PHOTO,
    NO_CARDS,
    SHOW_THE_PILE,
    UNREAD_DECIDES,
    CardCounted,
    CountRestarted,
    CountSaved,
    PictureAdvice,
    PileFinished,
    PilesJudged,
    name_the_unread_card,
    which_symbols,
)
from companion.decks.snapshots import deck_from
from companion.errors import CompanionError
from companion.frames import Frame
from companion.games.moonlight.rules import Moonlight
from companion.session import commands, describing
from companion.session.base import Session
from companion.session.close_ups import CloseUps, advice_on
from companion.session.commands import Command
from companion.session.count_keeping import CountKeeper
from companion.session.pipeline import Observation
from companion.session.recorder import portable
from companion.session.saving import LOCK_SECONDS
from companion.session.snapshot import Ceremony, ShownDoubt, Snapshot
from companion.session.typed import symbol_cards_named
from companion.sightings import View
from companion.storage.counts import UnfinishedCount
from companion.storage.database import StorageError
from companion.storage.history import History, SavedGame
from companion.storage.record_files import discard_spare, keep_spare
from companion.storage.trophy_news import changes_by
from companion.tracking.landings import Landing


@dataclass(frozen=True)
class _Count:
    """One pile, as far as it could be read."""

    pile: BonusPile
    unread: tuple[str, ...]
    """Where in the picture each unread card lay."""
    landings: tuple[Landing | None, ...] = ()
    """Of those cards, unless the count has been resumed since."""

    def report(self) -> Json:
        return self.pile.report() | {"by_symbol": self.pile.by_symbol, "unread": len(self.unread)}

    def __str__(self) -> str:
        return f"{self.pile}, and {counted(len(self.unread), 'unread card')}" if self.unread else str(self.pile)


class CountSession(Session):
    deck: Deck
    seats_to_save = Moonlight.seats
    """How many players' piles make a game."""

    def __init__(self, deck: Deck, players: Sequence[str] = ()) -> None:
        super().__init__(with_plain_cards(check_deck_kind(deck, "symbols", "Counting")), LOOKS_A_SECOND, handheld=True)
        self.close_ups = CloseUps()
        self.photo_turn = 0
        """It moves on with every photo and every pile."""
        self._before_photo: PileSoFar | None = None
        self._advice = ""
        self._last_pile: _Count | None = None
        """The one that was finished last, in a count without players."""
        self._players = tuple(map(player_name, players))
        if len(self._players) in Moonlight.seats:
            seated(Moonlight, self._players)
        self._counter = PileCounter()
        self._counts: list[_Count] = []
        """Those of the players who are done."""
        self._refused_by_history: SavedGame | None = None
        self._ceremony: Ceremony | None = None
        self.is_saved = False
        self._keeper = CountKeeper()
        self.snapshot = self._stamped(self._describe())

    @classmethod
    def resume(cls, count: UnfinishedCount) -> "CountSession":
        session = cls(deck_from(count.deck), count.players)
        with session._step():
            *done, in_hand = count.piles or [PileSoFar()]
            session._counts = [_Count(pile.pile(session.deck), pile.unread) for pile in done[: len(count.players)]]
            session._counter.carry_on(in_hand, session.deck)
            session._keeper = CountKeeper(count)
            if session._all_counted:
                session._judge()
        return session

    def keep(self, source: str = "", *, save: bool = False) -> None:
        """Store every change until the count is finished."""
        with self._step():
            self._keeper.start(self._players, self.deck, source, save=save)

    def stop_keeping(self) -> None:
        """Its result has been given, so there is nothing to carry on."""
        with self._lock:
            self._keeper.stop()

    @property
    def unsaved_game(self) -> SavedGame | None:
        return self._refused_by_history

    def result(self) -> Json:
        """Of the pile that is being counted or, once they are all counted, of the players' piles."""
        with self._lock:
            if not self._all_counted:
                return (self._last_pile if self.is_over and self._last_pile else self._in_hand()).report()
            piles = {player: count.report() for player, count in zip(self._players, self._counts, strict=True)}
            return {"piles": piles, "winners": list(self._winners())}

    @property
    def is_over(self) -> bool:
        """Whether it has a winner or, without players, a pile has been finished and no other begun."""
        return bool(self._winners() or (self._last_pile and not (self._counter.pile.cards or self._counter.unread)))

    @property
    def unread_picture(self) -> Frame | None:
        """Of the card that is being asked about."""
        with self._lock:
            return self.close_ups.unread.get(asked) if (asked := self._asked) else None

    def take_photo(self, photo: Frame, *, again: bool = False, turn: int | None = None) -> None:
        """Adds its cards to the pile in hand. If it is taken `again`, they replace those of the last photo.

        `turn` is the `photo_turn` at which somebody set out to take it.
        """
        turn = self.photo_turn if turn is None else turn
        seen = self._read_photo(photo)
        with self._lock:
            if self._all_counted or turn != self.photo_turn:
                raise CompanionError(
                    "The count had moved on meanwhile, so this photo was left out.", "See what is still to be counted."
                )
            if not (seen.view and seen.view.sightings):
                raise CompanionError(NO_CARDS)
            if again and self._before_photo:
                self.send(commands.DropPhoto())
            self._take_photo(seen)
            self.send(commands.EndOfSource())

    def _in_hand(self) -> _Count:
        return _Count(self._counter.pile, self._counter.unread, self._counter.unread_landings)

    @property
    def _asked(self) -> Landing | None:
        """The unread card that a typed one would stand for."""
        seat = self._seat_in_doubt
        landings = self._counter.unread_landings[-1:] if seat is None else self._counts[seat].landings[:1]
        return next(iter(landings), None)

    @property
    def _all_counted(self) -> bool:
        return bool(self._players) and len(self._counts) == len(self._players)

    @property
    def _seat_in_doubt(self) -> int | None:
        """Once all the piles are counted, the first that has an unread card."""
        return next((seat for seat, count in enumerate(self._counts) if count.unread and self._all_counted), None)

    def _as_game(self) -> AnyMatch | None:
        if not self._all_counted or len(self._players) not in Moonlight.seats:
            return None
        piles = ([card.id for card in count.pile.cards] for count in self._counts)
        used = {card for count in self._counts for card in count.pile.cards}
        deck = replace(self.deck, cards=tuple(card for card in self.deck if card in used or not is_plain(card)))
        match = new_match(Moonlight, self._players, deck, {"piles": dict(zip(self._players, piles, strict=True))})
        for seat, count in enumerate(self._counts):
            for place in count.unread:
                match.miss((LaidCard("unread", (), (seat,), place),))
        return match

    def _take(self, entry: Observation | Command, *, replayed: bool) -> None:
        """Reading stops where a recording is damaged, since a total would pass for whole without the cards there."""
        is_a_file = self._footage and self._footage.kind != "camera"
        if is_a_file and isinstance(entry, Observation) and entry.trouble and not entry.view:
            raise CompanionError(entry.trouble)
        super()._take(entry, replayed=replayed)

    def _see(self, view: View) -> None:
        if self._all_counted:
            return
        if view.photo:
            self._before_photo = replace(self._counter.so_far(), left_lying=())
            self.photo_turn += 1
        self._counter.see(view)
        self.close_ups.see(self.observation.frame if self.observation else None, view, self._counter.unread_landings)
        advice = NO_CARDS if view.photo and not view.sightings else advice_on(view) if self._counter.unread else ""
        if advice and (view.photo or advice != self._advice):
            self._notices.append(PictureAdvice(advice))
        self._advice = advice if view.photo else advice or self._advice

    def _parse(self, line: str) -> list[Command]:
        return [commands.OfferCards(tuple(card.id for card in symbol_cards_named(line, self.deck)))]

    def _obey(self, command: Command) -> None:
        match command:
            case commands.OfferCards(ids):
                for card in map(self.deck.get, ids):
                    if isinstance(card, SymbolCard):
                        self._take_typed(card)
            case commands.Undo() if self._all_counted:
                self._take_typed(None)
            case commands.NoCard():
                self._take_typed(None)
            case commands.DropPhoto():
                self._drop_photo()
            case commands.AddCopy():
                self._counter.add_copy()
            case commands.Undo():
                self._counter.remove_last()
            case commands.NextPile():
                self._next_pile()
            case commands.SaveCount():
                self._save()
            case commands.EndOfSource():
                self._counter.next_source()
            case _:
                super()._obey(command)

    def _take_typed(self, card: SymbolCard | None) -> None:
        """It stands for the unread card that is being asked about. None says that this was no card of the pile."""
        if not (card or self._all_counted or self._counter.unread):
            raise CompanionError("No card is unread.")
        asked = self._asked
        if self._all_counted:
            self._settle_unread(card)
        else:
            self._counter.add_by_hand(card)
            self._notices += [] if card else [Undone("the unread card")]
        self.close_ups.settle(asked, card)

    def _drop_photo(self) -> None:
        if not self._before_photo:
            raise CompanionError("This pile has no photo to take back.")
        self._counter.next_pile()
        self._counter.carry_on(self._before_photo, self.deck)
        self._put_photo_away()
        self._notices.append(Undone("the last photo"))

    def _put_photo_away(self) -> None:
        self._before_photo, self._advice = None, ""
        self.photo_turn += 1
        self.close_ups.put_photo_away()

    def _next_pile(self) -> None:
        """After the last player's, the count starts again."""
        count, was_all_counted = self._in_hand(), self._all_counted
        if was_all_counted and not self._winners():
            raise CompanionError(UNREAD_DECIDES, self._ask_for_unread())
        self._counter.next_pile()
        self._put_photo_away()
        if was_all_counted:
            self._counts, self._ceremony, self.is_saved = [], None, False
            self._notices.append(CountRestarted())
            return
        player = self._players[len(self._counts)] if self._players else ""
        self._notices.append(PileFinished(player, str(count)))
        if self._players:
            self._counts.append(count)
        else:
            self._last_pile = count
        if self._all_counted:
            self._judge()

    def _settle_unread(self, card: SymbolCard | None) -> None:
        """The first of the finished piles."""
        seat = self._seat_in_doubt
        if seat is None or self.is_saved:
            raise CompanionError("Every pile is counted.")
        count = self._counts[seat]
        pile = count.pile.plus(card) if card else count.pile
        count = self._counts[seat] = _Count(pile, count.unread[1:], count.landings[1:])
        self._notices.append(CardCounted(card, count.pile) if card else Undone("the unread card"))
        self._judge()

    def _judge(self) -> None:
        self._notices.append(PilesJudged(self._winners()))
        match = self._as_game()
        self._ceremony = describing.ceremony(match) if match and match.winners else None

    def _winners(self) -> tuple[str, ...]:
        least = [count.pile.symbols for count in self._counts]
        most = [count.pile.symbols + most_symbols(self.deck) * len(count.unread) for count in self._counts]
        return tuple(self._players[seat] for seat in sure_leaders(least, most)) if self._all_counted else ()

    def _ask_for_unread(self) -> str:
        seat = self._seat_in_doubt
        assert seat is not None
        return name_the_unread_card(self._players[seat], self._counts[seat].unread[0])

    def _question(self) -> str:
        seat = self._seat_in_doubt
        if seat is not None and not self.is_saved:
            return which_symbols(self._counts[seat].unread[0], self._players[seat])
        return which_symbols(self._counter.unread[-1]) if self._counter.unread else ""

    def _save(self) -> None:
        if self.is_saved:
            raise CompanionError("This count is in the history already.")
        if not (match := self._as_game()):
            raise CompanionError("Only the piles of 2 to 4 named players make a game.", "Count each one's first.")
        if not match.winners:
            raise CompanionError(f"Not saved. {UNREAD_DECIDES}", "Count that pile again, or type the card.")
        spare = self._refused_by_history.spare if self._refused_by_history else None
        game, history = SavedGame(match, spare=spare), History.usual(LOCK_SECONDS)
        try:
            left_out = history.add([game])
        except StorageError:
            self._refused_by_history = game
            keep_spare(game)
            raise
        discard_spare(game)
        self.is_saved, self._refused_by_history = True, None
        self._ceremony = describing.ceremony(match, changes_by(history, game))
        self._notices.append(CountSaved(game.id) if game.id else Refused(left_out[0]))

    def _settle(self) -> list[Announcement]:
        return [*self._counter.take_announcements(), *self._store()]

    def _store(self) -> list[Announcement]:
        done = (PileSoFar(tuple(card.id for card in count.pile.cards), count.unread) for count in self._counts)
        is_begun = self._counts or self._counter.pile.cards or self._counter.unread
        return self._keeper.store((*done, self._counter.so_far()) if is_begun and not self.is_saved else ())

    def _finish(self) -> None:
        if self._winners():
            self.stop_keeping()

    def _describe(self) -> Snapshot:
        count, done, winners = self._in_hand(), self._all_counted, self._winners()
        pile, seat = count.pile, len(self._counts) if self._players and not done else None
        scores = [finished.pile.symbols for finished in self._counts]
        details = CountDetails(
            seat,
            tuple(map(symbol_card, pile.cards)),
            pile.symbols,
            tuple(Term(symbols, symbol) for symbol, symbols in pile.by_symbol.items()),
            count.unread,
            can_save=self._ceremony is not None and not self.is_saved,
            photo=self.close_ups.photos if self.close_ups.photo is not None else 0,
            marks=self.close_ups.marks(asked := self._asked),
            asked=self._question(),
            guess=next((card.id for card in asked.track.sighting.candidates), "") if asked else "",
            advice=self._advice if count.unread or not pile.cards else "",
            untaught=len(self.close_ups.untaught),
        )
        invitation = ADD_TO_THE_PHOTO if details.photo else SHOW_THE_PILE
        doubts = (
            ShownDoubt(None, f"A card in {player}'s pile ({place}) was not read.")
            for player, finished in zip(self._players, self._counts, strict=False)
            for place in finished.unread
        )
        return Snapshot(
            game="count",
            title="Counting bonus piles" if self._players else "Counting a bonus pile",
            mode="show",
            players=self._players,
            status="finished" if winners else "playing",
            stage="" if seat is None else f"{self._players[seat]}'s pile",
            moves=len(pile.cards),
            details=details,
            standings=describing.placings(self._players, ranks(scores), scores, list(map(str, self._counts))),
            prompt=(ending(winners) or self._ask_for_unread()) if done else invitation,
            doubts=tuple(doubts),
            undo="the unread card" if done and not winners else "last card" if pile.cards else "",
            ceremony=self._ceremony,
        )

    def _trace_header(self) -> Json:
        return {"game": "count", "players": self._players, "deck": portable(self.deck)}
