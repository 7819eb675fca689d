"""The lessons of Horse Show."""

from collections.abc import Iterator

from companion.core.announcements import Undone
from companion.core.cards import PASS, Event, EventType, counted
from companion.core.lessons import Course, Lesson, Rules, Situation, call, rule, step
from companion.core.prompts import LaySeat
from companion.games.horse_show.judging import Verdict
from companion.games.horse_show.messages import CardEntered, EventJudged, EventOpened, OpenEvent
from companion.games.horse_show.rules import EVENTS, EVENTS_A_SHOW, HorseShow, TableRibbon

_SORTING_SECONDS = 20.0
_DEALING_SECONDS = 25.0
_PICKING_SECONDS = 15.0
_TIDYING_SECONDS = 4.0
MEANINGS = {
    EventType.JUMPER: "In jumper events, a horse races the clock over big fences, and must not knock any down.",
    EventType.HUNTER: "In hunter events, a horse is judged on how smoothly and politely it jumps low, natural fences.",
    EventType.DRESSAGE: "In dressage, there are no fences. Horse and rider go through set steps, almost like a dance.",
    EventType.EQUITATION: "In equitation, the judges watch the rider, to see how well she sits and guides her horse.",
}
_READ_THE_EVENT = Lesson(
    "modifiers", rule("Read the event card too. It gives some horses extra points, and may take points from others.")
)
_ORDINALS = ("first", "second", "third", "last")
_SHOW_WHEN_HORSES_RUN_SHORT = {2: 3, 3: 2, 4: 1}
"""By the number of players, counted from 0. The more there are, the smaller the stables."""


def _lessons(now: Situation[HorseShow]) -> Iterator[Lesson]:
    state = now.state
    if state.status == "finished":
        return
    played = len(state.outcomes) - len(now.before.outcomes)
    judged = any(now.heard(EventJudged))
    new_winner = judged and played == 0 and state.outcomes[-1].winning_seat != now.before.outcomes[-1].winning_seat
    if now.joining:
        yield from _joining(now) if state.outcomes else _dealing(state)
    if judged:
        yield from _reasons_for(state.outcomes[-1])
    if judged and (played > 0 or now.joining or new_winner):
        yield from _putting_cards_away(state, corrected=new_winner)
    if played < 0 and any(now.heard(Undone)):
        yield _taken_back(state)
    elif now.joining or new_winner or played > 0:
        yield from _before_event(now)
    for opened in () if judged and now.mode == "snap" else now.heard(EventOpened):
        yield from _entering(now, opened.event)
    if any(entered.card == PASS for entered in now.heard(CardEntered)):
        yield _sitting_out(now)


def _dealing(state: HorseShow) -> Iterator[Lesson]:
    dealer = state.players[0]
    events = (
        f"{dealer}, you are the dealer. Away from the camera, find all the event cards, the ones with a blue ribbon. "
        "Shuffle them into one face-down pile."
    )
    yield Lesson("event pile", step(events, _SORTING_SECONDS))
    stables = (
        "Now shuffle the horses and assists together. Deal them out face down, the same number to everyone, and put "
        "away any left over. Your cards are called your stable."
    )
    if state.computer_seat is not None:
        stables += f" Deal one for {state.players[-1]} too, and put it away. {state.players[-1]} brings tin horses."
    yield Lesson("deal", step(stables, _DEALING_SECONDS))


def _hosts_hands(state: HorseShow) -> str:
    """The first player handles the event cards for the computer rider."""
    return state.players[0 if state.host == state.computer_seat else state.host]


def _joining(now: Situation[HorseShow]) -> Iterator[Lesson]:
    """The game is under way, but the cards may have been packed up since."""
    show, event = divmod(len(now.state.outcomes), EVENTS_A_SHOW)
    if now.state.status == "playoff":
        return
    where = f"We are in the {_ORDINALS[show]} show of four, at its {_ORDINALS[event]} event."
    yield Lesson("where we are", step(where))
    if event:
        hand = "Play from what is left of the five cards that you picked for this show."
        yield Lesson("cards in hand", step(hand))


def _before_event(now: Situation[HorseShow]) -> Iterator[Lesson]:
    state = now.state
    show, event = divmod(len(state.outcomes), EVENTS_A_SHOW)
    if state.status == "playoff":
        yield from _playoff(state)
    elif event == 0:
        yield from _picking(now, show)
    if isinstance(now.prompt, OpenEvent | LaySeat):  # Seats are asked for only between events.
        yield _hosting(now)
        if now.mode == "snap":  # The event is first seen when the cards are already down.
            yield from (_choosing(None), _READ_THE_EVENT, _counting(now))


