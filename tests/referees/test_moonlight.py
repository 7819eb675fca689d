import pytest

from tests.ideal_table import ANN, BEN, Game, spot


@pytest.fixture
def table(deck):
    return Game("moonlight", deck=deck)


def flip(table, *cards, wait=1.0, **details):
    things = [table.lay(card, seat, **details) for seat, card in enumerate(cards) if card]
    table.wait(wait)
    return things


def rounds(table):
    return [(*each["cards"].values(), each.get("tap")) for each in table.record["rounds"]]


def test_the_first_valid_tap_wins_and_a_false_one_costs_nothing(deck):
    table = Game("moonlight", 3, deck=deck)
    flip(table, "h1", "h2", "s3", wait=0.4)
    table.type("3", "2", "1")
    assert rounds(table) == [("h1", "h2", "s3", "Ben")] and "Cleo may not tap" in table.said


def test_nothing_hints_at_a_match(deck):
    def shown(*cards):
        table = Game("moonlight", deck=deck)
        flip(table, *cards)
        return table.prompt, table.referee.question, [type(each) for each in table.heard]

    assert shown("h1", "h2") == shown("h1", "s2") == shown("h1", "s1")


def test_a_tap_that_beats_the_camera_is_kept_for_its_flip(table):
    flip(table, "m1", "m2"), flip(table, "h1", wait=0.4)
    table.type("2")
    flip(table, None, "s1")
    assert rounds(table) == [("m1", "m2", None), ("h1", "s1", "Ben")]


def test_moving_the_card_to_a_bonus_pile_is_the_tap_and_uncovers_no_flip(table):
    flip(table, "h1", "m2")
    won, _ = flip(table, "s3", "m3", angle=8)
    table.carry(won, ANN, "won")
    table.wait(0.5)
    assert rounds(table) == [("h1", "m2", None), ("s3", "m3", "Ann")]
    won.x += 20
    flip(table, None, "h4", wait=2)
    assert len(rounds(table)) == 2
    flip(table, "m1")
    assert rounds(table)[2] == ("m1", "h4", None)


def test_a_won_card_that_is_taken_out_of_sight_is_the_tap_too(table):
    won, _ = flip(table, "s3", "m3")
    table.take(won)
    table.wait(1)
    flip(table, "h1", "m2", angle=8)
    assert rounds(table) == [("s3", "m3", "Ann"), ("h1", "m2", None)]


def test_it_calls_the_shuffles_and_ends_after_three_passes(deck):
    table = Game("moonlight", deck=deck, stacks=4)
    for _ in range(3):
        for count in range(1, 5):
            flip(table, f"h{count}", f"m{5 - count}")
        assert ("Shuffle" in table.prompt) == (table.result["status"] == "playing")
        table.clear()
    assert len(rounds(table)) == 12 and table.result["winners"] == ["Ann", "Ben"]


@pytest.mark.parametrize("by", ["art", "qr"])
def test_twins_that_look_the_same_are_flips_of_their_own(table, by):
    flip(table, "h1", "m2", by=by), flip(table, "h1", "s4", by=by, angle=15, wait=1.5)
    assert len(rounds(table)) == 2


def test_a_card_that_lands_exactly_on_its_twin_is_asked_for(table):
    flip(table, "h1", "m2"), flip(table, "h1", "s4", wait=3)
    assert table.prompt == "Waiting for Ann."
    flip(table, "h3", "m1", angle=15, wait=2)
    assert table.asked == "I missed Ann's card in flip 2. Which was it?"
    table.type("h1")
    assert [cards[:2] for cards in rounds(table)] == [("h1", "m2"), ("h1", "s4"), ("h3", "m1")]


def test_a_nudged_pile_is_no_flip(table):
    top, _ = flip(table, "h1", "m2")
    top.x += 15
    table.wait(2)
    flip(table, None, "s4", wait=2)
    assert len(rounds(table)) == 1 and table.prompt == "Waiting for Ann."


