"""The table follows the game of Ludo that is being played, with no button pressed."""

from dataclasses import replace

import pytest

from benchmarks.referee_score import score
from companion.games.ludo import LUDO
from companion.referee.confusion import LOST
from companion.referee.events import Corrected, Hint, Question
from companion.referee.inputs import Answer, Keep, LetStand, SetPosition, Undo
from companion.referee.journal import Played, Positioned
from companion.referee.view import Tone
from companion.simulation.manner import ROUGH
from companion.simulation.whole_game import simulate
from tests.table import Table


@pytest.fixture
def table():
    table = Table("ludo", ["red", "green"])
    table.given(red="t4", green="t17")
    return table


def record(table):
    """The journal as it stands: actions, and the rule of each foul that stood."""
    changes = table.match.journal.changes[1:]
    return [change.action if isinstance(change, Played) else change.foul or "skipped" for change in changes]


def green_plays_on(table):
    table.throw(2)
    table.move("t17", "t19")
    table.throw(1)


def test_a_foul_that_is_ignored_stands_once_the_next_move_is_made(table):
    table.throw(3)
    table.move("t4", "t8")
    table.throw(2)
    assert (record(table), table.counted[-1]) == (["throw 3"], False)
    table.move("t17", "t19")
    table.throw(1)
    assert record(table) == ["throw 3", "wrong-count", "throw 2", "move t17 t19", "throw 1"]
    assert (table.fouls, table.state.pieces()["t8"], table.view.notice) == (["wrong-count"], ["red"], None)


def test_players_who_throw_a_third_time_and_repair_nothing_get_their_throw(table):
    table.throw(3)
    table.move("t4", "t8")
    for value in (2, 4, 5):
        table.throw(value, then=3)
    assert (record(table), table.counted[-3:]) == (["throw 3", "wrong-count", "throw 5"], [False, False, True])


def test_a_foul_that_stood_can_be_taken_back(table):
    table.throw(3)
    table.move("t4", "t8")
    green_plays_on(table)
    table.tell(Undo, 4)
    table.move("t19", "t17")
    assert (table.view.notice.step.source, table.view.notice.step.target) == ("t8", "t4")


def test_a_foul_that_stands_before_it_could_be_called_is_still_said(table):
    table.throw(3)
    table.move("t4", "t6")
    table.throw(2, then=0.2)
    table.move("t17", "t19")
    table.throw(1)
    assert (table.fouls, record(table)[1]) == (["wrong-count"], "wrong-count")


def test_the_repair_follows_the_piece_and_letting_it_stand_keeps_that(table):
    table.throw(4)
    table.move("t4", "t9")
    table.move("t9", "t10")
    step = table.view.notice.step
    assert (str(step.text), step.source, step.target) == ("2 back", "t10", "t8")
    table.tell(LetStand)
    assert (table.fouls, table.state.pieces()["t10"], record(table)[-1]) == (["wrong-count"], ["red"], "wrong-count")


@pytest.mark.parametrize(
    ("green", "target", "rule"),
    [("t9", "t9", "wrong-count"), ("t8 t8", "t8", "blocked"), ("t8 t8 t8", "t8", "blocked")],
)
def test_a_wrong_landing_on_an_occupied_square_is_a_foul_and_no_move_is_made_up(table, green, target, rule):
    table.given(red="t4 t30", green=green)
    table.throw(4)
    table.move("t4", target)
    table.throw(2, then=3)
    assert (table.fouls, record(table)) == ([rule], ["throw 4"])


def test_a_throw_that_never_arrived_is_worked_out_from_the_move(table):
    table.move("t4", "t7")
    green_plays_on(table)
    assert record(table) == ["throw 3", "move t4 t7", "throw 2", "move t17 t19", "throw 1"]
    assert [change.worked_out for change in table.match.journal.changes[1:4:2]] == [True, None]
    assert len(table.fouls) == 1


def test_a_throw_that_comes_after_its_move_counts_for_it(table):
    table.move("t4", "t7")
    table.throw(3, ticket="a:1")
    green_plays_on(table)
    assert table.match.journal.changes[1] == Played("red", "throw 3", "a:1")
    assert record(table)[1:] == ["move t4 t7", "throw 2", "move t17 t19", "throw 1"]


def move_first_twice(table):
    table.move("t4", "t7")
    table.throw(3)
    table.move("t17", "t19")
    table.throw(2)
    table.wait(2000)
    assert table.fouls == ["out-of-turn"]


def test_a_party_that_keeps_moving_first_is_no_longer_called_for_it(table):
    move_first_twice(table)
    for source, target, throw in ("t7", "t11", 4), ("t19", "t20", 1), ("t11", "t17", 6), ("t17", "t18", 1):
        table.move(source, target)
        table.throw(throw)
    table.wait(2000)
    assert record(table)[4:] == [
        "throw 4",
        "move t7 t11",
        "throw 1",
        "move t19 t20",
        "throw 6",
        "move t11 t17",
        "throw 1",
    ]
    assert len(table.fouls) == 1