def _picking(now: Situation[HorseShow], show: int) -> Iterator[Lesson]:
    if show and not now.joining:
        yield Lesson(
            "end of show",
            step("This show is over. Put any cards left in your hand back in your stable."),
            every_time=True,
        )
    if show >= _SHOW_WHEN_HORSES_RUN_SHORT[len(now.state.players)]:
        yield _sitting_out(now)
    cards = "Each horse has four numbers, one for each kind of event. Bigger is better. Assist cards add extra points."
    yield Lesson("cards", rule(cards))
    first = (
        "A show is three events. Before each show, look at your stable. Secretly pick five cards to hold. "
        "At least three must be horses. Leave the rest face down."
    )
    later = f"Pick five cards for the {_ORDINALS[show]} show, with at least three horses."
    yield Lesson(
        "pick five",
        rule(first, 2 * _PICKING_SECONDS),
        step(f"{later} Anything in your stable can be picked, even if you have used it before.", _PICKING_SECONDS),
        step(later, _PICKING_SECONDS),
        every_time=True,
    )


def _hosting(now: Situation[HorseShow]) -> Lesson:
    state, number = now.state, len(now.state.outcomes)
    host, hands = state.players[state.host], _hosts_hands(state)
    and_then = now.by_mode(table="", show=" and hold it up to the camera", keys=" and type its name")
    if state.status == "playoff":
        return Lesson(
            "playoff host", call(f"{hands}, when they are ready, turn over one event card{and_then}."), every_time=True
        )
    taking_turns = state.host_of(EVENTS - 1) != state.host_of(EVENTS - 2) and number >= EVENTS - EVENTS_A_SHOW
    if number % EVENTS_A_SHOW == 0:
        who = (
            f"In this show you each host one event, and {host} is first."
            if taking_turns
            else f"{host} hosts this show."
        )
        row = (
            f"{hands}, lay three event cards face down in a row. When everyone is ready, turn over the first{and_then}."
        )
        reminder = f"Lay out three event cards, and turn over the first{and_then}."
        return Lesson("host of show", call(f"{who} {row}"), call(f"{who} {reminder}"), every_time=True)
    turn_over = call(f"{hands}, turn over the next event card{and_then}.")
    if taking_turns:
        return Lesson("host of event", call(f"Now {host} hosts. {turn_over.text}"), every_time=True)
    return Lesson("next event", turn_over, turn_over)


def _entering(now: Situation[HorseShow], event: Event) -> Iterator[Lesson]:
    host, hands = now.state.players[now.state.host], _hosts_hands(now.state)
    if event.type:
        yield _meaning_of(event.type)
    elif host == hands:
        how = now.by_mode(table="Lay down that choose card", show="Hold up that choose card", keys="Type it")
        choice = (
            f"The host decides what kind of event this is. {host}, look at your cards and choose. "
            f"{how}, or press its number."
        )
        yield Lesson("dealer's choice", step(choice, _TIDYING_SECONDS))
    yield _choosing(event.type)
    if event.modifiers:
        yield _READ_THE_EVENT
    if event.home:
        yield Lesson(
            "home",
            step(f"This event has a home bonus. {host} is the host, and gets {counted(event.home, 'extra point')}."),
        )
    yield _counting(now)


def _choosing(event_type: EventType | None) -> Lesson:
    kind = event_type or "that kind of event"
    first = (
        f"Everyone, secretly choose one horse from your hand. It scores its number for {kind}. "
        f"You may add assists, but only ones for {kind} count. The most points wins."
    )
    second = f"Choose a horse from the cards left in your hand, and any assists for {kind}."
    return Lesson("choose", step(first), step(second))


def _counting(now: Situation[HorseShow]) -> Lesson:
    hands = _hosts_hands(now.state)
    tell_me = now.by_mode(
        table="",
        show=" Then hold them up to the camera, one at a time, when I call your name.",
        snap=" Then take one photo, with every seat card, the event card and all the entries in it.",
        keys=" Then type their names, one player after another.",
    )
    count = (
        f"When everyone has chosen, {hands} counts to three. On three, you all lay your cards face up in front of you."
    )
    again = f"{hands} counts, and you all show your cards on three."
    if len(now.state.people) == 1:
        count = again = "When you have chosen, lay your cards face up in front of you."
    return Lesson("count of three", step(count + tell_me), step(again))