@pytest.mark.parametrize("put_down_in_view", [False, True])
def test_face_up_stacks_are_no_flips(deck, put_down_in_view):
    table = Game("moonlight", deck=deck, start=0.8 * put_down_in_view)
    stacks = [[table.lay(f"{kind}{n}", seat, "won", angle=5 * n) for n in (3, 2, 1)] for seat, kind in enumerate("hm")]
    table.wait(1)
    assert put_down_in_view or not rounds(table)
    for _ in range(3):
        for seat, stack in enumerate(stacks):
            table.carry(stack.pop(), seat)
        table.wait(1.5)
    assert rounds(table) == [(f"h{n}", f"m{n}", None) for n in (1, 2, 3)]


def test_a_flip_of_which_a_card_was_missed_is_asked_about_and_does_not_shift_the_next(table):
    flip(table, "h1", "m1"), flip(table, "h2", wait=2), flip(table, None, "m3", wait=0.4), flip(table, "h3", angle=9)
    assert rounds(table)[1:] == [("h3", "m3", None)] and "I missed Ben's card in flip 2" in table.asked
    table.type("m2")
    assert rounds(table) == [(f"h{n}", f"m{n}", None) for n in (1, 2, 3)]
    assert table.asked == "Who tapped first in flip 2?"
    table.answer("Ben")
    assert rounds(table)[1] == ("h2", "m2", "Ben") and not table.asked


def test_an_unread_card_is_asked_about(table):
    flip(table, "h1", "m1"), flip(table, "h2", wait=0)
    table.lay(None, BEN, angle=25)
    table.wait(1.5)
    assert "can't read a card (by Ben" in table.asked
    table.type("m2")
    assert rounds(table)[1] == ("h2", "m2", None)


def test_cards_between_the_seats_are_asked_about(table):
    table.lay("h1", at=(-150, 0)), table.lay("m1", at=(-300, 0))
    table.wait(1.5)
    owner = table.asked.removeprefix("Whose is ")[0]
    table.answer("Ben")
    table.wait(0.5)
    assert rounds(table)[0][1] == f"{owner}1"


def test_a_card_on_her_pile_is_hers_wherever_the_seats_are(table):
    flip(table, "h1", "m1")
    table.seats[ANN].x, table.seats[BEN].y = -100, 100
    table.wait(1)
    flip(table, "h2", "m2")
    assert rounds(table)[1] == ("h2", "m2", None)


@pytest.mark.parametrize("mode", ["show", "keys"])
def test_other_modes_take_the_cards_in_seat_order(deck, mode):
    table = Game("moonlight", 2, mode, deck)
    for card in ("h1", "s1"):
        table.show(card) if mode == "show" else table.type(card)
    table.type("2")
    assert rounds(table) == [("h1", "s1", "Ben")]


def test_a_tap_long_before_the_flip_is_complete_is_not_kept(table):
    flip(table, "m1", "m2"), flip(table, "h1", wait=0.4)
    table.type("2")
    table.wait(3)
    flip(table, None, "s1")
    assert rounds(table)[1] == ("h1", "s1", None)


def test_a_resumed_game_goes_on_onto_the_piles_that_lie_there(table):
    flip(table, "h1", "m2")
    table.restart()
    table.wait(2)
    flip(table, "s3", "h4", angle=8)
    assert rounds(table) == [("h1", "m2", None), ("s3", "h4", None)]


def test_cards_that_are_tidied_away_before_the_game_leave_their_places_free(deck):
    table = Game("moonlight", deck=deck, start=0)
    table.take(*flip(table, "h1", "m2", wait=2))
    table.wait(1)
    flip(table, "s3", "h4")
    assert rounds(table) == [("s3", "h4", None)]


