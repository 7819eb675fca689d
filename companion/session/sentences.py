"""Announcements, questions and prompts in words. They are data everywhere else."""

from typing import assert_never

from companion.referees import announcements as said
from companion.referees import prompts, questions
from companion.referees.announcements import Announcement
from companion.referees.questions import Answer, Question, Reply, Whereabouts
from companion.rules.cards import PASS, Card, EventType, counted_symbols
from companion.rules.game import ending, joined
from companion.rules.judging import Verdict
from companion.rules.leonardo import wanted
from companion.session import notices
from companion.session.coach import Tip
from companion.session.snapshot import Term

_REPLIES = {
    Reply.YES: "Yes",
    Reply.NO: "No",
    Reply.IGNORE: "Go on without it",
    Reply.ALLOW: "Allow it this time",
    Reply.SCORE_AGAIN: "Score it again",
    Reply.NOT_PLAYED: "It was not played",
    Reply.NOBODY: "Nobody",
    Reply.RIGHT: "It is right",
    Reply.HAND_EMPTY: "Yes, the hand is empty",
    Reply.ONE_LEFT: "No, one is left",
    Reply.DRAW: "Draw",
    Reply.PASS: "Pass",
    Reply.DRAW_FOR_ME: "Draw one for me",
}
IN_DOUBT = "The winner depends on an open question."
UNREAD_DECIDES = "There is no winner yet, because a card that was not read could change it."
ADD_IT_UP = "Add it up! Who has won? Press Space for the judge's sums."
ADD_IT_UP_CUES = ("Add it up! Who won?", "Add it up!")
SHOW_THE_PILE = "Spread the pile under the camera, deal it card on card, or hold the cards up one by one."
_VERBS = {"table": "turn over", "show": "hold up", "keys": "type"}
_SHUFFLE = "Shuffle everything but the bonus piles. "
_OWNS = "'s"
_MOST_CANDIDATES = 3


def announcement_text(announcement: Announcement) -> str:
    return "\n".join(announcement_lines(announcement))


def announcement_lines(announcement: Announcement) -> list[str]:
    """A headline, and then any details."""
    match announcement:
        case said.EventOpened(event, state):
            choice = "" if event.type else " Dealer's choice!"
            return [f"{state.stage}: {event.name}, hosted by {state.players[state.host]}.{choice}"]
        case said.CardEntered(player, card):
            return [f"{player} sits out." if card == PASS else f"{player} enters {card.name}."]
        case said.EventJudged(state, again, in_doubt):
            late = ["A late card has changed the sums."] if again else []
            return [*state.story(), *late, *filter(None, [IN_DOUBT if in_doubt else state.ending()])]
        case said.EventUnconfirmed(event):
            return [f"I could not read all of {event.name if event else 'that event'}. Tell me who won it."]
        case said.Corrected(what, headline, game_ending):
            return [f"{what.capitalize()} is put right: {headline}", *filter(None, [game_ending])]
        case said.LeftOut(what, game_ending):
            return [f"Left out: {what}.", *filter(None, [game_ending])]
        case said.CardFlipped(player, card):
            return [f"{player} flips {card.name}."]
        case said.FlipRead(state) | said.FlipWon(state):
            # The last flip can still be tapped for, so the game's winner is left to the prompt and the ceremony.
            return state.story()
        case said.TurnTaken(state, in_doubt):
            return [*state.story(), *filter(None, [IN_DOUBT if in_doubt else state.ending()])]
        case said.CardDrawn(state):
            return state.story()
        case said.CardCounted(card, pile):
            return [f"{card.name}: {card.symbols}. That makes {pile.symbols}."]
        case said.CardUncounted(card, pile):
            return [f"{card.name} is taken off. That leaves {pile.symbols}."]
        case said.CountedAlready(card):
            return [f"{card.name} has been counted already."]
        case said.PossibleTwin(card):
            return [f"{card.name} has moved. If a twin landed on it, add one."]
        case said.CardNotCounted(where, candidates):
            maybe = " or ".join(card.name for card in candidates[:_MOST_CANDIDATES])
            return [f"A card ({place_text(where)}) was not read or counted{f'; it may be {maybe}' if maybe else ''}."]
        case said.Undone(what):
            return [f"Taken back: {what}."]
        case said.Redone(what):
            return [f"Done again: {what}."]
        case said.Refused(cause, remedy):
            return [f"{cause} {remedy}".strip()]
        case said.Asked(question):
            return [question_text(question)]
    return [_notice_text(announcement)]


