"""Suspension, deletion, export, and a guest who logs in to an account."""

import pytest
from django.apps import apps
from django.core import serializers

from accounts.models import User
from games.clubs.models import Club
from tests.support.clubs import ask, do, join, members, number_of, rows, running, see, tables, won_by
from tests.support.play import browser
from tests.support.scenes import DESTINATION, PASSWORD, club_deal, club_of, club_webhook, guest, person
from tests.support.visits import boss

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def admin(django_capture_on_commit_callbacks):
    def act(model, action, row):
        with django_capture_on_commit_callbacks(execute=True):
            client.post(f"/admin/{model}/", {"action": action, "_selected_action": row.pk})

    client = browser(boss())
    return act


def test_a_suspended_owner_loses_the_club_and_is_not_dealt_in_until_restored(ana, rui, bia, admin):
    club = club_of(ana, rui, bia)
    admin("accounts/user", "suspend_accounts", ana)
    won_by(club, rui)
    assert (Club.objects.get().owner, ana.seats.count()) == (rui, 0)
    admin("accounts/user", "restore_accounts", ana)
    club_deal(club)
    assert tables(club) == [["Ana", "Bia", "Rui"]]


def test_the_link_of_a_suspended_lone_owner_rests(ana, rui, admin):
    club = club_of(ana)
    admin("accounts/user", "suspend_accounts", ana)
    assert join(rui, club).status_code == 404
    admin("accounts/user", "restore_accounts", ana)
    assert join(rui, club).status_code == 302


def test_the_admin_closes_a_club(ana, admin):
    club = club_of(ana)
    admin("games/club", "close", club)
    assert ask(ana, club).status_code == 404


def test_deleting_an_owner_hands_on_or_closes_and_leaves_no_name(ana, rui, clock):
    leaver = person("Zuleica", shown_name="Zuleica Z")
    shared, lone = club_of(leaver, ana, rui, dealing="always"), club_of(leaver, name="Zuleica's own")
    club_webhook(lone), won_by(shared, leaver), do(leaver, shared, "chat", text="Zuleica was here"), clock.run()
    [game] = running(shared)
    browser(leaver).post("/settings/delete/", {"password": PASSWORD})
    shared.refresh_from_db(), game.refresh_from_db()
    assert (shared.owner, members(shared), len(game.state().out)) == (ana, ["Ana", "Rui"], 1)
    assert rows(see(ana, shared))[0] == ("Deleted player", 1, 1, 3)
    stored = serializers.serialize("json", [row for model in apps.get_models() for row in model.objects.all()])
    assert ("zuleica" in stored.lower(), DESTINATION in stored) == (False, False)


def test_the_export_has_my_clubs_my_words_and_no_key(ana, rui):
    club = club_of(ana, rui, name="Cup")
    club_webhook(club), won_by(club, ana), do(rui, club, "chat", text="mine"), do(ana, club, "chat", text="hers")
    do(rui, club, "out")
    owners, members_own = (browser(user).get("/settings/export/") for user in (ana, rui))
    data = members_own.json()
    [joined] = data["clubs"]
    assert (joined["club_name"], joined["sits_out"], "settings" in joined) == ("Cup", "choice", False)
    assert [(one["club_id"], one["text"]) for one in data["messages"]] == [(club.pk, "mine")]
    assert data["games"][0]["club_id"] == club.pk
    [owned] = owners.json()["clubs"]
    assert (owned["settings"]["table_size"], owned["webhook"]) == (10, "Channel")
    assert (club.token in owners.text, DESTINATION in owners.text) == (False, False)


def log_in_from(child, account):
    browser(child).post("/accounts/login/", {"login": account.username, "password": PASSWORD})


def test_a_guest_who_logs_in_brings_their_club_results_and_words(ana, rui, clock):
    club = club_of(child := guest("Zé"))
    clock.run(minutes=1), join(ana, club)
    won_by(club, child), do(child, club, "chat", text="hi"), do(child, club, "out")
    log_in_from(child, rui)
    club.refresh_from_db()
    assert (club.owner, members(club), User.objects.get(pk=child.pk).deleted) == (rui, ["Zé (@Rui)", "Ana"], True)
    page = see(rui, club)
    assert rows(page) == [("Zé (@Rui)", 1, 1, 2), ("Ana", 1, 0, 0)]
    assert len(page.select("#sit-out[aria-current], #messages .mine")) == 2


def test_a_guest_and_their_account_in_one_club_become_one_member(ana, rui):
    child = guest("Zé")
    club = club_of(ana, rui, child)
    won_by(club, child)
    log_in_from(child, rui)
    assert members(club) == ["Ana", "Rui"]
    assert rows(see(ana, club))[0] == ("Zé", 1, 1, 3)  # both sat in that game, so the seat stays the guest's


@pytest.mark.parametrize("blocked", [False, True])
def test_an_account_that_may_not_join_does_not_get_in_as_a_guest_who_logs_in(ana, rui, blocked):
    child = guest("Zé")
    club = club_of(ana, rui, child)
    if blocked:
        do(rui, club, "leave"), browser(ana).post("/players/Rui/block/")
    else:
        do(ana, club, "members", remove=number_of(rui, club))
    log_in_from(child, rui)
    assert (members(club), ask(rui, club).status_code) == (["Ana"], 404)
