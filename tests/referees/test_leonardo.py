import pytest

from tests.ideal_table import ANN, BEN, CLEO, Game

PATIENCE = 4
"""Seconds for which a doubt waits for the next card to settle it."""


def play(table, card, seat, where="pile", **details):
    thing = table.lay(card, seat, where, **details)
    table.wait(1.2)
    return thing


def throw(table, card, seat):
    """From her hand onto the pile in the middle."""
    table.carry(table.lay(card, seat, "seat", at=(0, 40), height=90, angle=7 * len(table.things)))
    table.wait(1.2)


def turns(table):
    return [" ".join(filter(None, ["draw" * each.get("draw", 0), each.get("play")])) for each in table.record["turns"]]


@pytest.fixture
def empty(deck):
    return Game("leonardo", 3, deck=deck)


@pytest.fixture
def table(empty):
    play(empty, "h1", ANN)
    return empty


def test_a_draw_may_be_followed_by_a_play(table):
    table.take(play(table, "draw", BEN, "assist"))
    play(table, "h2", BEN)
    table.type("1")
    assert turns(table) == ["draw h2", "draw"]


def test_a_draw_card_may_be_held_by_a_seat_and_counts_once(table):
    draw = table.lay("draw", BEN, "assist", height=120)
    for step in range(30):
        draw.x += 6 * (-1) ** (step // 4)
        draw.covered = 10 < step < 20
        table.wait(0.1)
    assert turns(table) == ["draw"]


def test_a_draw_card_that_lies_ready_counts_only_when_it_is_shown(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    draw = table.lay("draw", CLEO, "won")
    table.wait(1)
    play(table, "h1", ANN)
    for seat, where in ((BEN, "assist"), (CLEO, "won")):
        table.carry(draw, seat, where)
        table.wait(1)
    assert turns(table) == ["draw"]


def test_cards_held_in_a_hand_make_no_turns(table):
    table.lay("h2", BEN, "hand", height=150), table.lay("h3", CLEO, "hand", height=150)
    table.wait(4)
    assert turns(table) == [] and "heart 2" not in table.said


def test_an_open_hand_makes_no_turns_until_a_card_is_played_from_it(empty):
    hand = []
    for n in (2, 3, 4):
        hand.append(empty.lay(f"h{n}", ANN, "hand", at=(70 * n - 140, 0)))
        empty.wait(0.6)
    empty.wait(1)
    play(empty, "m1", ANN), play(empty, "m2", BEN), play(empty, "h2", CLEO, copy=2)
    play(empty, "s2", ANN, "hand", at=(320, 0))
    empty.carry(hand[1], ANN)
    empty.wait(1)
    assert empty.record["start"] == "m1" and turns(empty) == ["m2", "h2", "h3"]


def test_a_drawn_card_that_joins_an_open_hand_begins_no_pile(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    table.lay("m3", BEN, "hand"), table.lay("m4", BEN, "hand", at=(70, 0))
    table.wait(1)
    play(table, "h1", ANN), play(table, "h2", BEN, "hand", at=(-70, 0))
    assert turns(table) == []


@pytest.mark.parametrize("pause", [0, 1.5])
def test_face_up_stacks_that_are_put_down_make_no_turns(empty, pause):
    _, start = empty.lay("s4", ANN, "won"), empty.lay("h1", ANN, "won", angle=9)
    empty.wait(pause)
    empty.lay("h2", BEN, "won")
    empty.wait(2)
    assert pause or "heart" not in empty.said
    empty.carry(start, ANN)
    empty.wait(1.2)
    play(empty, "h3", BEN)
    assert empty.record["start"] == "h1" and turns(empty) == ["h3"]


def test_a_pile_may_begin_beside_a_face_up_stack(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    table.lay("m3", ANN)
    table.wait(1)
    play(table, "h1", ANN, at=(-80, 0))
    assert table.record["start"] == "h1"


def test_an_illegal_card_is_explained_and_taken_back(table):
    play(table, "h2", BEN), play(table, "m2", CLEO)
    table.take(play(table, "s4", ANN, angle=10))
    table.wait(1)
    assert "does not match 2 moons" in table.said
    play(table, "m4", ANN)
    assert turns(table) == ["h2", "m2", "m4"]


def test_a_skipped_player_has_drawn_which_one_key_undoes(table):
    play(table, "h3", CLEO)
    assert turns(table) == ["draw", "h3"]
    table.referee.undo()
    assert turns(table) == []
    table.referee.redo()
    assert table.result["hands"] == {"Ann": 7, "Ben": 8, "Cleo": 6}


def test_a_player_may_play_twice_on_her_own_pile_if_the_others_draw(table):
    play(table, "h2", ANN)
    assert turns(table) == ["draw", "draw", "h2"]


def test_a_nudged_pile_is_no_play(table):
    top = play(table, "h2", BEN)
    top.x += 15
    table.wait(2)
    assert turns(table) == ["h2"]


def test_on_one_pile_turn_order_says_whose_card_it_is(empty):
    for n, card in enumerate(("h1", "h2", "m2", "m3", "s3")):
        play(empty, card, None, angle=10 * n)
    assert turns(empty) == ["h2", "m2", "m3", "s3"] and not empty.was_asked


def test_on_one_pile_a_card_from_another_side_shows_a_skip_or_who_drew_it(empty):
    throw(empty, "h1", ANN), throw(empty, "h2", BEN), throw(empty, "h3", ANN)
    empty.type("1")
    throw(empty, "h4", BEN)
    assert turns(empty) == ["h2", "draw", "h3", "draw h4"] and not empty.was_asked


def test_on_one_pile_a_card_after_a_draw_is_asked_about_and_play_goes_on(empty):
    play(empty, "h1", None), play(empty, "h2", None, angle=10)
    empty.type("1")
    play(empty, "h3", None, angle=20)
    assert not empty.asked
    empty.wait(PATIENCE)
    assert empty.asked == "Whose is heart 3? I think it is Ann's." and empty.answers == ["Cleo", "Ann"]
    play(empty, "h4", None, angle=30)
    assert turns(empty) == ["h2", "draw", "h3", "h4"]


def test_a_twin_with_the_same_code_that_is_seen_to_be_laid_is_a_play(empty):
    first = play(empty, "h1", None)
    twin = empty.lay("h1", at=(15, 0), height=120)
    first.covered = True
    empty.wait(0.1)
    twin.height = 0
    empty.wait(2)
    assert turns(empty) == ["h1"] and not empty.was_asked


def test_an_unread_card_on_a_pile_is_asked_about(table):
    play(table, "h2", BEN), play(table, "h3", CLEO), play(table, None, ANN, angle=25)
    assert "can't read a card (by Ann" in table.asked
    table.type("h4")
    assert turns(table) == ["h2", "h3", "h4"] and not table.asked


@pytest.mark.parametrize(("answer", "hand", "status"), [("1", 0, "finished"), ("2", 1, "playing")])
def test_hands_can_be_corrected_and_a_win_is_confirmed(table, answer, hand, status):
    table.type("Ben: 1")
    play(table, "h2", BEN)
    assert table.result["status"] == "playing" and "last card?" in table.asked
    table.type(answer)
    assert (table.result["hands"]["Ben"], table.result["status"]) == (hand, status)


@pytest.mark.parametrize(("answer", "expected"), [("Ben", ["draw h2"]), ("Cleo", ["draw", "h2"])])
def test_a_card_that_is_typed_after_a_draw_is_asked_about(deck, answer, expected):
    table = Game("leonardo", 3, "keys", deck)
    table.type("h1", "draw", "h2")
    table.answer(answer)
    assert turns(table) == expected


def test_a_game_in_which_all_pass_is_blocked(deck):
    table = Game("leonardo", 2, "keys", deck)
    table.type("h1", "h2")
    while table.referee.question:
        table.type("1")
    assert table.result["winners"] == ["Ann", "Ben"] and "Nobody can play" in table.said


def test_a_card_that_is_picked_up_and_laid_again_later_is_played_again(table):
    play(table, "h2", BEN), play(table, "m2", CLEO)
    table.take(play(table, "s3", ANN, angle=10))
    table.wait(1)
    play(table, "s3", ANN, angle=25)
    assert table.said.count("does not match") == 2


def test_a_card_away_from_the_one_pile_is_no_play(empty):
    play(empty, "h1", None), play(empty, "h2", None, angle=10), play(empty, "h3", CLEO, "won")
    assert turns(empty) == ["h2"]


def test_a_draw_card_that_only_passes_by_is_no_draw(table):
    draw = table.lay("draw", BEN, "assist", height=100)
    table.wait(0.2)
    table.take(draw)
    table.wait(1)
    assert turns(table) == []


@pytest.mark.parametrize("one_pile", [False, True])
def test_a_resumed_game_goes_on_onto_the_piles_that_lie_there(empty, one_pile):
    for turn, card in enumerate(("h1", "h2", "h3", "h4", "m4")):
        if turn == 3:
            empty.restart()
            empty.wait(2)
        play(empty, card, None if one_pile else turn % 3, angle=9 * turn)
    assert turns(empty) == ["h2", "h3", "h4", "m4"]


def test_on_one_pile_the_way_up_of_a_card_says_who_drew_it_once_that_has_held_true(deck):
    table = Game("leonardo", 2, deck=deck, start=0)
    table.seats[BEN].angle = 180
    table.wait(1)
    for turn, card in enumerate(("h1", "h2", "h3", "h4", "m4")):
        play(table, card, None, angle=180 * (turn % 2) + 5 * turn)
    table.type("1")
    play(table, "m3", None, angle=170)
    assert turns(table)[-1] == "draw m3" and not table.was_asked


def test_on_one_pile_each_player_is_known_by_the_side_from_which_her_cards_come(empty):
    def toss(card, start):
        empty.carry(empty.lay(card, at=start, height=90, angle=50 * len(empty.things)))
        empty.wait(1.2)

    hands = (-330, 60), (-330, -140), (330, -200)
    for turn, card in enumerate(("h1", "h2", "h3", "h4", "m4", "m3")):
        toss(card, hands[turn % 3])
    empty.type("1")
    toss("m2", hands[ANN])
    assert turns(empty)[-1] == "draw m2" and not empty.was_asked


def test_a_card_that_glare_hides_on_a_pile_is_asked_about_but_a_hand_is_not(table):
    top = play(table, "h2", BEN)
    top.covered = True
    table.wait(3)
    top.covered = False
    play(table, "h3", CLEO), play(table, "h4", ANN)
    assert not table.was_asked
    top.by = "face"
    table.lay("m4", BEN, at=(22, 0), washed_out=True)
    table.wait(1.5)
    assert not table.was_asked
    table.wait(1)
    assert "can't read a card (by Ben" in table.asked


def round_of_hearts(table):
    """Ben's pile shows two hearts, and it is his turn on four hearts."""
    top = play(table, "h2", BEN)
    play(table, "h3", CLEO), play(table, "h4", ANN)
    return top


@pytest.mark.parametrize(("answer", "last"), [("Yes", "h2"), ("No", "h4")])
def test_among_lookalike_twins_a_shifted_top_card_is_asked_about_on_her_turn(table, answer, last):
    table.lay("s1", ANN, "hand", height=150), table.lay("s1", BEN, "hand", height=150)
    round_of_hearts(table).x += 15
    table.wait(2 + PATIENCE)
    assert table.asked == "Did Ben play heart 2?"
    table.answer(answer)
    assert turns(table)[-1] == last and not table.asked


def test_where_each_copy_has_its_own_code_a_shifted_top_card_is_no_doubt(table):
    table.lay("s1", ANN, "won", copy=2)
    round_of_hearts(table).x += 15
    table.wait(2)
    assert not table.was_asked


@pytest.mark.parametrize(("next_card", "expected"), [("m2", ["h2", "m2"]), ("h1", ["draw", "h1"])])
def test_a_twin_that_landed_squarely_counts_if_only_it_explains_the_next_card(table, next_card, expected):
    top = round_of_hearts(table)
    for top.covered in (True, False):
        table.wait(0.4)
    play(table, next_card, CLEO, copy=1 + (next_card == "h1"))
    assert turns(table)[3:] == expected


def test_a_card_beside_a_players_pile_is_asked_about_and_counts_if_the_next_player_goes_on(table):
    round_of_hearts(table)
    play(table, "m4", BEN, at=(140, 0))
    table.wait(1 + PATIENCE)
    assert table.asked.startswith("Was that card played")
    play(table, "m3", CLEO)
    assert turns(table)[3:] == ["m4", "m3"]


def test_a_half_hidden_card_in_a_still_fan_begins_no_pile(table):
    table.lay("h2", BEN, by="face"), table.lay("s3", BEN, at=(30, 0), height=150)
    table.wait(3)
    assert turns(table) == []


def test_a_player_whose_seat_card_is_unread_may_begin_a_pile_near_another(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    table.take(table.seats[CLEO])
    table.wait(1)
    play(table, "h1", ANN), play(table, "h2", BEN), play(table, "h3", BEN, at=(100, -80))
    assert turns(table) == ["h2", "h3"]


@pytest.fixture
def last_card(table):
    table.type("Ben: 1")
    play(table, "h2", BEN)
    return table


def test_another_players_hand_size_does_not_answer_for_a_last_card(last_card):
    last_card.type("Cleo: 3")
    assert last_card.result["hands"]["Cleo"] == 3 and "last card?" in last_card.asked


def test_a_last_card_was_not_the_last_if_play_goes_on(last_card):
    play(last_card, "h3", CLEO)
    assert turns(last_card)[-2:] == ["h2", "h3"] and last_card.result["hands"]["Ben"] == 1


def test_undo_takes_back_a_card_that_waits_for_an_answer(last_card):
    assert last_card.referee.undo_label == "last card"
    last_card.referee.undo()
    assert not last_card.asked and last_card.result["hands"]["Ben"] == 1


def test_undo_takes_back_a_card_whose_owner_is_in_doubt(deck):
    table = Game("leonardo", 3, "keys", deck)
    table.type("h1", "draw", "h2")
    assert table.referee.undo_label == "last card"
    table.referee.undo()
    assert turns(table) == ["draw"] and not table.asked


def test_after_the_game_a_typed_card_is_refused_and_a_laid_one_ignored(last_card):
    last_card.type("1")
    play(last_card, "h3", CLEO)
    assert "over" not in last_card.said
    last_card.type("h4")
    assert last_card.said.endswith("The game is over.")


def test_with_nobody_to_answer_a_last_card_wins_and_a_doubtful_owner_is_guessed_at_the_end(deck):
    table = Game("leonardo", 3, deck=deck, attended=False)
    play(table, "h1", None), play(table, "h2", None, angle=10)
    table.type("1", "Ann: 1")
    table.type("Cleo: 5")
    play(table, "h3", None, angle=20)
    assert table.result["status"] == "finished"
    table = Game("leonardo", 3, deck=deck, attended=False)
    play(table, "h1", None), play(table, "h2", None, angle=10)
    table.type("1")
    play(table, "h3", None, angle=20)
    assert turns(table) == ["h2", "draw"]
    table.referee.source_ended()
    assert turns(table) == ["h2", "draw", "h3"]


def test_only_the_oldest_starts_and_nobody_draws_before_that(deck):
    table = Game("leonardo", 3, "keys", deck)
    assert table.referee.question is None
    table.type("draw", "Ben: h1")
    assert not table.match.moves and "Ann is the oldest and starts." in table.said


def test_a_doubtful_match_on_a_pile_is_played_by_one_key(table):
    play(table, "h2", BEN), play(table, "h3", CLEO)
    play(table, None, ANN, angle=25, candidates=(table.match.deck.get("h4"),))
    table.answer("heart 4")
    assert turns(table) == ["h2", "h3", "h4"]


def test_a_doubtful_card_is_dropped_if_the_next_card_does_not_follow_from_it(table):
    round_of_hearts(table)
    play(table, "m4", BEN, at=(140, 0))
    table.wait(1)
    play(table, "h1", CLEO, copy=2)
    assert turns(table)[3:] == ["draw", "h1"]


def test_a_draw_card_that_is_shown_again_at_the_same_place_counts_again(table):
    for card in ("h2", "h3"):
        table.take(play(table, "draw", BEN, "assist"))
        play(table, card, CLEO), play(table, card, ANN, copy=2)
    assert turns(table) == ["draw", "h2", "h2", "draw", "h3", "h3"]


def test_a_draw_card_that_is_left_lying_counts_once_though_a_hand_covers_it(table):
    draw = play(table, "draw", BEN, "assist")
    play(table, "h2", CLEO), play(table, "h3", ANN)
    for draw.covered in (True, False):
        table.wait(1.2)
    assert turns(table) == ["draw", "h2", "h3"]


def test_a_draw_card_after_the_draw_key_is_the_same_draw(table):
    table.type("1")
    play(table, "draw", BEN, "assist")
    assert turns(table) == ["draw"]


def test_a_draw_card_that_lies_there_when_a_game_is_resumed_is_no_draw(table):
    table.lay("draw", BEN, "assist")
    table.restart()
    table.wait(2)
    assert turns(table) == []


@pytest.mark.parametrize("why", ["does not match", "is another player's", "may be held"])
def test_a_card_beside_a_pile_is_no_doubt_if_it(table, why):
    round_of_hearts(table)
    if why == "may be held":
        table.lay("s1", BEN, at=(170, 0), height=200)
        table.wait(1.5)
    play(table, "m1" if why == "does not match" else "m4", CLEO if "another" in why else BEN, at=(140, 0))
    table.wait(1.5)
    assert not table.was_asked


def test_a_last_card_that_nobody_touched_is_not_taken_for_its_twin(table):
    round_of_hearts(table)
    play(table, "m2", CLEO)
    assert turns(table)[3:] == [] and "does not match" in table.said


@pytest.mark.parametrize("why", ["is brief", "lies in a stack", "is an edge of an older card"])
def test_an_unread_card_is_no_play_if_it(table, why):
    table.lay("m3", BEN, "won")
    top = play(table, "h2", CLEO)
    card = table.lay(None, *{"lies in a stack": (BEN, "won")}.get(why, (CLEO, "pile")), at=(0, 25), by="face")
    top.covered = why == "is brief"
    table.wait(0.8)
    card.covered = why == "is brief"
    table.wait(2)
    assert not table.was_asked


def test_an_unread_card_that_begins_a_pile_is_asked_about(table):
    play(table, None, BEN)
    assert "can't read a card (by Ben" in table.asked


def test_a_card_that_is_snatched_back_at_once_is_no_play(table):
    card = table.lay("h2", BEN)
    table.wait(0.3)
    table.take(card)
    table.wait(2)
    assert turns(table) == []


def test_a_pile_that_is_moved_aside_is_no_play(table):
    top = play(table, "h2", BEN)
    table.carry(top, CLEO)
    table.wait(2)
    assert turns(table) == ["h2"]


def test_the_start_card_may_be_straightened_or_moved_without_undoing_the_game(empty):
    start = play(empty, "h1", ANN)
    play(empty, "h2", BEN)
    empty.carry(start, ANN, at=(80, 0))
    empty.wait(2)
    assert turns(empty) == ["h2"]


def test_a_player_whose_pile_was_cleared_away_may_begin_another(table):
    table.take(round_of_hearts(table))
    table.wait(1)
    play(table, "m4", BEN, at=(140, 0))
    assert turns(table)[3:] == ["m4"]


def test_a_pile_that_is_begun_between_two_seats_is_hers_whose_turn_it_is(table):
    play(table, "h2", None, at=(10, -115))
    assert turns(table) == ["h2"] and not table.was_asked


def test_the_top_card_of_a_steady_fan_is_not_the_start_card(empty):
    empty.lay(None, ANN, "hand", at=(30, 0), by="face"), play(empty, "s2", ANN, "hand")
    play(empty, "h1", ANN)
    assert empty.record["start"] == "h1"


@pytest.mark.parametrize(("then", "his"), [("h1", "h1"), ("1", "draw"), ("it is read", "h1")])
def test_an_unread_card_is_still_asked_about_when_the_next_player_has_gone_on(table, then, his):
    round_of_hearts(table)
    unread = table.lay(None, BEN, angle=25)
    table.wait(0.5)
    play(table, "h2", CLEO, copy=2)
    assert "can't read a card (by Ben" in table.asked
    if then == "it is read":
        unread.card = table.match.deck.get("h1")
        table.wait(1)
    else:
        table.type(then)
    assert turns(table)[3:] == [his, "h2"] and not table.asked


def test_a_stacks_next_card_that_is_read_late_does_not_hide_a_play(deck):
    table = Game("leonardo", 3, deck=deck, start=0)
    top = table.lay("h1", ANN, "won")
    table.wait(1)
    hidden = table.lay("s4", ANN, "won", covered=True)
    table.carry(top, ANN)
    table.wait(2.5)
    hidden.covered = False
    play(table, "h2", BEN)
    assert turns(table) == ["h2"]
