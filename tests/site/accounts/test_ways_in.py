"""Every way in leads back to where the visitor was going."""

import pytest
from django.test import Client

from accounts.models import Letter
from tests.support.forms import submit
from tests.support.scenes import PASSWORD
from tests.support.visits import NEW_PASSWORD, page, waiting

LOGIN = {"login": "Rui", "password": PASSWORD}


@pytest.fixture
def invitation(ana, rui):
    return f"/join/{waiting(ana).token}/"


@pytest.fixture
def client():
    return Client(enforce_csrf_checks=True)


def follow(client, shown, link):
    return client.get(page(shown).select_one(link)["href"])


def test_by_the_headers_links(client, invitation):
    login = follow(client, client.get(invitation), "header a[href*=login]")
    signup = follow(client, login, "header a[href*=signup]")
    fields = {"username": "Eva", "email": "eva@example.org", **NEW_PASSWORD}
    assert submit(client, signup, "main form button", **fields).url == invitation


def test_after_a_wrong_password_and_a_change_of_language(client, invitation):
    login = follow(client, client.get(invitation), "header a[href*=login]")
    refused = submit(client, login, "main form button", login="Rui", password="wrong")
    in_portuguese = client.get(submit(client, refused, "footer button").url)
    assert submit(client, in_portuguese, "main form button", **LOGIN).url == invitation


def test_by_a_forgotten_password_even_in_another_browser(client, invitation):
    login = follow(client, client.get(invitation), "main a[href*=login]")
    sent = submit(client, follow(client, login, "main a[href*=reset]"), "main form button", email="rui@example.org")
    assert "Check your mail" in client.get(sent.url).text
    other = Client(enforce_csrf_checks=True)
    form = other.get(Letter.objects.get().text.split()[-1], follow=True)
    assert submit(other, form, "main form button", **NEW_PASSWORD).url == invitation


def test_a_reset_link_never_leads_to_another_site(rui):
    Client().post("/accounts/password/reset/", {"email": rui.email, "next": "//elsewhere.example/"})
    assert "next" not in Letter.objects.get().text


@pytest.mark.parametrize("way_in", ["login", "signup"])
def test_by_a_second_tab_after_logging_in_on_the_first(client, invitation, way_in):
    second = client.get(f"/accounts/{way_in}/?next={invitation}")
    submit(client, client.get("/accounts/login/"), "main form button", **LOGIN)
    assert submit(client, second, "main form button").url == invitation


@pytest.mark.parametrize(("came_from", "offered"), [("http://testserver/lobby/", "/lobby/"), ("http://x.test/a", "/")])
def test_any_other_expired_form_offers_its_page_again(client, came_from, offered):
    refused = client.post("/language/", headers={"Referer": came_from})
    assert (refused.status_code, page(refused).select_one("main .button")["href"]) == (403, offered)