def test_face_up_stacks_that_come_back_after_a_shuffle_are_no_flip(deck):
    table = Game("moonlight", deck=deck, start=0)
    table.lay("h1", ANN, "won"), table.lay("m1", BEN, "won")
    table.wait(2)
    flip(table, "h2", "m2")
    table.clear()
    table.wait(2)
    table.lay("h3", ANN, "won"), table.lay("m3", BEN, "won")
    table.wait(2)
    assert len(rounds(table)) == 1


def test_a_won_card_is_no_tap_if_it_does_not_match_or_the_flip_is_won_already(table):
    for cards, key in ((("h1", "s2"), None), (("m1", "m2"), "2")):
        first, _ = flip(table, *cards)
        if key:
            table.type(key)
        table.carry(first, ANN, "won")
        table.wait(1)
    assert [each[-1] for each in rounds(table)] == [None, "Ben"]


def test_undo_takes_back_the_cards_of_a_flip_one_by_one_and_then_the_tap(table):
    flip(table, "h1", "h2")
    table.type("1")
    flip(table, "s1", wait=0.5)
    labels = []
    for _ in range(2):
        labels.append(table.referee.undo_label)
        table.referee.undo()
    assert labels == ["last card", "the tap"] and rounds(table) == [("h1", "h2", None)]


def test_a_tap_before_all_the_cards_are_typed_is_refused(deck):
    table = Game("moonlight", 2, "keys", deck)
    table.type("h1", "1")
    assert table.said.endswith("The flip is not complete yet.")


def test_one_stray_card_among_four_players_is_no_missed_flip(deck):
    table = Game("moonlight", 4, deck=deck)
    flip(table, "h1", "h2", "h3", "h4"), flip(table, "m1", wait=2), flip(table, "s1", "s2", "s3", "s4", wait=1.5)
    assert len(rounds(table)) == 2 and not table.was_asked


def test_a_doubtful_match_completes_a_flip_by_one_key(table):
    flip(table, "h1", wait=0)
    table.lay(None, BEN, candidates=(table.match.deck.get("h2"),))
    table.wait(1.5)
    table.answer("heart 2")
    assert rounds(table) == [("h1", "h2", None)]


def test_a_card_that_glare_hides_on_a_pile_is_asked_about(table):
    flip(table, "h1", "h2", wait=2)
    table.lay("s1", ANN), table.lay("s2", BEN, washed_out=True)
    table.wait(2.5)
    assert "can't read a card (by Ben" in table.asked


def test_the_prompt_follows_a_flip_and_the_keys_say_which_flip_a_tap_is_for(table):
    assert table.referee.question is None
    flip(table, "m1", "s2"), flip(table, "h1", wait=0.5)
    assert table.prompt == "Waiting for Ben."
    flip(table, None, "h2")
    assert not table.referee.question.topic.next_flip and "huffle" not in table.prompt
    table.type("1")
    assert table.referee.question.topic.next_flip
    flip(table, "s1", wait=0.5)
    assert not table.referee.question.topic.next_flip


@pytest.mark.parametrize(("mode", "origin"), [("table", "camera"), ("show", "camera"), ("keys", "keys")])
def test_the_log_says_whether_a_flip_was_seen_or_typed(deck, mode, origin):
    table = Game("moonlight", 2, mode, deck)
    if mode == "table":
        flip(table, "h1", "h2")
    elif mode == "show":
        table.show("pass", "h1", "h2")
    else:
        table.type("h1", "h2")
    assert [entry.origin for entry in table.match.moves] == [origin] and rounds(table) == [("h1", "h2", None)]


def test_a_typed_card_is_taken_back_alone_and_is_not_counted_again_where_it_lies(table):
    table.type("Ben: s4")
    table.referee.undo()
    flip(table, None, "h2")
    table.type("Ben: h2")
    flip(table, "h1")
    assert rounds(table) == [("h1", "h2", None)]


def test_a_card_that_is_typed_after_the_game_is_refused(deck):
    table = Game("moonlight", 2, "keys", deck, stacks=4)
    table.type(*["h1", "s2"] * 12, "m1")
    assert table.said.endswith("The game is over.")


