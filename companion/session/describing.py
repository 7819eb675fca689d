"""The parts of a snapshot that every game has."""

from collections.abc import Sequence

from companion.core.awards import verdict_note
from companion.core.match import AnyMatch
from companion.core.questions import Question, UnreadCard
from companion.games.registry import awards
from companion.session.snapshot import Ceremony, Placing, ShownQuestion
from companion.storage.trophy_news import Change


def shown_question(question: Question) -> ShownQuestion:
    topic = question.topic
    return ShownQuestion(
        question.id, question.text, question.labels, question.holds_play, isinstance(topic, UnreadCard), topic.is_a_race
    )


def placings(
    players: Sequence[str], ranks: Sequence[int], points: Sequence[int], texts: Sequence[str]
) -> tuple[Placing, ...]:
    """Best first. There may be ranks for only the first players."""
    ranked = (Placing(seat, players[seat], rank, points[seat], texts[seat]) for seat, rank in enumerate(ranks))
    return tuple(sorted(ranked, key=lambda placing: placing.rank))


def ceremony(match: AnyMatch, changes: tuple[Change, ...] = ()) -> Ceremony:
    points = match.state.points()
    placed = (
        Placing(award.seat, award.player, award.rank, points[award.seat], award.score, award.title, award.reason)
        for award in awards(match)
    )
    return Ceremony(match.ending(), tuple(placed), changes, verdict_note(match))
