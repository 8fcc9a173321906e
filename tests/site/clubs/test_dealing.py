"""Who is dealt in, and when."""

from dataclasses import asdict
from datetime import UTC, datetime, timedelta

import pytest
from django.core import mail

from accounts.models import Block
from games.clubs import dealing
from games.models import Game
from games.services.play import records
from tests.support.clubs import do, join, names_at, people, running, see, tables
from tests.support.play import browser, change, january, look, mailed, post, reason, words
from tests.support.scenes import club_deal, club_of, make, play_out, rules, win
from tests.support.visits import game_id

pytestmark = pytest.mark.usefixtures("clock")


def test_deal_seats_all_who_are_in_on_the_clubs_terms_and_tells_the_first(ana, rui, bia, clock):
    options = asdict(rules("official", target=100))
    club = club_of(ana, rui, bia, turn_seconds=7200, options=options, brisk=True)
    do(bia, club, "out")
    game = Game.objects.get(pk=game_id(do(rui, club, "deal")))
    assert (game.status, names_at(game), game.public, game.rated) == ("playing", ["Ana", "Rui"], False, False)
    assert (game.turn_seconds, game.options, game.brisk, records.fault(game)) == (7200, options, True, None)
    clock.run()
    assert [(name, subject[:9]) for name, subject in mailed()] == [(game.on_turn.username.lower(), "Your turn")]


def test_every_further_press_leads_to_ones_own_table_and_deals_nothing():
    everybody = people(5)
    club = club_of(*everybody, table_size=3)
    for user in everybody * 2:
        assert game_id(do(user, club, "deal")) == user.seats.get().game_id
    assert sorted(map(len, tables(club))) == [2, 3]


def test_somebody_who_sits_out_can_deal_the_others_once(ana, rui, bia):
    club = club_of(ana, rui, bia)
    do(ana, club, "out")
    assert do(ana, club, "deal").url == club.get_absolute_url()
    assert reason(do(ana, club, "deal")).startswith("The cards have been dealt.")
    assert tables(club) == [["Bia", "Rui"]]


def test_too_few_are_told_why(ana, rui):
    club = club_of(ana)
    assert reason(do(ana, club, "deal")) == "A game needs two people who are in."
    join(rui, club)
    Block.objects.create(user=rui, blocked=ana)
    assert reason(do(ana, club, "deal")) == "Those who are free cannot be seated together."
    assert not Game.objects.exists()


def test_tables_mix_from_one_deal_to_the_next():
    club, seen = club_of(*people(4), table_size=2), []
    for _deal in range(3):
        games = club_deal(club)
        seen += map(names_at, games)
        for game in games:
            win(game, game.host)
    assert len({tuple(table) for table in seen}) == 6


def test_a_live_club_seats_whoever_is_here_and_deals_again_after_a_pause(ana, rui, bia, clock):
    club = club_of(ana, rui, bia, turn_seconds=300, dealing="always")
    assert reason(do(ana, club, "deal")).endswith("two people who are in, and here now.")
    assert words(see(rui, club), "#my-state") == "You are in. In, and here now: Ana , Rui ."
    do(ana, club, "deal")
    assert tables(club) == [["Ana", "Rui"]]
    over = win(running(club)[0], ana)
    assert words(look(rui, over), "#next-deal") == "Next deal within 20 seconds . Sit out"
    see(bia, club)
    clock.run(seconds=19)
    assert tables(club) == []
    clock.run(seconds=1)
    assert tables(club) == [["Ana", "Bia", "Rui"]]


@pytest.mark.parametrize(("minutes", "seated"), [(9, ["Ana", "Bia", "Rui"]), (11, ["Ana", "Rui"])])
def test_a_live_club_seats_whoever_has_just_handed_the_tablet_on(ana, rui, bia, clock, minutes, seated):
    club = club_of(ana, rui, bia, turn_seconds=60)
    browser(bia).post("/switch/")
    clock.run(minutes=minutes)
    see(rui, club)
    do(ana, club, "deal")
    assert tables(club) == [seated]


