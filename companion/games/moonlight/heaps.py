"""What the moving of cards between the heaps says: which are stacks, and who has won a flip."""

from companion.games.moonlight.reading import Round
from companion.games.moonlight.rules import Flip
from companion.refereeing.landed import is_flat
from companion.refereeing.piles.clues import Clue, was_moved_on
from companion.refereeing.watch import Watch
from companion.tracking.landings import Landing
from companion.tracking.scales import CLEAR_GAP, MOMENT, ON_TOP


def is_in_a_stack(landing: Landing, recent: list[Clue]) -> bool:
    """A stack shows by its top card being moved on. So does a pile, but only one card of a flip is won."""
    firsts = (clue.landing for clue in recent if clue.landing and clue.source == "as it came" and not clue.previous)
    tops = [top for top in firsts if top.card and top.time < landing.time + MOMENT and was_moved_on(top)]
    is_one_of_several = landing in tops and any(top.time > landing.time - MOMENT for top in set(tops) - {landing})
    return is_one_of_several or any(top is not landing and top.distance(landing) < ON_TOP for top in tops)


def taker(cards: dict[int, Landing], watch: Watch, *, is_first: bool, has_gone_on: bool) -> int | None:
    """The player whose card alone has left its pile, which counts as her tap.

    Once play `has_gone_on`, one that is merely out of sight may be shuffled, or under the next one's white back.
    """
    gone = [seat for seat, card in cards.items() if card.latest.status.cleared or was_moved_on(card)]
    if len(gone) != 1:
        return None
    card, latest = cards[gone[0]], cards[gone[0]].latest
    if is_first and not card.status.cleared and (card.status.covers or not watch.has_passed(latest.time + CLEAR_GAP)):
        return None  # It may be the top of a face-up stack.
    is_put_down = latest.lying and is_flat(latest) and latest.seen_for < MOMENT
    is_put_away = watch.now > card.track.last_seen + MOMENT and not has_gone_on
    return gone[0] if is_put_down or is_put_away else None


def may_have_been_won(flip: Flip, following: Round) -> bool:
    """Whether a card that has a match is not under its player's next one."""
    under = {seat: clue.landing and clue.landing.status.beneath for seat, clue in following.clues.items()}
    return any(flip.may_tap(seat) and not (card and card.card == flip.cards[seat]) for seat, card in under.items())
