"""Several people on one device."""

import re
from copy import deepcopy

import pytest
from django.test import Client

from accounts.entry import guests, sharers
from accounts.models import Letter, Sharer, User
from games.people import deletion
from tests.support.forms import submit
from tests.support.lost_guests import ask, link_of
from tests.support.play import reason
from tests.support.scenes import PASSWORD, club_of, dealt, guest
from tests.support.visits import NEW_PASSWORD, page, sign_up, texts, waiting

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def ze():
    return guest("Zé")


def log_in(client, user):
    if user.is_guest:
        return client.post(guests.personal_link(user))
    return client.post("/accounts/login/", {"login": user.username, "password": PASSWORD})


def tablet(*people):
    """A covered device with these people on it."""
    client = Client()
    for user in people:
        log_in(client, user)
        client.post("/switch/")
    return client


def holder(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def names(client):
    return texts(client.get("/switch/"), "#sharers bdi")


def tap(client, user, **fields):
    return client.post("/switch/", {"who": user.pk, **fields})


def test_two_taps_lead_from_one_hand_to_the_next(ana, ze):
    client, table = tablet(ze), dealt(ana, ze).get_absolute_url()
    log_in(client, ana)
    assert "no-store" in client.get(table)["Cache-Control"]
    cover = client.post("/switch/", {"next": table}, follow=True)
    assert (holder(client), texts(cover, "#sharers button")) == (None, ["Zé Your turn", "Ana"])
    assert texts(client.get(table, follow=True), "#hand, #sharers bdi") == ["Zé", "Ana"]
    assert (submit(client, cover, ".on-turn").url, holder(client)) == (table, ze)


def test_an_account_gives_its_password_until_it_chooses_not_to(ana, ze):
    client = tablet(ana, ze)
    tap(client, ze)
    asked = tap(client, ana, next="/rules/")
    assert holder(client) is None
    wrong = submit(client, client.get(asked.url), "#unlock button", password="guess", freely="on")
    assert (wrong.status_code, holder(client), User.named("Ana").switches_freely) == (422, None, False)
    assert (submit(client, wrong, "#unlock button", password=PASSWORD).url, holder(client)) == ("/rules/", ana)
    client.post("/switch/")
    tap(client, ana)
    assert holder(client) == ana
    assert page(client.get("/accounts/email/")).select("[name=password]")  # a tap proves nothing
    client.post("/settings/sharing/")
    client.post("/switch/")
    tap(client, ana)
    assert holder(client) is None


def test_wrong_passwords_count_with_those_of_logins(settings, ana):
    client = tablet(ana)
    settings.ACCOUNT_RATE_LIMITS = {}
    for _ in range(3):
        Client().post("/accounts/login/", {"login": "Ana", "password": "guess"})
    assert [tap(client, ana, password=word).status_code for word in ("a", "b", PASSWORD)] == [422, 422, 429]
    assert holder(client) is None


def test_nobody_is_opened_who_is_not_on_the_device(ana, ze):
    tablet(ze)
    for client in (Client(), tablet(ana)):
        assert (tap(client, ze).status_code, holder(client)) == (409, None)


def test_somebody_who_may_not_see_the_page_gets_their_own_games(ana, rui, ze):
    client = tablet(ze)
    table, club = dealt(ana, rui).get_absolute_url(), club_of(ana).get_absolute_url()
    for hidden in (table, f"{table}replay/", club, f"/players/{guest('Lia').username}/", "//example.org/", "/nowhere"):
        assert tap(client, ze, next=hidden).url == "/games/"


@pytest.mark.parametrize("covered", [True, False], ids=["from the cover", "by “That is somebody else”"])
@pytest.mark.parametrize("way", ["login", "signup"])
def test_a_new_person_does_not_land_on_the_guests_table(ana, rui, ze, way, covered):
    client, fields = Client(), {"next": dealt(ana, ze).get_absolute_url()}
    log_in(client, ze)
    if covered:
        client.post("/switch/", {"new": ""})
    else:
        fields["not_the_guest"] = "on"
    if way == "login":
        answer = client.post("/accounts/login/", {"login": "Rui", "password": PASSWORD, **fields})
    else:
        answer = sign_up(client, "Eva", **fields)
    assert (answer.url, names(client)) == ("/games/", ["Zé", "Rui" if way == "login" else "Eva"])
    assert ze.seats.count() == 1


@pytest.mark.parametrize("start", ["table's link", "club's link", "waiting room", "club"])
def test_somebody_else_types_a_name(ana, ze, start):
    place = club_of(ana, ze) if "club" in start else waiting(ana, ze, size=4)
    client, at = Client(), link_of(place) if "link" in start else place.get_absolute_url()
    log_in(client, ze)
    onward = submit(client, client.get("/switch/", {"next": at}), "#somebody-else")
    assert onward.url == link_of(place)
    client.post(onward.url, {"name": "Lia"})
    assert names(client) == ["Zé", "Lia"]


def test_a_strangers_waiting_room_or_club_does_not_give_its_link_away(ana, ze):
    for place in (waiting(ana), club_of(ana)):
        assert "/join/" not in tablet(ze).post("/switch/", {"new": "", "next": place.get_absolute_url()}).url


@pytest.mark.parametrize("answer", [{}, {"is_the_guest": "no"}, {"is_the_guest": "yes"}])
@pytest.mark.parametrize("way", ["login", "signup"])
def test_among_others_a_guest_comes_along_only_by_saying_so(ana, rui, ze, way, answer):
    client, game = tablet(ana, ze), dealt(rui, ze)
    tap(client, ze)
    assert len(page(client.get(f"/accounts/{way}/")).select("[name=is_the_guest]:not([checked])")) == 2
    if way == "login":
        client.post("/accounts/login/", {"login": "Ana", "password": PASSWORD, **answer})
    else:
        sign_up(client, "Eva", **answer)
    came = "yes" in answer.values()
    assert (holder(client).is_guest, game.seats.filter(user=holder(client)).exists()) == (False, came)
    assert game.seats.filter(user__is_guest=True).exists() is not came


def test_a_parents_confirmation_mail_does_not_log_the_child_out(ze):
    sign_up(client := Client(), "Eva")
    client.post("/switch/")
    log_in(client, ze)
    letter = Letter.objects.get(address="new@example.org")
    cover = submit(client, client.get(re.search(r"/accounts/confirm-email/\S+", letter.text)[0]), "main button")
    assert texts(client.get(cover.url), "#sharers bdi") == ["Eva", "Zé"]


def test_the_list_of_names_is_a_lock_however_it_was_reached(ana, ze):
    client = tablet(ze)
    log_in(client, ana)
    assert (tap(client, ana).url, holder(client)) == (f"/switch/?who={ana.pk}", None)
    tap(client, ana, password=PASSWORD)
    cover = submit(client, client.get("/rules/"), "#menu [action^='/switch/'] button")
    assert (cover.url, holder(client)) == ("/switch/?next=%2Frules%2F", None)


def test_two_of_one_name_are_told_apart(ze):
    assert names(tablet(ze, guest("Zé"))) == ["Zé", "Zé 2"]


def test_a_personal_link_loses_nobody(ze):
    client = Client()
    log_in(client, ze)
    log_in(client, guest("Lia"))
    assert names(client) == ["Zé", "Lia"]


def test_a_guest_on_the_device_who_taps_their_name_on_the_link_asks_nobody(ana, ze):
    client = ask(waiting(ana, ze), tablet(ze), "Zé")
    assert (holder(client), ze.claims_against.count()) == (ze, 0)


def test_a_lost_guest_is_let_in_by_a_host_on_the_same_device(ana, gran):
    game = waiting(ana, gran)
    client = ask(game, tablet(ana))
    tap(client, ana, password=PASSWORD)
    submit(client, client.get("/games/"), "#questions [name=yes]")
    cover = client.post("/switch/", {"next": game.get_absolute_url()}, follow=True)
    assert (holder(client), texts(cover, "#sharers bdi")) == (None, ["Ana", "Vovó"])
    assert submit(client, cover, "#sharers button:last-child").url == game.get_absolute_url()


@pytest.mark.parametrize("how", ["logs out", "is taken off", "takes themselves off"])
def test_going_is_final_even_for_a_copy_of_the_cookies(ana, ze, how):
    client, copy = tablet(ana, ze), Client()
    copy.cookies = deepcopy(client.cookies)
    if how != "is taken off":
        tap(client, ze)
    if how == "logs out":
        client.post("/accounts/logout/")
    else:
        question = client.get("/switch/", {"remove": ze.pk})
        assert page(question).select_one("#link")["value"] == guests.personal_link(ze)
        submit(client, question, "[name=remove]")
    assert (names(client), holder(client), tap(copy, ze).status_code) == (["Ana"], None, 409)


def test_whatever_ends_a_login_ends_a_place(as_user, ana, rui, bia, ze):
    lia, kim = guest("Lia"), guest("Kim")
    client = tablet(ana, rui, bia, ze, lia, kim)
    as_user(ana).post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    for active in (False, True):
        rui.is_active = active
        rui.save(update_fields=["is_active"])
    deletion.delete_account(bia)
    as_user(ze).post("/me/")
    as_user(lia).post("/accounts/login/", {"login": "Rui", "password": PASSWORD})
    assert names(client) == ["Kim"]
    assert not Sharer.objects.filter(user__deleted=True).exists()


def test_a_second_tap_after_a_lost_reply_loses_no_guest(ze):
    client = Client()
    log_in(client, ze)
    for fields in ({}, {"who": ze.pk}):
        before = deepcopy(client.cookies)
        client.post("/switch/", fields)
        client.cookies = before
        client.post("/switch/", fields)
    assert holder(client) == ze


def test_a_cover_left_open_in_another_tab_is_shown_afresh(ana, ze):
    client = tablet(ana, ze)
    client.handler.enforce_csrf_checks = True
    stale = client.get("/switch/", {"next": "/rules/"})
    submit(client, stale, f"[value='{ze.pk}']")
    assert (submit(client, stale, f"[value='{ana.pk}']").url, holder(client)) == ("/switch/?next=%2Frules%2F", ze)
    assert texts(client.get("/switch/"), ".note") == ["This page was old. Tap your name again."]


def test_a_covered_device_offers_its_people_on_any_page(ze):
    assert [len(page(client.get("/")).select("#switch-player")) for client in (tablet(ze), Client())] == [1, 0]


def test_a_full_device_drops_nobody(ze):
    client = tablet(*(guest(f"Kid {number}") for number in range(sharers.MOST)))
    assert not page(client.get("/switch/")).select("#somebody-else")
    log_in(client, ze)
    assert reason(client.post("/switch/")) == "A device holds 12 people. Take somebody off first."
    assert (holder(client), len(names(client))) == (ze, 13)
