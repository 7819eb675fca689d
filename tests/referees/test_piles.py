import pytest

from companion.decks.loading import load_deck
from companion.games.moonlight.reading import Flips
from companion.refereeing.piles.twins import Twins
from companion.sightings import View
from tests.ideal_table import ANN, BEN, IdealTable


@pytest.mark.parametrize(
    ("by", "copies", "lookalikes"),
    [("qr", (1, 2), False), ("qr", (1, 1), True), ("face", (0, 0), False), ("art", (1,), True)],
)
def test_twins_look_alike_if_they_show_one_code_or_are_bought(by, copies, lookalikes):
    table, twins = IdealTable(load_deck("symbols"), lambda view: None), Twins(are_needed=False)
    cards = [table.lay("pass", ANN), table.lay("pass", BEN)]
    cards += [table.lay("S01", at=(80 * n, 0), by=by, copy=copy) for n, copy in enumerate(copies)]
    twins.look(View(0, (1280, 720), tuple(card.sighting(table.camera) for card in cards)), Flips())
    assert (twins.alike == 0) == lookalikes
