"""Scoring the event in one photo, which does not show who hosts it."""

from dataclasses import replace

import pytest

from companion.decks.loading import load_deck
from companion.games.horse_show.photo_scoring import report, score_photo, story
from companion.sightings import Sighting


def scored(decks, horses, host=None):
    deck = load_deck(decks / "show.csv")
    cards = [replace(deck.get("E1"), home=2), *map(deck.get, horses)]
    corners = (20, 20), (83, 20), (83, 108), (20, 108)
    places = [tuple((300 * place + x, y) for x, y in corners) for place in range(len(cards))]
    return score_photo([Sighting(place, "qr", card) for place, card in zip(places, cards, strict=True)], host)


@pytest.mark.parametrize(
    ("horses", "host", "winner"),
    [
        (["H5", "H6"], None, None),
        (["H5", "H6"], 0, "Seat 1"),
        (["H5", "H6"], 1, "Seat 2"),
        (["H5", "H7"], None, "Seat 2"),  # The host would only draw level, and lose on TB.
        (["H9", "H5", "H8"], None, None),
    ],
)
def test_no_winner_is_named_whom_the_home_advantage_could_overturn(decks, horses, host, winner):
    verdict = scored(decks, horses, host)
    assert report(verdict)["winner"] == winner
    assert (" wins " in " ".join(story(verdict))) == bool(winner)
