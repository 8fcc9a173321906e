"""Auto-pass, misses, more time, and the credit for downtime."""

import os
from datetime import timedelta

import pytest

from games.models import Game, Pulse
from games.notify.models import Notice
from games.services.sweep import arrivals, downtime, due_games
from tests.support.play import (
    NIGHT,
    change,
    collect,
    duel,
    hand_of,
    january,
    log,
    look,
    mailed,
    post,
    reason,
    stored,
    words,
)
from tests.support.scenes import arranged, dealt, make

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def game(ana, rui, clock):
    game = duel(ana, rui)
    clock.run()
    collect()
    return game


def test_the_deadline_is_shown_in_the_readers_time_zone(game, ana, rui):
    change(rui, time_zone="America/Sao_Paulo")
    assert words(look(rui, game), "#deadline") == "until Tue 5 Jan, 09:00"
    assert words(look(ana, game), "#deadline") == "until Tue 5 Jan, 12:00"


def test_a_player_is_passed_at_the_deadline_once_and_without_playing_a_card(game, clock):
    clock.run(days=1, seconds=-1)
    assert log(game) == []
    clock.run(seconds=1)
    clock.run()
    assert log(game) == [(1, "timeout", "site")]
    assert (len(hand_of(game, 1)), stored(game).state().top) == (5, "red-5")


def test_the_next_clock_starts_from_the_pass_and_not_from_the_old_deadline(game, ana, clock):
    clock.run(days=3)
    assert (stored(game).on_turn, stored(game).deadline) == (ana, january(8, 12))


def test_a_pass_takes_the_pending_penalty(game, clock):
    arranged(game, "blue-1", "blue-draw2", top="red-draw2", pending=4)
    clock.run(days=1)
    assert (len(hand_of(game, 1)), stored(game).state().pending) == (5, 0)


def miss(game, opponent, clock):
    clock.run(days=1)
    make(game, opponent, "draw")


def test_a_third_miss_in_a_row_resigns_the_seat_and_the_mail_before_says_so(game, ana, clock):
    miss(game, ana, clock)
    clock.run()
    assert not any("resigned" in message.body for message in collect())
    miss(game, ana, clock)
    clock.run(hours=20)
    passed, turn = (message for message in collect() if message.to != [ana.email])
    assert "If you miss the next turn too, your seat is resigned." in passed.body
    assert "If you miss this one, your seat is resigned." in turn.body
    clock.run(hours=4)
    assert (log(game)[-1], game.seats.get(won=True).user) == ((1, "resign", "site"), ana)
    assert "You missed three turns in a row and left the game." in collect()[-1].body


def test_a_move_by_hand_clears_the_misses(game, ana, rui, clock):
    for _ in range(2):
        miss(game, ana, clock)
    make(make(game, rui, "draw"), ana, "draw")
    miss(game, ana, clock)
    assert (game.status, game.seats.get(user=rui).misses) == ("playing", 1)


def test_the_others_play_on_without_a_resigned_seat(ana, rui, bia, clock):
    game = arranged(dealt(ana, rui, bia), "blue-1", "blue-2", "blue-3")
    game.seats.exclude(user=bia).update(misses=2)
    clock.run(days=1)
    assert stored(game).state().out == {1}
    assert mailed() == [
        ("bia", "Your turn against Ana and Rui"),
        ("rui", "You are out of your game against Ana and Bia"),
    ]


def test_a_game_that_everyone_has_left_is_abandoned_with_no_winner(game, clock):
    for _ in range(5):
        collect()
        clock.run(days=1)
    assert [action for _, action, _ in log(game)] == ["timeout"] * 4 + ["abandon"]
    assert (stored(game).status, game.seats.filter(won=True).count()) == ("finished", 0)
    assert ["abandoned, with no winner" in message.body for message in collect()] == [True, True]


def test_one_broken_game_stops_no_other_and_is_tried_again(game, ana, bia, clock, caplog):
    clock.run(seconds=1)
    sound = duel(ana, bia)
    Game.objects.filter(pk=game.pk).update(position={"turn": 1})
    clock.run(days=1)
    assert (log(game), log(sound)) == ([], [(1, "timeout", "site")])
    assert f"game {game.pk} could not be swept" in caplog.text
    Game.objects.filter(pk=game.pk).update(position=game.position)
    clock.run(seconds=30)
    assert log(game) == [(1, "timeout", "site")]


def test_one_sweep_works_through_more_than_a_batch(ana, rui, clock, monkeypatch):
    monkeypatch.setattr(due_games, "_BATCH", 2)
    monkeypatch.setattr(due_games, "_LONGEST_SWEEP_SECONDS", float("inf"))
    games = [duel(ana, rui) for _ in range(5)]
    clock.run(days=1)
    assert [stored(game).version for game in games] == [1] * 5


def test_an_opponent_can_give_another_turns_time_three_times(game, ana, clock):
    turn = look(ana, game).select_one("#give-time button")["value"]
    assert [post(ana, game, "time", turn=turn).status_code for _ in range(4)] == [302, 302, 302, 422]
    assert game.deadline == january(8, 12)
    assert not look(ana, game).select("#give-time")
    clock.run(days=4, seconds=-1)
    assert log(game) == []
    clock.run(seconds=1)
    assert (stored(game).version, stored(game).extensions) == (1, 0)


