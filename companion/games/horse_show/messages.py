"""What Horse Show announces, prompts and asks."""

from dataclasses import dataclass
from typing import Literal

from companion.core.announcements import IN_DOUBT, Announcement, closing_lines
from companion.core.cards import PASS, Card, Event, counted
from companion.core.game import joined
from companion.core.prompts import VERBS, Mode, Prompt
from companion.core.questions import Offer, Reply, Topic
from companion.core.speech import Call, Phrases, Span
from companion.games.horse_show.judging import Verdict, signed
from companion.games.horse_show.rules import EVENTS, EVENTS_A_SHOW, HorseShow, Violation

RIBBON_WON = ("{} wins!", "{} takes the ribbon!", "{} has it!", "{} takes this one!", "{} wins the ribbon!")
CONFERRING = ("The judges confer.", "Drum roll!", "And the ribbon goes to...")
DEALERS_CHOICE = "Dealer's choice!"
_CLOSE = ("So close! {horse}, {points}.", "{horse}, by a nose! {points}.", "{horse} only just did it, {points}.")
_CLEAR = ("{horse} scores {points}.", "Well ridden on {horse}! {points}.", "That's {horse}, with {points}.")
_RUNAWAY = ("What a ride on {horse}! {points}.", "Nobody could catch {horse}! {points}.", "Bravo, {horse}! {points}.")
_EVENT_NAMED = ("Here comes {}.", "Riders, get ready for {}.", "Welcome to {}.", "It's time for {}.")
_ADD_IT_UP = ("Can you add it up before I do?", "Who has won? Add it up!", "Your turn to be the judge!")
_RUNAWAY_POINTS = 4
"""A lead of this much is cheered."""
_STREAK = 3
"""This many ribbons in a row are worth a mention."""

ALLOW, SCORE_AGAIN, NOT_PLAYED = Reply("Allow it this time"), Reply("Score it again"), Reply("It was not played")


def event_type_called(event_type: str) -> str:
    return f"This one is {event_type}!"


@dataclass(frozen=True)
class EventOpened(Announcement):
    kind = "read"
    event: Event
    state: HorseShow
    """The game before this event, which knows its host and its stage."""

    def lines(self) -> list[str]:
        state, choice = self.state, "" if self.event.type else f" {self._choice()}"
        return [f"{state.stage}: {self.event.name}, hosted by {state.players[state.host]}.{choice}"]

    def _choice(self) -> str:
        picked = self.state.riders_choice(self.event)
        return f"{DEALERS_CHOICE} {self.state.players[-1]} picks {picked}." if picked else DEALERS_CHOICE

    def speech(self, phrases: Phrases) -> str:
        # Its modifiers are left out: they name horses, and those may be in somebody's hand.
        event_type = event_type_called(self.event.type) if self.event.type else self._choice()
        return f"{event_type} {phrases.next(_EVENT_NAMED).format(self.event.name)}"

    def outdates(self) -> tuple[Span, ...]:
        return ("news",)


@dataclass(frozen=True)
class CardEntered(Announcement):
    """A horse or an assist has been entered, or a player has passed."""

    kind = "read"
    player: str
    card: Card

    def lines(self) -> list[str]:
        return [f"{self.player} sits out." if self.card == PASS else f"{self.player} enters {self.card.name}."]


@dataclass(frozen=True)
class SumsHeld(Announcement):
    """An event has been judged, but the children are to add it up first."""

    kind = "read"
    state: HorseShow

    def lines(self) -> list[str]:
        return ["All the horses are in.", *_riders_entry(self.state)]

    def speech(self, phrases: Phrases) -> str:
        return " ".join([*_riders_entry(self.state), phrases.next(_ADD_IT_UP)])


@dataclass(frozen=True)
class EventJudged(Announcement):
    kind = "result"
    state: HorseShow
    """The event's verdict, or the ribbon that the table gave, is the last of its `outcomes`."""
    again: bool = False
    """Whether this replaces a result that was announced before, as after a late assist."""
    in_doubt: bool = False
    """Whether the game would be over, were it not for an open question."""
    has_last_call: bool = False
    """Whether its last card was typed just now, so that an assist may follow."""

    def lines(self) -> list[str]:
        late = ["The sums have changed."] if self.again else []
        return [
            *self.state.story(),
            *late,
            *_riders_remark(self.state),
            *closing_lines(self.state.ending(), in_doubt=self.in_doubt),
        ]

    def remarks(self) -> list[str]:
        outcome = self.state.outcomes[-1]
        return self.lines()[1 + (len(outcome.sums) if isinstance(outcome, Verdict) else 0) :]

    def speech(self, phrases: Phrases) -> str:
        outcome, standing = self.state.outcomes[-1], IN_DOUBT if self.in_doubt else _standing(self.state)
        if outcome.winning_seat is None:
            return f"Nobody entered, so nobody takes this ribbon. {standing}"
        sentences = [] if self.again else _riders_entry(self.state)
        sentences.append(phrases.next(RIBBON_WON).format(self.state.players[outcome.winning_seat]))
        if self.again:
            sentences.append("I've added it up again.")
        if isinstance(outcome, Verdict):
            sentences.append(_how_it_was_won(outcome, phrases))
        return " ".join([*sentences, *_riders_remark(self.state), standing])

    def speech_lasts(self) -> Span:
        return "result"

    def outdates(self) -> tuple[Span, ...]:
        return "result", "news"


