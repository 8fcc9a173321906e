"""Sleeping hours: the arithmetic, the deadline and the mail."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings, strategies as st

from accounts.sleep import Sleep
from tests.support.play import HOUR, NIGHT, change, duel, january, log, look, mailed, post, save_settings, stored, words
from tests.support.scenes import make

LISBON = ZoneInfo("Europe/Lisbon")
QUARTER = timedelta(minutes=15)


@pytest.mark.parametrize(
    ("night", "evening", "morning"),
    [
        ((23, 7), (3, 27, 22), (3, 28, 10)),  # a night of seven hours
        ((23, 7), (10, 30, 22), (10, 31, 10)),  # and one of nine
        ((3, 9), (3, 27, 23), (3, 28, 10)),  # the lost hour is not on the player's clock
        ((3, 9), (10, 30, 23), (10, 31, 2)),  # the repeated one is
    ],
)
def test_four_waking_hours_across_a_daylight_saving_change(night, evening, morning):
    sleep = Sleep("Europe/Lisbon", *map(time, night))
    start, end = (datetime(2027, *moment, tzinfo=LISBON) for moment in (evening, morning))
    assert sleep.after(start, timedelta(hours=4)) == end


def test_a_sleep_inside_the_skipped_hour_takes_no_time():
    start = datetime(2027, 3, 28, tzinfo=UTC)
    assert Sleep("Europe/Lisbon", time(1, 30), time(2)).after(start, timedelta(hours=4)) == start + timedelta(hours=4)


def quarters(least, most):
    return st.integers(least, most).map(lambda count: count * QUARTER)


# Each zone's clocks change two days after the date beside it; Lord Howe's by half an hour, Santiago's at midnight.
CHANGES = [
    ("Europe/Lisbon", 3, 26), ("Europe/Lisbon", 10, 29), ("America/Santiago", 4, 2), ("America/Santiago", 9, 3),
    ("Australia/Lord_Howe", 4, 2), ("Australia/Lord_Howe", 10, 1), ("America/New_York", 11, 5),
]  # fmt: skip


@st.composite
def sleepers(draw):
    zone, month, day = draw(st.sampled_from(CHANGES))
    midnight = datetime(2027, month, day, tzinfo=UTC)
    bedtime = midnight + draw(quarters(0, 95))
    return Sleep(zone, bedtime.time(), (bedtime + draw(quarters(0, 48))).time()), midnight + draw(quarters(0, 288))


seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=["too_slow"])


@seeded
@given(sleepers(), quarters(0, 700), quarters(0, 700))
def test_the_arithmetic_agrees_with_itself(sleeper, first, second):
    sleep, start = sleeper
    middle, end = sleep.after(start, first), sleep.after(start, first + second)
    assert sleep.awake_between(start, end) == first + second
    assert sleep.after(middle, second) == end
    assert sleep.before(end, second) == middle
    assert sleep.next_awake(end) == end
    assert Sleep.parse(str(sleep)).after(start, first) == middle


@seeded
@given(sleepers())
def test_away_from_the_change_itself_asleep_means_what_the_wall_clock_says(sleeper):
    sleep, moment = sleeper
    zone, margin = ZoneInfo(sleep.zone), timedelta(hours=1)
    if (moment - margin).astimezone(zone).utcoffset() != (moment + margin).astimezone(zone).utcoffset():
        moment += 3 * margin
    since_bedtime = Sleep("UTC", sleep.start, moment.astimezone(zone).time()).length
    assert (sleep.next_awake(moment) > moment) == (since_bedtime < sleep.length)


def test_the_deadline_shown_leaves_out_my_night_in_my_time_zone(ana, rui, clock):
    change(rui, time_zone="America/Sao_Paulo", **NIGHT)
    game = duel(ana, rui)
    assert words(look(rui, game), "#deadline") == "until Tue 5 Jan, 17:00"
    clock.run(hours=31, minutes=59)
    assert log(game) == []
    clock.run(minutes=1)
    assert log(game) == [(1, "timeout", "site")]


@pytest.mark.parametrize(("seconds", "deadline", "sent"), [(4 * HOUR, january(5, 11), 0), (3 * HOUR, january(5, 3), 1)])
def test_clock_and_mail_stop_for_sleep_from_four_hours_up(ana, rui, clock, seconds, deadline, sent):
    change(rui, **NIGHT)
    clock.run(hours=12)
    game = duel(ana, rui, turn_seconds=seconds)
    clock.run()
    assert (game.deadline, len(mailed())) == (deadline, sent)


def test_mail_held_overnight_goes_on_waking_and_reminders_count_waking_time(ana, rui, clock):
    change(rui, **NIGHT)
    clock.run(hours=12)
    duel(ana, rui, turn_seconds=5 * HOUR)
    timeline = []
    for _ in range(23):
        clock.run(minutes=30)
        timeline += [(f"{clock.now:%H:%M}", subject.split()[0]) for _, subject in mailed()]
    assert timeline == [("07:00", "Your"), ("09:30", "Reminder:"), ("11:00", "Time")]


def test_changing_my_hours_or_zone_applies_from_my_next_turn(ana, rui, clock):
    game = duel(ana, rui)
    save_settings(rui, "sleep", sleep_start="13:00", sleep_end="01:00")
    save_settings(rui, "display", language="en", theme="auto", time_zone="Europe/Paris")
    clock.run(hours=13)
    assert (rui.time_zone, stored(game).deadline) == ("Europe/Paris", january(5, 12))
    make(make(game, rui, "draw"), ana, "draw")
    assert game.deadline == january(7, 1)


def test_more_time_is_waking_time_too(ana, rui, clock):
    change(rui, **NIGHT)
    game = duel(ana, rui, turn_seconds=8 * HOUR)
    post(ana, game, "time", turn=1)
    assert game.deadline == january(5, 12)


def test_giving_up_my_sleeping_hours_releases_the_mail_they_held(ana, rui, clock):
    change(rui, **NIGHT)
    clock.run(hours=12)
    duel(ana, rui)
    clock.run()
    save_settings(rui, "sleep", sleep_start="", sleep_end="")
    clock.run()
    assert mailed() == [("rui", "Your turn against Ana")]


@pytest.mark.parametrize(
    ("start", "end", "status"),
    [("20:00", "08:00", 302), ("20:00", "08:01", 422), ("20:00", "", 422), ("25:00", "08:00", 422)],
)
def test_sleeping_hours_need_both_times_and_are_at_most_twelve(ana, start, end, status):
    assert save_settings(ana, "sleep", sleep_start=start, sleep_end=end).status_code == status
    assert bool(ana.sleep.length) == (status == 302)
