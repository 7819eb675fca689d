"""Which cards make up a flip, at a table where cards are fiddled with, mislaid and badly seen."""

import pytest

from companion.games.moonlight.rules import Flip
from tests.ideal_table import ANN, BEN, CLEO, Game, spot
from tests.referees.test_moonlight import flip, rounds


@pytest.fixture
def empty(deck):
    return Game("moonlight", deck=deck)


@pytest.fixture
def table(empty):
    """Two flips have been played, so the piles are known."""
    flip(empty, "m1", "s2"), flip(empty, "m2", "s3", angle=6)
    return empty


def move_unseen(table, thing, seat, where="pile", *, at=(0, 0), gap=0.0):
    table.take(thing)
    table.wait(gap)
    thing.x, thing.y = (start + step for start, step in zip(spot(seat, where), at, strict=True))
    table.things.append(thing)


def test_the_first_flips_won_card_is_a_tap_as_soon_as_it_reaches_the_bonus_pile(empty):
    won, _ = flip(empty, "h1", "h2")
    won.height = 90
    empty.carry(won, ANN, "won")
    empty.wait(1)
    assert rounds(empty) == [("h1", "h2", "Ann")]


def test_a_won_card_is_a_tap_though_her_hand_still_covers_the_pile(table):
    under = table.things[-2]
    won, _ = flip(table, "h1", "h2", angle=12)
    under.covered = True
    table.carry(won, ANN, "won")
    table.wait(0.5)
    assert rounds(table)[-1] == ("h1", "h2", "Ann")


def test_the_top_of_a_face_up_stack_that_is_turned_first_is_no_tap(empty):
    flip(empty, "s3", "m4", wait=0, where="won")
    first, second = flip(empty, "h1", "h2", wait=2, where="won", angle=3)
    empty.carry(first, ANN)
    empty.wait(1)
    empty.carry(second, BEN)
    empty.wait(2)
    assert rounds(empty) == [("h1", "h2", None)]


def test_another_card_that_is_put_by_her_seat_is_no_tap(table):
    flip(table, "h1", "h2", angle=12)
    table.lay("s4", ANN, "won")
    table.wait(1)
    assert rounds(table)[-1] == ("h1", "h2", None)


def test_a_pile_that_is_gathered_first_for_the_shuffle_is_no_tap(deck):
    table = Game("moonlight", deck=deck, stacks=4)
    for count in range(1, 5):
        last = flip(table, f"h{count}", f"m{5 - count}" if count < 4 else "h1", angle=6 * count)
    table.take(*(thing for thing in table.things if (thing.x, thing.y) == (last[0].x, last[0].y)))
    table.wait(1)
    flip(table, "s1", "m2")
    assert [each[-1] for each in rounds(table)] == [None] * 5


def test_the_next_cards_of_face_up_stacks_are_never_announced(empty):
    flip(empty, "s3", "m4", wait=0, where="won")
    tops = flip(empty, "h1", "h2", wait=2, where="won", angle=3)
    empty.take(*tops)
    empty.wait(0.4)
    for seat, top in enumerate(tops):
        move_unseen(empty, top, seat)
    empty.wait(2)
    assert rounds(empty) == [("h1", "h2", None)] and "sun 3" not in empty.said


@pytest.mark.parametrize("others", ["twins that lay there before", "other cards", "twins on the piles"])
def test_the_first_flip_is_not_taken_for_stacks_because_of(deck, others):
    table = Game("moonlight", deck=deck, start=0)
    if "before" in others:
        flip(table, "h1", "h2", where="won", copy=2)
    table.wait(1)
    flip(table, "h1", "h2", wait=2)
    flip(table, *(("h1", "h2") if "piles" in others else ("m1", "m2")), angle=20, copy=3, wait=1.5)
    if "other" in others:
        flip(table, "s1", "s2", where="won", wait=0.3)
    assert [each[0] for each in rounds(table)[:2]] == ["h1", "h1" if "piles" in others else "m1"]


def test_a_typed_first_flip_is_followed_by_flips_on_the_table(empty):
    empty.type("h1", "h2")
    flip(empty, "m1", "m2", wait=1.5), flip(empty, "s1", "s2", angle=9, wait=1.5)
    assert len(rounds(empty)) == 3


def test_the_cards_of_the_first_flip_may_come_seconds_apart(empty):
    flip(empty, "h1", wait=3), flip(empty, None, "h2", wait=1.5)
    assert rounds(empty) == [("h1", "h2", None)]


def test_a_late_card_that_misses_her_pile_completes_the_flip(table):
    flip(table, "h1", wait=3), flip(table, None, "h2", at=(110, 0), wait=1.5)
    assert rounds(table)[2:] == [("h1", "h2", None)]


@pytest.mark.parametrize("beside", ["nothing", "something unread"])
def test_a_lone_card_off_the_piles_is_no_part_of_the_next_flip(table, beside):
    if beside == "something unread":
        table.lay(None, ANN, "hand")
        table.wait(2)
    flip(table, None, "h4", where="won", wait=2), flip(table, "h1", wait=2)
    assert len(rounds(table)) == 2 and table.prompt == "Waiting for Ben."


