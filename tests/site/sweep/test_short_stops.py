"""However short an outage is, a live game gets its time back, and enough to return in."""

import re
from datetime import timedelta

import pytest

from games.services.live import updates
from games.services.sweep import arrivals, downtime, due_games
from tests.support.play import duel, log, stored
from tests.support.sites import ROOT


@pytest.fixture
def game(ana, rui, clock):
    game = duel(ana, rui, turn_seconds=30)
    clock.run()
    return game


def seconds_left(game, clock):
    return (stored(game).deadline - clock.now).total_seconds()


@pytest.mark.parametrize("stop", [8, 19, 44])
@pytest.mark.parametrize(("before", "after"), [(30, 30), (21, 21), (5, 20), (1, 20)])
def test_a_clock_has_what_it_had_and_at_least_time_to_return(game, clock, stop, before, after):
    clock.run(seconds=30 - before)
    clock.jump(seconds=stop)
    due_games.sweep()
    assert (log(game), seconds_left(game, clock)) == ([], after)
    clock.run(seconds=after)
    assert log(game) == [(1, "timeout", "site")]


def test_a_restart_is_credited_however_quick_and_once(game, clock, monkeypatch):
    clock.run(seconds=29)
    clock.jump(seconds=1.5)
    monkeypatch.setattr(arrivals.here, "restarted", True)
    for left in (20, 17):
        due_games.sweep()
        assert (log(game), seconds_left(game, clock)) == ([], left)
        clock.jump(seconds=3)


def test_sweeps_that_keep_coming_late_credit_nothing_and_still_pass(game, clock):
    for pause in (1.5, 4.5) * 5:
        assert stored(game).deadline == game.deadline
        clock.jump(seconds=pause)
        due_games.sweep()
    assert log(game) == [(1, "timeout", "site")]


def test_a_slow_credit_is_no_new_outage_and_costs_a_live_game_nothing(game, ana, bia, clock, monkeypatch, caplog):
    duel(ana, bia)
    extend = downtime._extend

    def slowly(game, *times):
        extend(game, *times)
        clock.jump(seconds=15 * game.slow)

    monkeypatch.setattr(downtime, "_extend", slowly)
    clock.jump(seconds=19)
    with arrivals.here.move():  # it waits for the credit's locks
        due_games.sweep()
    due_games.sweep()
    assert (caplog.text.count("credited"), seconds_left(game, clock)) == (1, 30)


def test_open_live_tables_are_shown_their_new_deadline(game, ana, rui, clock, monkeypatch):
    told = []
    monkeypatch.setattr(updates, "look_again", told.extend)
    clock.jump(seconds=19)
    due_games.sweep()
    assert (sorted(told), stored(game).revision) == ([ana.pk, rui.pk], game.revision + 1)


def test_the_time_to_return_covers_a_pages_longest_wait_and_a_move():
    script = (ROOT / "static/js/live.js").read_text()
    [patience] = re.findall(r"const PATIENCE = (\d+);", script)
    [back_off] = re.findall(r"failures\+\+, (\d+)\) \* \(1 \+ Math.random\(\) / 2\)", script)
    assert timedelta(milliseconds=int(patience) + 1.5 * int(back_off), seconds=9) <= downtime.TIME_TO_RETURN