def _notice_text(notice: Announcement) -> str:
    match notice:
        case Tip():
            return notice.text
        case notices.NotSaved(reason):
            return f"Not saved, but play goes on. {reason}"
        case notices.SavedAgain():
            return "The game is being saved again, with nothing lost."
        case notices.SavedSeparately(old_id, new_id):
            return (
                f"Another copy of the app is playing game {old_id}. This one goes on as game {new_id}; only one counts."
            )
        case notices.TraceStopped(reason):
            return f"The trace ends here, but play goes on. {reason}"
        case notices.ReplayDiffers(cause):
            return f"The replay differs from the game that was traced, so a key was skipped. {cause}"
        case notices.ListenerFailed(error):
            return fault_text(error)
        case notices.SumsHeld():
            return "All the horses are in."
        case notices.PileFinished(player, pile):
            return f"{player + _OWNS if player else 'That'} pile has {pile}."
        case notices.PilesJudged(winners):
            return ending(winners) or UNREAD_DECIDES
        case notices.CountRestarted():
            return "A new count begins."
        case notices.CountSaved(game_id):
            return f"Saved to the history as game {game_id}."
    raise TypeError(f"There are no words for {notice!r}.")


def name_the_unread_card(player: str, place: str) -> str:
    return f"Type the card that was not read in {player}'s pile ({place}). If there was none, press −."


def tally_text(term: Term) -> str:
    """How many of one symbol a pile has."""
    return counted_symbols(term.points, term.label)


def fault_text(error: str) -> str:
    return f"Something has gone wrong inside the companion ({error}). Please report it."


def question_text(question: Question) -> str:
    match topic := question.topic:
        case questions.WhoseCard(card):
            return f"Whose is {card.name}?"
        case questions.UnreadCard(where) if any(isinstance(answer, Card) for answer in question.answers):
            return f"Which card is that ({place_text(where)})?"
        case questions.UnreadCard(where):
            return f"I can't read a card ({place_text(where)}). Move it or type it."
        case questions.WasItPlayed(where):
            return f"Was that card played ({place_text(where)})?"
        case questions.WhichHorse(player):
            return f"{player}: only one horse may enter. Which is it?"
        case questions.WhichEvent():
            return "Which event is this?"
        case questions.BarredCard(violation):
            return f"{violation.reason} Will you allow it, or play another card?"
        case questions.DealersChoice(host):
            return f"Dealer's choice! {host} picks the event."
        case questions.DeadHeat(players):
            return f"{joined(players)} tie on points and on TB. Who takes the ribbon?"
        case questions.TakenBack():
            return "This event was taken back. Change a card, or score it again."
        case questions.WhoWon(number, event):
            return f"I missed part of {event.name if event else f'event {number}'}. Who won it?"
        case questions.GiveRibbon():
            return "Or give the ribbon to:"
        case questions.WhoTapped(next_flip):
            return "First to tap:" if next_flip else "Who tapped first?"
        case questions.MissedFlip(number, players):
            return f"I missed {joined([player + _OWNS for player in players])} card in flip {number}. Which was it?"
        case questions.MissedTap(number):
            return f"Who tapped first in flip {number}?"
        case questions.IsGuessRight(guess):
            return f"{guess} If that is wrong, correct it with Ctrl+E."
        case questions.LastCard(player, card):
            return f"Was {card.name} {player}'s last card?"
        case questions.NoMatch(player):
            return f"No match, {player}?"
        case questions.NoCards():
            return "No cards at hand?"
    assert_never(topic)


def answer_text(answer: Answer) -> str:
    if isinstance(answer, Reply):
        return _REPLIES[answer]
    if isinstance(answer, Card):
        return answer.name
    return answer.capitalize() if isinstance(answer, EventType) else answer


