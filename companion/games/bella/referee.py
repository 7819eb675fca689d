"""Bella's Game: the first card that is shown, typed or drawn."""

from random import Random

from companion.core.board import Details, shown_card
from companion.core.cards import Card, SymbolCard
from companion.core.match import Match, Origin
from companion.core.prompts import Mode, Prompt
from companion.games.bella.board import BellaDetails
from companion.games.bella.messages import DRAW_FOR_ME, CallDraw, CardDrawn, NoCards
from companion.games.bella.rules import Bella
from companion.refereeing.queries import Query
from companion.refereeing.referee import Referee


class BellaReferee(Referee[Bella]):
    def __init__(self, match: Match[Bella], mode: Mode, rng: Random, *, attended: bool = True) -> None:
        # With one player there is no doubt whose card it is, so no seat is needed.
        super().__init__(match, "keys" if mode == "keys" else "show", rng, attended=attended)

    def describe(self) -> tuple[str, Details]:
        card = self.state.card
        return "", BellaDetails(shown_card(card), card.message) if card else BellaDetails(None, "")

    def _begin(self) -> None:
        """Nothing is gathered."""

    def _prompt(self) -> Prompt:
        return CallDraw(self.mode)

    def _query(self) -> Query | None:
        if self.state.card:
            return None
        return self._ask_about_held_card() or Query(NoCards(), {DRAW_FOR_ME: self._draw})

    def _draw(self) -> None:
        self._offer(self._rng.choice(self.match.deck.all(SymbolCard)), None, "keys")

    def _offer(self, card: Card, seat: int | None, origin: Origin) -> None:
        if isinstance(card, SymbolCard) and not self.state.card:
            self._play(card, origin)
            self._say(CardDrawn(self.state))
