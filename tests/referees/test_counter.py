import pytest

from companion.counting.counter import PileCounter
from companion.decks.loading import load_deck
from tests.ideal_table import IdealTable


@pytest.fixture
def counter():
    return PileCounter()


@pytest.fixture
def table(deck, counter):
    return IdealTable(load_deck(deck), counter.see)


def hold_up(table, card, seconds=0.5, **details):
    thing = table.lay(card, **details)
    for _ in range(round(seconds * 10)):
        thing.x += 12 if thing.x < 30 else -20
        table.wait(0.1)
    table.take(thing)
    table.wait(1)


def said(counter):
    return " ".join(map(str, counter.take_announcements()))


def test_twins_count_and_a_code_that_comes_back_is_pointed_out(table, counter):
    hold_up(table, "h3", seconds=10), hold_up(table, "h3", copy=2), hold_up(table, "h3")
    assert counter.pile.by_symbol == {"heart": 6} and said(counter).endswith("counted already.")


def test_identical_cards_seen_together_count_separately(table, counter):
    table.lay("m2"), table.wait(), table.lay("m2", at=(80, 0)), table.wait()
    assert counter.pile.symbols == 4


def test_a_card_that_is_named_by_its_face_and_then_by_its_code_counts_once(table, counter):
    hold_up(table, "h3", by="face", copy=0)
    assert counter.pile.symbols == 3
    hold_up(table, "h3", copy=2), hold_up(table, "h3", by="face", copy=0)
    assert counter.pile.symbols == 3
    hold_up(table, "h3", copy=1)
    assert counter.pile.symbols == 6


def test_artwork_that_is_mistaken_for_one_frame_is_not_counted(table, counter):
    hold_up(table, "s4", seconds=0.1, by="art")
    assert not counter.pile.cards


def test_artwork_counts_again_after_a_clear_gap_but_not_after_a_hand(table, counter):
    hold_up(table, "s4", by="art"), hold_up(table, "s4", by="art")
    card = table.lay("h1", by="art")
    for card.covered in (False, True, False):
        card.x += 10
        table.wait(2.5)
    assert counter.pile.by_symbol == {"sun": 8, "heart": 1}


def test_artwork_that_is_laid_again_counts_but_not_as_it_is_swept_up(table, counter):
    for _ in range(2):
        card = table.lay("h1", by="art")
        table.wait(1)
        table.take(card)
        table.wait(1)
    hold_up(table, "h1", seconds=1, by="art", at=(-100, 0))
    table.lay("h1", by="art", at=(200, 0))
    table.wait(0.4)
    assert counter.pile.symbols == 2


def test_a_twin_dealt_onto_a_pile_that_holds_its_artwork_counts(table, counter):
    for turn, card in enumerate(("h1", "m2", "h1")):
        table.carry(table.lay(card, by="art", at=(300, 0), angle=12 * turn))
        table.wait(1)
    assert counter.pile.by_symbol == {"heart": 2, "moon": 2}


def test_artwork_that_jumps_with_no_gap_may_be_a_twin_which_is_pointed_out(table, counter):
    table.lay("h1", by="art"), table.wait(), table.lay("h1", by="art", angle=25), table.wait()
    assert counter.pile.symbols == 1 and "If a twin landed on it" in said(counter)


def test_an_unread_card_is_pointed_out_until_it_is_read_or_typed(table, counter):
    first, _ = table.lay(None), table.lay(None, at=(400, 0))
    table.wait(0.5)
    assert not counter.unread
    table.wait(1)
    assert len(counter.unread) == 2 and "(right of the picture) was not read" in said(counter)
    first.card = table.lay("h2", covered=True, at=(0, 250)).card
    table.wait()
    counter.add_by_hand(first.card)
    table.wait()
    assert not counter.unread and counter.pile.symbols == 4


def test_keys_add_a_copy_and_remove_the_last(table, counter):
    hold_up(table, "h3")
    counter.add_copy()
    assert counter.pile.symbols == 6
    counter.remove_last(), counter.remove_last(), counter.remove_last()
    hold_up(table, "h3")
    assert counter.pile.symbols == 3


def test_what_lies_there_from_the_last_pile_is_not_counted_in_the_next(table, counter):
    table.lay("h3"), table.lay("m2", by="art", at=(80, 0)), table.wait()
    counter.next_pile()
    table.lay("s1", at=(160, 0)), table.wait()
    assert counter.pile.by_symbol == {"sun": 1}


def test_a_photo_is_counted_at_one_look_and_says_nothing_of_the_next(table, counter):
    table.lay("h1", by="art"), table.lay("h2", at=(90, 0), by="face", copy=0), table.lay(None, at=(-90, 0))
    table.photograph()
    assert len(counter.pile.cards) == 2 and len(counter.unread) == 1
    table.things = table.things[:1]
    table.photograph()
    assert len(counter.pile.cards) == 3


