"""Takes typed horses, assists and passes into the event in hand, unless they are barred or have no plain owner."""

from collections.abc import Callable
from functools import partial

from companion.core.cards import Assist, Card, Horse
from companion.core.fragments import LaidCard
from companion.core.questions import IGNORE, WhoseCard
from companion.errors import CompanionError
from companion.games.horse_show.event_in_hand import EventInHand
from companion.games.horse_show.messages import ALLOW, BarredCard
from companion.games.horse_show.rules import Violation
from companion.refereeing.queries import Actions, Query, by_player


class TypedCards:
    def __init__(self, event: EventInHand, taken: Callable[[Card], None], *, is_on_a_table: bool) -> None:
        self.refused: tuple[LaidCard, Query] | None = None
        """The last card, if it could not be taken as it was, and what to do about it."""
        self._event, self._taken, self._is_on_a_table = event, taken, is_on_a_table

    def enter(self, card: Card, seat: int | None) -> None:
        event, lineup, before, self.refused = self._event, self._event.lineup, self._event.before, None
        if not lineup.event or not (event.is_open or seat is not None or isinstance(card, Assist)):
            raise CompanionError("The event card comes first.")
        doubts = (doubt for doubt in event.read.doubts if seat in (None, doubt.laid.seat))
        unread = next((doubt for doubt in doubts if doubt.laid.certainty == "unread"), None)
        if seat is None and (seat := unread.laid.seat if unread else self._called_for(card)) is None:
            owners = by_player(before.players, before.at_table, partial(self.enter, card))
            self.refused = LaidCard.of("typed", card), Query(WhoseCard(card), owners)
            return
        if seat == before.computer_seat:
            raise CompanionError(f"{before.players[seat]} chooses its own cards.")
        if seat not in before.entrants:
            raise CompanionError(f"{before.players[seat]} is not in the playoff.")

        def take() -> None:
            event.form.enter(card, seat, unread and unread.stay)
            self._taken(card)

        violations = [before.violation(card, seat), *lineup.plus(seat, card).violations(before)]
        barred = next((violation for violation in violations if violation and violation.card == card), None)
        self.take_unless_barred(None if card in lineup.allowed else barred, seat, take, event.form.allow)

    def take_unless_barred(
        self, violation: Violation | None, seat: int | None, take: Callable[[], None], allow: Callable[[Card], None]
    ) -> None:
        def settle(allowed: Card | None) -> None:
            self.refused = None
            if allowed:
                take()
                allow(allowed)

        if violation:
            replies: Actions = {ALLOW: partial(settle, violation.card), IGNORE: partial(settle, None)}
            self.refused = LaidCard.of("typed", violation.card, seat), Query(BarredCard(violation), replies)
            raise CompanionError(violation.reason)
        take()

    def _called_for(self, card: Card) -> int | None:
        """Whose a card is when nobody has said: a horse is the next player's, and an assist the last rider's."""
        event = self._event
        if len(event.before.at_table) == 1:
            return event.before.at_table[0]
        # On a table, the order in which the horses were laid says nothing of whose a typed assist is.
        so_far = event.form.lineup if self._is_on_a_table else event.lineup
        riders = [seat for seat, played in so_far.played if isinstance(played, Horse)]
        if isinstance(card, Assist) and (riders or self._is_on_a_table):
            return riders[-1] if riders else None
        return next(iter(event.told_of.awaited(event.before.at_table) or event.awaited), None)
