"""Cookies are the site's own, and last for as long as they are used."""

from django.conf import settings
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.entry import devices
from accounts.models import User
from tests.support.scenes import PASSWORD, guest
from tests.support.visits import waiting
from unosite.config.environment import cookie_prefix

YEAR = 365 * 24 * 3600


def test_every_cookie_is_named_for_this_site(settings, client, ana):
    settings.UNO_SIGNUP = "invite"
    client.post(f"/join/{waiting(ana).token}/", {"name": "Zé"})
    client.post("/language/", {"language": "en"})
    client.post("/settings/back/")  # which leaves a message
    assert sorted(name.removeprefix(settings.UNO_COOKIE_PREFIX) for name in client.cookies) == [
        "accounts", "csrftoken", "django_language", "invited", "messages", "sessionid", "sharers",
    ]  # fmt: skip


def test_two_sites_have_different_names_for_theirs():
    assert cookie_prefix("one site's key") != cookie_prefix("another site's key")


def test_whoever_was_logged_in_under_the_earlier_names_stays_so(as_user):
    session, client = as_user(guest("Zé")).session.session_key, Client(enforce_csrf_checks=True)
    client.cookies.load({"sessionid": session, "csrftoken": "c" * 32, "device": "d" * 64})
    assert client.post("/play/", {"csrfmiddlewaretoken": "c" * 32}).status_code == 302
    client.get("/games/")
    client.cookies.load(dict.fromkeys(["sessionid", "csrftoken", "device"], "anothersites" * 3))
    assert (client.get("/games/").status_code, User.objects.count()) == (200, 1)
    assert client.cookies[devices.COOKIE].value == "d" * 64


def test_another_sites_cookie_is_left_alone(client, ana):
    client.cookies["sessionid"] = "anothersites" * 3
    client.post("/accounts/login/", {"login": "Ana", "password": PASSWORD})
    client.post("/accounts/logout/")
    assert client.cookies["sessionid"].value == "anothersites" * 3


def test_use_renews_the_login_and_the_device(clock, client):
    client.post("/play/")
    client.cookies[devices.COOKIE] = "d" * 64
    for _ in range(3):
        clock.jump(days=200)
        seen = client.get("/games/")
        assert seen.status_code == 200
        assert [seen.cookies[name]["max-age"] for name in (settings.SESSION_COOKIE_NAME, devices.COOKIE)] == [YEAR] * 2
    assert (Session.objects.get().expire_date - clock.now).days == 365


def test_it_is_renewed_once_a_day(clock, client):
    client.post("/play/")
    clock.jump(days=1)
    assert [settings.SESSION_COOKIE_NAME in client.get("/games/").cookies for _ in range(2)] == [True, False]