def prompt_text(prompt: prompts.Prompt, question: Question | None = None) -> str:
    """`question` is the one that is shown beside it."""
    match prompt:
        case prompts.CallFlip(shuffle_first) if question and question.topic == questions.WhoTapped(next_flip=False):
            return (
                f"If nobody taps, {'shuffle everything but the bonus piles and ' * shuffle_first}turn the next cards."
            )
        case prompts.MendLog(fault):
            return fault
        case prompts.GameOver(winners):
            return ending(winners)
        case prompts.AwaitAnswer():
            return IN_DOUBT
        case prompts.LastCall():
            return "That was the last flip. If nobody taps, the game is over in a moment."
        case prompts.LaySeat(seat, player, has_seat_cards):
            if has_seat_cards:
                return f"Seat {seat + 1} is not in view: lay its card at {player}'s place."
            return f"Lay out the seat cards, or one by one any card: first at {player}'s place."
        case prompts.OpenEvent(mode, host, which):
            return f"{host}: {_VERBS[mode]} the {which} event card."
        case prompts.AwaitCards(players, left_lying):
            stale = joined([card.name for card in left_lying])
            hint = f" {stale} lay there already: to enter it, take it away and lay it again." if stale else ""
            return f"Waiting for {joined(players)}.{hint}"
        case prompts.CallHorse(mode, player, assists_from):
            before = f"{assists_from}: any assists? Then " if assists_from else ""
            return f"{before}{player}: {_VERBS[mode]} your horse{' and any assists' * (mode == 'show')}."
        case prompts.CallAssists(player):
            return f"{player}: any assists?"
        case prompts.AddingUp():
            return "The judges are adding up…"
        case prompts.CallFlip(shuffle_first):
            return f"{_SHUFFLE * shuffle_first}One, two, three, flip!"
        case prompts.CallCard(mode, player, shuffle_first):
            return f"{_SHUFFLE * shuffle_first}{player}: {_VERBS[mode]} your card."
        case prompts.CallTurn(player, to_match):
            return (
                f"{player}: play {wanted(to_match)}." if to_match else f"{player}: turn up the top card of your stack."
            )
        case prompts.CallDraw(mode):
            return f"Breathe slowly. When you are ready, {'type' if mode == 'keys' else 'show'} a card."
    assert_never(prompt)


def cues(prompt: prompts.Prompt, question: Question | None) -> tuple[str, ...]:
    """What to do next in a few words, for large type: several wordings, from the longest to the shortest."""
    match question and question.topic:
        case questions.DealersChoice(host):
            return f"{host} picks the event", f"{host} picks", "Pick the event"
        case questions.WhoWon() | questions.DeadHeat():
            return ("Who won?",)
        case questions.WhoTapped(next_flip=False):
            return ("Who tapped?",)
    if question and question.holds_play:
        return ("A question!",)
    match prompt:
        case prompts.MendLog():
            return ("Correct it: Ctrl+E",)
        case prompts.GameOver(winners):
            return ending(winners), f"{joined(winners)} won!", "Game over!"
        case prompts.LaySeat(_, player):
            return f"{player}: lay your seat card", f"Seat for {player}", "Lay out seats"
        case prompts.OpenEvent(mode, host, which):
            return f"{host}: {_VERBS[mode]} an event", f"{host}: {which} event", f"{which} event"
        case prompts.AwaitCards((player,)):
            return f"Waiting for {player}", f"Now {player}", "One more card"
        case prompts.AwaitCards():
            return "Lay your cards down", "Lay your cards"
        case prompts.CallHorse(_, player):
            return f"{player}: your horse", f"{player}'s horse", "Next horse"
        case prompts.CallAssists(player):
            return f"{player}: any assists?", "Any assists?"
        case prompts.AddingUp():
            return ("Adding up...",)
        case prompts.CallFlip(shuffle_first=True) | prompts.CallCard(shuffle_first=True):
            return ("Shuffle first!",)
        case prompts.CallFlip():
            return "One, two, three, flip!", "1, 2, 3, flip!"
        case prompts.CallCard(_, player) | prompts.CallTurn(player):
            return f"{player}: your card", f"{player}'s card", "Next card"
    return ()


def remarks(announcement: Announcement) -> list[str]:
    """Those of an announcement's details that a board does not show already."""
    match announcement:
        case said.EventJudged(state):
            outcome = state.outcomes[-1]
            return announcement_lines(announcement)[1 + (len(outcome.sums) if isinstance(outcome, Verdict) else 0) :]
        case said.FlipRead() | said.FlipWon():
            return []
    return announcement_lines(announcement)[1:]


def place_text(where: Whereabouts) -> str:
    return f"by {joined(where.near, 'or')}, " * bool(where.near) + f"{where.in_picture} of the picture"
