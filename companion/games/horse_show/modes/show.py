"""Referees Horse Show from cards that are held up to the camera."""

from companion.core.cards import PASS, Assist, Card, Event, Horse
from companion.core.prompts import Prompt
from companion.errors import CompanionError
from companion.games.horse_show.assessment import Assessment
from companion.games.horse_show.event_in_hand import EventInHand
from companion.games.horse_show.lineup import Lineup
from companion.games.horse_show.messages import (
    CallAssists,
)
from companion.games.horse_show.referee import HorseShowReferee
from companion.games.horse_show.rules import HorseShow
from companion.games.horse_show.shown_cards import ShownCards
from companion.tracking.landings import Track


class ShowReferee(HorseShowReferee):
    def _prepare(self) -> None:
        super()._prepare()
        self._shown_cards = ShownCards()

    def _take_up(self, before: HorseShow, typed: Lineup) -> EventInHand:
        self._shown_cards.clear()
        return super()._take_up(before, typed)

    def _assess(self, event: EventInHand) -> Assessment:
        return self._shown_cards.assess(event.before, event.form, announced=not event.is_open)

    def _note_typed(self, card: Card) -> None:
        self._shown_cards.add(card, self.watch.now, None)

    def _newly_shown(self) -> list[Track]:
        shown = super()._newly_shown()
        return sorted(shown, key=lambda track: (not isinstance(track.card, Event), isinstance(track.card, Assist)))

    def _take_shown(self, track: Track) -> None:
        card = track.card
        if isinstance(card, Horse | Assist) or card == PASS:
            if not self.lineup.event:
                raise CompanionError("The event card comes first.")
            if self._event.is_open or isinstance(card, Assist):
                self._shown_cards.add(card, self.watch.now, track)
        elif card and card != self.lineup.event:
            self._offer(card, None, "camera")

    def _prompt(self) -> Prompt:
        on_stage = self._shown_cards.on_stage
        if self._event.is_open and on_stage is not None and not self.watch.has_passed(self._event.read.settles_at):
            return CallAssists(self.players[on_stage])
        return super()._prompt()
