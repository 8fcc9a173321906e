"""Joining and going, and what the owner can do."""

import pytest
from django.test import Client

from accounts.models import Block, User
from games.clubs import members as members_service
from games.clubs.models import MAX_MEMBERS, Club
from tests.support.clubs import ask, do, join, members, number_of, rows, running, see, tables, won_by
from tests.support.play import browser, change, reason, save_settings, soup, words
from tests.support.scenes import club_deal, club_of, guest, play_out
from tests.support.visits import sign_up, texts

pytestmark = pytest.mark.usefixtures("clock")


def link_of(user, club):
    return see(user, club).select_one("#link")["value"].removeprefix("http://uno.test")


def test_a_name_is_enough_to_start_a_club_and_to_join_it(ana, client):
    change(ana, time_zone="America/Sao_Paulo")
    started = browser(ana).post("/clubs/new/", {"name": "  Os   Silva "})
    club = Club.objects.get()
    assert (started.url, club.name, club.time_zone) == (f"/clubs/{club.pk}/", "Os Silva", "America/Sao_Paulo")
    assert (club.table_size, club.turn_seconds, club.dealing, club.brisk) == (10, 86400, "by_hand", False)
    link = link_of(ana, club)
    assert texts(client.get(link), "h1") == ["Play UNO with Os Silva"]
    assert client.post(link, {"name": "Vovó Zé"}).url == started.url
    assert members(club) == ["Ana", "Vovó Zé"]
    assert client.post(f"{started.url}deal/").url == running(club)[0].get_absolute_url()


@pytest.mark.parametrize("name", ["", " \u200b ", "x" * 41])
def test_a_bad_name_is_refused_and_the_other_choices_stay(ana, name):
    response = browser(ana).post("/clubs/new/", {"name": name, "table_size": 3})
    assert (response.status_code, texts(response, "[name=table_size] [selected]")) == (422, ["3"])
    assert not Club.objects.exists()


def test_a_second_tap_makes_one_club_one_guest_and_one_member(ana, rui, client):
    for _tap in range(2):
        browser(ana).post("/clubs/new/", {"name": "Cup", "once": "1"})
    club = Club.objects.get()
    for _tap in range(2):
        Client().post(link_of(ana, club), {"name": "Zé", "once": "1"}), join(rui, club)
    assert members(club) == ["Ana", "Zé", "Rui"]


def test_names_are_told_apart_in_the_club_and_at_its_tables(ana, rui, client):
    club = club_of(ana, guest("Zé"))
    assert reason(client.post(link_of(ana, club), {"name": "ze"})).startswith("Somebody here is already called ze.")
    assert User.objects.filter(is_guest=True).count() == 1
    join(rui, club)
    save_settings(rui, "name", shown_name="Zé", avatar_color="red", avatar_symbol="cat")
    club_deal(club)
    assert [members(club)] == tables(club) == [["Ana", "Zé", "Zé (@Rui)"]]


def test_a_club_holds_fifty(ana, rui, client):
    club = club_of(ana, *(guest(f"G{number}") for number in range(MAX_MEMBERS - 1)))
    for response in (join(rui, club), client.post(link_of(ana, club), {"name": "Late"})):
        assert (response.status_code, reason(response)) == (409, "This club is full: it has 50 members.")
    assert User.objects.count() == MAX_MEMBERS + 1
    club_deal(club)
    assert sorted(map(len, tables(club))) == [10] * 5


def test_a_person_has_limits_too(ana, rui, monkeypatch, settings):
    settings.UNO_RATE_LIMITS = True
    assert [browser(ana).post("/clubs/new/", {"name": "Cup"}).status_code for _ in range(11)] == [302] * 10 + [429]
    monkeypatch.setattr(members_service, "MAX_CLUBS", 10)
    assert reason(join(ana, club_of(rui))) == "You can be in 10 clubs. Leave one first."


def test_the_link_opens_a_closed_site_and_needs_an_account_where_guests_are_off(ana, client, settings):
    settings.UNO_SIGNUP, settings.UNO_GUESTS = "invite", False
    link = link_of(ana, club := club_of(ana))
    assert client.post(link, {"name": "Zé"}).url.startswith("/accounts/signup/")
    sign_up(client, "Josefa"), client.post(link)
    assert members(club) == ["Ana", "Josefa"]


def test_a_block_with_the_owner_keeps_one_out(ana, rui, bia):
    club = club_of(ana, bia)
    Block.objects.create(user=ana, blocked=rui)
    assert reason(join(rui, club)) == "You cannot join this club."