def test_a_card_that_was_removed_may_be_counted_again_and_the_others_not(table, counter):
    hold_up(table, "h1"), hold_up(table, "h2")
    counter.remove_last()
    table.wait(3)
    hold_up(table, "h1"), hold_up(table, "h2")
    assert [card.id for card in counter.pile.cards] == ["h1", "h2"]


@pytest.mark.parametrize("why", ["printed", "carried", "was covered", "had only just landed"])
def test_a_card_in_a_new_pose_is_no_possible_twin_if_it_is(table, counter, why):
    card = table.lay("h1", by="qr" if why == "printed" else "art")
    table.wait(0.3 if why == "had only just landed" else 1)
    if why == "carried":
        table.carry(card, at=(200, 0))
    else:
        card.covered = why == "was covered"
        table.wait(0.5 * card.covered)
        card.covered, card.angle = False, 25
    table.wait(1)
    assert len(counter.pile.cards) == 1 and "twin" not in said(counter)


def test_a_second_card_named_by_its_face_counts_beside_a_different_one(table, counter):
    table.lay("h1"), table.lay("h2", at=(90, 0), by="face", copy=0)
    table.wait(1)
    table.lay("h2", at=(-90, 0), copy=2)
    table.wait(1)
    assert sorted(card.id for card in counter.pile.cards) == ["h1", "h2", "h2"] and "already" not in said(counter)


def test_artwork_that_is_lifted_and_put_back_within_a_moment_counts_once(table, counter):
    card = table.lay("h1", by="art")
    table.wait(1)
    table.take(card)
    table.wait(0.4)
    table.things.append(card)
    table.wait(1)
    assert len(counter.pile.cards) == 1


def test_a_code_counts_at_one_look_and_a_face_does_not(table, counter):
    hold_up(table, "h1", seconds=0.1), hold_up(table, "h2", seconds=0.1, by="face", copy=0)
    assert [card.id for card in counter.pile.cards] == ["h1"]


def test_a_face_that_comes_back_is_not_said_to_be_counted_since_it_may_be_a_twin(table, counter):
    hold_up(table, "h1"), hold_up(table, "h1", by="face", copy=0)
    assert "already" not in said(counter)


def test_a_twin_with_the_same_code_counts_when_the_first_is_knocked_as_it_lands(table, counter):
    first = table.lay("h1")
    table.wait(1)
    first.x += 15
    twin = table.lay("h1", at=(-90, 0), by="face", copy=0)
    table.things.reverse()
    table.wait(0.1)
    twin.by, twin.copy = "qr", 1
    table.wait(1)
    assert len(counter.pile.cards) == 2


def test_twins_that_are_removed_by_key_stay_off_though_they_lie_there(table, counter):
    for place in range(2):
        table.lay("h1", at=(80 * place, 0), copy=place + 1), table.wait(1)
    table.lay("h2", at=(-80, 0)), table.wait(1)
    counter.add_by_hand(table.things[0].card)
    for _ in range(4):
        counter.remove_last()
        table.wait(1)
    assert not counter.pile.cards


def test_a_removed_card_stays_off_when_another_has_come_into_view_since(table, counter):
    other, _ = table.lay("h2", at=(80, 0)), table.wait(1)
    table.lay("h1")
    for other.covered in (True, False):
        table.wait(1)
    counter.remove_last()
    table.wait(1)
    assert [card.id for card in counter.pile.cards] == ["h2"]


@pytest.mark.parametrize(
    ("where", "is_reported"), [("under the top", False), ("on top", True), ("aside", True), ("under one card", True)]
)
def test_an_unread_edge_of_a_dealt_pile_is_a_card_that_has_been_counted(table, counter, where, is_reported):
    for turn, card in enumerate(("h1", "h2")[where == "under one card" :]):
        top, _ = table.lay(card, angle=20 * turn), table.wait(1)
    top.by = "face" if where == "on top" else "qr"
    table.lay(None, at=(200 if where == "aside" else 28, 0), angle=-20)
    table.wait(2)
    assert bool(counter.unread) == is_reported


def test_the_edge_of_a_dealt_pile_stays_an_edge_when_a_hand_hides_the_top_card(table, counter):
    for turn, card in enumerate(("h1", "h2")):
        top, _ = table.lay(card, angle=20 * turn), table.wait(1)
    table.lay(None, at=(28, 0), angle=-20)
    table.wait(2)
    top.covered = True
    table.wait(2)
    assert len(counter.pile.cards) == 2 and not counter.unread


@pytest.mark.parametrize(("named", "is_asked"), [("h1", False), ("m1", True)])
def test_a_face_that_sticks_out_of_a_dealt_pile_is_asked_about_until_its_code_shows(table, counter, named, is_asked):
    for turn, card in enumerate(("h1", "h2")):
        table.lay(card, angle=20 * turn)
        table.wait(1)
    edge = table.lay(named, at=(28, 0), angle=-20, by="face", copy=0)
    table.wait(2)
    assert (len(counter.pile.cards), len(counter.unread)) == (2, is_asked)
    edge.by, edge.copy = "qr", 1
    table.wait(1)
    assert (len(counter.pile.cards), len(counter.unread)) == (2 + is_asked, 0)