def test_keep_dealing_waits_for_the_first_press_and_then_never(ana, rui, bia, clock):
    club = club_of(ana, rui, dealing="always")
    clock.run(days=2)
    assert tables(club) == []
    [first] = club_deal(club)
    join(bia, club)
    clock.run()
    assert running(club) == [first]
    play_out(first)
    clock.run(), clock.run()
    assert (tables(club), club.games.count()) == ([["Ana", "Bia", "Rui"]], 2)


def test_by_hand_nothing_is_dealt_by_itself(ana, rui, clock):
    club = club_of(ana, rui)
    win(club_deal(club)[0], ana)
    do(rui, club, "in")
    clock.run(days=8)
    assert tables(club) == []


@pytest.mark.parametrize("the_other_ends", [True, False])
def test_a_table_that_ends_first_waits_a_while_for_another(clock, the_other_ends):
    club = club_of(*people(4), table_size=2, dealing="always", turn_seconds=3 * 24 * 3600)
    first, second = club_deal(club)
    win(first, first.host)
    clock.run(hours=23)
    assert running(club) == [second]
    assert "the next deal waits for another to end, for 1 hour at most" in words(see(first.host, club), "#dealing")
    if the_other_ends:
        win(second, second.host)
    clock.run(hours=0 if the_other_ends else 1)
    assert (len(tables(club)), names_at(first) in tables(club)) == (2, not the_other_ends)


def test_the_weekly_deal_keeps_its_hour_through_a_change_of_the_clocks(ana, rui, clock):
    clock.jump(days=69)  # Sunday 14 March, noon
    club = club_of(ana, rui, dealing="weekly", weekday=6, hour=10, time_zone="Europe/Lisbon")
    assert club.deal_at == datetime(2027, 3, 21, 10, tzinfo=UTC)
    clock.run(days=6, hours=21, minutes=59)
    assert tables(club) == []
    clock.run(minutes=1)
    win(running(club)[0], ana)
    clock.run()
    club.refresh_from_db()
    assert (tables(club), club.deal_at) == ([], datetime(2027, 3, 28, 9, tzinfo=UTC))


def test_weeks_of_downtime_bring_one_deal(ana, rui, clock):
    club = club_of(ana, rui, dealing="weekly")
    clock.run(days=22)
    win(running(club)[0], ana)
    clock.run(), clock.run()
    assert club.games.count() == 1


def test_somebody_away_at_a_deal_sits_out_until_they_say_so(ana, rui, bia, clock):
    club = club_of(ana, rui, bia, turn_seconds=7 * 24 * 3600)
    change(bia, away_until=january(6, 0))
    [game] = club_deal(club)
    assert reason(do(bia, club, "in")) == "You are away. Press “I am back” first."
    clock.run(days=3)
    win(game, ana)
    [game] = club_deal(club)
    assert names_at(game) == ["Ana", "Rui"]
    assert words(see(bia, club), "#my-state").startswith("You were away, so you sit out")
    win(game, ana)
    do(bia, club, "in")
    assert names_at(club_deal(club)[0]) == ["Ana", "Bia", "Rui"]


def miss_turns(game, silent, clock):
    """The others draw and pass, until the game is over."""
    while Game.objects.get(pk=game.pk).status == "playing":
        game.refresh_from_db()
        if game.on_turn in silent:
            clock.run(days=1)
        else:
            make(game, game.on_turn, "draw" if game.state().drawn is None else "pass")


def test_somebody_resigned_for_missing_turns_is_told_and_sits_out_until_they_say_so(ana, rui, clock):
    club = club_of(ana, rui, dealing="always")
    miss_turns(club_deal(club)[0], [rui], clock)
    clock.run(days=1)
    assert tables(club) == []
    told = {message.to[0] for message in mail.outbox if "You sit out the club's next games" in message.body}
    assert told == {rui.email}
    do(rui, club, "in")
    clock.run()
    assert tables(club) == [["Ana", "Rui"]]


def test_resigning_by_choice_keeps_one_in(ana, rui, clock):
    club = club_of(ana, rui, dealing="always")
    win(club_deal(club)[0], ana)
    clock.run()
    assert tables(club) == [["Ana", "Rui"]]
    over = [message.body for message in mail.outbox if "In the standings of The Silvas, Ana gets 2" in message.body]
    assert [(f"/clubs/{club.pk}/" in body, "Rematch" in body) for body in over] == [(True, False)] * 2


