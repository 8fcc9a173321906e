"""Bots at the table. How well they play is tested with the bots."""

import pytest

from games import bots
from games.models import Game
from games.services.seating import opening
from games.services.sweep import due_games
from tests.support.play import browser, change, hand_of, log, mailed, post, reason, send, stored
from tests.support.scenes import DAY, arranged, dealt, make, play_out, rules

pytestmark = pytest.mark.usefixtures("clock")


def test_a_newcomer_is_playing_a_bot_after_one_request(ana):
    browser(ana).post("/games/new/", {"seats": 2, "turn_seconds": 60, "bots": 1, "bot_level": "strong"})
    game = Game.objects.get()
    assert (game.status, game.seats.get(user=None).bot) == ("playing", "strong")


def test_the_host_fills_free_seats_with_bots_except_in_a_rated_game(ana):
    game, rated = opening.open_table(ana, 2, DAY), opening.open_table(ana, 2, DAY, rated=True)
    assert [post(ana, game, "bot", level=level).status_code for level in ("clever", "random", "random")] == [
        422,
        302,
        409,
    ]
    assert game.status == "playing"
    assert "cannot have bots" in reason(post(ana, rated, "bot", level="random"))


def test_bots_move_one_at_a_time_within_a_second_each(ana, clock):
    game = arranged(dealt(ana, bots=["random", "casual"]), "blue-1", "red-1 blue-2 blue-3", "red-2 blue-4 blue-6")
    versions = []
    for seconds in (0, 0.5, 0.5, 0, 1, 1):
        clock.run(seconds=seconds)
        versions.append(stored(game).version)
    assert versions == [0, 0, 1, 1, 2, 2]
    assert log(game) == [(1, "play", "bot"), (2, "play", "bot")]


def test_a_bots_turn_survives_the_site_being_down(ana, clock):
    game = arranged(dealt(ana, bots=["casual"]), "blue-1", "red-1 blue-2")
    clock.run()
    clock.jump(days=2)
    due_games.sweep()
    assert (log(game), stored(game).state().exposed) == ([(1, "play", "bot")], set())


def test_a_bot_catches_a_person_only_on_its_own_turn(ana, rui, clock):
    game = arranged(
        dealt(ana, rui, bots=["random"]),
        "red-1 red-2 red-3",
        "blue-1",
        "red-7 blue-2",
        draw="green-1 green-2 green-3 green-4",
    )
    clock.run(seconds=1)
    make(game, rui, "play", "red-7")
    clock.run(hours=1)
    assert len(hand_of(game, 2)) == 1
    make(game, ana, "play", "red-1")
    clock.run(seconds=1)
    assert (log(game)[-1], len(hand_of(game, 2))) == ((1, "catch", "bot"), 3)


def test_a_bot_is_given_no_card_that_its_seat_may_not_see(ana, clock, monkeypatch):
    game = arranged(dealt(ana, bots=["strong"]), "blue-1", "blue-2")
    clock.run(seconds=1)
    make(game, ana, "draw")
    given, choose = [], bots.choose
    monkeypatch.setattr(bots, "choose", lambda *known: given.append(repr(known[1:3])) or choose(*known))
    clock.run(seconds=1)
    [known] = given
    assert "yellow-1" in known  # its own draw
    assert not any(secret in known for secret in ("blue-1", "yellow-2", "yellow-3", game.seed))


def test_a_game_with_only_bots_left_ends(ana):
    game = dealt(ana, bots=["random", "random"])
    send(ana, game, "resign")
    assert (game.status, game.state().winner, game.due_at) == ("finished", None, None)


@pytest.mark.parametrize(("here", "sent"), [(True, 0), (False, 1)])
def test_the_end_of_a_game_against_bots_is_mailed_only_to_somebody_who_did_not_see_it(ana, clock, here, sent):
    game = arranged(dealt(ana, bots=["casual"]), "blue-1", "red-1")
    change(ana, last_seen=clock.now if here else None)
    clock.run(seconds=1)
    assert (stored(game).status, len(mailed())) == ("finished", sent)


@pytest.mark.parametrize("level", bots.LEVELS)
def test_every_level_keeps_a_game_with_every_option_going(ana, level):
    options = rules("official", stacking="mixed", pairs=True, draw="until_playable", seven_zero=True)
    game = play_out(dealt(ana, bots=[level] * 2, rules=options), most=25)
    assert game.version == 25
    assert {by for _, _, by in log(game)} == {"player", "bot"}