def test_more_time_is_not_for_oneself_nor_for_a_turn_that_is_over(game, ana, rui):
    assert reason(post(rui, game, "time", turn=1)) == "Only an opponent can give more time."
    make(make(game, rui, "draw"), ana, "draw")
    assert [post(ana, game, "time", turn=turn).status_code for turn in (1, "", "x")] == [409] * 3
    assert game.deadline == january(5, 12)


def test_downtime_is_credited_once_and_nobody_is_passed_for_it(game, clock):
    clock.run(hours=2)
    clock.jump(days=3)
    for _ in range(3):
        due_games.sweep()
        clock.jump(seconds=5)
    assert (log(game), stored(game).deadline) == ([], january(8, 12))
    clock.run()
    assert mailed() == []  # the reminders moved with the deadline
    clock.run(hours=22)
    assert log(game) == [(1, "timeout", "site")]


@pytest.mark.parametrize(("gap", "credit"), [(7, 0), (8, 8), (61, 61)])
def test_a_gap_of_over_seven_seconds_is_downtime(game, clock, gap, credit):
    clock.jump(seconds=gap)
    due_games.sweep()
    assert stored(game).deadline - game.deadline == timedelta(seconds=credit)


def test_a_turn_that_began_while_the_sweep_was_down_is_credited_only_its_share(game, rui, clock):
    clock.jump(hours=5)
    make(game, rui, "draw")
    clock.jump(hours=2)
    due_games.sweep()
    assert stored(game).deadline == january(5, 19)


def test_downtime_that_the_player_slept_through_is_not_credited(ana, rui, clock):
    change(rui, **NIGHT)
    game = duel(ana, rui)
    clock.run(hours=10)
    clock.jump(hours=6)  # from 22:00, so one hour of it awake
    due_games.sweep()
    assert stored(game).deadline - game.deadline == timedelta(hours=1)


def test_old_notices_are_tidied_away(game, rui, clock):
    make(game, rui, "resign")
    clock.run()
    clock.run(days=89)
    assert Notice.objects.count() == 3
    clock.run(days=2)
    assert Notice.objects.count() == 0


def test_a_move_that_has_arrived_is_waited_for(game, rui, clock):
    clock.run(days=1, seconds=-1)
    with arrivals.here.move():
        clock.run(seconds=30)
        make(game, rui, "draw")
    clock.run()
    assert log(game) == [(1, "draw", "player")]


def test_a_move_that_fails_while_the_sweep_waits_for_the_lock_costs_no_turn(monkeypatch, game, clock):
    clock.run(days=1, seconds=-1)
    arrived, read_marks = clock.now, Pulse.marks
    with monkeypatch.context() as patch:
        patch.setattr(Pulse, "marks", lambda: arrivals.here.failed(since=arrived) or read_marks())
        patch.setattr(downtime, "PULSE", timedelta())
        clock.run(seconds=20)
    clock.run()
    assert (log(game), stored(game).deadline) == ([], clock.now + timedelta(seconds=20))


def test_a_move_that_arrives_after_the_deadline_holds_nothing_up(game, clock):
    clock.jump(days=1)
    with arrivals.here.move():
        clock.run(seconds=1)
    assert log(game) == [(1, "timeout", "site")]


def test_a_worker_waits_for_every_living_server(settings, game, clock):
    settings.REDIS_URL = "redis://unused.test"

    def sweep_with(**servers):
        for name, (ago, answered_ago) in servers.items():
            times = {
                "at": clock.now - timedelta(seconds=ago),
                "answered_until": clock.now - timedelta(seconds=answered_ago),
            }
            Pulse.objects.update_or_create(name=f"server.{name}", defaults=times)
        clock.run()
        return log(game)

    clock.jump(days=1, seconds=2)
    assert sweep_with(idle=(0, 0), busy=(0, 3)) == []
    assert sweep_with(busy=(9, 9)) == []
    assert sweep_with(busy=(10, 10)) == [(1, "timeout", "site")]


def test_registry_keeps_the_last_servers_pulse(settings, game, clock):
    settings.REDIS_URL = "redis://unused.test"
    for name, hours in (("server.old", 2), ("server.last", 0)):
        Pulse.objects.create(name=name, at=clock.now - timedelta(hours=hours))
    for _ in range(3):
        clock.run(days=1)
    assert (log(game), [pulse.name for pulse in Pulse.objects.filter(name__startswith="server")]) == (
        [],
        ["server.last"],
    )


def test_a_failure_that_two_processes_report_is_credited_once(game, clock):
    began = clock.now
    for _ in range(2):
        arrivals.here.failed(since=began)
        clock.run(seconds=20)
    assert stored(game).deadline - game.deadline == timedelta(seconds=40)
    assert not downtime.saving_fails()


def test_saved_mail_is_pruned_after_two_weeks(settings, tmp_path, clock):
    settings.UNO_DATA_DIR = tmp_path
    (tmp_path / "mail").mkdir()
    clock.run()
    for name, days in (("old.eml", 14), ("new.eml", 13), ("notes.txt", 99)):
        (path := tmp_path / "mail" / name).touch()
        os.utime(path, (0, (clock.now - timedelta(days=days)).timestamp()))
    clock.run(hours=2)
    assert sorted(path.name for path in (tmp_path / "mail").iterdir()) == ["new.eml", "notes.txt"]
