"""Points, months, champions and what is shown of them."""

from urllib.parse import unquote

import pytest

from games.models import Seat
from games.people import deletion
from games.services.play import turns
from games.services.play.lock import locked
from tests.support.clubs import ask, do, number_of, people, rows, see, won_by
from tests.support.play import change, collect, post, words
from tests.support.scenes import arranged, club_deal, club_of, left_to_stand_ins, win
from tests.support.visits import won

pytestmark = pytest.mark.usefixtures("clock")


def lines(page, selector):
    return [" ".join(row.get_text(" ").split()) for row in page.select(selector)]


def test_a_win_scores_the_size_of_its_table_and_only_the_clubs_games_count(ana, rui, bia):
    club = club_of(ana, rui, bia)
    assert rows(see(ana, club)) == [("Ana", 0, 0, 0), ("Rui", 0, 0, 0), ("Bia", 0, 0, 0)]
    won_by(club, bia)
    do(bia, club, "out")
    won_by(club, rui)
    won(ana, rui), won_by(club_of(ana, rui), ana)
    [abandoned] = club_deal(club)
    with locked(abandoned.pk) as table:
        while table.on_turn:
            turns.time_out(table)
    page = see(ana, club)
    assert rows(page) == [("Bia", 1, 1, 3), ("Rui", 2, 1, 2), ("Ana", 2, 0, 0)]
    assert words(see(ana, club, "standings/"), "#scoring").startswith(
        "A win scores as many points as there were players"
    )


def test_a_game_in_which_nobody_moved_counts_nowhere_and_its_mail_says_so(ana, rui, clock):
    club = club_of(ana, rui)
    left_to_stand_ins(club_deal(club)[0])
    page = see(ana, club, "standings/")
    assert rows(page) == [("Ana", 0, 0, 0), ("Rui", 0, 0, 0)]
    assert not page.select("#rivals tbody tr, .chart, #share-standings")
    clock.run(hours=1)
    over = [message.body for message in collect() if "Game over" in message.subject]
    assert [("gets 2 points" in body, "Nobody moved, so this game does not count." in body) for body in over] == [
        (False, True)
    ] * 2
    clock.run(days=31)
    assert not see(ana, club).select(".champions")


def test_a_game_won_by_a_plan_alone_scores(ana, rui):
    club = club_of(ana, rui)
    game = arranged(club_deal(club)[0], "red-1", "red-1")
    planner = rui if game.on_turn == ana else ana
    post(planner, game, "plan", plan="red-1")
    with locked(game.pk) as table:
        turns.time_out(table)
    assert rows(see(ana, club))[0] == (planner.username, 1, 1, 2)


@pytest.mark.parametrize("size", [2, 5])
def test_equal_players_get_a_point_a_game_at_any_table(size):
    everybody = people(size)
    club = club_of(*everybody)
    won_by(club, *everybody)
    assert {(games, points) for _name, games, _wins, points in rows(see(everybody[0], club))} == {(size, size)}


def test_level_points_go_to_fewer_games_and_then_share_the_place(ana, rui, bia):
    club = club_of(ana, rui, bia)
    won_by(club, ana, rui, bia)
    assert [cell.text for cell in see(ana, club).select("#standings td:first-child")] == ["1", "1", "1"]
    do(ana, club, "out"), won_by(club, rui), do(ana, club, "in"), do(rui, club, "out"), won_by(club, ana)
    assert [cell.text for cell in see(ana, club).select("#standings td:first-child")] == ["1", "1", "3"]
    Seat.objects.filter(game=club.games.first()).update(won=False)  # the standings follow the games
    assert sum(wins for _name, _games, wins, _points in rows(see(ana, club))) == 4


def test_of_two_with_the_same_points_the_one_with_fewer_games_leads(ana, rui, bia):
    club = club_of(ana, rui, bia)
    do(bia, club, "out"), won_by(club, ana, ana, rui), do(bia, club, "in"), do(ana, club, "out"), won_by(club, bia)
    assert rows(see(ana, club)) == [("Ana", 3, 2, 4), ("Bia", 1, 1, 2), ("Rui", 4, 1, 2)]


