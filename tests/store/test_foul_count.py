"""Which fouls stay in a game's count."""

from companion.model.messages import sentence
from companion.referee.events import Final, Foul, Restored, Seen
from companion.store.foul_count import FoulCount


def counted(rule, *afterwards):
    count = FoulCount({"blocked": 1})
    count.add([Foul(1, rule, sentence("The game is over."))])
    count.add(afterwards)
    return count.by_rule


def test_a_move_whose_throw_arrives_late_and_fits_is_not_counted():
    late = Final(9, "red", "throw 2"), Seen(9, "red", "move t4 t6"), Restored(9)
    assert counted("out-of-turn", *late) == {"blocked": 1}


def test_a_move_that_is_taken_back_and_then_played_with_a_throw_is_counted():
    repaired = Restored(5), Final(7, "red", "throw 2"), Seen(9, "red", "move t4 t6")
    assert counted("out-of-turn", *repaired) == {"blocked": 1, "out-of-turn": 1}


def test_a_miscount_that_is_put_right_is_counted():
    assert counted("wrong-count", Seen(9, "red", "move t4 t6"), Restored(9)) == {"blocked": 1, "wrong-count": 1}