def test_a_card_that_is_put_on_a_stack_before_the_first_flip_is_no_part_of_it(deck):
    table = Game("moonlight", deck=deck, start=0)
    flip(table, None, "m4", where="won", wait=2), flip(table, None, "m3", where="won", angle=9, wait=2)
    flip(table, "h1", wait=2)
    assert not rounds(table)


@pytest.mark.parametrize("what", ["held still", "unread"])
def test_a_place_is_no_stack_because_something_there_was(table, what):
    thing = table.lay(None if what == "unread" else "s4", BEN, "won")
    thing.scale = 1.22 if what == "held still" else 1
    table.wait(2), flip(table, "m3", "s4", angle=12, wait=2)
    table.take(thing)
    table.wait(1)
    table.lay("h1", ANN), table.lay("h2", BEN, "won")
    table.wait(2)
    assert len(rounds(table)) == 4


def test_a_card_on_her_stack_does_not_stand_for_her_flip_though_it_lands_with_the_others(table):
    flip(table, None, "m4", where="won", wait=2)
    table.lay("h1", ANN), table.lay("m3", BEN, "won", angle=9)
    table.wait(2)
    assert len(rounds(table)) == 2 and not table.was_asked


def test_a_nudged_pile_is_no_part_of_a_flip_that_began_long_before(table):
    top = table.things[-1]
    flip(table, "h1", wait=2)
    top.x += 15
    table.wait(2)
    assert len(rounds(table)) == 2 and not table.was_asked


@pytest.mark.parametrize("how", ["is lifted", "was away", "was held there", "lay elsewhere"])
def test_a_card_that_is_laid_again_is_a_new_flip_if_it(deck, how):
    table = Game("moonlight", deck=deck)
    card, _ = flip(table, "h1", "m2", wait=2)
    if how == "is lifted":
        card.x, card.height = card.x + 15, 120
        table.wait(0.1)
        card.height = 0
    elif how == "was away":
        move_unseen(table, card, ANN, at=(15, 0), gap=1)
    elif how == "was held there":
        card = table.lay("s1", ANN, at=(40, 0), scale=1.12, angle=30)
        table.wait(2)
        card.x, card.scale = card.x - 35, 1
    else:
        card = table.lay("s1", ANN, "won")
        table.wait(2)
        table.lay("s2", ANN, "won", covered=True)
        table.things.insert(0, table.things.pop())
        card.covered = True
        table.wait(2.5)
        card.covered = False
        move_unseen(table, card, ANN)
    table.wait(2)
    assert table.prompt == "Waiting for Ben."


def test_a_card_that_is_fiddled_with_for_a_moment_is_no_new_flip(empty):
    card, _ = flip(empty, "h1", "m2", wait=2)
    move_unseen(empty, card, ANN, at=(15, 0), gap=0.3)
    empty.wait(2)
    assert not empty.referee.flipping


def test_a_card_that_is_nudged_under_a_resting_hand_is_no_new_flip(table):
    card = table.things[-1]
    card.covered = True
    table.wait(1)
    card.x, card.covered = card.x + 15, False
    table.wait(2)
    assert not table.referee.flipping


def test_a_card_that_shows_a_little_aside_when_the_won_card_is_taken_is_no_new_flip(table):
    under = table.things[-2]
    won, _ = flip(table, "h1", "h2", angle=12)
    under.angle += 15
    table.carry(won, ANN, "won")
    table.wait(2)
    assert not table.referee.flipping


@pytest.mark.parametrize("how", ["comes from her hand", "comes later"])
def test_a_twin_of_an_earlier_card_that_lands_where_the_won_card_lay_is_a_flip_if_it(table, how):
    won, _ = flip(table, "h1", "h2", angle=12)
    table.carry(won, ANN, "won")
    if "hand" in how:
        table.carry(table.lay("m1", ANN, "hand", height=90, copy=2, angle=20), ANN)
    else:
        table.things[-4].covered = True
        table.wait(2)
        table.lay("m1", ANN, copy=2, angle=20)
    table.wait(2)
    assert table.prompt == "Waiting for Ben."


def test_of_two_cards_that_she_flips_at_once_the_top_one_counts(table):
    flip(table, "h1", wait=0.3), flip(table, "h3", angle=20, wait=0.3), flip(table, None, "h2", wait=1.5)
    assert rounds(table)[-1] == ("h3", "h2", None)


def test_a_doubtful_card_over_a_flipped_one_does_not_end_the_flip(table):
    flip(table, "h1", wait=1), flip(table, "h3", at=(30, 0), scale=1.14, wait=2), flip(table, None, "h2", wait=1.5)
    assert rounds(table)[2:] == [("h1", "h2", None)] and not table.was_asked