@pytest.mark.parametrize(("zone", "hours"), [("America/Sao_Paulo", 15), ("Asia/Tokyo", 3), ("UTC", 12)])
def test_the_month_turns_at_midnight_in_the_clubs_zone_whoever_reads(ana, rui, clock, zone, hours):
    club = club_of(ana, rui, time_zone=zone)
    change(rui, time_zone="Pacific/Honolulu")
    clock.run(days=27, hours=hours, seconds=-1)
    won_by(club, ana)
    [straddling] = club_deal(club)
    before = see(rui, club)
    assert (words(before, "#this-month h2"), rows(before)[0]) == ("Standings · January 2027", ("Ana", 1, 1, 2))
    assert not before.select(".champions")
    clock.run(seconds=1)
    after = see(rui, club)
    assert (words(after, "#this-month h2"), rows(after)[0]) == ("Standings · February 2027", ("Ana", 0, 0, 0))
    win(straddling, rui)
    assert words(see(rui, club), ".champions") == "Champion of January 2027: Ana"
    for month, table in {
        "2027-01": [("Ana", 1, 1, 2), ("Rui", 1, 0, 0)],
        "2027-02": [("Rui", 1, 1, 2), ("Ana", 1, 0, 0)],
        "all": [("Ana", 2, 1, 2), ("Rui", 2, 1, 2)],
    }.items():
        assert rows(see(rui, club, "standings/", month=month)) == table
    assert ask(rui, club, "standings/", month="2027-03").status_code == 404


def test_each_past_month_lists_its_champions_across_a_new_year(ana, rui, clock):
    club = club_of(ana, rui)
    clock.run(days=340), won_by(club, ana, rui)
    clock.run(days=31), won_by(club, rui)
    clock.run(days=62), won_by(club, ana)
    page = see(ana, club, "standings/")
    assert lines(page, "#months a") == ["January 2028 Rui", "December 2027 Ana , Rui"]
    december = see(ana, club, "standings/" + page.select("#months a")[1]["href"])
    assert words(december, ".champions") == "Champions of December 2027: Ana , Rui"


def test_streaks_rivals_and_the_chart(ana, rui, bia, clock):
    club = club_of(ana, rui, bia)
    for winner in (ana, ana, ana, bia, rui, rui):
        clock.run(minutes=1), won_by(club, winner)
    do(rui, club, "out"), clock.run(minutes=1), won_by(club, bia)
    page = see(ana, club, "standings/")
    assert lines(page, "#streaks tbody tr") == ["Ana Now: 0 3", "Rui Now: 2 2", "Bia Now: 1 1"]
    assert lines(page, ".streak") == ["2 wins in a row"]
    assert lines(page, "#rivals tbody tr") == ["Bia Games together: 7 3–2", "Rui Games together: 6 3–2"]
    assert sorted(lines(see(ana, club, "standings/", of=number_of(rui, club)), "#rivals tbody tr")) == [
        "Ana Games together: 6 2–3",
        "Bia Games together: 6 2–1",
    ]
    heights = [float(point.split(",")[1]) for point in page.select_one(".chart .series-0")["points"].split()]
    assert [round(9 - 9 * height / 160) for height in heights] == [0, 3, 6, 9, 9, 9, 9, 9]
    assert lines(page, ".legend li") == ["Ana", "Rui", "Bia"]


def test_the_text_to_share_is_the_table_with_names_as_typed_and_no_key(ana, rui):
    change(rui, shown_name="<Rui> & 'co'")
    club = club_of(ana, rui, name="Tom & <Jerry>")
    won_by(club, rui)
    page = see(ana, club, "standings/")
    text = (
        "UNO · Tom & <Jerry> · January 2027\n1. <Rui> & 'co': 2 points (won 1 of 1)\n2. Ana: 0 points (won 0 of 1)\n"
        f"http://uno.test/clubs/{club.pk}/standings/?month=2027-01"
    )
    assert page.select_one("#share-standings")["data-words"] == page.select_one("#standings-text").text == text
    assert "1. <Rui> & 'co'" in unquote(page.select_one("#share-standings")["href"])
    assert see(ana, club).select_one("#share-standings")["data-words"] == text
    assert not page.select("rui, jerry")


def test_deleting_an_account_is_no_move(ana, rui):
    club_deal(club := club_of(ana, rui))
    deletion.delete_account(rui)
    assert (club.games.get().seats.get(won=True).user, rows(see(ana, club))) == (ana, [("Ana", 0, 0, 0)])
