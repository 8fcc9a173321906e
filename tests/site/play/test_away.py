"""Away mode and its stand-in."""

import pytest

from tests.support.play import (
    browser,
    change,
    collect,
    duel,
    january,
    log,
    look,
    mailed,
    post,
    save_settings,
    send,
    stored,
    words,
)
from tests.support.scenes import arranged

pytestmark = pytest.mark.usefixtures("clock")

STOOD_IN = [(1, "play", "stand_in")]


@pytest.fixture
def game(ana, rui):
    return duel(ana, rui)


def go_away(user, last_day="2027-01-10", after=""):
    return save_settings(user, "away", last_day=last_day, stand_in_after=after)


def test_away_lasts_to_the_end_of_my_last_day_and_everyone_sees_it(game, ana, rui):
    change(rui, time_zone="America/Sao_Paulo")
    go_away(rui)
    assert rui.away_until == january(11, 3)
    page = look(ana, game)
    assert "away" in words(page, "#seat-1")
    assert "Away until Mon 11 Jan, 03:00" in words(page, "#state")


def test_the_last_day_is_within_ninety_days(rui):
    days = ("2027-01-03", "2027-04-05", "9999-12-31", "soon", "", "2027-01-04", "2027-04-04")
    assert [go_away(rui, day).status_code for day in days] == [422] * 5 + [302] * 2


def test_the_stand_in_moves_at_my_deadline_which_is_no_miss_and_brings_me_no_mail(game, ana, rui, clock):
    go_away(rui)
    for hours in (0, 12, 11):
        clock.run(hours=hours)
    assert log(game) == []
    clock.run(hours=1)
    assert (log(game), game.seats.get(user=rui).misses) == (STOOD_IN, 0)
    assert mailed() == [("ana", "Your turn against Rui")]
    assert "(stand-in)" in words(look(ana, game), "#recap")


@pytest.mark.parametrize(("after", "minutes"), [(3600, 60), (0, 2)], ids=["after an hour", "once I have left the site"])
def test_the_stand_in_moves_sooner_if_i_choose(game, rui, clock, after, minutes):
    go_away(rui, after=after)
    clock.run(minutes=minutes, seconds=-1)
    assert log(game) == []
    clock.run(seconds=1)
    assert log(game) == STOOD_IN


def test_the_stand_in_takes_the_whole_turn(game, ana, rui, clock):
    arranged(game, "blue-1", "blue-2", draw="red-9")
    go_away(rui)
    clock.run(days=1)
    assert log(game) == [(1, "draw", "stand_in"), *STOOD_IN]
    assert (stored(game).on_turn, stored(game).state().exposed) == (ana, set())


def test_i_can_move_myself_while_away(game, rui):
    go_away(rui, after=0)
    send(rui, game, "draw")
    assert log(game) == [(1, "draw", "player")]


def test_coming_back_calls_the_stand_in_off(game, rui, clock):
    go_away(rui, after=3600)
    browser(rui).post("/settings/back/")
    clock.run(hours=23)
    assert log(game) == []
    clock.run(hours=1)
    assert log(game) == [(1, "timeout", "site")]


def test_a_deadline_after_my_return_is_mine_to_meet(game, rui, clock):
    go_away(rui, "2027-01-04")
    clock.run()
    assert mailed() == [("rui", "Your turn against Ana")]
    clock.run(days=1)
    assert log(game) == [(1, "timeout", "site")]


def test_a_digest_leaves_out_the_turns_that_the_stand_in_will_take(game, rui, clock):
    change(rui, mail_mode="digest")
    go_away(rui)
    save_settings(rui, "mail", mail_mode="digest", digest_hour=8)
    clock.run(hours=20)
    assert collect() == []


def test_a_stand_ins_turn_ends_a_row_of_misses_so_the_game_is_not_abandoned(game, rui, clock):
    game.seats.update(misses=2)
    go_away(rui)
    for _ in range(2):
        clock.run(days=1)
    assert log(game) == [*STOOD_IN, (0, "resign", "site")]


def test_more_time_cannot_take_a_turn_from_the_stand_in(game, ana, rui, clock):
    go_away(rui, last_day="2027-01-05")
    assert not look(ana, game).select("#give-time")
    assert post(ana, game, "time", turn=1).status_code == 422
    clock.run(days=1)
    assert log(game) == STOOD_IN
