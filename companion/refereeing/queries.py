"""A question as a referee holds it, with what each answer does."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from companion.core.cards import Card
from companion.core.fragments import LaidCard
from companion.core.questions import (
    IGNORE,
    NO,
    YES,
    Answer,
    DidShePlay,
    Topic,
    UnreadCard,
    WasItPlayed,
    Whereabouts,
    WhichEvent,
    WhichHorse,
    WhoseCard,
)

Actions = dict[Answer, Callable[[], object]]
_MOST_CANDIDATES = 4


class Query(NamedTuple):
    topic: Topic
    actions: Mapping[Answer, Callable[[], object]]


def by_player(players: tuple[str, ...], seats: Iterable[int], action: Callable[[int], object]) -> Actions:
    """Answers that are these players' names."""
    return {players[seat]: partial(action, seat) for seat in seats}


def ask_unread(where: Whereabouts, candidates: Iterable[Card], settle: Callable[[Card | None], object]) -> Query:
    """Put an unread card or a doubtful match to the table. `settle` is given None to go on without it."""
    # In the order of their names, so that the keys do not change places as the reader changes its mind.
    cards = sorted(list(candidates)[:_MOST_CANDIDATES], key=lambda card: card.name)
    actions: Actions = {card: partial(settle, card) for card in cards}
    return Query(UnreadCard(where, bool(cards)), actions | {IGNORE: partial(settle, None)})


def ask_about(
    laid: LaidCard,
    players: tuple[str, ...],
    settle: Callable[[Card | None, int | None], object],
    where: Whereabouts | None = None,
    key_order: Callable[[Sequence[int]], list[int]] = sorted,
) -> Query:
    """Put a card that is in doubt to the table. `settle` is given the card, or None if there was none, and its seat.

    The question says what the best guess is. The answers keep one order, so that no key changes its meaning.
    """
    where, player = (
        where or Whereabouts(laid.place, tuple(players[seat] for seat in laid.seats)),
        players[laid.seat or 0],
    )
    if laid.certainty == "unread":
        return ask_unread(where, laid.cards, lambda card: settle(card, laid.seat))
    if len(laid.seats) > 1:
        return Query(
            WhoseCard(laid.card, player), by_player(players, key_order(laid.seats), partial(settle, laid.card))
        )
    if len(laid.cards) > 1:
        topic = WhichEvent() if laid.seat is None else WhichHorse(player, laid.card)
        cards = laid.cards if laid.seat is None else sorted(laid.cards, key=lambda card: card.name)
        return Query(topic, {card: partial(settle, card, laid.seat) for card in cards})
    yes, no = partial(settle, laid.card, laid.seat), partial(settle, None, laid.seat)
    return Query(WasItPlayed(where) if laid.place else DidShePlay(player, laid.card), {YES: yes, NO: no})