def test_settings_change_the_next_game_and_not_the_running_one(ana, rui, clock):
    club = club_of(ana, rui)
    [game] = club_deal(club)
    chosen = {"name": "Cup", "turn_seconds": 7200, "preset": "official", "target": 0, "dealing": "always"}
    assert do(ana, club, "settings", **chosen).status_code == 302
    do(ana, club, "settings", name="Cup 2")
    assert texts(browser(rui).get("/games/"), ".title") == ["Cup 2", "Cup 2"]
    assert play_out(game).turn_seconds == 86400
    clock.run()
    [game] = running(club)
    assert (game.turn_seconds, game.rules.challenge, game.rules.target) == (7200, True, 0)


def test_saving_the_form_as_it_is_shown_changes_nothing(ana, rui):
    club = club_of(ana, rui, dealing="weekly", weekday=0, hour=0, brisk=True)
    do(ana, club, "settings", name="Cup", preset="official", stacking="mixed", brisk="on")
    before, form = Club.objects.values().get(), see(ana, club, "settings/").select_one("#club-settings")
    fields = {box["name"]: box.select_one("[selected]")["value"] for box in form.select("select")}
    typed = form.select("input[checked], input[type=text], input[type=hidden]")
    assert do(ana, club, "settings", **fields, **{box["name"]: box.get("value", "on") for box in typed}).url
    assert Club.objects.values().get() == before


def test_a_replaced_link_lets_nobody_in(ana, rui, bia):
    club = club_of(ana, rui)
    old = link_of(ana, club)
    do(ana, club, "link")
    assert [browser(bia).post(link).status_code for link in (old, link_of(rui, club))] == [404, 302]
    assert members(club) == ["Ana", "Rui", "Bia"]


def test_somebody_removed_plays_on_keeps_their_results_and_stays_out_until_let_back(ana, rui, bia):
    club = club_of(ana, rui, bia)
    [game] = club_deal(club)
    do(ana, club, "members", remove=number_of(rui, club))
    assert [ask(rui, club, route).status_code for route in ("", "standings/")] == [404, 404]
    assert do(rui, club, "deal").status_code == 404
    assert reason(join(rui, club)).startswith("The owner removed you")
    assert browser(rui).get(game.get_absolute_url()).status_code == 200
    assert not texts(browser(rui).get("/games/"), ".title")
    play_out(game)
    assert {name: games for name, games, *_ in rows(see(ana, club))} == {"Ana": 1, "Rui": 1, "Bia": 1}
    do(ana, club, "members", back=number_of(rui, club))
    assert members(club) == ["Ana", "Bia"]
    join(rui, club)
    assert sorted(members(club)) == ["Ana", "Bia", "Rui"]


def test_an_owner_acts_only_on_their_own_members(ana, rui, bia):
    club, other = club_of(ana, rui), club_of(bia, rui)
    for number in (number_of(rui, other), number_of(ana, club)):
        assert [do(ana, club, "members", **{act: number}).status_code for act in ("remove", "heir")] == [409, 409]
    assert (members(club), members(other)) == (["Ana", "Rui"], ["Bia", "Rui"])


def test_handing_on_ends_the_old_owners_say(ana, rui):
    club = club_of(ana, rui)
    do(ana, club, "members", heir=number_of(rui, club))
    assert (club.owner, members(club)) == (rui, ["Ana", "Rui"])
    assert reason(do(ana, club, "close")) == "Only the club's owner can do that."


def test_an_owner_who_leaves_is_followed_by_an_account_then_a_guest_then_nobody(ana, rui):
    child = guest("Zé")
    club = club_of(ana, child, rui)
    assert "Rui becomes the owner." in words(see(ana, club), "#leaving")
    for leaver, heir in ((ana, rui), (rui, child)):
        do(leaver, club, "leave")
        assert (club.owner, club.closed_at) == (heir, None)
    do(child, club, "leave")
    assert club.closed_at


def test_closing_ends_the_club_and_not_its_games(ana, rui, bia, clock):
    club = club_of(ana, rui, dealing="always")
    won_by(club, ana), clock.run()
    [game], link = running(club), link_of(ana, club)
    do(ana, club, "close")
    assert words(soup(ask(rui, club)), "h1") == "This club has been closed."
    assert [browser(bia).post(link).status_code, do(ana, club, "settings", name="Again").status_code] == [404, 404]
    play_out(game), clock.run(days=40)
    assert (running(club), texts(browser(rui).get("/games/"), "#clubs")) == ([], [])
    assert browser(rui).get(f"/games/{game.pk}/replay/").status_code == 200
