"""Tells what each photo is of: the next event, or one that has been scored already."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from companion.core.cards import Card, Event, Horse
from companion.core.fragments import LaidCard
from companion.core.match import Match
from companion.games.horse_show.assessment import Assessment, Doubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.rules import EVENTS_A_SHOW, Contest, HorseShow, TableRibbon
from companion.games.horse_show.snap.photo import Earlier, Photo
from companion.games.horse_show.table.episode import Episode
from companion.games.horse_show.table.reading import Reading
from companion.tracking.scales import EVEN


@dataclass
class Shot:
    """A photo, and what it is taken to be of."""

    photo: Photo
    earlier: list[Earlier]
    events: tuple[Event, ...] = ()
    """The cards that may be the one in play, the likeliest first. There are none if its card does not show."""
    retake_of: int | None = None
    """The index of the move that it shows again."""
    missed: list[Event | None] = field(default_factory=list)
    """Events that were played before it, and were not scored."""

    @cached_property
    def _episode(self) -> Episode:
        """It is made once, since an answer names one of its stays."""
        return self.photo.episode(self.earlier)

    def assess(self, before: HorseShow, form: EntryForm) -> Assessment:
        event = form.lineup.event or self.events[0]
        self._episode.events = [stay for stay in self._episode.stays if stay.card == event]
        read = Reading(self._episode, before, form).assessment()
        rivals = [Doubt(LaidCard("doubted", self.events))] if self.events[1:] and not form.lineup.event else []
        lineup = Lineup(event, read.lineup.played, self.photo.choice(event))
        return replace(read, lineup=lineup, doubts=rivals + read.doubts, is_conferring=False)


class Album:
    def __init__(self, match: Match[HorseShow]) -> None:
        self._match = match
        self._photos: dict[Event, Photo] = {}
        """The newest of each event."""
        self._retired: set[Event] = set()
        """Event cards that are out of play although the rules do not know it."""
        self._never_played: set[Event] | None = None
        """Those of them that lay aside in the first photo."""
        self._unplaced: tuple[Shot, set[Card]] | None = None
        """The last photo with its horses, if it showed a whole event but for its card."""

    def close(self, event: Event | None) -> None:
        """An event is over that no photo has scored."""
        self._retired |= {event} if event else set()
        self._unplaced = None

    def take_unplaced(self) -> Shot | None:
        """For an event whose card has been typed."""
        unplaced, self._unplaced = self._unplaced, None
        return unplaced[0] if unplaced else None

    def add(self, photo: Photo, in_hand: Lineup) -> Shot:
        """`in_hand` is the open event so far, and is blank if there is none."""
        shot = self._place(photo, in_hand)
        self._photos |= dict.fromkeys(shot.events, photo)
        return shot

    def _earlier(self, index: int) -> list[Earlier]:
        """A show's worth of the photos before that move."""
        moves = [line.move for line in self._match.moves[:index] if isinstance(line.move, Contest)]
        photographed = [move for move in moves if move.entries and move.event in self._photos]
        return [Earlier(self._photos[move.event], move) for move in photographed[-EVENTS_A_SHOW:]]

    def _place(self, photo: Photo, in_hand: Lineup) -> Shot:
        earlier = self._earlier(len(self._match.moves))
        state, open_event = self._match.state, in_hand.event
        used = () if state.status == "playoff" else (*state.trophies, *self._retired)
        unused = [event for event in photo.events if event not in used and state.status != "finished"]
        lineup = _lineup(photo, earlier, state)
        is_whole = lineup.complete(state.at_table) and not lineup.violations(state)
        in_play = [event for event in unused if not photo.is_a_ribbon(event)]
        if is_whole and not in_play:  # An event card may be turned up anywhere.
            in_play = [event for event in unused if not photo.lies_on_a_horse(event)]
        events = [event for event in in_play if event != open_event]
        has_other_entries = not {*in_hand.played} <= {*lineup.played} and self._is_newly_up(events, open_event)
        if open_event and (not events or (open_event in in_play and not has_other_entries)):
            events = [open_event]
        if not (events and is_whole and state.status != "playoff") and (shot := self._retake(photo, bool(events))):
            return shot
        missed = self._missed([event for event in unused if event not in (*in_play, open_event)])
        horses: set[Card] = {card for _, card in lineup.played if isinstance(card, Horse)}
        if self._unplaced and horses and not (horses & self._unplaced[1] or missed):
            missed = [None]
        # For the playoff, a card that has been won before may only have been left lying.
        shot = Shot(photo, earlier, tuple(sorted(events, key=lambda event: event in state.trophies)), missed=missed)
        if horses:
            self._unplaced = (shot, horses) if is_whole and not events else None
        return shot

    def _is_newly_up(self, events: list[Event], since: Event | None) -> bool:
        """Whether any of these cards was not face up in the last photo of that event."""
        return since not in self._photos or not {*events} <= self._photos[since].events.keys()

    def _retake(self, photo: Photo, has_a_new_event: bool) -> Shot | None:
        """Most of the horses must be the same, or all if the next event card is up. Or only the last one's card is."""
        match, shares = self._match, {}
        contests = {index: line.move for index, line in enumerate(match.moves) if isinstance(line.move, Contest)}
        last = len(match.moves) - 1
        for index, contest in contests.items():
            logged = {entered for entered in Lineup.of(contest).played if isinstance(entered[1], Horse)}
            is_in_play = contest.event in photo.events and not photo.is_a_ribbon(contest.event)
            if (is_in_play or index == last) and any(horse in photo.horses for _, horse in logged):
                read = _lineup(photo, self._earlier(index), match.states[index])
                shares[index] = len(logged & {*read.played}) / len(logged)
        index = max(reversed(shares), key=shares.__getitem__, default=last)
        share = shares.get(index, 0)
        if share < 1 if has_a_new_event else share <= EVEN:
            event, index = contests[last].event if last in contests else None, last
            if has_a_new_event or event not in photo.events or photo.is_a_ribbon(event):
                return None
        return Shot(photo, self._earlier(index), (contests[index].event,), index)

    def _missed(self, ribbons: list[Event]) -> list[Event | None]:
        """Of these ribbons that the log does not name, those that no ribbon given by the table accounts for."""
        match = self._match
        if match.state.status == "playoff":
            return []
        self._never_played = {*ribbons} if self._never_played is None else self._never_played
        self._retired |= {*ribbons}
        unnamed = sum(isinstance(line.move, TableRibbon) for line in match.moves) + len(match.gaps)
        return [*ribbons[: max(len(self._retired - self._never_played) - unnamed, 0)]]


def _lineup(photo: Photo, earlier: list[Earlier], state: HorseShow) -> Lineup:
    return Reading(photo.episode(earlier), state, EntryForm()).assessment().lineup