def test_such_a_party_is_asked_for_a_throw_that_it_forgets(table):
    move_first_twice(table)
    table.move("t7", "t11")
    table.wait(4000)
    assert (str(table.view.notice.sentence), len(table.fouls)) == ("Red, what did you throw?", 1)


def test_such_a_party_still_hears_of_a_miscount(table):
    move_first_twice(table)
    table.move("t7", "t11")
    table.throw(3)
    table.wait(4000)
    assert (table.fouls[1:], table.view.notice.step.target) == (["wrong-count"], "t10")


@pytest.mark.parametrize(("target", "counts"), [("t7", "throw 3"), ("t9", "throw 5")])
def test_of_two_throws_the_one_that_is_played_counts(table, target, counts):
    table.throw(3)
    table.throw(5)
    table.move("t4", target)
    green_plays_on(table)
    assert record(table) == [counts, f"move t4 {target}", "throw 2", "move t17 t19", "throw 1"]
    assert table.fouls == ["must-move"]


def test_a_bonus_throw_that_is_not_taken_is_lost(table):
    table.throw(6)
    table.move("t4", "t10")
    green_plays_on(table)
    table.move("t10", "t11")
    table.throw(3)
    assert record(table)[:5] == ["throw 6", "move t4 t10", "skipped", "throw 2", "move t17 t19"]
    assert len(table.fouls) <= 1


def test_a_whole_turn_that_is_skipped_is_lost(table):
    green_plays_on(table)
    table.move("t4", "t5")
    table.throw(3)
    assert record(table) == ["skipped", "throw 2", "move t17 t19", "throw 1", "move t4 t5", "throw 3"]
    assert table.match.journal.changes[1] == Positioned({"turn": "green"}, player="red")


def test_a_bounce_that_the_players_forgive_leaves_both_on_the_square(table):
    table.given(red="t4", green="t7 t17")
    table.throw(3)
    table.move("t4", "t7")
    table.throw(2, then=3)
    table.move("t17", "t19")
    table.throw(1)
    assert (table.fouls, table.state.pieces()["t7"]) == (["must-bounce"], ["green", "red"])
    assert record(table)[2:4] == ["throw 2", "move t17 t19"]


def test_another_hand_holds_a_token_all_through_a_move(table):
    table.throw(3)
    table.lift("t17", then=0)
    table.move("t4", "t7", then=0.5)
    table.throw(2, then=1)
    table.put("t17")
    table.move("t17", "t19")
    table.throw(1)
    assert (record(table), table.fouls) == (["throw 3", "move t4 t7", "throw 2", "move t17 t19", "throw 1"], [])


@pytest.mark.parametrize("sign", [1, -1])
def test_play_goes_on_under_a_phone(table, sign):
    table.lay_phone("t6", sign)
    table.throw(3)
    table.move("t4", "t7")
    green_plays_on(table)
    table.take_phone(then=4)
    assert (record(table)[1], table.fouls, table.view.notice) == ("move t4 t7", [], None)


def test_a_token_upside_down_is_followed_and_gets_one_hint(table):
    table.throw(3)
    table.lift("t4")
    table.stick("t7", -90, then=4)
    green_plays_on(table)
    table.unstick("t7", then=0.5)
    table.stick("t8", -85, then=4)
    table.throw(4)
    assert record(table)[1::2] == ["move t4 t7", "move t17 t19", "move t7 t8"]
    assert (table.hints, table.fouls) == (["Red has its magnet upside down. Turn it over."], [])


def test_a_stack_that_was_miscounted_long_ago_is_mended_when_it_shows(table):
    table.given(red="t4 t30", green="t17")
    table.mislay("t30", "t30", then=5)
    table.throw(3)
    table.move("t4", "t7")
    green_plays_on(table)
    table.move("t30", "t7", then=0)
    table.move("t7", "t8")
    table.throw(2)
    assert table.state.pieces().keys() >= {"t7", "t8"}


def test_a_board_set_up_afresh_draws_the_offer_of_a_new_game(table):
    table.move("t4", "red.base", then=0.3)
    table.move("t17", "green.base", then=10)
    assert (len(table.all(Question)), table.fouls, table.view.notice.offers_new_game) == (1, [], True)
    table.tell(Answer, 0)
    assert (table.view.notice.tone, record(table)) == (Tone.GUIDE, [])


def test_a_correction_can_go_on_from_the_open_move(table):
    table.throw(3)
    table.move("t4", "t7")
    table.tell(Keep)
    table.tell(SetPosition, {"turn": "red"})
    assert (record(table)[:2], table.state.turn, table.view.notice) == (["throw 3", "move t4 t7"], "red", None)