@dataclass(frozen=True)
class EventUnconfirmed(Announcement):
    """Play went on past an event that was not read whole. The referee keeps asking who won it."""

    kind = "warning"
    event: Event | None

    def lines(self) -> list[str]:
        return [f"I could not read all of {self.event.name if self.event else 'that event'}. Tell me who won it."]


@dataclass(frozen=True)
class PhotoAgrees(Announcement):
    """A second photo of an event has changed nothing."""

    kind = "read"
    headline: str

    def lines(self) -> list[str]:
        return [f"This photo says the same: {self.headline}"]


@dataclass(frozen=True)
class PhotoLacks(Announcement):
    kind = "warning"
    players: tuple[str, ...] = ()
    """Those whose horses do not show. With none, it is the event card that does not."""
    scored: Event | None = None
    """If it was a second photo of this event."""

    def lines(self) -> list[str]:
        whose = joined([f"{player}'s" for player in self.players])
        if self.scored:
            unclear = f"I can't see {whose} horse" if whose else "I can't be sure of every card"
            return [f"{unclear} in this photo of {self.scored.name}, so its result stands."]
        if whose:
            return [f"I can't see {whose} horse. Take the photo again, with every horse or pass card in it."]
        return ["I can't see a new event card. Take the photo again with it in view, or type its name."]


@dataclass(frozen=True)
class TakePhoto(Prompt):
    """An event is open, and no photo has shown these players' horses."""

    players: tuple[str, ...]
    is_everyone: bool

    def text(self) -> str:
        if self.is_everyone:
            return "Lay your cards down, and take a photo."
        return f"Waiting for {joined(self.players)}. Take the photo again."

    def cues(self) -> tuple[str, ...]:
        return ("Take a photo",)


@dataclass(frozen=True)
class OpenEvent(Prompt):
    mode: Mode
    host: str
    which: Literal["first", "next", "playoff"]

    def text(self) -> str:
        photo = " When all the cards are down, take a photo." if self.mode == "snap" else ""
        return f"{self.host}: {VERBS[self.mode]} the {self.which} event card.{photo}"

    def cues(self) -> tuple[str, ...]:
        return f"{self.host}: {VERBS[self.mode]} an event", f"{self.host}: {self.which} event", f"{self.which} event"

    def speech(self, phrases: Phrases) -> Call:
        last_host = phrases.swap("host", self.host)
        if self.which != "next" or not last_host:
            return Call(self.text())
        return Call() if self.host == last_host else Call(f"Over to our next host, {self.host}.")


@dataclass(frozen=True)
class CallHorse(Prompt):
    """The player whose horse is to be held up or typed."""

    mode: Mode
    player: str
    assists_from: str = ""
    """The player before her, to whom a typed assist would still go."""

    def text(self) -> str:
        before = f"{self.assists_from}: any assists? Then " if self.assists_from else ""
        cards = "your horse and any assists" if self.mode == "show" else "your horse"
        return f"{before}{self.player}: {VERBS[self.mode]} {cards}."

    def cues(self) -> tuple[str, ...]:
        return f"{self.player}: your horse", f"{self.player}'s horse", "Next horse"

    def speech(self, phrases: Phrases) -> Call:
        return Call(f"{self.player}, show me your horse.") if self.mode == "show" else Call()


@dataclass(frozen=True)
class CallAssists(Prompt):
    """A player who has held up her horse has time for assists."""

    player: str

    def text(self) -> str:
        return f"{self.player}: any assists?"

    def cues(self) -> tuple[str, ...]:
        return self.text(), "Any assists?"

    def speech(self, phrases: Phrases) -> Call:
        return Call(f"Any assists, {self.player}?")


@dataclass(frozen=True)
class AddingUp(Prompt):
    """Every entry is in, and the cards are settling."""

    def text(self) -> str:
        return "The judges are adding up…"

    def cues(self) -> tuple[str, ...]:
        return ("Adding up...",)


@dataclass(frozen=True)
class Conferring(Prompt):
    """Every horse is in, but the cards came one at a time, so one more assist may follow."""

    def text(self) -> str:
        return "The judges are conferring… Any last assists?"

    def cues(self) -> tuple[str, ...]:
        return "The judges confer...", "Judging..."

    def speech(self, phrases: Phrases) -> Call:
        return Call(phrases.next(CONFERRING))


@dataclass(frozen=True)
class AddItUp(Prompt):
    """The sums are held back for the children."""

    def text(self) -> str:
        return "Add it up! Who has won? Press Space for the judge's sums."

    def cues(self) -> tuple[str, ...]:
        return "Add it up! Who won?", "Add it up!"


@dataclass(frozen=True)
class BarredCard(Topic):
    violation: Violation

    def text(self) -> str:
        return f"{self.violation.reason} Will you allow it, or play another card?"


