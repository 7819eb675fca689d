"""The best reading of an episode, with its doubts and the time from which it may be announced."""

import math

from companion.core.cards import ChoiceCard, Event, EventType, Horse
from companion.games.horse_show.assessment import Assessment, EventDoubt
from companion.games.horse_show.entry_form import EntryForm
from companion.games.horse_show.episode import TOGETHER, Episode, Phase
from companion.games.horse_show.layout import Layout
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.reading.assists import share_assists
from companion.games.horse_show.reading.doubts import outlasts, unread_cards
from companion.games.horse_show.reading.draft import Draft
from companion.games.horse_show.reading.horses import Horses
from companion.games.horse_show.rules import HorseShow
from companion.refereeing.evidence import EVEN, SURE, wait_for
from companion.refereeing.landed import of_kind
from companion.refereeing.seats import Seats
from companion.tracking.landings import Landing

_SETTLES = 0.55, 2.5
"""Seconds for which a card must lie before the result is announced: if it is surely played, and if barely so."""
_ON_ITS_WAY = 1.5
"""Seconds. A horse that is picked from beside another may be the one that is about to be entered."""


def assess(episode: Episode, state: HorseShow, form: EntryForm, seats: Seats, layout: Layout) -> Assessment:
    draft = Draft(episode, state, form, seats, layout)
    sharing = Horses(draft)
    sharing.share()
    share_assists(draft)
    draft.doubts += unread_cards(draft)
    earlier = episode.fixed.doubts if episode.fixed else []
    draft.doubts[:0] = [doubt for doubt in earlier if doubt not in draft.doubts and outlasts(draft, doubt)]
    event = episode.event.card if episode.event else None
    if episode.rivals and isinstance(event, Event) and not draft.typed.event:
        rivals = (rival.card for rival in episode.rivals if isinstance(rival.card, Event))
        draft.doubts.insert(0, EventDoubt((event, *rivals)))
    in_order = sorted(draft.owners, key=lambda landing: landing.time)
    played = tuple((draft.owners[landing], landing.card) for landing in in_order if landing.card)
    choice, choose_card = _choice(draft, draft.typed.event or event)
    beliefs = {landing: draft.beliefs[landing] for landing in (*in_order, *filter(None, [choose_card]))}
    opened = episode.opened if episode.phase is Phase.OPEN else -math.inf
    waits = [max(landing.time, opened) + wait_for(belief, *_SETTLES) for landing, belief in beliefs.items()]
    for horse in of_kind(Horse, in_order):
        if horse not in draft.fixed:
            waits += [other.status.left + _ON_ITS_WAY for other in sharing.laid_with(horse) if not other.lying]
    unsure = {
        landing.card
        for landing, seat in draft.owners.items()
        if beliefs[landing] < SURE or seats.likely(landing.spot, landing.side) != [seat]
    }
    lineup = Lineup(event if isinstance(event, Event) else None, played, choice)
    return Assessment(lineup, draft.doubts, max(waits, default=-math.inf), draft.owners, beliefs, unsure)


def _choice(draft: Draft, event: object) -> tuple[EventType | None, Landing | None]:
    """The choose card that was laid last, unless another was laid with it."""
    if not isinstance(event, Event) or event.type:
        return None, None
    fixed = draft.episode.fixed.beliefs if draft.episode.fixed else {}
    # It may have been shown to the camera and taken away again, so those that have left count too.
    shown = [landing for landing in draft.episode.landings if landing.time > draft.episode.opened - TOGETHER]
    draft.beliefs |= draft.episode.beliefs(of_kind(ChoiceCard, (*fixed, *shown)), draft.state)
    cleared = min(draft.cleared, draft.episode.ribbon_taken)
    cards = [landing for landing in of_kind(ChoiceCard, draft.beliefs) if draft.beliefs[landing] > EVEN]
    cards = [landing for landing in cards if landing.time < cleared or not fixed]
    laid = [landing for landing in cards if draft.beliefs[landing] >= SURE]
    if laid:
        cards = [landing for landing in laid if landing.time > max(other.time for other in laid) - TOGETHER]
    types = {landing.card.type for landing in cards if isinstance(landing.card, ChoiceCard)}
    return (types.pop(), cards[-1]) if len(types) == 1 else (None, None)