def test_unread_glimpses_of_cards_on_their_way_do_not_add_up(table, counter):
    blur = table.lay(None)
    for blur.covered in (False, True, False, True):
        table.wait(0.8)
    assert not counter.unread


@pytest.mark.parametrize("card", [None, "h1"])
def test_a_jump_is_no_possible_twin_if_the_card_is_unread_or_was_seen_to_slide(table, counter, card):
    thing = table.lay(card, by="art")
    table.wait(1)
    for thing.x in (90, 180) if card else (25,):
        table.wait(0.1)
    table.wait(0.5)
    assert "twin" not in said(counter)


def test_artwork_that_pauses_as_it_is_held_up_counts_each_time(table, counter):
    card = table.lay("h1", by="art")
    table.wait(0.4)
    table.take(card)
    table.wait(3)
    hold_up(table, "h1", by="art")
    assert len(counter.pile.cards) == 2


def test_new_artwork_counts_sooner_than_a_twin_would(table, counter):
    hold_up(table, "h1", seconds=0.4, by="art", at=(10, 0))
    assert len(counter.pile.cards) == 1


def test_artwork_that_is_moved_out_of_sight_without_its_place_showing_counts_once(table, counter):
    card = table.lay("h1", by="art")
    table.wait(1)
    card.covered = True
    table.wait(0.1)
    card.x, card.covered = 15, False
    table.wait(0.1)
    for card.covered in (True, False):
        table.wait(1)
    assert len(counter.pile.cards) == 1


def test_what_still_lies_there_after_a_restart_is_not_counted_again(deck, table, counter):
    table.lay("s1", at=(-240, 0)), table.wait(1)
    counter.next_pile()
    table.lay("h3"), table.lay("m2", by="art", at=(80, 0)), table.lay(None, at=(400, 0)), table.wait(2)
    restarted = PileCounter()
    restarted.carry_on(counter.so_far(), load_deck(deck))
    later = IdealTable(load_deck(deck), restarted.see)
    later.things = table.things
    later.wait(2)
    assert (restarted.pile, len(restarted.unread)) == (counter.pile, 1)
    later.lay("h3", copy=2, at=(-80, 0)), later.lay("m2", by="art", at=(-160, 0)), later.wait(2)
    assert restarted.pile.by_symbol == {"heart": 6, "moon": 4}


def spread(table, *names):
    cards = [table.lay(name, by="art", at=(120 * place - 200, 0)) for place, name in enumerate(names)]
    table.wait(2)
    return cards


@pytest.mark.parametrize("hidden_for", [0.8, 1.5, 2.5])
def test_a_spread_that_is_gathered_out_of_sight_and_put_down_counts_once(table, counter, hidden_for):
    table.take(*spread(table, "h1", "m2", "s4"))
    table.wait(hidden_for)
    table.lay(None, by="art", at=(240, 160), angle=30), table.lay("m2", by="art", at=(200, 150))
    table.wait(1.5)
    assert (len(counter.pile.cards), counter.unread) == (3, ()) and "counted already" in said(counter)


def test_a_card_that_is_picked_up_and_put_on_its_neighbour_counts_once(table, counter):
    first, second = spread(table, "h1", "m2")
    table.take(first), table.wait(1)
    table.lay("h1", by="art", at=(second.x + 5, 5), angle=10), table.wait(2)
    assert len(counter.pile.cards) == 2


def test_a_twin_counts_after_a_gathered_spread_has_been_put_away_or_beside_its_first_copy(table, counter):
    table.take(*spread(table, "h1", "m2"))
    table.wait(4)
    table.take(*spread(table, "h1", "s4"))
    table.wait(1)
    spread(table, "s4", "s4")
    assert counter.pile.by_symbol == {"sun": 12, "heart": 2, "moon": 2}


def test_a_card_that_fingers_hide_as_it_is_laid_counts_once(table, counter):
    spread(table, "h1")
    card = table.lay("m2", by="art", at=(100, 0))
    for card.x in (100, 110, 120, 130):
        table.wait(0.1)
    for card.covered in (True, False):
        table.wait(0.8)
    assert len(counter.pile.cards) == 2


def test_a_bump_of_the_camera_adds_no_card_and_hides_no_new_unread_one(table, counter):
    spread(table, "h1", "m2", None)
    table.camera = lambda x, y: (x + 690, y + 400)
    table.wait(1.5)
    assert (len(counter.pile.cards), len(counter.unread)) == (2, 1)
    table.lay(None, by="art", at=(300, 0)), table.wait(5)
    assert len(counter.unread) == 2


def test_a_doubtful_card_that_is_turned_and_then_named_is_no_longer_unread(table, counter):
    card = table.lay("h1", by="art")
    card.card, card.candidates = None, (card.card,)
    table.wait(2)
    assert counter.unread
    card.card, card.candidates, card.angle = card.candidates[0], (), 50
    table.wait(1)
    assert (len(counter.pile.cards), counter.unread) == (1, ())