@pytest.mark.parametrize("when", ["always", "weekly"])
def test_a_club_where_nobody_moves_stops_until_somebody_comes(ana, rui, bia, clock, when):
    club = club_of(ana, rui, dealing=when)
    miss_turns(club_deal(club)[0], [ana, rui], clock)
    clock.run(days=30)
    club.refresh_from_db()
    assert (club.games.count(), club.stopped, club.deal_at) == (1, True, None)
    assert words(see(ana, club), "#dealing").startswith("Dealing has stopped, because nobody moved.")
    do(ana, club, "in"), join(bia, club)
    clock.run(days=7 if when == "weekly" else 0)
    assert tables(club) == [["Ana", "Bia"]]


def test_a_game_that_only_stand_ins_played_stops_the_dealing(ana, rui, clock):
    club = club_of(ana, rui, dealing="always")
    [game] = club_deal(club)
    for user in (ana, rui):
        change(user, away_until=clock.now + timedelta(days=3000))
    while running(club):
        clock.run(days=1)
    game.refresh_from_db(), club.refresh_from_db()
    assert (game.state().winner is not None, club.stopped) == (True, True)


def test_one_silent_table_does_not_stop_the_others(clock):
    club = club_of(*people(4), table_size=2, dealing="weekly")
    lively, silent = club_deal(club)
    win(lively, lively.host)
    miss_turns(silent, [seat.user for seat in silent.seats.all()], clock)
    clock.run(days=1)
    assert tables(club) == [names_at(lively)]


def test_play_again_says_that_one_is_in_and_those_who_left_get_a_rematch(ana, rui, bia):
    club = club_of(ana, rui, bia)
    [game] = club_deal(club)
    win(game, ana)
    do(rui, club, "out"), do(bia, club, "leave")
    assert [button["id"] for button in look(rui, game).select("#ending button")] == ["play-again"]
    do(rui, club, "again")
    assert tables(club) == [["Ana", "Rui"]]
    assert look(bia, game).select("#rematch")
    assert Game.objects.get(pk=game_id(post(bia, game, "rematch"))).club is None


def test_play_again_by_two_who_sat_out_starts_their_game(ana, rui):
    club = club_of(ana, rui)
    do(ana, club, "out"), do(rui, club, "out")
    assert do(ana, club, "again").url == club.get_absolute_url()
    assert game_id(do(rui, club, "again")) == game_id(do(ana, club, "again"))


@pytest.mark.parametrize("when", ["always", "weekly"])
def test_play_again_does_not_hurry_a_deal_that_waits(when):
    club = club_of(*people(4), table_size=2, dealing=when)
    first, second = club_deal(club)
    win(first, first.host)
    assert (do(first.host, club, "again").url, running(club)) == (club.get_absolute_url(), [second])


def test_somebody_who_has_resigned_is_free_for_another_table(ana, rui, bia):
    club = club_of(ana, rui, bia)
    [game] = club_deal(club)
    make(game, bia, "resign"), join(people(1)[0], club)
    assert game_id(do(bia, club, "deal")) == game_id(do(bia, club, "deal")) != game.pk
    assert tables(club) == [["Ana", "Bia", "Rui"], ["Bia", "P0"]]


def test_past_the_limit_a_press_is_refused_and_the_sweep_deals_later(ana, rui, clock, monkeypatch, settings):
    settings.UNO_RATE_LIMITS = True
    monkeypatch.setattr(dealing, "TABLES_AN_HOUR", 1)
    club = club_of(ana, rui, dealing="always")
    win(club_deal(club)[0], ana)
    assert do(ana, club, "deal").status_code == 429
    clock.run(minutes=55)
    assert tables(club) == []
    clock.run(minutes=10)
    assert tables(club) == [["Ana", "Rui"]]


def test_a_broken_club_holds_up_no_other(ana, rui, clock, caplog):
    broken, sound = (club_of(ana, rui, dealing="weekly") for _ in range(2))
    broken.options = {"no such option": 1}
    broken.save()
    clock.run(days=7), clock.run()
    assert (tables(broken), len(tables(sound)), caplog.text.count("could not be swept")) == ([], 1, 1)
