"""What a table with a speaker says, and when it keeps quiet."""

from companion.daemon.voice import Voice
from companion.model.controls import Button
from companion.model.preferences import Preferences
from companion.simulation.browser.host import BrowserTable
from companion.store.store import stored_games


class Listener:
    """It sits where the speaker would."""

    def __init__(self, room):
        self.heard = []
        self.is_speaking = False
        Voice(room.table.daemon, self)

    def say(self, text, language, settings):
        self.heard.append(text)
        self.language, self.is_speaking = language, True

    def hush(self):
        self.is_speaking = False

    def news(self):
        heard, self.heard = self.heard, []
        return heard


def test_it_calls_each_turn_once_and_then_the_foul_and_its_repair(room):
    listener = Listener(room)
    room.start_with_red_out()
    assert listener.news()[-2:] == ["Red starts. Red, your turn.", "Red, throw again."]
    room.throw(3)
    room.move("red.1", "t4")
    room.wait(20_000)
    assert listener.news() == ["Red. Miscounted. 1 back."]
    room.move("red.1", "t3")
    assert listener.news() == ["Blue, your turn."]
    room.throw(2)
    assert listener.news() == ["No move: needs a 6. Red, your turn."]


def test_a_repair_on_the_river_is_told_without_the_map(canoe_room):
    room, listener = canoe_room, Listener(canoe_room)
    room.start_with_pawns_placed()
    listener.news()
    room.move("blue", "A.c1")
    room.wait(5000)
    assert listener.news()[-1].endswith("1 to the right.")


def test_muting_cuts_it_short_and_nothing_is_saved_up(room):
    listener = Listener(room)
    room.start()
    assert listener.is_speaking
    room.api.config.change({"table": {"mute": True}})
    room.wait(50)
    assert not listener.is_speaking
    listener.news()
    room.throw(2)
    assert listener.news() == []
    room.api.config.change({"table": {"mute": False}})
    room.wait(1000)
    assert listener.news() == ["Highest throw starts. Blue, your turn."]


def test_a_party_has_its_own_language_and_its_own_mute(room):
    listener = Listener(room)
    room.start()
    room.press(Button.BACK)
    assert not listener.is_speaking
    listener.news()
    room.choose("Language", "Deutsch", "Play on")
    room.wait(1000)
    assert (listener.news(), listener.language) == (["Rot, du bist dran."], "de")
    room.press(Button.BACK)
    room.choose("Sound", "Play on")
    room.throw(2)
    assert listener.news() == []


def test_speech_can_be_switched_off_alone(room):
    listener = Listener(room)
    room.api.config.change({"speech": {"enabled": False}})
    room.start()
    assert listener.news() == []


def test_a_whole_game_is_told_in_few_words_and_ends_with_the_winner(room):
    listener = Listener(room)
    room.start(tokens=1)
    room.play_out()
    assert listener.heard[-1] == f"{room.api.view().places[0].title()} won."
    assert max(len(text.split()) for text in listener.heard) <= 10


def test_the_computers_throw_and_move_are_said_once(room, monkeypatch):
    monkeypatch.setattr("random.Random.randint", lambda self, least, most: most)
    listener = Listener(room)
    room.table.start(room.game.setup(("red", "blue"), {"tokens": 1}), Preferences({"blue": "fair"}))
    room.wait(1000)
    room.throw(2)
    room.wait(20_000)
    assert listener.news()[-1] == "Blue threw a 6. Move for Blue. Out of base."
    room.move("blue.1", "t39")
    room.wait(20_000)
    assert listener.news() == ["Blue threw a 6. Move for Blue. 6 forward."]


def test_the_computers_cards_are_told_as_steps_on_the_river(canoe_room, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 5)
    room, listener, host = canoe_room, Listener(canoe_room), BrowserTable(canoe_room.table)
    host.start("canoe", ["red", "blue"], {}, ["red", "blue"], gentle=False, level="fair")
    room.table.run_until(host.advance, 45_000)
    assert {"Red to play.", "Move for Red. 1 forward."} <= set(listener.heard)
    assert not any("your turn" in text for text in listener.heard)


def press(room, *buttons):
    for button in buttons:
        room.press(button)
    room.wait(3000)


def test_a_player_who_moves_before_entering_the_throw_is_asked_for_it_and_no_foul_is_counted(room):
    listener = Listener(room)
    room.start_with_red_out()
    room.press("back")
    room.choose("Die", "Ours: use buttons")
    # Moving straight on after a six looks like a miscount, until the second throw is entered.
    room.move("red.1", "t2")
    room.wait(5000)
    press(room, "ok", "up", "up", "ok")
    press(room, "ok", "up", "ok")
    listener.news()
    room.move("red.1", "t5")
    room.wait(5000)
    assert listener.news() == ["Red, what did you throw?"]
    press(room, "up", "up", "up", "ok")
    assert listener.news() == ["Blue, your turn."]
    assert room.actions[-4:] == ["throw 2", "move t0 t2", "throw 1", "throw 3"]
    assert room.fouls == ["wrong-count"]
    with stored_games(room.folder) as games:
        assert games.recent(1)[0].fouls == {}
