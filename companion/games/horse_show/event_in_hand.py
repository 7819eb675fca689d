"""The event that is being played or has just been announced, and what stands in the way of its result."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from companion.core.cards import CHOICE_CARDS, PASS, Assist, Card, EventType
from companion.core.fragments import Certainty, LaidCard
from companion.core.questions import IGNORE, Whereabouts
from companion.games.horse_show.assessment import Assessment, Doubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.messages import ALLOW, SCORE_AGAIN, BarredCard, DeadHeat, DealersChoice, TakenBack
from companion.games.horse_show.rules import Contest, HorseShow
from companion.games.horse_show.snap.album import Shot
from companion.games.horse_show.table.episode import Episode
from companion.refereeing.queries import Actions, Query, ask_about, by_player
from companion.tracking.geometry import Spot
from companion.tracking.scales import DAWDLE, MOMENT


class EventInHand:
    def __init__(
        self,
        before: HorseShow,
        typed: Lineup,
        episode: Episode,
        assess: "Callable[[EventInHand], Assessment]",
        whereabouts: Callable[[Spot], Whereabouts],
    ) -> None:
        self.before = before
        """The game before this event."""
        self.form = EntryForm(typed)
        self.read = Assessment()
        self.episode = episode
        """What has lain on the table for it, in the table mode."""
        self.shot: Shot | None = None
        """Its newest photo, in the snap mode."""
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
        self._assess, self._whereabouts = assess, whereabouts
        self._changed = 0.0

    @property
    def told_of(self) -> Lineup:
        """Without the cards that may yet be in a hand."""
        return replace(self.lineup, played=tuple(entered for entered in self.lineup.played if entered in self.told))

    @property
    def awaited(self) -> list[int]:
        return self.lineup.awaited(self.before.at_table) if self.is_open else []

    @property
    def is_complete(self) -> bool:
        if self.is_open:
            return self.lineup.complete(self.before.at_table)
        riders = (seat for seat, card in (*self.lineup.played, *self.told) if card != PASS)
        return not self.lineup.awaited(riders)

    @property
    def is_unscored(self) -> bool:
        return self.is_open or bool(self.scored and not self.lineup.is_as_scored(self.scored))

    @property
    def is_being_amended(self) -> bool:
        """Whether a late card has come, and the result is about to be announced again."""
        return bool(self.scored) and self.is_unscored and self.is_complete and not self.obstacle()

    @property
    def can_be_answered_for(self) -> bool:
        """Whether one key for each doubt would make it whole."""
        return not self.lacking and all(doubt.laid.cards for doubt in self.read.doubts)

    @property
    def lacking(self) -> list[int]:
        """The awaited players for whom there is not even a card in doubt."""
        return [seat for seat in self.awaited if not any(seat in doubt.laid.seats for doubt in self.read.doubts)]

    @property
    def afresh(self) -> set[int]:
        """The seats with a sure horse or pass that was not seen before the game was resumed."""
        new = (entered for entered in self.read.lineup.played if entered not in self.seen_before)
        return {seat for seat, card in new if not isinstance(card, Assist) and card not in self.read.unsure}

    def update(self, now: float) -> list[tuple[int, Card]]:
        """Read it again. Returns the entries that are new and sure enough to be named."""
        old, read = self.read, self._assess(self)
        self.read, riders = read, {seat for seat, card in self.seen_before if not isinstance(card, Assist)}
        self.seen_before = [(seat, card) for seat, card in self.seen_before if seat not in riders & self.afresh]
        lineup = replace(read.lineup, played=tuple(self.seen_before)).overlaid(read.lineup).overlaid(self.form.lineup)
        if riders_choice := lineup.event and self.before.riders_choice(lineup.event):
            lineup = replace(lineup, choice=riders_choice)
        if self.taken_back:
            lineup = replace(lineup, ruling=self.form.lineup.ruling)
        if (lineup.named, {doubt.stay for doubt in read.doubts}) != (self.lineup.named, {d.stay for d in old.doubts}):
            self._changed = now
        self.lineup, unsure = lineup, read.unsure - self.form.lineup.named - {card for _, card in self.seen_before}
        new = [(seat, card) for seat, card in lineup.played if (seat, card) not in self.told and card not in unsure]
        self.told.update(new)
        return new

    def close(self, contest: Contest) -> None:
        """The event is in the log, and only a late card or an answer can change it now."""
        for seat, card in self.seen_before:
            if (seat, card) in self.lineup.played:
                self.form.enter(card, seat)
        self.seen_before = []
        self.form.fill_in(event=contest.event, ruling=contest.ruling)
        self.form.commit()
        self.is_open, self.scored, self.taken_back = False, contest, None

    def laid_cards(self, *, is_asking: bool) -> Iterator[LaidCard]:
        """All of it that is not in the log, for the draft. An unlikely card is no doubt until it is asked about."""
        doubted = [self._laid(doubt) for doubt in self.read.doubts if is_asking or not doubt.is_unlikely]
        lineup, typed = self.told_of, self.form.lineup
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

    def has_harmless_doubts(self, assists: list[Assist]) -> bool:
        """Whether only doubts are left, and none could change the winner. An unread card may be any of these."""
        doubts, lineup = [doubt.laid for doubt in self.read.doubts], self.lineup
        if not (0 < len(doubts) <= len(self.before.people)) or self.obstacle(besides_doubts=True):
            return False
        strongest = sorted((card for card in assists if card.type == lineup.type), key=lambda card: card.points)[-1:]
        sure = [entered for entered in lineup.played if not any(entered[1] in laid.cards for laid in doubts)]
        winners, ways = {(Lineup.of(self.scored) if self.scored else lineup).winner(self.before)}, []
        for doubt in self.read.doubts:
            laid = doubt.laid
            cards = (*laid.cards, *strongest) if laid.certainty == "unread" else laid.cards
            is_optional = laid.certainty == "unread" or doubt.is_unlikely or len(cards) * len(laid.seats) < 2
            ways.append([*product(laid.seats, cards), *([None] if is_optional else [])])
        for choices in product(*ways):
            settled = replace(lineup, played=tuple(sure)).overlaid(Lineup(played=tuple(filter(None, choices))))
            winners.add(settled.winner(self.before) if len(settled.entries()) == len(lineup.entries()) else None)
        return len(winners) == 1 and None not in winners and all(laid.seats for laid in doubts)

    def obstacle(self, *, besides_doubts: bool = False) -> Query | None:
        """What has to be settled before the event can be scored for good."""
        lineup, before, form = self.lineup, self.before, self.form
        if self.read.doubts and not besides_doubts:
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
        offer = self.obstacle(besides_doubts=True)
        if offer and isinstance(offer.topic, DealersChoice):  # The players need it before they can choose their cards.
            is_overdue = self.is_complete and has_passed(self._changed + 2 * DAWDLE)
            offer = offer._replace(topic=replace(offer.topic, is_overdue=is_overdue))
            if isinstance(query.topic, DealersChoice):
                return offer
        else:
            offer = None
        doubts, is_over = [doubt.laid for doubt in self.read.doubts], self.read.settles_at == -math.inf
        patience = DAWDLE * (2 if any(doubt.is_unlikely for doubt in self.read.doubts) else 1)
        is_due = has_passed(self._changed + (patience if doubts and not is_over else MOMENT))
        is_barred = isinstance(query.topic, BarredCard) and self.lineup.played
        return query if is_due and (is_barred or (not self.lacking and has_passed(self.read.settles_at))) else offer

    def _laid(self, doubt: Doubt) -> LaidCard:
        """A card that has no name, or must not be given one, is known by its place."""
        is_nameless = doubt.may_be_held or doubt.laid.certainty == "unread"
        return replace(
            doubt.laid, place=self._whereabouts(doubt.stay.spot).in_picture if doubt.stay and is_nameless else ""
        )

    def _ask_about(self, doubt: Doubt) -> Query:
        def settle(card: Card | None, seat: int | None) -> None:
            if card is None:
                assert doubt.stay
                self.form.dismiss(doubt.stay)
            elif seat is None:
                self.form.fill_in(event=card)
            else:
                self.form.enter(card, seat, None if doubt.laid.certainty == "doubted" else doubt.stay)

        return ask_about(self._laid(doubt), self.before.players, settle)