@dataclass(frozen=True)
class DealersChoice(Topic):
    host: str
    is_overdue: bool = True
    """Otherwise the host may be about to lay a choose card, and is not hurried."""

    def text(self) -> str:
        return f"{DEALERS_CHOICE} {self.host} picks the event."

    def holds_play(self) -> bool:
        return self.is_overdue

    def cues(self) -> tuple[str, ...]:
        return f"{self.host} picks the event", f"{self.host} picks", "Pick the event"

    def speech(self, keys: str) -> str:
        return f"{self.host} picks the event. {keys}"


@dataclass(frozen=True)
class DeadHeat(Topic):
    """These players are level on points and on TB."""

    players: tuple[str, ...]

    def text(self) -> str:
        return f"{joined(self.players)} tie on points and on TB. Who takes the ribbon?"

    def cues(self) -> tuple[str, ...]:
        return ("Who won?",)


@dataclass(frozen=True)
class TakenBack(Topic):
    """An event was undone, and its cards still lie there."""

    def text(self) -> str:
        return "This event was taken back. Change a card, or score it again."


@dataclass(frozen=True)
class WhoWon(Topic):
    """An event was missed, or was left with a doubt."""

    number: int
    """Counted from 1."""
    event: Event | None

    def text(self) -> str:
        return f"I missed part of {self.event.name if self.event else f'event {self.number}'}. Who won it?"

    def cues(self) -> tuple[str, ...]:
        return ("Who won?",)


@dataclass(frozen=True)
class RibbonOffer(Offer):
    """To record the next event by its winner alone."""

    number: int

    def text(self) -> str:
        return "Or give the ribbon to:"


def _riders_entry(state: HorseShow) -> list[str]:
    """What the computer rider entered in the last event, which nobody could see on the table."""
    outcome = state.outcomes[-1]
    entries = [own.entry for own in outcome.sums] if isinstance(outcome, Verdict) else []
    return [
        f"{state.players[entry.seat]} enters {joined([card.name for card in entry.cards])}."
        for entry in entries
        if entry.seat == state.computer_seat
    ]


def _riders_remark(state: HorseShow) -> list[str]:
    """It speaks up when it has won, and once a show when it has lost."""
    outcome, played = state.outcomes[-1], len(state.outcomes)
    if not (state.rider and isinstance(outcome, Verdict) and _riders_entry(state)):
        return []
    character, name = state.rider.character, state.players[-1]
    if outcome.winning_seat == state.computer_seat:
        remark = character.on_winning[state.ribbons[-1] % len(character.on_winning)]
    elif any(own.entry.seat == state.computer_seat for own in outcome.best):
        remark = "A dead heat! You have the ribbon."
    elif played % EVENTS_A_SHOW == 1:
        remark = character.on_losing[played // EVENTS_A_SHOW % len(character.on_losing)]
    else:
        return []
    return [f"{name} says: {remark}"]


def _how_it_was_won(verdict: Verdict, phrases: Phrases) -> str:
    assert verdict.winner
    horse = verdict.winner.horse.name
    best, *others = sorted((own.total for own in verdict.sums), reverse=True)
    if not others:
        return f"{horse} had the ring alone."
    if verdict.by != "points":
        decided = "wins the tie-breaker" if verdict.by == "tie-breaker" else "is the table's choice"
        return f"It was level on {signed(best)}, but {horse} {decided}."
    lead = best - others[0]
    praise = _CLOSE if lead == 1 else _RUNAWAY if lead >= _RUNAWAY_POINTS else _CLEAR
    points = f"{signed(best)} {'point' if abs(best) == 1 else 'points'} against {signed(others[0])}"
    return phrases.next(praise).format(horse=horse, points=points)


def _standing(state: HorseShow) -> str:
    """What the result means for the game, when that is worth saying."""
    played, lead = len(state.outcomes), max(state.ribbons)
    if len(state.winners) > 1:
        return f"{state.names(state.winners)} share the championship!"
    if state.winners:
        how = "after a playoff" if played > EVENTS else f"with {counted(lead, 'ribbon')}"
        return f"{state.names(state.winners)} is our champion, {how}!"
    if state.status == "playoff":
        return f"{state.names(state.entrants)} are level on {counted(lead, 'ribbon')}. We have a playoff!"
    if played % EVENTS_A_SHOW == 0:
        ranked = sorted(zip(state.ribbons, state.players, strict=True), key=lambda pair: -pair[0])
        others = [f"{player} has {ribbons or 'none yet'}" for ribbons, player in ranked[1:]]
        return joined([f"So far, {ranked[0][1]} has {counted(lead, 'ribbon')}", *others]) + "."
    winners = [outcome.winning_seat for outcome in state.outcomes]
    seat, streak = winners[-1], winners[-_STREAK:]
    if seat is not None and played > EVENTS_A_SHOW and state.ribbons[seat] == 1:
        return f"That's a first ribbon for {state.players[seat]}!"
    if seat is not None and streak == [seat] * _STREAK and winners[-_STREAK - 1 : -_STREAK] != [seat]:
        return f"That's {_STREAK} in a row!"
    return ""
