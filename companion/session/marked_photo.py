"""A game's last photo, with what was read in it. A card that was not played gets no mark: it may be in a hand."""

from collections.abc import Iterator, Sequence

from companion.core.cards import TABLE_CARDS, SeatCard
from companion.core.match import AnyMatch
from companion.session.dialogs import Illustration, Outline
from companion.session.game_session import GameSession
from companion.session.snapshot import Snapshot
from companion.sightings import Sighting


def marked_photo(session: GameSession, game: Snapshot, tap: str) -> list[Illustration]:
    """Empty until there is a photo, and once play has gone on to cards that it does not show."""
    photo = session.photo
    if not (photo and photo.view and photo.frame is not None):
        return []
    played = {card.id for card in game.cards()} & _ids_in_play(session.saved_game().match)
    if session.has_moved_since_photo and not any(seen.card and seen.card.id in played for seen in photo.view.sightings):
        return []

    def label_of(seen: Sighting) -> str | None:
        if isinstance(seen.card, SeatCard):
            return game.people[seen.card.seat] if seen.card.seat < len(game.people) else None
        if seen.card is None:
            return "?"
        return seen.card.name if seen.card.id in played or seen.card in TABLE_CARDS else None

    marked = {seen: label for seen in photo.view.sightings if (label := label_of(seen))}
    # The whole photo shows whether a missing card was left out of it.
    is_whole = len(marked) <= 2 * len(game.people)
    left, top, right, bottom = (0, 0, *photo.view.size) if is_whole else _around(list(marked), photo.view.size)
    outlines = [
        Outline(
            [(float(x - left) / (right - left), float(y - top) / (bottom - top)) for x, y in seen.corners],
            label,
            "seat" if isinstance(seen.card, SeatCard) else "read" if seen.card else "unread",
        )
        for seen, label in marked.items()
    ]
    return [
        Illustration(photo.frame[top:bottom, left:right], f"The photo: {', '.join(marked.values())}", outlines, tap)
    ]


def _around(cards: Sequence[Sighting], size: tuple[int, int]) -> tuple[int, int, int, int]:
    """The part of the photo that these lie in, since a phone's screen is small."""
    xs, ys = zip(*(corner for seen in cards for corner in seen.corners), strict=True)
    margin = max(seen.width for seen in cards)
    left, top = max(0, int(min(xs) - 2 * margin)), max(0, int(min(ys) - margin / 2))
    return left, top, min(size[0], int(max(xs) + 2 * margin)), min(size[1], int(max(ys) + margin / 2))


def has_move_in_hand(match: AnyMatch) -> bool:
    """Otherwise the table shows the last move, about which a card may still be in doubt."""
    return not match.moves or any(laid.is_sure for laid in match.draft.cards)


def _ids_in_play(match: AnyMatch) -> set[str]:
    """Of the move in hand, or else of the last one."""
    if has_move_in_hand(match):
        return {card.id for laid in match.draft.cards for card in laid.cards}
    return set(_texts_in(match.state.write_move(match.moves[-1].move, match.players)))


def _texts_in(written: object) -> Iterator[str]:
    if isinstance(written, dict | list):
        for part in written.values() if isinstance(written, dict) else written:
            yield from _texts_in(part)
    else:
        yield str(written)