def test_an_open_move_is_taken_back_without_its_throw(table):
    table.throw(3)
    table.move("t4", "t7")
    table.tell(Undo, 0)
    assert (table.view.notice.step.target, table.state.throw, table.all(Corrected)) == ("t4", 3, [])


@pytest.fixture
def own_die():
    table = Table("ludo", ["red", "green", "blue"])
    table.setup = replace(table.setup, throws_are_unseen=True)
    table.given(red="t4", blue="t40")
    return table


def test_with_an_ordinary_die_the_throws_are_worked_out_and_turns_pass_unseen(own_die):
    own_die.tap_along("t4", "t9", pause=0.5, then=3)
    assert (own_die.view.throw, own_die.view.throw_is_worked_out) == (5, True)
    own_die.move("t40", "t46", then=3)
    own_die.move("t46", "t48", then=3)
    own_die.move("t9", "t10", then=3)
    assert record(own_die) == [
        *["throw 5", "move t4 t9", "throw 1"],
        *["throw 6", "move t40 t46", "throw 2", "move t46 t48"],
    ]
    assert own_die.fouls == []


@pytest.mark.parametrize("target", ["t11", "t2"])
def test_with_an_ordinary_die_only_what_no_throw_allows_is_called(own_die, target):
    own_die.move("t4", target)
    assert own_die.fouls == ["wrong-count"]


def test_with_an_ordinary_die_the_first_to_move_has_won_the_start():
    table = Table("ludo", ["red", "green"])
    table.setup = replace(table.setup, throws_are_unseen=True)
    table.resume([])
    table.move("green.base", "t13", then=3)
    assert (table.seen, table.view.turn, table.fouls) == ("move green.base t13", "green", [])


def test_with_an_ordinary_die_a_token_is_counted_slowly_to_a_victim_that_has_gone_first(own_die):
    own_die.given(red="t4", blue="t9")
    own_die.move("t9", "blue.base", then=0.3)
    own_die.move("t4", "t5", then=1.2)
    own_die.move("t5", "t9", then=3)
    assert (own_die.fouls, own_die.seen) == ([], "move t4 t9")


def test_with_an_ordinary_die_fiddling_in_the_bases_does_not_hide_the_next_move():
    table = Table("ludo", ["red", "green", "yellow", "blue"])
    table.setup = replace(table.setup, throws_are_unseen=True)
    table.resume([])
    table.move("yellow.base", "t26", then=3)
    table.move("t26", "t28", then=2)
    for base in "red.base", "green.base":
        table.lift(base, then=0.3)
        table.put(base, then=0.1)
    table.move("blue.base", "t39", then=3)
    assert (table.fouls, table.seen) == ([], "move blue.base t39")


def test_four_players_with_an_ordinary_die_are_followed_for_a_whole_game():
    setup = replace(LUDO.setup(["red", "green", "yellow", "blue"], {"tokens": 1}), throws_are_unseen=True)
    game = simulate(LUDO, setup, replace(ROUGH, slips=0), seed=1)
    counts = score(game, game.events).counts
    assert (counts["ended"], counts["false"]) == (1, 0)
    assert counts["tracked"] >= 0.98 * counts["to track"]


def miscount_again_and_again(table, rounds):
    """Red goes a square too far each time, and green plays on."""
    table.given(red="t1", green="t27")
    for done in range(rounds):
        table.throw(2, then=2)
        table.move(f"t{1 + 3 * done}", f"t{4 + 3 * done}", then=3)
        table.throw(1, then=2)
        table.move(f"t{27 + done}", f"t{28 + done}", then=3)


def test_after_four_fouls_have_stood_the_table_says_once_that_it_is_lost_and_calls_no_more(table):
    miscount_again_and_again(table, 7)
    assert len(table.fouls) == 4
    assert table.view.notice is LOST
    assert [hint.message for hint in table.all(Hint)].count(LOST.sentence) == 1


def test_a_table_that_is_lost_referees_again_once_the_players_have_put_it_right(table):
    miscount_again_and_again(table, 6)
    pieces = {"t19": ["red"], "t33": ["green"], "red.base": ["red"] * 3, "green.base": ["green"] * 3}
    table.tell(SetPosition, {"pieces": pieces, "turn": "red"}, then=3)
    called = len(table.fouls)
    table.throw(2)
    table.move("t19", "t22", then=3)
    assert table.fouls[called:] == ["wrong-count"]


def test_a_faint_move_from_stack_to_stack_after_a_throw_too_soon_is_still_the_move(table):
    table.given(red="t4 t4 t9", green="t17")
    table.throw(5)
    table.throw(2, then=6)
    table.stick("t4", 55, then=1)
    table.throw(3, then=3)
    assert (table.fouls, record(table)[-2:]) == (["must-move"], ["move t4 t9", "throw 3"])
