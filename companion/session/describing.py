"""From a referee and its game to the parts of a snapshot."""

from collections.abc import Sequence
from typing import Any

from companion.referees.horse_show.referee import HorseShowReferee
from companion.referees.moonlight.referee import MoonlightReferee
from companion.referees.questions import Question, UnreadCard, WhoTapped
from companion.referees.referee import Referee
from companion.rules.awards import awards
from companion.rules.bella import Bella
from companion.rules.cards import PASS, Assist, Card, Event, EventType, Horse, SymbolCard
from companion.rules.game import Game
from companion.rules.horse_show import HorseShow
from companion.rules.judging import Verdict
from companion.rules.leonardo import Leonardo
from companion.rules.match import AnyMatch
from companion.rules.moonlight import PASSES, Moonlight
from companion.session import sentences
from companion.session.snapshot import (
    BellaDetails,
    Ceremony,
    Details,
    HorseShowDetails,
    LeonardoDetails,
    MoonlightDetails,
    Placing,
    ShownCard,
    ShownEntry,
    ShownEvent,
    ShownQuestion,
    ShownStack,
    ShownSymbolCard,
    Term,
)


def stage_and_details(referee: Referee[Any], *, sums_held: bool) -> tuple[str, Details]:
    state = referee.state
    if isinstance(referee, HorseShowReferee):
        details = _horse_show(referee, sums_held=sums_held)
        return referee.match.states[details.number - 1].stage, details
    if isinstance(referee, MoonlightReferee):
        flip, passes = _moonlight(referee), max(stack.passes for stack in state.stacks)
        return f"Flip {flip.number} · pass {min(PASSES, passes + 1)} of {PASSES}", flip
    if isinstance(state, Leonardo):
        on_turn = None if state.status == "finished" else state.on_turn
        to_match = symbol_card(state.to_match) if state.to_match else None
        stage = f"match {to_match.name}: {to_match.symbols}" if to_match else "the oldest starts"
        return stage, LeonardoDetails(to_match, on_turn, state.hands, state.stacks)
    assert isinstance(state, Bella)
    return "", BellaDetails(_card(state.card), state.card.message) if state.card else BellaDetails(None, "")


def prompt_and_cues(referee: Referee[Any], *, sums_held: bool) -> tuple[str, tuple[str, ...]]:
    if sums_held:
        return sentences.ADD_IT_UP, sentences.ADD_IT_UP_CUES
    question = referee.question
    if isinstance(referee, MoonlightReferee) and referee.flipping and question and not question.holds_play:
        question = None  # Nobody has anything to tap for until the flip is complete.
    return sentences.prompt_text(referee.prompt, question), sentences.cues(referee.prompt, question)


def shown_question(question: Question) -> ShownQuestion:
    answers = tuple(map(sentences.answer_text, question.answers))
    return ShownQuestion(
        question.id,
        sentences.question_text(question),
        answers,
        question.holds_play,
        isinstance(question.topic, UnreadCard),
        isinstance(question.topic, WhoTapped),
    )


def standings(state: Game[Any], winners: Sequence[int]) -> tuple[Placing, ...]:
    scores = _scores(state)
    better = -1 if isinstance(state, Leonardo) else 1
    # A playoff's winner has no more ribbons than those she beat.
    merits = [(seat in winners, better * score) for seat, score in enumerate(scores)]
    return ranked(state.players, scores, state.scores(), merits) if scores else ()


def ranked(
    players: Sequence[str], scores: Sequence[int], texts: Sequence[str], merits: Sequence[Any]
) -> tuple[Placing, ...]:
    """Best first. There may be scores for only the first players."""
    placings = [
        Placing(seat, players[seat], 1 + sum(other > merits[seat] for other in merits), score, texts[seat])
        for seat, score in enumerate(scores)
    ]
    return tuple(sorted(placings, key=lambda placing: placing.rank))


def ceremony(match: AnyMatch) -> Ceremony:
    scores = _scores(match.state)
    placings = (Placing(a.seat, a.player, a.rank, scores[a.seat], a.score, a.title, a.reason) for a in awards(match))
    return Ceremony(match.state.ending(), tuple(placings))


def symbol_card(card: SymbolCard) -> ShownSymbolCard:
    return ShownSymbolCard(card.id, card.name, card.symbol, card.count, card.symbols)


def _card(card: Card) -> ShownCard:
    return ShownCard(card.id, card.name)