def _meaning_of(kind: EventType) -> Lesson:
    return Lesson(kind, rule(MEANINGS[kind]))


def _reasons_for(outcome: Verdict | TableRibbon) -> Iterator[Lesson]:
    if isinstance(outcome, Verdict):
        yield _meaning_of(outcome.type)  # For a dealer's choice, this is the first that the coach hears of it.
        if len(outcome.top) > 1:
            tie = "When points are level, look at the little TB number on each horse. The higher one breaks the tie."
            yield Lesson("tie", rule(tie))
        if any(own.idle_assists for own in outcome.sums):
            idle = "An assist for another kind of event scores nothing. It always goes back to its stable."
            yield Lesson("idle assist", rule(idle))


def _putting_cards_away(state: HorseShow, *, corrected: bool) -> Iterator[Lesson]:
    winner = state.outcomes[-1].winning_seat
    if winner is None or state.status == "playoff":
        return
    first = (
        "The winner keeps the event card. That's the ribbon! The winning horse and its assists go under it, and stay "
        "there. All the other cards that were played go back to their stables, not to your hand."
    )
    second = (
        f"{state.players[winner]}, take the ribbon and tuck your winning cards under it. "
        "The other cards go back to their stables."
    )
    if winner == state.computer_seat:
        second = f"Put the ribbon aside for {state.players[winner]}. The other cards go back to their stables."
    if corrected:
        yield Lesson("new winner", step(second, _TIDYING_SECONDS), every_time=True)
    else:
        yield Lesson("cards away", rule(first, _TIDYING_SECONDS), step(second, _TIDYING_SECONDS))


def _sitting_out(now: Situation[HorseShow]) -> Lesson:
    how = now.by_mode(table="lay down the pass card", show="hold up the pass card", keys="type the word pass")
    text = (
        f"If you run short of horses, play the ones you have. With none left, {how} to sit out. "
        "You keep your ribbons, and you can still win."
    )
    return Lesson("sitting out", rule(text))


def _playoff(state: HorseShow) -> Iterator[Lesson]:
    leaders = state.names(state.entrants)
    text = f"The playoff is one last event, just for {leaders}. Whoever wins it wins the game."
    yield Lesson("playoff", step(text), every_time=True)
    deal = (
        f"{state.players[0]}, gather every card, even the ribbons and the cards under them. Shuffle the events into "
        f"their own pile, and deal new stables to {leaders}."
    )
    yield Lesson("playoff deal", step(deal, _SORTING_SECONDS + _DEALING_SECONDS), every_time=True)
    pick = f"{leaders}, pick five cards as before, with at least three horses."
    yield Lesson("playoff pick", step(pick, _PICKING_SECONDS), every_time=True)


def _taken_back(state: HorseShow) -> Lesson:
    host = state.players[state.host]
    text = (
        f"We are back before that event, with {host} as host. Its ribbon goes back, and its cards can be played again."
    )
    return Lesson("taken back", step(text), every_time=True)


_RULES = Rules(
    (
        "Win the most ribbons. There are four shows of three events, and each event is worth one ribbon.",
        "The first player deals. The event cards make one face-down pile. The horses and assists are shared out "
        "equally, and your share is your stable.",
        "For every show you pick five of those cards, with at least three horses among them. The dealer hosts "
        "the first show, and hosting then passes to the left. Three players host one event each of the last show.",
        "The host turns up an event, and picks its type if it is a dealer's choice. Everyone chooses one horse and any "
        "assists, and shows them on the count of three.",
        "Your total is your horse's number for that type of event, plus your assists of that type, plus or minus "
        "whatever the event card says. The highest total wins, and the higher TB number settles a tie.",
        "The winner keeps the event card as a ribbon, with the winning cards under it for good. Other cards that were "
        "played wait in their stables for the next show. With no horse left, you sit out but keep your ribbons.",
        "If the lead is shared at the end, all the cards are shuffled and the leaders play one more event.",
    ),
    table="Lay your cards face up by your seat card. A choose card settles a dealer's choice, and the pass card "
    "sits you out.",
    show="Hold up the event card, and then your own cards, one at a time, when you are called.",
    snap="Lay your cards in front of your seat card, and take one photo of the table. A second photo of the same event "
    "replaces the first.",
    keys="Type the first letters of each card's name, and press Enter. Type pass to sit out.",
)
COURSE = Course(
    "Welcome to Horse Show! Each of the twelve events has a ribbon. The most ribbons wins.",
    _lessons,
    _RULES,
)