def test_only_the_players_between_whom_a_card_lies_are_asked_and_not_at_once(deck):
    table = Game("moonlight", 3, deck=deck)
    table.lay("s1", CLEO), table.lay("h1", at=(-150, 0)), table.lay("m1", at=(-300, 0))
    table.wait(0.6)
    assert not table.was_asked and "Waiting" not in table.prompt
    table.wait(1)
    assert table.answers == ["Ann", "Ben"]


def test_an_unread_card_that_a_hand_hides_is_not_asked_about(table):
    flip(table, "h1", wait=0)
    card = table.lay(None, BEN, angle=25)
    table.wait(0.7)
    card.covered = True
    table.wait(2)
    assert not table.was_asked


def test_a_card_that_has_been_read_is_not_asked_about_as_unread(table):
    table.lay("h1", at=(-243, 0))
    flip(table, "h2", wait=2.5)
    assert "read" not in table.asked


def test_a_typed_card_is_for_the_unread_one_before_a_missed_flip(table):
    flip(table, "h2", wait=2), flip(table, "h3", angle=20, wait=0)
    table.lay(None, BEN, angle=25)
    table.wait(2)
    table.type("m3")
    table.wait(1)
    assert rounds(table)[2:] == [("h3", "m3", None)] and "I missed Ben's card" in table.asked


def test_a_card_that_is_typed_for_a_player_replaces_hers_while_the_flip_settles(table):
    flip(table, "h1", wait=2), flip(table, None, "h2", wait=0.3)
    table.type("Ann: h3")
    table.wait(1)
    assert rounds(table)[2:] == [("h3", "h2", None)] and not table.referee.flipping


def test_cards_that_are_laid_after_the_game_are_no_flip(deck):
    table = Game("moonlight", deck=deck, stacks=4)
    table.type(*["h1", "s2"] * 12)
    flip(table, "m1", "m2", wait=2)
    assert len(rounds(table)) == 12 and "moon" not in table.said


def test_a_won_card_is_no_tap_while_the_log_waits_to_be_corrected(table):
    won, _ = flip(table, "h1", "h2", angle=12)
    table.match.fault = "anything"
    table.carry(won, ANN, "won")
    table.wait(0.5)
    assert table.match.moves[-1].move.tap is None


def test_a_resumed_game_knows_each_pile_by_its_card_wherever_the_seats_are(empty):
    flip(empty, "h1", "m2")
    empty.seats[ANN].y, empty.seats[BEN].y = empty.seats[BEN].y, empty.seats[ANN].y
    empty.restart()
    empty.wait(2)
    flip(empty, "s3", "h4", angle=8, wait=2)
    assert rounds(empty)[1:] == [("s3", "h4", None)]


def test_undo_names_a_flip_that_was_typed_or_corrected_and_takes_back_a_typed_card(deck):
    table = Game("moonlight", 2, "keys", deck)
    table.type("h1", "h2", "m1")
    table.referee.undo()
    assert rounds(table) == [("h1", "h2", None)] and not table.referee.flipping
    cards = table.match.moves[0].move.cards
    table.match.correct(0, Flip(cards[::-1]))
    assert table.referee.undo_label == "change to round 1"
    table.match.play(Flip(cards, tap=ANN))
    assert table.referee.undo_label == "round 2"


def test_the_shuffle_is_called_only_before_the_first_card(deck):
    table = Game("moonlight", 2, "keys", deck, stacks=4)
    table.type(*["h1", "s2"] * 4)
    assert "huffle" in table.prompt
    table.type("h1")
    assert "huffle" not in table.prompt


def test_a_card_that_is_won_within_a_second_stays_in_its_flip(table):
    won, _ = flip(table, "h1", "h2", angle=12, wait=0.6)
    table.carry(won, ANN, "won")
    table.wait(2)
    assert rounds(table)[2:] == [("h1", "h2", "Ann")] and not table.was_asked


def test_an_old_card_that_was_taken_for_hers_gives_way_to_the_one_that_lands_on_it(table):
    table.things[-2].x += 12
    flip(table, None, "h2", angle=12, wait=0.5), flip(table, "h1", angle=20, wait=0.5)
    table.type("1")
    table.wait(2)
    assert rounds(table)[2:] == [("h1", "h2", "Ann")] and not table.asked


def test_stacks_that_are_put_down_at_new_places_after_a_shuffle_are_no_flip(table):
    table.clear()
    tops = flip(table, "h1", "h2", where="won", wait=2.5)
    assert len(rounds(table)) == 2
    for seat, top in enumerate(tops):
        table.carry(top, seat)
    table.wait(2)
    assert rounds(table)[2:] == [("h1", "h2", None)] and "Taken back" not in table.said


def test_a_card_under_the_next_ones_white_back_is_not_won_although_the_table_seems_to_show(table):
    flip(table, "h1", "h2", angle=12, wait=2)
    table.take(*(thing for thing in table.things if (thing.x, thing.y) == spot(BEN)))
    flip(table, "s1", angle=18, wait=1.3), flip(table, None, "m3", angle=18, wait=2)
    assert rounds(table)[2:] == [("h1", "h2", None), ("s1", "m3", None)]
