"""The event that is being played or has just been announced, and what stands in the way of its result."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from companion.core.cards import CHOICE_CARDS, PASS, Assist, Card, EventType
from companion.core.fragments import Certainty, LaidCard
from companion.core.questions import IGNORE, UnreadCard, Whereabouts
from companion.games.horse_show.assessment import Assessment, Doubt, PlayDoubt, UnreadDoubt, card_in_doubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.messages import ALLOW, SCORE_AGAIN, BarredCard, DeadHeat, DealersChoice, TakenBack
from companion.games.horse_show.rules import Contest, HorseShow
from companion.refereeing.evidence import ASK_AFTER
from companion.refereeing.queries import Actions, Query, ask_about, by_player
from companion.tracking.geometry import Spot

_SLOW_PLAYER = 3.0
"""Seconds for which a player is waited for, before a card that may be her horse is asked about."""
_SLOW_HOST = 6.0
"""Seconds for which a choose card is waited for, once all the entries are in."""


class EventInHand:
    def __init__(self, before: HorseShow, typed: Lineup, whereabouts: Callable[[Spot], Whereabouts]) -> None:
        self.before = before
        """The game before this event."""
        self.form = EntryForm(typed)
        self.read = Assessment()
        self.seen_before: list[tuple[int, Card]] = []
        """What the camera read before the game was resumed. A player's part stands unless she lays another horse."""
        self.lineup = typed
        """What was read and what was typed, together."""
        self.is_open = False
        """Whether it has an event card, and no result yet."""
        self.scored: Contest | None = None
        self.taken_back: Lineup | None = None
        """As it stood when it was undone. It is not scored again until something changes."""
        self.told = set(typed.played)
        """The entries that have been announced."""
        self._whereabouts = whereabouts
        self._changed = 0.0

    @property
    def is_complete(self) -> bool:
        if self.is_open:
            return self.lineup.complete(self.before.entrants)
        return all(self.lineup.horses(seat) for seat, card in self.lineup.played if card != PASS)

    @property
    def is_unscored(self) -> bool:
        return self.is_open or bool(self.scored and not self.lineup.is_as_scored(self.scored))

    def update(self, read: Assessment, ribbon_taker: int | None, now: float) -> list[tuple[int, Card]]:
        """Returns the entries that are new and sure enough to be named."""
        replaced = {
            seat for seat in self.has_new_horse(read) if not Lineup(played=tuple(self.seen_before)).awaited([seat])
        }
        self.seen_before = [(seat, card) for seat, card in self.seen_before if seat not in replaced]
        lineup = Lineup(played=tuple(self.seen_before)).overlaid(read.lineup) if self.seen_before else read.lineup
        lineup = lineup.overlaid(self.form.lineup)
        if lineup.ruling is None and not self.taken_back:
            lineup = replace(lineup, ruling=ribbon_taker)
        if (set(lineup.played), read.doubts) != (set(self.lineup.played), self.read.doubts):
            self._changed = now
        self.read, self.lineup = read, lineup
        unsure = read.unsure - self.form.lineup.named
        new = [(seat, card) for seat, card in lineup.played if (seat, card) not in self.told and card not in unsure]
        self.told.update(new)
        return new

    def has_new_horse(self, read: Assessment) -> set[int]:
        """The seats with a horse or a pass that was not seen before the game was resumed."""
        new = (entered for entered in read.lineup.played if entered not in self.seen_before)
        return {seat for seat, card in new if not isinstance(card, Assist)}

    def close(self, contest: Contest) -> None:
        """The event is in the log, and only a late card can change it now."""
        for seat, card in self.seen_before:
            if (seat, card) in self.lineup.played:
                self.form.enter(card, seat)
        self.seen_before = []
        self.form.fill_in(event=contest.event, ruling=contest.ruling)
        self.form.commit()
        self.is_open, self.scored, self.taken_back = False, contest, None

    def laid_cards(self) -> Iterator[LaidCard]:
        """All of it that is not in the log, for the draft."""
        lineup, typed = self.lineup, self.form.lineup
        doubted = [self._card_in_doubt(doubt) for doubt in self.read.doubts]
        logged = Lineup.of(self.scored) if self.scored else Lineup()
        cards: list[tuple[int | None, Card]] = [(None, lineup.event)] if self.is_open and lineup.event else []
        cards += [(None, card) for card in CHOICE_CARDS if card.type == lineup.choice != logged.choice]
        cards += [entered for entered in lineup.played if entered not in logged.played]
        for seat, card in cards:
            is_typed = card in typed.named
            certainty: Certainty = "allowed" if card in lineup.allowed else "typed" if is_typed else "seen"
            if seat is None or is_typed or not any(card in laid.cards for laid in doubted):
                yield LaidCard.of(certainty, card, seat)
        yield from doubted

    def obstacle(self) -> Query | None:
        """What has to be settled before the event can be scored."""
        lineup, before, form = self.lineup, self.before, self.form
        if self.read.doubts:
            return self._ask_about(self.read.doubts[0])
        if not self.is_unscored:
            return None
        if violations := lineup.violations(before):
            card = violations[0].card
            replies: Actions = {ALLOW: partial(form.allow, card), IGNORE: partial(form.dismiss, card)}
            return Query(BarredCard(violations[0]), replies)
        if lineup.event and not lineup.type:
            choices: Actions = {kind: partial(form.fill_in, choice=kind) for kind in EventType}
            return Query(DealersChoice(before.players[before.host]), choices)
        if self.is_complete and (level := lineup.undecided(before)):
            rulings = by_player(before.players, level, lambda seat: form.fill_in(ruling=seat))
            return Query(DeadHeat(tuple(before.players[seat] for seat in level)), rulings)
        if self.taken_back and set(lineup.played) == set(self.taken_back.played) and not form.can_undo:
            return Query(TakenBack(), {SCORE_AGAIN: form.fill_in})
        return None

    def lasting_obstacle(self, has_passed: Callable[[float], bool]) -> Query | None:
        """On a table most doubts clear up by themselves, so one is put only once it has lasted and holds play up."""
        query = self.obstacle()
        if query is None:
            return None
        if isinstance(query.topic, DealersChoice):
            is_overdue = self.is_complete and has_passed(self._changed + _SLOW_HOST)
            return query._replace(topic=replace(query.topic, is_overdue=is_overdue))
        awaited = set(self.lineup.awaited(self.before.entrants)) if self.is_open else set()
        in_doubt = {seat for doubt in self.read.doubts for seat in card_in_doubt(doubt).seats}
        is_barred = isinstance(query.topic, BarredCard) and bool(self.lineup.played)
        is_plain = is_barred or not awaited or isinstance(query.topic, UnreadCard)
        is_due = has_passed(self._changed + (ASK_AFTER if is_plain else _SLOW_PLAYER))
        return query if is_due and (is_barred or awaited <= in_doubt) else None

    def _card_in_doubt(self, doubt: Doubt) -> LaidCard:
        place = self._whereabouts(doubt.landing.spot).in_picture if isinstance(doubt, PlayDoubt | UnreadDoubt) else ""
        return replace(card_in_doubt(doubt), place=place)

    def _ask_about(self, doubt: Doubt) -> Query:
        landing = doubt.landing if isinstance(doubt, PlayDoubt | UnreadDoubt) else None

        def settle(card: Card | None, seat: int | None) -> None:
            if card is None:
                assert landing
                self.form.dismiss(landing)
            elif seat is None:
                self.form.fill_in(event=card)
            else:
                self.form.enter(card, seat, landing if isinstance(doubt, UnreadDoubt) else None)

        where = self._whereabouts(landing.spot) if landing else Whereabouts("")
        return ask_about(card_in_doubt(doubt), self.before.players, where, settle)