def test_a_flip_is_read_at_once_but_a_late_card_waits_for_what_follows(table):
    flip(table, "h1", "h2"), flip(table, "m1", "m2"), flip(table, "s1", "s2", wait=0.4)
    assert len(rounds(table)) == 3
    flip(table, "h3", wait=2), flip(table, None, "h4", wait=0.4)
    assert len(rounds(table)) == 3
    table.wait(0.5)
    assert len(rounds(table)) == 4


def test_a_flipped_card_that_is_only_lifted_for_a_look_is_no_tap(table):
    flip(table, "m1", "s2")
    first, _ = flip(table, "h1", "h2")
    first.x, first.height = first.x + 120, 90
    table.wait(2.5)
    assert rounds(table)[-1] == ("h1", "h2", None)


def test_piles_that_are_gathered_up_together_are_no_tap(table):
    flip(table, "m1", "s2")
    first, second = flip(table, "h1", "h2")
    table.take(second)
    table.wait(0.5)
    table.carry(first, ANN, "won")
    table.wait(1)
    assert rounds(table)[-1] == ("h1", "h2", None)


def test_a_card_that_is_nudged_before_the_flip_is_complete_does_not_end_it(table):
    flip(table, "m1", "m2")
    (first,) = flip(table, "h1")
    first.x += 12
    table.wait(0.5)
    flip(table, None, "h2")
    assert len(rounds(table)) == 2 and not table.was_asked


@pytest.mark.parametrize("why", ["is another player's", "lies on a stack", "is from an earlier flip", "is brief"])
def test_an_unread_card_does_not_stand_for_an_awaited_one_if_it(table, why):
    flip(table, "m1", "m2")
    table.lay("s4", BEN, "won")
    table.wait(2)
    place = {"is another player's": (ANN, "pile"), "lies on a stack": (BEN, "won")}.get(why, (BEN, "pile"))
    table.lay(None, *place, at=(0, 25), by="face")
    table.wait(2 * (why == "is from an earlier flip"))
    flip(table, "h1", wait=0.7 if why == "is brief" else 2)
    assert not table.was_asked


def test_a_card_that_is_snatched_back_is_no_part_of_the_next_flip(table):
    flip(table, "m1", "m2")
    (stray,) = flip(table, "s4", wait=0.5)
    table.take(stray)
    table.wait(1)
    flip(table, None, "h2"), flip(table, "h1", wait=1.2)
    assert rounds(table)[1:] == [("h1", "h2", None)]


def test_a_card_that_was_never_on_a_pile_cannot_have_been_uncovered_there(table):
    flip(table, "m1", "m2"), flip(table, "s1", "s3")
    top, _ = flip(table, "h1", "m3")
    top.covered = True
    table.lay("h1", ANN, "won", height=150)
    table.wait(0.4)
    flip(table, "s4", "h4")
    assert rounds(table)[-1] == ("s4", "h4", None)


def test_face_up_stacks_are_no_piles_though_their_top_cards_travel_face_down(table):
    flip(table, "s3", "m4", wait=0, where="won")
    tops = flip(table, "h1", "h2", wait=2, where="won", angle=3)
    table.take(*tops)
    table.wait(1.5)
    for seat, top in enumerate(tops):
        top.x, top.y = spot(seat)
    table.things += tops
    table.wait(3)
    assert rounds(table) == [("h1", "h2", None)]


def test_a_buried_card_that_is_named_by_its_edge_is_no_flip_and_costs_no_tap(table):
    buried, _ = flip(table, "h1", "m2")
    flip(table, "h3", "m3", wait=0.5)
    buried.x, buried.by = buried.x + 25, "face"
    table.wait(1)
    table.type("2")
    assert rounds(table)[1] == ("h3", "m3", "Ben") and not table.referee.flipping