def _scores(state: Game[Any]) -> Sequence[int]:
    match state:
        case HorseShow():
            return state.ribbons
        case Moonlight():
            return [stack.bonus.symbols for stack in state.stacks]
        case Leonardo():
            return state.hands
    return ()


def _moonlight(referee: MoonlightReferee) -> MoonlightDetails:
    flipping = referee.flipping
    last = None if flipping else referee.state.last
    cards = dict(enumerate(last.cards)) if last else flipping
    stacks = tuple(
        ShownStack(
            seat,
            symbol_card(cards[seat]) if seat in cards else None,
            stack.face_down,
            len(stack.bonus.cards),
            stack.bonus.symbols,
        )
        for seat, stack in enumerate(referee.state.stacks)
    )
    return MoonlightDetails(max(1, len(referee.match.moves) + bool(flipping)), stacks, last.tap if last else None)


def _horse_show(referee: HorseShowReferee, *, sums_held: bool) -> HorseShowDetails:
    state, seats = referee.state, range(len(referee.players))
    is_over = bool(state.outcomes) and referee.between_events
    before = referee.match.states[-2] if is_over else state
    known = (before if sums_held else state).outcomes
    winners = [each.winner if isinstance(each, Verdict) else None for each in known]
    common: dict[str, Any] = {
        "number": len(before.outcomes) + 1,
        "host": before.host,
        "ribbon_winners": tuple(each.winning_seat for each in known),
        "ribbon_horses": tuple(winner and _card(winner.horse) for winner in winners),
    }
    if not is_over:
        lineup = referee.lineup
        event = _event(lineup.event, lineup.type) if lineup.event and not referee.between_events else None
        played = [[card for owner, card in lineup.played if owner == seat] for seat in seats]
        entries = tuple(_open_entry(seat, played[seat] if event else None, before) for seat in seats)
        return HorseShowDetails("entering" if event else "waiting", event=event, entries=entries, **common)
    outcome = state.outcomes[-1]
    if not isinstance(outcome, Verdict):
        entries = tuple(_open_entry(seat, None, before) for seat in seats)
        return HorseShowDetails(
            "judged", event=None, entries=entries, winner=outcome.winning_seat, by="table", **common
        )
    event = _event(outcome.event, outcome.type)
    if sums_held:
        cards = {each.entry.seat: each.entry.cards for each in outcome.sums}
        entries = tuple(_open_entry(seat, cards.get(seat, [PASS]), before) for seat in seats)
        return HorseShowDetails("adding", event=event, entries=entries, **common)
    entries = tuple(_judged_entry(seat, outcome, before) for seat in seats)
    return HorseShowDetails(
        "judged", event=event, entries=entries, winner=outcome.winning_seat, by=outcome.by, **common
    )


def _event(event: Event, event_type: EventType | None) -> ShownEvent:
    modifiers = tuple(Term(modifier.points, modifier.word) for modifier in event.modifiers)
    return ShownEvent(event.id, event.name, event_type and event_type.value, not event.type, modifiers, event.home)


def _open_entry(seat: int, cards: Sequence[Card] | None, before: HorseShow) -> ShownEntry:
    """`cards` is None when no event is open."""
    if seat not in before.entrants:
        return ShownEntry(seat, "watching")
    if cards is None or PASS in cards:
        return ShownEntry(seat, "idle" if cards is None else "sits out")
    horses = [_card(card) for card in cards if isinstance(card, Horse)]
    assists = tuple(_card(card) for card in cards if isinstance(card, Assist))
    # Of two horses, one may really be in her hand.
    return (
        ShownEntry(seat, "entered", horses[0], assists)
        if len(horses) == 1
        else ShownEntry(seat, "awaited", None, assists)
    )


def _judged_entry(seat: int, verdict: Verdict, before: HorseShow) -> ShownEntry:
    own = next((each for each in verdict.sums if each.entry.seat == seat), None)
    if own is None:
        return _open_entry(seat, [PASS], before)
    horse = own.entry.horse
    return ShownEntry(
        seat,
        "entered",
        _card(horse),
        tuple(map(_card, own.entry.assists)),
        (Term(own.value, verdict.type.value), *(Term(*extra) for extra in own.extras)),
        own.total,
        horse.tb if len(verdict.top) > 1 and own in verdict.top else None,
        tuple(map(_card, own.idle_assists)),
    )
